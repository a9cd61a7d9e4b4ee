"""Run many sequences in one pass, on top of the keys and values cached from earlier calls."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import DynamicCache

from ... import limits
from ...tokenizers.base import Tokenizer
from ..base import Floats, Model
from ..prefix_cache import PrefixCache, shared_length
from ..token_tree import TokenTree
from .model import NetworkEmbeddings, context_of
from .packing import pack

# For each layer, its keys and its values: [1, head, token, width].
KeyValues = list[tuple[Tensor, Tensor]]

# Their attention depends on the mask and the position ids alone. Each is tested against the
# library's plain call, which any other architecture gets. So does gpt_neox: Pythia's logits are so
# large that another order of float32 additions moved its distribution by up to 6e-4.
ARCHITECTURES = ("gemma", "gpt2", "llama", "mistral", "olmo2", "phi", "qwen2", "qwen3")
# Past this many new tokens, attention between unrelated branches costs more than a second pass.
_TOKENS_A_PASS = 384


def reads_trees(config: Any) -> bool:
    """Tell whether a model with this config can be run as a `TreeModel`."""
    rotation = (getattr(config, "rope_parameters", None) or {}).get("rope_type", "default")
    return (
        config.model_type in ARCHITECTURES
        and not getattr(config, "sliding_window", None)
        and rotation not in ("dynamic", "longrope")  # these change with the input's length
    )


class TreeModel(NetworkEmbeddings, Model):
    """Runs a network quickly. It changes the network's layers, so it must not be a user's own."""

    def __init__(self, name: str, network: Any, tokenizer: Tokenizer) -> None:
        super().__init__(name, network, tokenizer)
        pack(network)
        self._network, self.context = network, context_of(network)
        self.cache: PrefixCache[KeyValues] = PrefixCache(limits.MODEL_CONTEXT_TOKENS)

    @torch.inference_mode()
    def log_probs_after(self, sequences: Sequence[Sequence[int]]) -> Floats:
        first = tuple(sequences[0])
        trunk = min(shared_length(first, tuple(ids[:-1])) for ids in sequences)
        rows, done = [], 0
        while done < len(sequences):
            known, past = self.cache.longest(first[:trunk])
            tree = TokenTree(known)
            path: Sequence[int] = ()
            while done < len(sequences) and len(tree.tokens) < trunk - known + _TOKENS_A_PASS:
                tree.add(sequences[done])
                if tree.ends[-1] == len(sequences[done]) - known - 1 >= len(path) - known:
                    path = sequences[done]  # fed before any branch, so it can be cached
                done += 1
            rows.append(self._read(tree, past or [], path))
        return torch.cat(rows).log_softmax(-1).numpy()

    def _read(self, tree: TokenTree, past: KeyValues, path: Sequence[int]) -> Tensor:
        kv_cache = DynamicCache(_first(past, tree.known) or None)
        logits: Tensor = self._network(
            input_ids=torch.tensor([tree.tokens]),
            position_ids=torch.tensor([tree.positions]),
            attention_mask=torch.from_numpy(tree.mask())[None, None],
            logits_to_keep=torch.tensor(tree.ends),
            cache=kv_cache,
            use_cache=True,
        ).logits[0]
        trunk = _first([(keys, values) for keys, values, *_ in kv_cache], len(path))
        # A slice would hold on to every branch; a whole tensor is not copied.
        self.cache.put(path, [(keys.contiguous(), values.contiguous()) for keys, values in trunk])
        return logits


def _first(layers: KeyValues, length: int) -> KeyValues:
    if not length:
        return []
    if layers[0][0].shape[2] == length:
        return layers
    return [(keys[:, :, :length], values[:, :, :length]) for keys, values in layers]
