"""What a step can run. Each takes the step's settings and gives the facts that its text may use.

All run on the built-in tokeniser and models, or read recorded results, so none needs a download.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ..bpe.merge_trace import trace_merges
from ..errors import TokenglassError
from ..models.adder.sums import CUTS
from ..models.catalogue import TUNED_MODEL
from ..models.loading import load_model
from ..models.micro.tasks import TAUGHT_FROM_COUNT
from ..models.micro.tuned import Tuned
from ..models.nearness import nearness
from ..models.similarity import FREQUENT_FROM, RARE_BELOW
from ..models.typed_prompt import TypedPrompt
from ..models.under_training import scan
from ..models.under_training.counts import counts_of
from ..pictures.parts import counted
from ..tokenizers.loading import load_tokenizer
from ..tokenizers.text.letters import spelled_out
from ..topics.embeddings.neighbour_pictures import NEIGHBOURS
from ..topics.glitch_tokens.asking import ids_to_repeat
from ..topics.glitch_tokens.swap import swap_test
from ..topics.languages.premiums import has_shipped_counts, shipped_premiums
from ..topics.numbers.addition import addition_experiment
from ..topics.numbers.digits import cut_numbers
from ..topics.spelling.letters import spelling_of
from ..topics.trailing_space import predictions
from . import real_model

Facts = dict[str, Any]
_REPEATS = 1000


class Labels(list[str]):
    """Tokens, to be shown as tokens."""


def ids_of_word(text: str) -> list[int]:
    """Cut a typed word as it is cut in a sentence, after a space, unless it is one token as it is.

    >>> ids_of_word("dog") == ids_of_word("·dog") == load_tokenizer().encode(" dog")
    True
    """
    course, word = load_tokenizer(), text.replace("·", " ")  # people copy labels from the page
    as_typed = course.encode(word)
    if len(as_typed) == 1 or not word.strip():
        return as_typed
    return min(course.encode(f" {word.strip()}"), as_typed, key=len)


def one_token(text: str) -> int:
    """Give the id of a typed word, and refuse a word that is not one token."""
    ids = ids_of_word(text)
    return (ids if len(ids) == 1 else _exactly(1, text))[0]


def token_pair(text: str) -> tuple[int, int]:
    first, second = _exactly(2, text)
    return first, second


def micro_tuned() -> Tuned:
    tuned = load_model(TUNED_MODEL)
    assert isinstance(tuned, Tuned)
    return tuned


def units(text: str) -> Facts:
    """Count a text's characters, words and tokens."""
    course = load_tokenizer()
    ids = course.encode(text)
    sizes = {"characters": len(text), "words": len(text.split()), "vocabulary": course.size}
    return {"tokens": _labels(ids), "count": len(ids), **sizes}


def tokens(text: str) -> Facts:
    """Cut each line of the text by itself."""
    lines = load_tokenizer().encode_each(text.split("\n"))
    return {
        "tokens": [_labels(ids) for ids in lines],
        "ids": lines,
        "different": len(set(map(tuple, lines))),
    }


def merges(text: str) -> Facts:
    """Trace the merges of a text, and count what it adds when it is repeated many times."""
    course = load_tokenizer()
    trace = trace_merges(course, text)
    return {
        "tokens": _labels(trace.ids),
        "count": len(trace.ids),
        "bytes": len(text.encode()),
        "repeats": _REPEATS,
        "count_at_last": course.count(text * _REPEATS) - course.count(text * (_REPEATS - 1)),
        "rules": len(course.merge_counts or ()),
    }


def prediction(text: str) -> Facts:
    micro = load_model()
    predicted = predictions.predict(micro, TypedPrompt(text))
    ((likeliest, chance),) = predicted.top(1)
    return {
        "outputs": len(predicted.probabilities),
        "vocabulary": micro.tokenizer.size,
        "favourite": _labels([likeliest]),
        "chance": chance,
        "entropy": predicted.entropy_bits,
    }


def neighbours(text: str) -> Facts:
    micro = load_model()
    near = nearness(micro, one_token(text), NEIGHBOURS)
    by_id = [token_id for token_id, _ in near.by_id]
    by_embedding = [token_id for token_id, _ in near.by_embedding]
    return {
        "token": _labels([near.token_id]),
        "id": near.token_id,
        "by_id": _labels(by_id),
        "by_embedding": _labels(by_embedding),
        "listed": len(by_id),
        "in_both": len(set(by_id) & set(by_embedding)),
        "width": micro.input_embeddings.shape[1],
    }


def trailing_space(text: str) -> Facts:
    micro = load_model()
    both, lone = predictions.trailing_space(micro, TypedPrompt(text)), predictions.lone_space(micro)
    assert lone is not None
    facts: Facts = {"alone": lone.alone, "spaces": lone.spaces}
    for side, predicted in (("without", both.without), ("with", both.with_space)):
        facts[f"favourite_{side}"] = _labels([predicted.top(1)[0][0]])
        facts[f"space_share_{side}"] = predicted.shares[0]
        facts[f"entropy_{side}"] = predicted.entropy_bits
    return facts


def real_neighbours(word: str, other: str) -> Facts:
    return _recorded_facts("real_neighbours", word=word, other=other)


