"""Many sequences as one tree of tokens, so that a network reads each shared beginning once.

The tree is fed as one row, with a mask that lets each token see only its ancestors.
"""

from collections.abc import Sequence

import numpy as np

from .distributions import Floats


class TokenTree:
    """Collects the tokens that follow the first `known`, which all the sequences share."""

    def __init__(self, known: int) -> None:
        self.known = known
        # Each token in the order in which it is fed, and its position in its own sequence.
        self.tokens: list[int] = []
        self.positions: list[int] = []
        # The place in `tokens` of each sequence's last, or -1 if it has only the known ones.
        self.ends: list[int] = []
        self._places: dict[tuple[int, int], int] = {}  # (parent's place, token) to place

    def add(self, ids: Sequence[int]) -> None:
        place = -1
        for position, token in enumerate(ids[self.known :], self.known):
            place = self._places.setdefault((place, token), len(self.tokens))
            if place == len(self.tokens):
                self.tokens.append(token)
                self.positions.append(position)
        self.ends.append(place)

    def mask(self) -> Floats:
        """Make the attention mask, [tokens, known + tokens], in which -inf hides other branches."""
        mask = np.zeros((len(self.tokens), self.known + len(self.tokens)), np.float32)
        mask[:, self.known :] = -np.inf
        for (parent, _), place in self._places.items():
            if parent >= 0:
                mask[place] = mask[parent]
            mask[place, self.known + place] = 0
        return mask
