"""micro's network in NumPy, so that serving it never has to import torch.

engine/training/network.py is the same computation in torch. A test holds the two together.
"""

import sys
from collections.abc import Mapping, Sequence

import numpy as np

from ..base import Floats
from ..prefix_cache import PrefixCache, shared_length
from ..token_tree import TokenTree
from .config import Shape

_MATRICES = ("attention_in", "attention_out", "mlp_in", "mlp_out")
_CACHED_TOKENS = 8192
_CACHED_PROMPTS = 128
# Attention over a tree grows with the square of its size.
_MOST_BRANCHES = 400
# A tree's branches are read afresh each time; a sequence read alone is cached, but costs a pass.
_BRANCHES_WORTH_A_PASS = 12
# OpenBLAS copies a large matrix before it multiplies several rows, which takes five times as long.
_TOKENS_A_SLAB = 256


class NumpyNetwork:
    def __init__(self, shape: Shape, weights: Mapping[str, Floats]) -> None:
        self.shape = shape
        self.embedding, self._gain = weights["embedding"], weights["output_gain"]
        if self.embedding.shape != (shape.vocab_size, shape.width):
            raise ValueError("wrong shape")
        padded = np.pad(self.embedding, ((0, -shape.vocab_size % _TOKENS_A_SLAB), (0, 0)))
        self._slabs = _transposed(padded.reshape(-1, _TOKENS_A_SLAB, shape.width))
        self._blocks = [
            [_transposed(weights[f"blocks.{layer}.{m}.weight"]) for m in _MATRICES]
            for layer in range(shape.layers)
        ]
        self._head_width = shape.width // shape.heads
        frequencies = 10_000 ** -(np.arange(self._head_width // 2) / (self._head_width // 2))
        self._rope = np.exp(1j * np.outer(np.arange(shape.context), frequencies)).astype(
            np.complex64
        )
        self._causal_mask = np.triu(np.full((shape.context, shape.context), -np.inf, np.float32), 1)
        self._cache: PrefixCache[Floats] = PrefixCache(_CACHED_TOKENS, _CACHED_PROMPTS)

    def log_probs(self, ids: Sequence[int], last: int = 1) -> Floats:
        return self._predict(self._read(ids, last)[-last:])

    def log_probs_after(self, sequences: Sequence[Sequence[int]]) -> Floats:
        """Predict the token after each sequence, reading those that start alike as one tree."""
        paths = [tuple(ids) for ids in sequences]
        trunk = paths[0][: shared_length(min(paths), max(paths))]
        tree = TokenTree(len(trunk))
        for path in paths:
            tree.add(path)
        if not trunk or len(tree.tokens) > min(_MOST_BRANCHES, _BRANCHES_WORTH_A_PASS * len(paths)):
            return self._predict(np.stack([self._read(path, 1)[-1] for path in paths]))
        states = self._read(trunk, 1, tree)
        return self._predict(states[[end - len(tree.tokens) for end in tree.ends]])

    def _read(self, trunk: Sequence[int], fresh: int, tree: TokenTree | None = None) -> Floats:
        """Compute the states of at least the trunk's last `fresh` ids, and then the tree's."""
        branches, positions = (tree.tokens, tree.positions) if tree else ([], [])
        shape, length = self.shape, len(trunk)
        known, past = self._cache.longest(trunk[: length - fresh])
        # [layer, keys or values, head, position, channel]
        size = (shape.layers, 2, shape.heads, length + len(branches), self._head_width)
        kv_cache = np.empty(size, np.float32)
        if past is not None:
            kv_cache[..., :known, :] = past[..., :known, :]
        stream = _rms_norm(self.embedding[[*trunk[known:], *branches]])
        rope = self._rope[[*range(known, length), *positions]]
        mask = self._causal_mask[known:length, :length]
        if tree:
            hidden = np.full((len(mask), len(branches)), -np.inf, np.float32)
            mask = np.vstack([np.hstack([mask, hidden]), tree.mask()])
        for matrices, (keys, values) in zip(self._blocks, kv_cache, strict=True):
            attention_in, attention_out, mlp_in, mlp_out = matrices
            projected = _rms_norm(stream) @ attention_in
            parts = projected.reshape(len(stream), 3, shape.heads, -1).transpose(1, 2, 0, 3)
            rotated = (_rms_norm(parts[:2]).view(np.complex64) * rope).view(np.float32)
            keys[:, known:], values[:, known:] = rotated[1], parts[2]
            # Normalised queries and keys bound the scores, so exp cannot overflow.
            weights = np.exp(rotated[0] @ keys.swapaxes(1, 2) * self._head_width**-0.5 + mask)
            attended = weights @ values / weights.sum(-1, keepdims=True)
            stream = stream + attended.swapaxes(0, 1).reshape(len(stream), -1) @ attention_out
            stream += np.square(np.maximum(_rms_norm(stream) @ mlp_in, 0)) @ mlp_out
        self._cache.put(trunk, kv_cache[..., :length, :].copy() if branches else kv_cache)
        return stream

    def _predict(self, states: Floats) -> Floats:
        by_slab: Floats = (_rms_norm(states) * self._gain) @ self._slabs
        logits = by_slab.swapaxes(0, 1).reshape(len(states), -1)[:, : self.shape.vocab_size]
        logits -= logits.max(-1, keepdims=True)
        logits -= np.log(np.exp(logits).sum(-1, keepdims=True))
        return logits


def _transposed(matrices: Floats) -> Floats:
    """Transpose matrices, and lay them out for the right of `@`.

    Pyodide has no BLAS, and its plain loop is three times as fast down contiguous columns.
    """
    view = matrices.swapaxes(-1, -2)
    return view if sys.platform == "emscripten" else view.copy()


def _rms_norm(rows: Floats) -> Floats:
    mean_square = np.vecdot(rows, rows)[..., None] / rows.shape[-1]
    normalised: Floats = rows / np.sqrt(mean_square + 1e-6)
    return normalised