def real_trailing_space(prompt: str) -> Facts:
    return _recorded_facts("real_trailing_space", prompt=prompt)


def _recorded_facts(experiment: str, **settings: str) -> Facts:
    facts, _ = real_model.recorded(experiment, **settings)
    return {name: Labels(fact) if isinstance(fact, list) else fact for name, fact in facts.items()}


def under_trained() -> Facts:
    """Compare rare tokens with the others, by their median similarity to the unused tokens."""
    micro = load_model()
    similarity, rare = scan.similarity_to_unused(micro), counts_of(micro) < RARE_BELOW
    return {
        "rare_below": RARE_BELOW,
        "frequent_from": FREQUENT_FROM,
        "rare_median": float(np.median(similarity[rare])),
        "other_median": float(np.median(similarity[~rare])),
        **vars(scan.groups(micro)),
    }


def suspects(text: str) -> Facts:
    """Give the training count and similarity score of each token, listed one on each line."""
    micro, ids = load_model(), [one_token(line) for line in text.split("\n")]
    return {
        "tokens": [_labels([token_id]) for token_id in ids],
        "counts": counts_of(micro)[ids].tolist(),
        "similarities": (1 - scan.scan(micro).scores[ids]).tolist(),
        "rare_below": RARE_BELOW,
    }


def swap(text: str, rare: str, frequent: str) -> Facts:
    """Swap one rare token for another, and one frequent token for another."""
    micro, facts = load_model(), Facts()
    for name, pair in (("rare", rare), ("frequent", frequent)):
        ids = token_pair(pair)
        facts |= {
            f"{name}_tokens": _labels(ids),
            f"{name}_count": int(counts_of(micro)[list(ids)].sum()),
            f"{name}_distance": swap_test(micro, TypedPrompt(text), ids).distance,
        }
    return facts


def repeat(text: str) -> Facts:
    """Give the shares repeated correctly, among tokens that tuning never asked for."""
    tuned = micro_tuned()
    ids, counts = ids_to_repeat(tuned.tokenizer, text), counts_of(tuned)
    said, measured = tuned.repeat(ids), tuned.repeat_chances
    held_out = ~measured.taught
    held_out[tuned.start_id] = False
    return {
        "tokens": _labels(ids),
        "count": int(counts[list(ids)].min()),
        "said": _labels(said),
        "is_repeated": tuple(said) == ids,
        "rare_below": RARE_BELOW,
        "rare_share": float(measured.repeated[held_out & (counts < RARE_BELOW)].mean()),
        "frequent_from": TAUGHT_FROM_COUNT,
        "frequent_share": float(measured.repeated[held_out & (counts >= TAUGHT_FROM_COUNT)].mean()),
    }


def numbers(text: str) -> Facts:
    cut = cut_numbers(load_tokenizer(), text)
    return {
        "tokens": [Labels(piece.text for piece in number.pieces) for number in cut],
        "patterns": [[len(piece.text) for piece in number.pieces] for number in cut],
    }


def addition() -> Facts:
    experiment = addition_experiment()
    return {
        "accuracy": {cut: curves.final for cut, curves in experiment.curves.items()},
        "best": experiment.ranking()[0].cut,
        "names": CUTS,
        "steps": experiment.steps[-1],
        "seeds": len(experiment.seeds),
    }


def spelling(text: str, letter: str) -> Facts:
    word, apart = (spelling_of(load_tokenizer(), x, letter) for x in (text, spelled_out(text)))
    return {
        "tokens": _labels(word.ids),
        "ids": word.ids,
        "letters": word.letters,
        "marked": word.copies,
        "alone": word.alone,
        "count_spelled_out": len(apart.ids),
    }


def counting() -> Facts:
    """Say how often micro-tuned counts a letter rightly, in words that it was not taught."""
    record = micro_tuned().record["count"]
    facts = {name: record["all"][name] for name in ("plain", "spelled", "guessing", "questions")}
    by_length = [score["guessing"] for score in record["by_tokens"].values()]
    return facts | {"guessing_by_length": by_length}


def languages(tokenizer: str, language: str) -> Facts:
    premiums = shipped_premiums(tokenizer) if has_shipped_counts(tokenizer) else None
    if premiums is None or (chosen := premiums.find(language)) is None:
        raise TokenglassError(f"There are no counts for {language!r} under {tokenizer!r}.")
    return {
        "name": chosen.name,
        "premium": chosen.premium,
        "median": premiums.median,
        "dearest": premiums.costliest.name,
        "dearest_premium": premiums.costliest.premium,
        "languages": len(premiums.languages),
    }


def _exactly(count: int, text: str) -> list[int]:
    ids = load_tokenizer().encode(text)
    if len(ids) != count:
        found = counted(len(ids), "token")
        raise TokenglassError(f"{text[:80]!r} is {found}, and this needs exactly {count}.")
    return ids


def _labels(ids: Iterable[int]) -> Labels:
    return Labels(map(load_tokenizer().label, ids))


_ALL: list[Callable[..., Facts]] = [
    *(units, tokens, merges, prediction, neighbours, trailing_space, under_trained),
    *(suspects, swap, repeat, numbers, addition, spelling, counting, languages),
    *(real_neighbours, real_trailing_space),
]
EXPERIMENTS = {experiment.__name__: experiment for experiment in _ALL}
