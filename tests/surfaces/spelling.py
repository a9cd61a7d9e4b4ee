import tokenglass
from tests.surfaces.case import Case

PAGE = "spelling"
# Each word, with words that a note on a model's answer must hold.
WORDS = {
    "Mississippi": None,
    "aaaaaa": "counts from 0 to 4",
    "नमस्ते🦩": "letters a to z",
    "<|endoftext|>": "letters a to z",
    "half\ud83e": "not valid Unicode",
}


def cases():
    for word, noted in WORDS.items():
        page = (PAGE, {"text": word})
        yield Case("spelling.hidden_letters", page, lambda _, word=word: tokenglass.letters(word))
        yield Case(
            "spelling.model_answers",
            page,
            lambda _, word=word: tokenglass.spell(word),
            ["spell", word],
            noted,
        )
    probed = {"show_probe": 1}
    yield Case("spelling.letter_probe", (PAGE, probed), lambda _: tokenglass.letter_probe())
    yield Case("spelling.model_scores", (PAGE, {"show_scores": 1}), None)
    yield Case("spelling.recorded_model_answers", (PAGE, {"model": "gpt2"}), None, hosted=True)
    yield Case(
        "spelling.recorded_letter_probe",
        (PAGE, {"model": "gpt2", **probed}),
        None,
        noted="a sample",
        hosted=True,
    )
