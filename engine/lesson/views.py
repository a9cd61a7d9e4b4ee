"""The picture that reveals each experiment's answer. Each takes the experiment's settings."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ..bpe.merge_trace import trace_merges
from ..errors import TokenglassError
from ..models.loading import load_model
from ..models.typed_prompt import TypedPrompt
from ..pictures import parts
from ..pictures.parts import Chip, counted
from ..pictures.picture import Picture, footer
from ..pictures.prompts import model_footer
from ..tokenizers.loading import load_tokenizer
from ..tokenizers.text.labels import label_of
from ..tokenizers.text.letters import graphemes
from ..topics.embeddings.neighbour_pictures import neighbours_picture
from ..topics.glitch_tokens.asking import ids_to_repeat
from ..topics.glitch_tokens.count_pictures import glitch_picture
from ..topics.glitch_tokens.repeat_pictures import repeat_picture
from ..topics.glitch_tokens.swap import swap_test
from ..topics.glitch_tokens.swap_pictures import swap_picture
from ..topics.languages.premium_pictures import premiums_picture
from ..topics.languages.premiums import shipped_premiums
from ..topics.merges.excerpt import Excerpt
from ..topics.merges.merge_pictures import trees_picture
from ..topics.next_token.journey_pictures import journey_picture
from ..topics.next_token.prediction import next_token
from ..topics.numbers.addition import addition_experiment
from ..topics.numbers.addition_pictures import curves_picture
from ..topics.numbers.digit_pictures import places_picture
from ..topics.numbers.digits import cut_numbers
from ..topics.spelling.answer_pictures import by_tokens_picture
from ..topics.spelling.letter_pictures import words_picture
from ..topics.spelling.letters import spelling_of, words_in
from ..topics.trailing_space import predictions
from ..topics.trailing_space.prediction_pictures import side_by_side
from . import real_model
from .experiments import ids_of_word, micro_tuned, token_pair

_LIKELIEST_TOKENS = 8


def units(text: str) -> Picture:
    course = load_tokenizer()
    ways = {
        "word": [parts.plain_chip(label_of(word.encode())) for word in text.split()],
        "token": parts.chips_of(course, course.encode(text)),
        "character": [parts.plain_chip(label_of(c.encode())) for c in graphemes(text)],
    }
    sizes = [counted(len(chips), noun) for noun, chips in ways.items()]
    title = f"The same text as {sizes[0]}, {sizes[1]} or {sizes[2]}"
    return _rows_of_chips(title, list(zip(sizes, ways.values(), strict=True)), text)


def tokens(text: str) -> Picture:
    course, lines = load_tokenizer(), text.split("\n")
    encoded = course.encode_each(lines)
    rows = [
        (f"“{line}”", parts.chips_of(course, ids, numbered=True))
        for line, ids in zip(lines, encoded, strict=True)
    ]
    different = counted(len(set(map(tuple, encoded))), "different sequence")
    return _rows_of_chips(f"{counted(len(lines), 'line')} give {different} of ids", rows, text)


def merges(text: str) -> Picture:
    return trees_picture(
        load_tokenizer(), trace_merges(load_tokenizer(), text), Excerpt.all_of(text)
    )


def prediction(text: str) -> Picture:
    return journey_picture(load_model(), next_token(load_model(), TypedPrompt(text)), text)


def neighbours(text: str) -> Picture:
    if not (ids := ids_of_word(text)):
        raise TokenglassError("Type a word to see its neighbours.")
    course = load_tokenizer()
    longest = max(ids, key=lambda token_id: len(course.join([token_id]).strip()))
    picture = neighbours_picture(load_model(), longest)
    if len(ids) == 1:
        return picture
    which = f"This text is {len(ids)} tokens, so these are the neighbours of the longest."
    cut = [parts.legend(which), parts.chips(parts.chips_of(course, ids))]
    return replace(picture, parts=[*cut, *picture.parts])


def trailing_space(text: str) -> Picture:
    both = predictions.trailing_space(load_model(), TypedPrompt(text))
    sides = {"Without the space": both.without, "With the space": both.with_space}
    before, after = (parts.percent(side.shares[0]) for side in sides.values())
    return side_by_side(
        sides,
        _LIKELIEST_TOKENS,
        title=f"Tokens that start with a space get {before}, and {after} after a trailing space",
        source=model_footer(load_model(), both.without.prompt, both.text_without),
        written=predictions.continuations(both.sides[:2]),
    )


def _recorded(experiment: str, **settings: str) -> Picture:
    return real_model.recorded(experiment, **settings)[1]


def under_trained() -> Picture:
    return glitch_picture(load_model())


def swap(text: str, rare: str, frequent: str) -> Picture:
    pairs = {"Two rare tokens": rare, "Two frequent tokens": frequent}
    swaps = {
        name: swap_test(load_model(), TypedPrompt(text), token_pair(pair))
        for name, pair in pairs.items()
    }
    return swap_picture(load_model(), swaps, text)


def repeat(text: str) -> Picture:
    if not text:
        raise TokenglassError("Type something for micro-tuned to repeat.")
    return repeat_picture(micro_tuned(), ids_to_repeat(load_tokenizer(), text))


def numbers(text: str) -> Picture:
    if not (cut := cut_numbers(load_tokenizer(), text)):
        raise TokenglassError("Type a number to see how it is cut.")
    return places_picture(load_tokenizer(), cut, text)


def addition() -> Picture:
    return curves_picture(addition_experiment())


def spelling(text: str, letter: str) -> Picture:
    if not (words := [spelling_of(load_tokenizer(), word, letter) for word in words_in(text)]):
        raise TokenglassError("Type a word to see its tokens.")
    return words_picture(load_tokenizer(), words)


def counting() -> Picture:
    return by_tokens_picture(micro_tuned(), "count")


def languages(tokenizer: str, language: str) -> Picture:
    premiums = shipped_premiums(tokenizer)
    return premiums_picture(premiums, premiums.find(language) or premiums.costliest)


def _rows_of_chips(title: str, rows: Sequence[tuple[str, list[Chip]]], text: str) -> Picture:
    drawn = [part for name, chips in rows for part in (parts.legend(name), parts.chips(chips))]
    data = [(name, chip["label"], chip["id"]) for name, chips in rows for chip in chips]
    source = footer(tokenizer=load_tokenizer().name, prompt=text)
    return Picture([title], drawn, source, ["row", "piece", "id"], data)


_ALL: list[Callable[..., Picture]] = [
    *(units, tokens, merges, prediction, neighbours, trailing_space, under_trained),
    *(swap, repeat, numbers, addition, spelling, counting, languages),
]
VIEWS = {view.__name__: view for view in _ALL}
VIEWS |= {name: partial(_recorded, name) for name in real_model.RUNS}
