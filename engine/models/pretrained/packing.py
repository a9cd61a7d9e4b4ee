"""Lay a network's weights out once for oneDNN, whose linear layer is quicker on short prompts."""

import torch
from torch import Tensor, nn
from transformers.activations import NewGELUActivation
from transformers.pytorch_utils import Conv1D

# oneDNN's layout is tuned for a short prompt.
_TYPICAL_ROWS = 32


class OneDnnLinear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self._packed = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), _TYPICAL_ROWS)
        self._bias = bias

    def forward(self, rows: Tensor) -> Tensor:
        product: Tensor = torch.ops.mkldnn._linear_pointwise(
            rows, self._packed, self._bias, "none", [], ""
        )
        return product


def pack(network: nn.Module) -> None:
    """Speed a network up in place with oneDNN's linear layers, which change only its rounding."""
    if _has_one_dnn():
        _replace_layers(network)


def _replace_layers(network: nn.Module) -> None:
    for name, layer in network.named_children():
        if type(layer) is nn.Linear:
            setattr(network, name, OneDnnLinear(layer.weight, layer.bias))
        elif type(layer) is Conv1D:
            setattr(network, name, OneDnnLinear(layer.weight.T, layer.bias))
        elif type(layer) is NewGELUActivation:  # the same formula, in one step and not eight
            setattr(network, name, nn.GELU(approximate="tanh"))
        else:
            _replace_layers(layer)


def _has_one_dnn() -> bool:
    """Try oneDNN's operators, which are private and which some builds of torch lack."""
    weight, rows = torch.arange(12.0).reshape(3, 4), torch.ones(2, 4)
    try:
        return torch.equal(OneDnnLinear(weight, None)(rows), rows @ weight.T)
    except (AttributeError, RuntimeError, TypeError):
        return False
