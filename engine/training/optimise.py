"""Train micro to predict the next token, and take snapshots of its embeddings."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..models.micro.config import Shape
from ..models.similarity import FREQUENT_FROM, RARE_BELOW, cosine_to_mean_of, group_similarity
from ..tokenizers.text.byte_level import INVALID_UTF8_BYTES
from .network import Network
from .recipes import Recipe
from .run import Run

# Logits for this many positions stay in the processor's cache; a whole batch's do not.
_LOSS_CHUNK = 256
_SNAPSHOTS = 20


def backpropagate(network: Network, rows: Tensor) -> float:
    """Add the gradient of the mean cross-entropy of each row's next tokens; return that loss."""
    states = network(rows[:, :-1])
    targets = rows[:, 1:].reshape(-1, 1)
    embedding = network.embedding.detach()
    embedding_gradient = torch.zeros_like(embedding)
    state_gradients = []
    loss = 0.0
    chunks = states.detach().flatten(0, 1).split(_LOSS_CHUNK)
    for chunk, wanted in zip(chunks, targets.split(_LOSS_CHUNK), strict=True):
        # The gradient of the logits is the probabilities, less one at the true token.
        error = torch.softmax(chunk @ embedding.T, -1)
        true_probability = error.gather(1, wanted)
        loss -= true_probability.log().sum().item()
        error.scatter_(1, wanted, true_probability - 1)
        state_gradients.append(error @ embedding)
        embedding_gradient.addmm_(error.T, chunk)
    network.embedding.grad = embedding_gradient / len(targets)
    states.backward(torch.cat(state_gradients).view_as(states) / len(targets))
    return loss / len(targets)


@torch.no_grad()
def total_bits(network: Network, ids: list[int]) -> float:
    """Add up the bits needed to predict ids[1:], in context windows that do not overlap."""
    nats = 0.0
    for start in range(0, len(ids) - 1, network.shape.context):
        window = torch.tensor(ids[start : start + network.shape.context + 1])
        logits = network(window[None, :-1])[0] @ network.embedding.T
        nats += torch.nn.functional.cross_entropy(logits, window[1:], reduction="sum").item()
    return nats / float(np.log(2))


class Training(Run):
    """Trains a new network on one stream of ids."""

    recipe: Recipe
    checkpointed = ("step", "snapshots")

    def __init__(self, shape: Shape, recipe: Recipe, ids: NDArray[np.int32]) -> None:
        torch.manual_seed(recipe.seed)
        network = Network(shape)
        adam = torch.optim.AdamW(
            [
                {"params": [network.embedding], "weight_decay": recipe.weight_decay},
                {"params": [network.output_gain], "weight_decay": 0.0},
            ],
            lr=recipe.embedding_rate,
            betas=(0.9, recipe.adam_beta2),
            eps=recipe.adam_epsilon,
            fused=True,
        )
        super().__init__(network, recipe, adam)
        self.counts = np.bincount(ids, minlength=shape.vocab_size)
        self._ids = ids
        self._row_length = min(shape.context, len(ids) // 2)
        # After the first, snapshots are evenly spaced on a log scale, and end on the last step.
        self._snapshot_steps = np.geomspace(1, recipe.steps, _SNAPSHOTS).round()
        self.snapshots: list[dict[str, Any]] = []
        self._snapshot()

    def compute_gradients(self) -> None:
        backpropagate(self.network, self._batch())
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)

    def take_step(self) -> None:
        super().take_step()
        if self.step in self._snapshot_steps:
            self._snapshot()

    def _batch(self) -> Tensor:
        """Take this step's rows. Each pass cuts the ids at a new offset, and shuffles the rows."""
        length, batch_rows = self._row_length, self.recipe.batch_rows
        rows_a_pass = len(self._ids) // length - 1
        passes: dict[int, NDArray[np.int64]] = {}
        rows = []
        for number in range(self.step * batch_rows, (self.step + 1) * batch_rows):
            this_pass, place = divmod(number, rows_a_pass)
            if this_pass not in passes:
                random = np.random.default_rng([self.recipe.seed, this_pass])
                offset = random.integers(length)
                passes[this_pass] = random.permutation(rows_a_pass) * length + offset
            start = passes[this_pass][place]
            rows.append(self._ids[start : start + length + 1])
        return torch.from_numpy(np.stack(rows)).long()

    def _snapshot(self) -> None:
        embeddings = self.network.embedding.detach().numpy()
        self.snapshots.append(
            {
                "step": self.step,
                "similarity": torch.from_numpy(cosine_to_mean_of(embeddings, INVALID_UTF8_BYTES)),
                "rare": group_similarity(embeddings, self.counts < RARE_BELOW),
                "frequent": group_similarity(embeddings, self.counts >= FREQUENT_FROM),
            }
        )
