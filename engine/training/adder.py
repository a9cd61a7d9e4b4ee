"""Train micro's network, made smaller still, to add."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..models.adder.sums import Integers, Notation, draw_sums
from .adder_pass import states_at
from .network import Network
from .recipes import AdderRecipe
from .run import Run


class AdderTraining(Run):
    """Trains an adder on random sums, which the seed fixes."""

    recipe: AdderRecipe
    checkpointed = ("step", "curve")

    def __init__(
        self, notation: Notation, recipe: AdderRecipe, seed: int, *, compiled: bool = False
    ) -> None:
        self._states_at = torch.compile(states_at, dynamic=False) if compiled else states_at
        torch.manual_seed(seed)
        network = Network(recipe.shape(notation))
        adam = torch.optim.AdamW(
            [network.embedding, network.output_gain],
            lr=recipe.embedding_rate,
            betas=(0.9, 0.99),
            weight_decay=recipe.weight_decay,
            fused=True,
        )
        super().__init__(network, recipe, adam)
        # (step, share of held-out sums answered exactly, bits needed for the right answer)
        self.curve: list[tuple[int, float, float]] = []
        self._notation, self._seed = notation, seed
        self._matrices = list(network.blocks.parameters())

    def compute_gradients(self) -> None:
        pairs = draw_sums(np.random.default_rng([self._seed, self.step]), self.recipe.batch_sums)
        self.loss(pairs).backward()

    @torch.no_grad()
    def measure(self, pairs: Integers) -> None:
        """Add a point to the curve. An answer is right if every one of its tokens is."""
        ids, in_answer = map(torch.from_numpy, self._notation.rows(pairs))
        logits = self.network(ids[:, :-1])[in_answer[:, 1:]] @ self.network.embedding.T
        wanted = ids[in_answer]
        wrong = len(in_answer.nonzero()[:, 0][logits.argmax(-1) != wanted].unique())
        nats = functional.cross_entropy(logits, wanted, reduction="sum").item()
        self.curve.append((self.step, 1 - wrong / len(pairs), float(nats / np.log(2) / len(pairs))))

    def loss(self, pairs: Integers) -> Tensor:
        """Compute the mean cross-entropy of the answers' tokens."""
        network = self.network
        ids, in_answer = map(torch.from_numpy, self._notation.rows(pairs))
        # Each token is predicted from the place before it. Every batch has the same shape.
        first = in_answer.int().argmax(1) - 1
        places = first[:, None] + torch.arange(self._notation.number_ids.shape[1] + 1)
        embedded = functional.embedding(ids[:, :-1], network.embedding)
        rope = torch.view_as_real(network.rope)
        states = self._states_at(embedded, self._matrices, rope, places, self.recipe.heads)
        states = states[in_answer.gather(1, places + 1)] * network.output_gain
        return functional.cross_entropy(states @ network.embedding.T, ids[in_answer])
