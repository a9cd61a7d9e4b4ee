"""The shape of micro's network."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    vocab_size: int = 8192
    context: int = 256
    width: int = 128
    layers: int = 4
    heads: int = 4
