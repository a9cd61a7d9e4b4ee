"""One pass over a row of tokens, each with its own position and mask, after those already read."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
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


def run_pass(network: Any, row: Row, past: KeyValues) -> tuple[Tensor, KeyValues]:
    """Logits for the row's ends, and all keys and values. `past` is never written to."""
    run = _gpt2_pass if network.config.model_type == "gpt2" else _library_pass
    return run(network, row, past)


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


def _gpt2_pass(network: Any, row: Row, past: KeyValues) -> tuple[Tensor, KeyValues]:
    """The library's layers without its bookkeeping, which takes a quarter of a short pass."""
    body, mask, memory = network.transformer, row.mask, []
    hidden = body.wte(row.ids) + body.wpe(row.positions)
    for depth, block in enumerate(body.h):
        attention, mlp = block.attn, block.mlp
        mixed = attention.c_attn(block.ln_1(hidden)).view(len(hidden), 3, 1, -1, attention.head_dim)
        queries, keys, values = mixed.permute(1, 2, 3, 0, 4).unbind()
        if past:
            keys = torch.cat((past[depth][0], keys), 2)
            values = torch.cat((past[depth][1], values), 2)
        memory.append((keys, values))
        if depth == len(body.h) - 1:  # from here on, nothing reads the other tokens
            hidden, queries, mask = hidden[row.ends], queries[:, :, row.ends], mask[row.ends]
        seen = scaled_dot_product_attention(queries, keys, values, mask, scale=attention.scaling)
        hidden = hidden + attention.c_proj(seen.transpose(1, 2).reshape(hidden.shape))
        hidden = hidden + mlp.c_proj(mlp.act(mlp.c_fc(block.ln_2(hidden))))
    return network.lm_head(body.ln_f(hidden)), memory
