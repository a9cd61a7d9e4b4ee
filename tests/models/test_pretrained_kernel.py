"""The oracle is a product in float64."""

import random
import shutil
import sys

import pytest
import torch
from torch import nn

from engine.models.pretrained import packing
from engine.models.pretrained.kernel import DEPTH, KernelLinear, compile_kernel


@pytest.fixture(params=["AVX512", "AVX2"])
def kernel(request):
    if torch.backends.cpu.get_cpu_capability() not in (request.param, "AVX512"):
        pytest.skip(f"This processor lacks {request.param}.")
    if sys.platform != "linux" or not shutil.which("gcc"):
        pytest.skip("The kernel needs Linux and GCC.")
    compiled = compile_kernel(request.param)
    assert compiled
    return compiled


def test_any_shape_is_as_close_as_float32(kernel):
    chance = random.Random(0)
    torch.manual_seed(0)
    for rows in [*range(15), 47, 48, 49, 101]:
        inputs, outputs = DEPTH * chance.randint(1, 5), chance.choice([1, 31, 64, 65, 257, 600])
        weight = torch.randn(outputs, inputs) * 10 ** (4 * torch.randn(outputs, 1))
        bias, x = chance.choice([None, weight[:, 0]]), torch.randn(inputs, rows).T[None]
        exact = x.double() @ weight.double().T + (0 if bias is None else bias)
        product = KernelLinear(kernel, weight, bias)(x)
        assert product.shape == exact.shape
        assert ((product - exact).abs() <= 3e-6 * weight.norm(dim=1)).all()


def test_each_weight_keeps_24_bits(kernel):
    torch.manual_seed(0)
    weight = torch.rand(200, DEPTH) * 2 - 1
    weight[:, :2] = torch.tensor([1 - 2**-24, 2**-24 - 1])  # the ends of the range
    weight[7] = 0
    error = (KernelLinear(kernel, weight, None)(torch.eye(DEPTH)).T - weight).abs()
    assert error.max() <= 2**-23
    assert error[7].max() < 1e-20


def test_a_weight_that_is_not_finite_is_not_hidden(kernel):
    weight = torch.ones(64, DEPTH)
    weight[1, 0], weight[60, 0] = torch.nan, torch.inf
    product = KernelLinear(kernel, weight, None)(torch.ones(DEPTH))
    assert product.isnan().nonzero().flatten().tolist() == [1, 60]


def test_other_shapes_and_types_never_reach_the_kernel(kernel):
    with pytest.raises(ValueError, match="multiple of 64"):
        KernelLinear(kernel, torch.ones(3, 65), None)
    layer = KernelLinear(kernel, torch.ones(3, DEPTH), None)
    for rows in (torch.ones(2, 32), torch.ones(2, DEPTH, dtype=torch.float16)):
        with pytest.raises(ValueError, match="64 float32"):
            layer(rows)


def test_without_a_compiler_there_is_no_kernel(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert compile_kernel.__wrapped__("AVX2") is None
    assert compile_kernel("DEFAULT") is None


def test_each_layer_gets_the_quickest_path_that_fits(kernel, monkeypatch):
    def packed():
        network = nn.Sequential(nn.Linear(DEPTH, 5), nn.Linear(5, 5)).requires_grad_(False)
        packing.pack(network)
        return [type(layer) for layer in network]

    assert packed() == [KernelLinear, packing.OneDnnLinear]
    monkeypatch.setattr(torch.ops, "mkldnn", object())
    assert packed() == [KernelLinear, nn.Linear]
