"""What `tiktoken` runs: a file of ranks, and Mistral's Tekken."""

import hashlib
from binascii import a2b_base64
from collections.abc import Mapping, Sequence
from typing import Any

import tiktoken

from ... import limits
from ...errors import TokenglassError
from ..backends.tiktoken_tokenizer import TiktokenTokenizer
from ..base import Tokenizer
from ..text.split_patterns import NAMED_SPLITS, Split, SplitUnknown
from . import known_ranks
from .config import Config


def read_ranks(name: str, data: bytes, config: Config, split: Split | None) -> Tokenizer:
    """Read tiktoken's format, in which each line is a token in base64 and its id."""
    fields = data.split()
    tokens, numbers = fields[::2], fields[1::2]
    if len(tokens) > len(numbers):
        raise TokenglassError(f"{name} is damaged or cut short: a token has no id.")
    ranks = dict(zip(map(a2b_base64, tokens), map(int, numbers), strict=True))
    # As its maker wrote it, whatever has since become of the line ends.
    as_written = b"\n".join(map(b" ".join, zip(tokens, numbers, strict=True))) + b"\n"
    known = known_ranks.BY_CHECKSUM.get(hashlib.sha256(as_written).hexdigest())
    if split is None:
        if known is None:
            raise SplitUnknown(name)
        split = NAMED_SPLITS[known.split]
    special, start_token = (known.special_tokens, known.start_token) if known else ({}, None)
    if any(token.id is not None for token in config.tokens):
        special = {}  # a tuned model gives its own names to the reserved tokens
    return _build(name, ranks, split, special, config, start_token)


def read_tekken(name: str, file: Mapping[str, Any], config: Config) -> Tokenizer:
    """Read a Tekken file. Its special tokens take the first ids, and its last tokens are unused."""
    settings = file["config"]
    reserved, size = settings["default_num_special_tokens"], settings["default_vocab_size"]
    if not 0 <= reserved < size <= min(len(file["vocab"]) + reserved, limits.HIGHEST_ID):
        raise ValueError("its sizes do not match its tokens")
    used = file["vocab"][: size - reserved]
    ranks = {a2b_base64(token["token_bytes"]): reserved + token["rank"] for token in used}
    listed = [token["token_str"] for token in file.get("special_tokens") or ()]
    # A chat template uses its config's names, which a tuned model may have changed.
    renamed = {one.id: one.text for one in config.tokens if one.id is not None}
    taken = set(renamed.values())
    texts = dict(enumerate(listed or known_ranks.FIRST_TEKKEN_TOKENS))
    texts = {token_id: text for token_id, text in texts.items() if text not in taken}
    special = {
        renamed.get(token_id) or texts.get(token_id) or f"<SPECIAL_{token_id}>": token_id
        for token_id in range(reserved)
    }
    named = Config({"bos_token": "<s>", "eos_token": "</s>", **config.settings}, config.tokens)
    return _build(name, ranks, Split((settings["pattern"],)), special, named, "<s>")


def _build(
    name: str,
    ranks: dict[bytes, int],
    split: Split,
    special: Mapping[str, int],
    config: Config,
    start_token: str | None,
) -> Tokenizer:
    _check(name, ranks, split.patterns)
    declared, notes = config.numbered(special.get, max([*ranks.values(), *special.values()]) + 1)
    added = {**special, **{token.text: token_id for token_id, token in declared}}
    if max(added.values(), default=0) > limits.HIGHEST_ID:
        raise ValueError("an added token's id is too high")
    encoding = tiktoken.Encoding(
        name, pat_str=split.patterns[0], mergeable_ranks=ranks, special_tokens=added
    )
    if "add_bos_token" in config.settings:
        start_token = config.token_named("bos_token") if config.settings["add_bos_token"] else None
    tokenizer = TiktokenTokenizer(
        name,
        encoding,
        start_id=added.get(start_token or ""),
        not_special=[token.text for _, token in declared if not token.special],
        nfc=split.nfc,
    )
    tokenizer.config, tokenizer.notes = config.settings, notes
    return tokenizer


def _check(name: str, ranks: Mapping[bytes, int], patterns: Sequence[str]) -> None:
    """Refuse ranks on which tiktoken would panic, or would fail only at some later text."""
    ids = set(ranks.values())
    if any(bytes([byte]) not in ranks for byte in range(256)):
        raise TokenglassError(f"{name} is damaged or cut short: some bytes have no token.")
    if len(ids) < len(ranks) or b"" in ranks or not 0 <= min(ids) <= max(ids) < limits.HIGHEST_ID:
        raise TokenglassError(f"{name} is damaged or cut short: an id is repeated or out of range.")
    if len(patterns) > 1:
        raise TokenglassError(f"{name} is a file of ranks, which takes a split of one pattern.")
