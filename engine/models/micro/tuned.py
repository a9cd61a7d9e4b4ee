"""A trained model after `tokenglass tune`: the same tokeniser and embeddings, taught to answer.

Its folder, `tuned/` inside the model's own, holds only the weights that changed.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from ...errors import TokenglassError
from ..base import Floats, Model, TrainingStatistics
from . import folder, tasks
from .model import Micro
from .numpy_network import NumpyNetwork

FORMAT = "tokenglass-tuned-model"
FORMAT_VERSION = 1
REPEATS = "repeats.safetensors"


@dataclass(frozen=True)
class RepeatChances:
    """Records how well each token was repeated when tuning ended, by id."""

    # The probability that its answer starts with the token that it was asked to repeat.
    chance: Floats
    # Whether its likeliest answer is that token and nothing more.
    repeated: NDArray[np.bool_]
    # Whether tuning ever asked it to repeat the token. The others are held out.
    taught: NDArray[np.bool_]


class Tuned(NumpyNetwork, Model):
    adds_start = True
    is_quick = True
    start_id: int

    def __init__(self, name: str, path: Path, base: Micro) -> None:
        self.name, self.base, self._path = name, base, path
        self.tokenizer, self.context = base.tokenizer, base.context
        self.start_id = base.tokenizer.size - 1
        self.input_embeddings = self.output_embeddings = base.embedding
        with folder.reading(path / folder.CONFIG) as file:
            config = folder.read_config(file, FORMAT, FORMAT_VERSION)
            if config["embedding_sha256"] != embedding_checksum(base):
                raise TokenglassError(
                    f"'{name}' was tuned from other weights than those of '{base.name}'. "
                    "Run `tokenglass tune` again."
                )
        with folder.reading(path / folder.WEIGHTS) as file:
            super().__init__(base.shape, folder.read_weights(file) | {"embedding": base.embedding})
        self._opening = self.tokenizer.encode(tasks.REPEAT_OPENING)

    @property
    def statistics(self) -> TrainingStatistics:
        """Give the statistics of the first training, which alone moved the embeddings."""
        return self.base.statistics

    @cached_property
    def record(self) -> dict[str, Any]:
        """Read the settings of its tuning, and its scores on held-out tokens and words."""
        return folder.read_record(self._path / folder.TUNING_RECORD)

    @cached_property
    def repeat_chances(self) -> RepeatChances:
        with folder.reading(self._path / REPEATS) as file:
            arrays: dict[str, Any] = load_file(file)
            if {array.shape for array in arrays.values()} != {(self.tokenizer.size,)}:
                raise ValueError("wrong shape")
            return RepeatChances(arrays["chance"], arrays["repeated"] > 0, arrays["taught"] > 0)

    def repeat_prompt(self, ids: Sequence[int]) -> list[int]:
        """Ask it to say `ids` back. It was taught strings of up to a dozen tokens."""
        prompt = tasks.repeat_prompt(self._opening, ids, self.start_id)
        if len(prompt) + len(ids) > self.context:
            raise TokenglassError(f"{len(ids):,} tokens are too many for {self.name} to repeat.")
        return prompt

    def repeat(self, ids: Sequence[int]) -> list[int]:
        """Give what it says when asked to repeat `ids`, taking the likeliest token each time."""
        said = self.continuation(self.repeat_prompt(ids), len(ids) + 3)
        return [token for token in said if token != self.start_id]


def embedding_checksum(base: Micro) -> str:
    return hashlib.sha256(base.embedding.tobytes()).hexdigest()
