"""Linear layers through kernel.c, compiled on the spot where there is GCC and AVX2 or AVX-512.

A short prompt's time goes on reading the weights from memory. So each is kept as a 24-bit multiple
of its output's scale, which is about as fine as float32 is for the largest of them, and they are
read from several places at once, which the processor fetches ahead better than one.
"""

import ctypes
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

# For each of torch's names for a processor: GCC's flag, and the floats in a register.
INSTRUCTION_SETS = {"AVX512": ("-mavx512f", 16), "AVX2": ("-mavx2", 8)}
# Inputs that are unpacked at a time. A layer must have a multiple of it.
DEPTH = 64
# Two cores read 500 MB in 22 ms as one stream each, and in 16 ms as eight.
_STREAMS = 8
_OUTPUTS_PACKED_AT_ONCE = 256
_COMPILE_SECONDS = 60


@dataclass(frozen=True)
class Kernel:
    multiply: Callable[..., None]
    lanes: int


@cache
def compile_kernel(instructions: str) -> Kernel | None:
    """None where it cannot be built. Only on Linux does GCC's OpenMP share torch's threads."""
    if sys.platform != "linux" or instructions not in INSTRUCTION_SETS:
        return None
    flag, lanes = INSTRUCTION_SETS[instructions]
    command = ["gcc", "-O3", "-shared", "-fPIC", "-fopenmp", "-mfma", flag]
    command += [f"-DLANES={lanes}", f"-DSTREAMS={_STREAMS}", f"-DDEPTH={DEPTH}"]
    try:
        with tempfile.TemporaryDirectory() as folder:
            library = Path(folder, "kernel.so")
            command += [str(Path(__file__).with_suffix(".c")), "-o", str(library)]
            subprocess.run(command, check=True, capture_output=True, timeout=_COMPILE_SECONDS)
            multiply = ctypes.CDLL(str(library)).multiply
    except (OSError, subprocess.SubprocessError):
        return None
    multiply.argtypes = [ctypes.c_void_p] * 5 + [ctypes.c_size_t] * 3 + [ctypes.c_int]
    multiply.restype = None
    return Kernel(multiply, lanes)


class KernelLinear(nn.Module):
    def __init__(self, kernel: Kernel, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self._multiply = kernel.multiply
        self._outputs, self._inputs = weight.shape
        if self._inputs % DEPTH:
            raise ValueError(f"The kernel needs a multiple of {DEPTH} inputs.")
        words, scales = _pack(weight, kernel.lanes)
        padded_bias = torch.zeros_like(scales)
        if bias is not None:
            padded_bias[: len(bias)] = bias
        self._kept = words, scales, padded_bias
        self._addresses = [tensor.data_ptr() for tensor in self._kept]

    def forward(self, rows: Tensor) -> Tensor:
        *leading, inputs = rows.shape
        if inputs != self._inputs or rows.dtype != torch.float32:
            raise ValueError(f"The layer takes rows of {self._inputs} float32 numbers.")
        rows, product = rows.contiguous(), rows.new_empty(*leading, self._outputs)
        self._multiply(
            *self._addresses,
            rows.data_ptr(),
            product.data_ptr(),
            rows.numel() // inputs,
            inputs,
            self._outputs,
            torch.get_num_threads(),
        )
        return product


def _pack(weight: Tensor, lanes: int) -> tuple[Tensor, Tensor]:
    """Words as [stream, panel, step, 3, lane], and each output's scale, padded to whole panels."""
    panel, inputs = 4 * lanes, weight.shape[1]
    panels = -(-len(weight) // panel)
    words = _aligned_words((_STREAMS, panels, inputs // _STREAMS, 3, lanes))
    scales = []
    for first in range(0, len(weight), _OUTPUTS_PACKED_AT_ONCE):
        some = weight[first : first + _OUTPUTS_PACKED_AT_ONCE]
        some = nn.functional.pad(some, (0, 0, 0, -len(some) % panel))
        largest = some.abs().amax(1).clamp(min=2.0**-64)
        # A power of two, so that dividing by it is exact. A weight that is not finite gives NaN.
        unit = largest / torch.frexp(largest).mantissa / 2**23
        shaped = (some / unit[:, None]).reshape(-1, 4, lanes, inputs // _STREAMS, _STREAMS)
        three = _four_in_three(shaped.permute(1, 4, 0, 3, 2).contiguous())
        words[:, first // panel :][:, : len(shaped)] = three
        scales.append(unit / 256)
    return words, torch.cat(scales)


def _four_in_three(four: Tensor) -> Tensor:
    """A word is read whole, so its weight is rounded with its borrowed lowest byte in mind."""

    def rounded(values: Tensor) -> Tensor:
        return values.round().clamp(-(2**23), 2**23 - 1).int()

    fourth = rounded(four[3])
    borrowed = [fourth >> shift & 255 for shift in (16, 8, 0)]
    pairs = zip(four, borrowed, strict=False)
    return torch.stack([rounded(own - byte / 256) << 8 | byte for own, byte in pairs], -2)


def _aligned_words(shape: tuple[int, ...]) -> Tensor:
    """On a cache line's boundary. NumPy, unlike torch, asks the system for huge pages."""
    room = np.empty(np.prod(shape) + 16, np.int32)
    start = -room.ctypes.data % 64 // 4
    return torch.from_numpy(room[start : start - 16].reshape(shape))
