"""One pass over a row of tokens, each with its own position and mask, after those already read."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention
from transformers import DynamicCache

# For each layer, its keys and its values: [1, head, token, width].
KeyValues = list[tuple[Tensor, Tensor]]


@dataclass(frozen=True)
class Row:
    ids: Tensor
    positions: Tensor
    # [token, kept token or token]: 0 where the first may see the second, and -inf where not.
    mask: Tensor
    # The places whose logits are wanted.
    ends: Tensor


def pass_of(network: Any) -> Callable[[Row, KeyValues], tuple[Tensor, KeyValues]]:
    """It gives logits for a row's ends, and all keys and values. The past is never written to."""
    if network.config.model_type == "gpt2":
        return partial(_gpt2_pass, network, [_Gpt2Block(block) for block in network.transformer.h])
    return partial(_library_pass, network)


def _library_pass(network: Any, row: Row, past: KeyValues) -> tuple[Tensor, KeyValues]:
    memory = DynamicCache(past or None)
    output = network(
        input_ids=row.ids[None],
        position_ids=row.positions[None],
        attention_mask=row.mask[None, None],
        logits_to_keep=row.ends,
        cache=memory,
        use_cache=True,
    )
    return output.logits[0], [(keys, values) for keys, values, *_ in memory]


class _Gpt2Block:
    """Looked up once: finding and calling modules the usual way is 5% of a short pass."""

    def __init__(self, block: Any) -> None:
        attention, mlp = block.attn, block.mlp
        self.norm_1, self.norm_2 = _bound_norm(block.ln_1), _bound_norm(block.ln_2)
        self.mix, self.merge = attention.c_attn.forward, attention.c_proj.forward
        self.widen, self.act, self.narrow = mlp.c_fc.forward, mlp.act.forward, mlp.c_proj.forward
        self.width, self.scale = attention.head_dim, attention.scaling


def _bound_norm(norm: nn.LayerNorm) -> Callable[[Tensor], Tensor]:
    settings = norm.normalized_shape, norm.weight, norm.bias, norm.eps
    return lambda rows: torch.layer_norm(rows, *settings)


def _gpt2_pass(
    network: Any, blocks: list[_Gpt2Block], row: Row, past: KeyValues
) -> tuple[Tensor, KeyValues]:
    """The library's layers without its bookkeeping, which takes a quarter of a short pass."""
    body, mask, memory = network.transformer, row.mask, []
    hidden = body.wte(row.ids) + body.wpe(row.positions)
    for depth, block in enumerate(blocks):
        mixed = block.mix(block.norm_1(hidden)).view(hidden.shape[0], 3, 1, -1, block.width)
        queries, keys, values = mixed.permute(1, 2, 3, 0, 4).unbind()
        if past:
            keys = torch.cat((past[depth][0], keys), 2)
            values = torch.cat((past[depth][1], values), 2)
        memory.append((keys, values))
        if block is blocks[-1]:  # from here on, nothing reads the other tokens
            hidden, queries, mask = hidden[row.ends], queries[:, :, row.ends], mask[row.ends]
        seen = scaled_dot_product_attention(queries, keys, values, mask, scale=block.scale)
        hidden += block.merge(seen.transpose(1, 2).reshape(hidden.shape))
        hidden += block.narrow(block.act(block.widen(block.norm_2(hidden))))
    return network.lm_head(body.ln_f(hidden)), memory
