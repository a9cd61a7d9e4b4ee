"""A trained adder, which answers a sum with NumPy alone."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file

from ... import settings
from ...errors import TokenglassError
from ..base import Floats
from ..micro.config import Shape
from ..micro.numpy_network import NumpyNetwork
from .sums import CUTS, END, EQUALS, LARGEST, PADDING, PLUS, Integers, Notation

_SHAPE_KEYS = ("context", "width", "layers", "heads")
# The five digits of the longest answer and the end token, with one to spare.
_MOST_TOKENS = 7


class Adder:
    """Answers sums with a tiny model. The arrays of `packed` hold its weights and its tokeniser."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.vocabulary = arrays["vocabulary"].tobytes().decode().split(" ")
        self._id_of = {piece: token_id for token_id, piece in enumerate(self.vocabulary)}
        self._token_ends = arrays["token_ends"]
        sizes = dict(zip(_SHAPE_KEYS, arrays["shape"].tolist(), strict=True))
        shape = Shape(len(self.vocabulary), **sizes)
        weights = {name: array.astype(np.float32) for name, array in arrays.items()}
        self._network = NumpyNetwork(shape, weights)

    def cut(self, number: int) -> list[str]:
        digits, pieces, start = str(number), [], 0
        for end in range(1, len(digits) + 1):
            if self._token_ends[number] & (1 << end):
                pieces.append(digits[start:end])
                start = end
        return pieces

    def answer(self, left: int, right: int) -> tuple[list[str], list[str]]:
        """Give the tokens that it is fed for a sum, and those that it writes, decoding greedily."""
        fed, written = [*self.cut(left), PLUS, *self.cut(right), EQUALS], list[str]()
        while len(written) < _MOST_TOKENS:
            ids = [self._id_of[piece] for piece in fed + written]
            likeliest = self.vocabulary[int(self._network.log_probs(ids)[0].argmax())]
            if likeliest == END:
                break
            written.append(likeliest)
        return fed, written

    def share_right(self, pairs: Integers) -> float:
        """Measure the share of sums whose digits it gets right, however it cuts them."""
        sums = pairs.tolist()
        return sum("".join(self.answer(a, b)[1]) == str(a + b) for a, b in sums) / len(sums)


def packed(
    notation: Notation, shape: Shape, weights: Mapping[str, Floats]
) -> dict[str, NDArray[Any]]:
    """Gather all that an `Adder` needs as arrays, with the weights in float16 to halve the file."""
    ids = notation.number_ids[: LARGEST + 1]
    is_token = ids != PADDING
    lengths = np.array([len(piece) for piece in notation.vocabulary])[ids] * is_token
    return {
        **{name: array.astype(np.float16) for name, array in weights.items()},
        "shape": np.array([getattr(shape, key) for key in _SHAPE_KEYS], np.int32),
        "vocabulary": np.frombuffer(" ".join(notation.vocabulary).encode(), np.uint8),
        # For each number, bit n is set if a token ends after its nth digit.
        "token_ends": ((1 << lengths.cumsum(1)) * is_token).sum(1).astype(np.uint8),
    }


def adder_path(cut: str) -> Path:
    return settings.RECORDED / "adders" / f"{cut}.safetensors"


@lru_cache(maxsize=len(CUTS))
def shipped_adder(cut: str) -> Adder:
    path = adder_path(cut)
    try:
        return Adder(load_file(path))
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        raise TokenglassError(
            f"The adder {path.name} is missing or damaged. Reinstall Tokenglass."
        ) from error
