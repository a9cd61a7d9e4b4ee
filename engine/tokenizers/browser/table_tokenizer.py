"""Byte-level BPE on the static site, through the browser's own encoder."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from ...files.text import replace_lone_surrogates
from ..backends.rank_rules import RankRules
from ..base import PreToken, Tokenizer
from ..text.byte_level import unicode_to_bytes
from .encoder_table import EncoderTable
from .in_browser import DETAILS_SUFFIX, Browser


class TableTokenizer(Tokenizer):
    safe_cuts = re.compile(r"(?<=\S) ")

    def __init__(
        self, name: str, table: EncoderTable, details: Mapping[str, Any], browser: Browser
    ) -> None:
        """Start the browser's encoder on a table. `table_files` writes it and its `details`."""
        self.name, self._table, self._details, self._browser = name, table, details, browser
        self._encoder = browser.new_encoder(json.dumps(table))
        # Last to first, since an id may have a second name.
        self._added = {token["id"]: token["text"] for token in reversed(table["added"])}
        self.added_ids = frozenset(self._added)
        self.special_ids = frozenset(token["id"] for token in table["added"] if token["special"])
        self.config, self.notes = details.get("config") or {}, details.get("notes", ())
        self.merge_counts = details.get("merge_counts")
        self.spec = details["spec"]
        self.split_stages = details.get("split_stages", ())
        self._start_ids, self._end_ids = details.get("start_ids", ()), details.get("end_ids", ())
        self.size = len(table["tokens"])

    def encode_each(self, texts: Sequence[str], *, special: bool = False) -> list[list[int]]:
        clean = json.dumps([replace_lone_surrogates(text) for text in texts])
        return list(json.loads(self._encoder.encodeJson(clean, special)))

    def normalise(self, text: str) -> str:
        return self._encoder.normalise(replace_lone_surrogates(text))

    def pre_tokens(self, text: str, *, special: bool = False) -> list[PreToken]:
        groups = json.loads(self._encoder.preTokensJson(replace_lone_surrogates(text), special))
        ignores_merges = self.has_json and self._table["wholeWords"]
        return [
            PreToken(
                tuple(ids),
                tuple(map(self.piece, ids)),
                looked_up=len(ids) == 1 and (ignores_merges or ids[0] in self.added_ids),
            )
            for ids in groups
            if ids
        ]

    def to_json(self) -> str:
        if self.spec is None:
            return super().to_json()
        spec, tokens, merges = self.spec, self._table["tokens"], self._table["merges"] or []
        pairs = zip(merges[::3], merges[1::3], strict=True)
        tables = {
            "vocab": {piece: token_id for token_id, piece in enumerate(tokens) if piece},
            "merges": [[tokens[left], tokens[right]] for left, right in pairs],
        }
        return json.dumps(spec | {"model": spec["model"] | tables}, ensure_ascii=False)

    def why_not_in_browser(self) -> str | None:
        return None

    def encoder_table(self) -> EncoderTable:
        return self._table

    @cached_property
    def vocabulary(self) -> list[bytes]:  # type: ignore[override]
        return [
            self._added[token_id].encode() if token_id in self._added else unicode_to_bytes(piece)
            for token_id, piece in enumerate(self._table["tokens"])
        ]

    @cached_property
    def in_transformers(self) -> Tokenizer | None:  # type: ignore[override]
        if (changed := self._details.get("in_transformers")) is None:
            return None
        return TableTokenizer(self.name, self._table | changed, {"spec": None}, self._browser)


class _RankedTableTokenizer(TableTokenizer, RankRules):
    pass


def open_table(name: str, browser: Browser) -> TableTokenizer:
    """Open a tokeniser that the site was built with."""
    table: EncoderTable = json.loads(browser.table_file(name))
    details = json.loads(browser.table_file(name, DETAILS_SUFFIX))
    kind = _RankedTableTokenizer if table["merges"] is None else TableTokenizer
    return kind(name, table, details, browser)
