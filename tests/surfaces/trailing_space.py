import tokenglass
from tests.surfaces.case import AWKWARD_PROMPTS, Case

PAGE = "trailing-space"


def cases():
    for text, noted in AWKWARD_PROMPTS.items():
        yield Case(
            "trailing_space.trailing_space",
            (PAGE, {"text": text}),
            lambda _, text=text: tokenglass.predict(text),
            ["predict", text],
            noted,
        )
        yield Case(
            "trailing_space.cut_word",
            (PAGE, {"text": text, "view": "cut"}),
            lambda _, text=text: tokenglass.heal(text),
            ["heal", text],
            noted,
        )
        yield Case(
            "trailing_space.two_prompts",
            (PAGE, {"text": "It is", "view": "prompts", "other": text}),
            lambda _, text=text: tokenglass.predict("It is", other=text),
            noted=noted,
        )
        yield Case(
            "trailing_space.two_models",
            (PAGE, {"text": text, "view": "models", "other_model": "micro-tuned"}),
            lambda _, text=text: tokenglass.predict(text, other_model="micro-tuned"),
            noted=noted,
        )
    yield Case(
        "trailing_space.lone_space", (PAGE, {"show_training": 1}), lambda _: tokenglass.lone_space()
    )
    yield Case(
        "trailing_space.space_trials",
        (PAGE, {"model": "micro", "show_many": 1}),
        lambda _: tokenglass.healing_trials(),
    )
    yield Case(
        "trailing_space.cut_word_trials",
        (PAGE, {"model": "micro", "show_many": 1, "view": "cut"}),
        lambda _: tokenglass.healing_trials(cut_words=True),
    )
