"""Lay a network's weights out once, for the quickest linear layer that this machine has."""

import torch
from torch import Tensor, nn
from transformers.activations import NewGELUActivation
from transformers.pytorch_utils import Conv1D

from .kernel import DEPTH, KernelLinear, compile_kernel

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
    """Replace each linear layer in place. Results change about as much as by float32 rounding."""
    for name, layer in network.named_children():
        if type(layer) is nn.Linear:
            setattr(network, name, _quicker(layer.weight, layer.bias) or layer)
        elif type(layer) is Conv1D:
            setattr(network, name, _quicker(layer.weight.T, layer.bias) or layer)
        elif type(layer) is NewGELUActivation:  # the same formula, in one step and not eight
            setattr(network, name, nn.GELU(approximate="tanh"))
        else:
            pack(layer)


def _quicker(weight: Tensor, bias: Tensor | None) -> nn.Module | None:
    fits = weight.shape[1] % DEPTH == 0
    if fits and (kernel := compile_kernel(torch.backends.cpu.get_cpu_capability())):
        return KernelLinear(kernel, weight, bias)
    return OneDnnLinear(weight, bias) if _has_one_dnn() else None


def _has_one_dnn() -> bool:
    """The operators are private and some builds lack them, so they are tried first."""
    weight, rows = torch.arange(12.0).reshape(3, 4), torch.ones(2, 4)
    try:
        return torch.equal(OneDnnLinear(weight, None)(rows), rows @ weight.T)
    except (AttributeError, RuntimeError, TypeError):
        return False
