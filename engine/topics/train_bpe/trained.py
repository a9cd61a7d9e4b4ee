"""What training makes, and the tokenizer.json that runs it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...errors import TokenglassError
from ...tokenizers.backends.json_tokenizer import JsonTokenizer
from ...tokenizers.base import Tokenizer
from ...tokenizers.browser import in_browser
from ...tokenizers.browser.encoder_table import why_not_this_spec
from ...tokenizers.building import tokenizer_from_json
from ...tokenizers.text.byte_level import bytes_to_unicode
from ...tokenizers.text.labels import label_of
from ...tokenizers.text.typed_patterns import trained_here
from .recipe import Recipe
from .splitting import BYTE_LEVEL, stages

# WordPiece gives its unknown token for a longer word.
LONGEST_WORDPIECE_WORD = 100
_NO_CONDITIONS = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)


@dataclass(frozen=True)
class Trained:
    """Holds a trained tokeniser, with ids for the alphabet, then learned and special tokens."""

    recipe: Recipe
    # WordPiece's have their ##.
    tokens: Sequence[bytes]
    alphabet: int
    special_tokens: Sequence[str]
    # For BPE, each merge's left id, right id and count.
    merges: Sequence[tuple[int, int, int]] = ()
    # For Unigram, each token's log-probability.
    scores: Sequence[float] = ()

    @property
    def size(self) -> int:
        return len(self.tokens) + len(self.special_tokens)

    @property
    def learned(self) -> int:
        return len(self.tokens) - self.alphabet

    @cached_property
    def id_of(self) -> dict[bytes, int]:
        return {token: token_id for token_id, token in enumerate(self.tokens)}

    def spelled(self, token: bytes) -> bytes:
        """Write a token with the end-of-word mark that the user chose, as in `est</w>`."""
        mark = self.recipe.end_of_word
        return token.replace(b" ", mark.encode()) if mark else token

    def label(self, token: bytes) -> str:
        return label_of(self.spelled(token))

    @cached_property
    def tokenizer(self) -> Tokenizer:
        content = self.to_json()
        # The site's quick encoder knows only some splits. Its plain `tokenizers` runs the others.
        is_plain = in_browser.browser and why_not_this_spec(json.loads(content))
        with trained_here():
            tokenizer = (JsonTokenizer if is_plain else tokenizer_from_json)("trained", content)
        tokenizer.merge_counts = [count for _, _, count in self.merges] or None
        return tokenizer

    def to_json(self) -> str:
        """Write the tokenizer.json."""
        spell = bytes_to_unicode if self.recipe.is_byte_level else bytes.decode
        pieces = list(map(spell, self.tokens))
        if shared := set(pieces).intersection(self.special_tokens):
            raise TokenglassError(
                f"The special token {min(shared)!r} is spelled as an ordinary token is in a "
                "tokenizer.json. Choose a longer one, such as <|end|>."
            )
        added = [
            {"id": token_id, "content": token, "special": True} | _NO_CONDITIONS
            for token_id, token in enumerate(self.special_tokens, len(pieces))
        ]
        spec = {"version": "1.0", "added_tokens": added, **stages(self.recipe)}
        spec |= {"post_processor": None, "decoder": self._decoder(), "model": self._model(pieces)}
        return json.dumps(spec)

    def _model(self, pieces: list[str]) -> dict[str, Any]:
        unknown = self.recipe.unknown_token
        if self.recipe.algorithm == "unigram":
            scored = [*zip(pieces, self.scores, strict=True), (unknown, 0.0)]
            return {"type": "Unigram", "unk_id": len(pieces), "vocab": scored}
        ids = {piece: place for place, piece in enumerate(filter(None, [*pieces, unknown]))}
        if self.recipe.algorithm == "wordpiece":
            return {
                "type": "WordPiece",
                "unk_token": unknown,
                "continuing_subword_prefix": "##",
                "max_input_chars_per_word": LONGEST_WORDPIECE_WORD,
                "vocab": ids,
            }
        merges = [(pieces[left], pieces[right]) for left, right, _ in self.merges]
        return {"type": "BPE", "unk_token": unknown, "vocab": ids, "merges": merges}

    def _decoder(self) -> dict[str, Any] | None:
        recipe = self.recipe
        if recipe.is_byte_level:
            return BYTE_LEVEL
        if recipe.algorithm != "wordpiece":
            # With no decoder, the library puts a space between tokens.
            return None if recipe.drops_spaces and not recipe.end_of_word else {"type": "Fuse"}
        if recipe.drops_spaces:
            return {"type": "WordPiece", "prefix": "##", "cleanup": False}
        return {"type": "Replace", "pattern": {"Regex": r"(?<![\s\S])##(?=[\s\S])"}, "content": ""}
