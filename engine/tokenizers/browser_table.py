"""The table from which the browser tokenises on every keystroke (assets/web/tokens/bpe.js)."""

import sys
from array import array
from functools import cache
from typing import Any

from tokenizers import Regex, normalizers

from ..shared_cache import kept_on_owner
from .base import Tokenizer
from .json_tokenizer import JsonTokenizer

# Unicode has no letter or number above this.
_LAST_CODE_POINT = 0x3FFFF


@kept_on_owner()
def browser_can_encode(tokenizer: Tokenizer) -> bool:
    """True for plain byte-level BPE that splits as GPT-2 does and does nothing else."""
    if not isinstance(tokenizer, JsonTokenizer) or tokenizer.algorithm != "BPE":
        return False
    spec, splitter = tokenizer.spec, tokenizer.spec["pre_tokenizer"] or {}
    fussy = ("lstrip", "rstrip", "single_word")
    return (
        (splitter.get("type"), splitter.get("use_regex")) == ("ByteLevel", True)
        and not (splitter["add_prefix_space"] or spec["normalizer"])
        and not (spec["model"]["ignore_merges"] or tokenizer.prefix or tokenizer.suffix)
        and all(t["special"] and not any(t[key] for key in fussy) for t in spec["added_tokens"])
        and all(bytes([byte]) in tokenizer.id_of for byte in range(256))
    )


def browser_table(tokenizer: JsonTokenizer) -> dict[str, Any]:
    special = [(tokenizer.piece(token_id), token_id) for token_id in tokenizer.special_ids]
    return {
        "bytes": [tokenizer.id_of[bytes([byte])] for byte in range(256)],
        # Left, right and merged ids, by rank.
        "merges": [at for pair, (_, merged) in tokenizer.merges.items() for at in (*pair, merged)],
        "special": sorted(special, key=lambda token: -len(token[0])),
        "letters": _character_class(r"\p{L}"),
        "numbers": _character_class(r"\p{N}"),
    }


@cache
def _character_class(name: str) -> str:
    """The ranges that the library's own regular expressions put in a Unicode class."""
    code_points = array("I", range(0xD800)) + array("I", [0, *range(0xE000, _LAST_CODE_POINT)])
    everything = code_points.tobytes().decode(f"utf-32-{sys.byteorder[0]}e")
    runs = normalizers.Replace(Regex(f"[^{name}]+"), " ").normalize_str(everything).split(" ")
    return "".join(f"{run[0]}-{run[-1]}" for run in runs if run)
