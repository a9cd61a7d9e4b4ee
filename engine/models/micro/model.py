"""A trained micro, read from its folder."""

from functools import cached_property
from pathlib import Path
from typing import Any

from safetensors.numpy import load_file

from ...errors import TokenglassError
from ...tokenizers.base import Tokenizer
from ..base import Model, TrainingStatistics
from . import folder
from .config import Shape
from .numpy_network import NumpyNetwork


class Micro(NumpyNetwork, Model):
    adds_start = True  # in training, the end-of-text token came before every document
    is_quick = True

    def __init__(self, name: str, path: Path, tokenizer: Tokenizer) -> None:
        self.name, self.tokenizer, self.path = name, tokenizer, path
        with folder.reading(path / folder.CONFIG) as file:
            shape = Shape(**folder.read_config(file, folder.FORMAT, folder.FORMAT_VERSION)["shape"])
        if shape.vocab_size != tokenizer.size:
            raise TokenglassError(f"The tokeniser and the weights of '{name}' do not match.")
        self.context = shape.context
        self.start_id = shape.vocab_size - 1
        with folder.reading(path / folder.WEIGHTS) as file:
            super().__init__(shape, folder.read_weights(file))
        self.input_embeddings = self.output_embeddings = self.embedding

    @cached_property
    def statistics(self) -> TrainingStatistics:
        with folder.reading(self.path / folder.STATISTICS) as file:
            found, size = TrainingStatistics(**load_file(file)), self.shape.vocab_size
            shapes = found.counts.shape, found.after_space.shape, found.similarity.shape
            if shapes != ((size,), (size,), (len(found.steps), size)):
                raise ValueError("wrong shape")
            return found

    @cached_property
    def record(self) -> dict[str, Any]:
        """Read the settings and results of its training."""
        return folder.read_record(self.path / folder.RECORD)
