"""The settings of each kind of training. A run's record holds a copy of them."""

from dataclasses import dataclass

from ..models.adder.sums import Notation
from ..models.micro.config import Shape

# Two numbers, two signs and the answer, at one token a digit, and room to answer wrongly.
_ADDER_CONTEXT = 20


@dataclass(frozen=True)
class Recipe:
    steps: int
    seed: int = 0
    batch_rows: int = 16
    embedding_rate: float = 4e-3
    matrix_rate: float = 4e-3
    weight_decay: float = 0.1
    # Rare rows' gradients fall to 1e-9, so Adam's usual epsilon of 1e-8 would stall them. With
    # that and a beta2 of 0.99, their similarity to their mean levelled off at 0.94.
    adam_beta2: float = 0.95
    adam_epsilon: float = 1e-12
    warm_up_steps: int = 100
    # The rate falls linearly to zero over this last share of the steps.
    decay_share: float = 0.6


@dataclass(frozen=True)
class TuningRecipe:
    """The settings for teaching a trained model to repeat tokens and to answer on spelling."""

    steps: int = 3500
    seed: int = 0
    # In each step. A word is asked about twice: as written, and spelled out.
    strings: int = 24
    words_to_count: int = 20
    words_to_end: int = 6
    matrix_rate: float = 3e-3
    gain_rate: float = 3e-3
    weight_decay: float = 0.05
    # A string has several tokens to get right and a question only one, which would be drowned.
    string_token_weight: float = 0.3
    warm_up_steps: int = 100
    # The rate falls linearly to zero over this last share of the steps.
    decay_share: float = 0.7
    bfloat16: bool = False


@dataclass(frozen=True)
class AdderRecipe:
    """The settings for training an adder, which are the same for every way of cutting numbers."""

    steps: int = 12_000
    batch_sums: int = 96
    width: int = 48
    layers: int = 2
    heads: int = 3
    embedding_rate: float = 1e-2
    matrix_rate: float = 5e-3
    weight_decay: float = 0.05
    warm_up_steps: int = 100
    # The rate falls linearly to zero over this last share of the steps.
    decay_share: float = 0.6

    def shape(self, notation: Notation) -> Shape:
        return Shape(len(notation.vocabulary), _ADDER_CONTEXT, self.width, self.layers, self.heads)
