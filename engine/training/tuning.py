"""The loop that teaches a trained model to answer. Its embeddings stay as they are."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.utils.rnn import pad_sequence

from .network import Network
from .recipes import TuningRecipe
from .run import Run
from .tuning_examples import Example, Strings, Words

# A step's examples are sorted by length and read in this many batches, to save on padding.
_BATCHES = 3


class Tuning(Run):
    """Trains all but the embeddings on strings to repeat and questions about words."""

    recipe: TuningRecipe

    def __init__(
        self, network: Network, strings: Strings, words: Words, recipe: TuningRecipe
    ) -> None:
        adam = torch.optim.AdamW([network.output_gain], lr=recipe.gain_rate, weight_decay=0.0)
        super().__init__(network, recipe, adam)
        self._strings, self._words = strings, words
        network.embedding.requires_grad_(False)
        # Held-out tokens are left out of the softmax, so it learns nothing for or against them.
        self._output_bias = torch.zeros(network.shape.vocab_size)
        self._output_bias[strings.held_out] = -1e4

    def compute_gradients(self) -> None:
        # On rows this short, flash attention took a third of each step.
        with (
            sdpa_kernel(SDPBackend.MATH),
            torch.autocast("cpu", torch.bfloat16, enabled=self.recipe.bfloat16),
        ):
            loss = self._loss(self._examples())
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)

    def _examples(self) -> list[Example]:
        recipe, rng = self.recipe, random.Random(f"{self.recipe.seed} {self.step}")
        examples = [self._strings.draw(rng) for _ in range(recipe.strings)]
        questions = [self._words.draw_count(rng) for _ in range(recipe.words_to_count)]
        questions += [self._words.draw_last(rng) for _ in range(recipe.words_to_end)]
        for spelled in (False, True):
            examples += [one.example(self._strings.tokenizer, spelled=spelled) for one in questions]
        return sorted(examples, key=lambda example: len(example.prompt) + len(example.answer))

    def _loss(self, examples: list[Example]) -> Tensor:
        size = -(-len(examples) // _BATCHES)
        batches = [examples[first : first + size] for first in range(0, len(examples), size)]
        states = torch.cat([answer_states(self.network, batch) for batch in batches])
        logits = functional.linear(states, self.network.embedding, self._output_bias)
        wanted = torch.tensor([token for example in examples for token in example.answer])
        weights = [
            self.recipe.string_token_weight if len(example.answer) > 1 else 1.0
            for example in examples
            for _ in example.answer
        ]
        nats = functional.cross_entropy(logits.float(), wanted, reduction="none")
        return (nats * torch.tensor(weights)).sum() / len(examples)


def answer_states(network: Network, examples: Sequence[Example]) -> Tensor:
    """Compute the states from which each token of each answer is predicted, in order."""
    rows = [torch.tensor([*example.prompt, *example.answer[:-1]]) for example in examples]
    states: Tensor = network(pad_sequence(rows, batch_first=True))
    firsts = torch.tensor([len(example.prompt) - 1 for example in examples])
    ends = torch.tensor([len(row) for row in rows])
    positions = torch.arange(states.shape[1])
    return states[(positions >= firsts[:, None]) & (positions < ends[:, None])]
