"""What tokenises on the site, against each tokeniser's own library.

That is the browser's encoder, run by Node.js, for byte-level BPE, and else the plain libraries.
"""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path

from engine import hub
from engine.site.tokenizer_files import why_not_on_a_site
from engine.tokenizers.base import Tokenizer
from engine.tokenizers.browser.table_files import table_json
from engine.tokenizers.catalogue import TOKENIZERS
from engine.tokenizers.formats.reading import read_tokenizer
from engine.tokenizers.loading import load_tokenizer
from tests.tokenizers.node_encoder import FOR_OTHER_KINDS, awkward_text, laid_out_as, node_browser
from tests.tokenizers.plain_twins import (
    SENTENCEPIECE_LAYOUTS,
    converted_as,
    files_of,
    library_output,
    plain_twin,
)

from .common import Measurement

_STRINGS = 1_000_000
_BATCH = 5000
_MOST_FRAGMENTS = 12
_NAMED = ("course", "gpt2", "cl100k", "o200k", "smollm2", "pythia")
# Their own files are gated or large, so their layouts are tried with GPT-2's merges.
_LAYOUTS = ("llama3", "qwen")
_MISTRAL = "mistral_instruct_tokenizer_240323.model.v3"
_TARGET = "none differs"

_Reader = Callable[[list[str], bool], Sequence[object]]


def agreement(tokenizer_names: Sequence[str], strings: int | None = None) -> Iterator[Measurement]:
    """Try each tokeniser on `strings` strings, or deal a million among each of the two groups."""
    tokenizers = {Path(name).name: load_tokenizer(name) for name in tokenizer_names or _NAMED}
    if not tokenizer_names:
        for maker in _LAYOUTS:
            tokenizers[f"the layout of {maker}"] = laid_out_as(maker, tokenizers["gpt2"])
    byte_level = {name: one for name, one in tokenizers.items() if one.byte_level}
    for first, (name, tokenizer) in enumerate(byte_level.items()):
        shared = range(first, _STRINGS, len(byte_level))
        yield _compare(name, tokenizer, range(strings) if strings else shared)
    others = [name for name in tokenizer_names if not load_tokenizer(name).byte_level]
    sources = (
        {Path(name).name: files_of(name) for name in others} if tokenizer_names else _other_kinds()
    )
    for first, (name, (main, contents)) in enumerate(sources.items()):
        shared = range(first, _STRINGS, len(sources))
        yield _compare_plain(name, main, contents, range(strings) if strings else shared)


def _other_kinds() -> dict[str, tuple[str, dict[str, bytes]]]:
    """Gather the files of other kinds. Mistral's are from its package, and fill Gemma's layout."""
    mistral = files("mistral_common").joinpath("data", _MISTRAL).read_bytes()
    t5 = hub.download(str(TOKENIZERS["t5"].repo), ["spiece.model"])["spiece.model"]
    sources = {name: files_of(name) for name in ("bert", "t5", "xlm-r")}
    for name, data in (("Mistral", mistral), ("t5", t5.read_bytes())):
        sources[f"{name}'s .model"] = "tokenizer.model", {"tokenizer.model": data}
    for maker in SENTENCEPIECE_LAYOUTS:
        converted = converted_as(maker, mistral).encode()
        sources[f"the layout of {maker}"] = "tokenizer.json", {"tokenizer.json": converted}
    return sources


def _compare(name: str, tokenizer: Tokenizer, seeds: range) -> Measurement:
    work = f"The browser's ids for {len(seeds):,} seeded strings, {name}"
    if reason := tokenizer.why_not_in_browser():
        return Measurement(work, f"Not in the browser: {reason}", "", _TARGET, False)
    with node_browser() as browser:
        encoder = browser.new_encoder(table_json(tokenizer))
        return _measure(
            work,
            seeds,
            lambda texts, special: json.loads(encoder.encodeJson(json.dumps(texts), special)),
            lambda texts, special: tokenizer.encode_each(texts, special=special),
        )


def _compare_plain(name: str, main: str, contents: dict[str, bytes], seeds: range) -> Measurement:
    work = f"The site's ids and offsets for {len(seeds):,} seeded strings, {name}"
    tokenizer = read_tokenizer(name, main, contents)
    if reason := why_not_on_a_site(tokenizer):
        return Measurement(work, f"Not on the site: {reason}", "", _TARGET, False)
    twin = plain_twin(name, main, contents)
    ours, theirs = (partial(library_output, one) for one in (twin, tokenizer))
    return _measure(work, seeds, ours, theirs, FOR_OTHER_KINDS)


def _measure(
    work: str, seeds: range, site: _Reader, library: _Reader, more: Sequence[str] = ()
) -> Measurement:
    wrong: list[str] = []
    our_seconds = their_seconds = 0.0
    for number, start in enumerate(range(0, len(seeds), _BATCH)):
        batch = seeds[start : start + _BATCH]
        texts = [awkward_text(seed, 1 + seed // 7 % _MOST_FRAGMENTS, more) for seed in batch]
        special = number % 2 == 1  # whether special tokens are read in them
        began = time.perf_counter()
        ours = site(texts, special)
        halfway = time.perf_counter()
        theirs = library(texts, special)
        our_seconds += halfway - began
        their_seconds += time.perf_counter() - halfway
        results = zip(texts, ours, theirs, strict=True)
        wrong += [text for text, one, other in results if one != other]
    example = f", such as {min(wrong, key=len)!a}" if wrong else ""
    return Measurement(
        work,
        f"{len(wrong):,} differ{example}; {our_seconds:.1f} s",
        f"Its library: {their_seconds:.1f} s",
        _TARGET,
        not wrong,
    )
