"""A site's model behind the `Model` interface. llama.cpp does the arithmetic."""

import json
from collections.abc import Sequence
from functools import partial

import numpy as np

from ...errors import TokenglassError
from ...progress import Progress, ignore_progress
from ...settings import ROOT
from ...shared_cache import SharedCache
from ...tokenizers.base import Tokenizer
from ..base import EmbeddingTable, Floats, Model, Outcome, RowIds
from ..prefix_cache import shared_length
from . import Description, Llama, map_axes_path

# Work for an old prompt is dropped after at most this many more tokens.
_TOKENS_A_STEP = 4
# About 100 rows of SmolLM2, so that a click or a slider repeats no earlier work.
_CACHED_PROBABILITIES = 5_000_000
# Q8_0 stores 32 weights as one scale and 32 multiples of it.
_BLOCK = np.dtype([("scale", "<f2"), ("multiples", "i1", 32)])


class QuantisedTable(EmbeddingTable):
    """A table of embeddings in llama.cpp's memory. Rows are decoded when they are asked for."""

    def __init__(self, llama: Llama, start: int, shape: Sequence[int]) -> None:
        self._llama, self._start, self.shape = llama, start, tuple(shape)
        self._row_bytes = shape[1] // 32 * _BLOCK.itemsize

    def __getitem__(self, rows: RowIds, /) -> Floats:
        every = range(len(self))
        ids = every[rows] if isinstance(rows, slice) else [every[row] for row in rows]
        if isinstance(ids, range) and ids.step == 1:
            stored = self._read(ids.start, len(ids))
        else:
            stored = b"".join(self._read(row, 1) for row in ids)
        blocks = np.frombuffer(stored, _BLOCK)
        values: Floats = blocks["multiples"] * blocks["scale"].astype(np.float32)[:, None]
        return values.reshape(len(ids), self.shape[1])

    def _read(self, first: int, count: int) -> bytes:
        start = self._start + first * self._row_bytes
        stored: bytes = self._llama.read(start, count * self._row_bytes).to_bytes()
        return stored


class BrowserModel(Model):
    """Runs a model in the browser's llama.cpp, which reads only what differs from the last ids."""

    sequences_at_once = 16

    def __init__(
        self,
        name: str,
        description: Description,
        tokenizer: Tokenizer,
        llama: Llama,
        progress: Progress,
    ) -> None:
        self.name, self.tokenizer, self.precision = name, tokenizer, description["precision"]
        self.context = description["download"]["context"]
        self.start_id, self.adds_start = description["start_id"], description["adds_start"]
        self.end_ids, self.pad_id = frozenset(description["end_ids"]), description["pad_id"]
        shape = description["shape"]
        tables = [QuantisedTable(llama, start, shape) for start in description["table_starts"]]
        self.input_embeddings, self.output_embeddings = tables[0], tables[-1]
        axes, origin = json.loads((ROOT / map_axes_path(name)).read_bytes())
        self.map_axes = np.array(axes, np.float32), np.array(origin, np.float32)
        self._llama, self._progress = llama, progress
        self._rows: SharedCache[Floats] = SharedCache(_CACHED_PROBABILITIES // shape[0])
        # The text that was scored last, and the outcome at each place of it that has one.
        self._scored: tuple[int, ...] = ()
        self._outcomes: dict[int, Outcome] = {}

    def log_probs_after(self, sequences: Sequence[Sequence[int]]) -> Floats:
        wanted = [tuple(map(int, ids)) for ids in sequences]
        # In sorted order, each sequence shares as much as it can with the one before.
        rows = {}
        for done, ids in enumerate(sorted(wanted)):
            if ids not in self._rows:
                self._progress(f"Running {self.name}", done, len(wanted))
            rows[ids] = self._rows.get(ids, partial(self._run, ids))
        return np.stack([rows[ids] for ids in wanted])

    def outcomes(
        self, ids: Sequence[int], last: int, *, progress: Progress = ignore_progress
    ) -> list[Outcome]:
        """Score a token at a time, and keep the scores, so that one more word costs only itself."""
        shared = shared_length(self._scored, tuple(ids))
        if shared < len(ids):
            self._scored = tuple(ids)
            self._outcomes = {at: one for at, one in self._outcomes.items() if at < shared}
        places = range(len(ids) - last, len(ids))
        for place in places:
            if place not in self._outcomes:
                progress(f"Running {self.name}", place, len(ids))
                [self._outcomes[place]] = super().outcomes(ids[: place + 1], 1)
        return [self._outcomes[place] for place in places]

    def _run(self, ids: tuple[int, ...]) -> Floats:
        stage, ids_json = f"Running {self.name}", json.dumps(ids)
        total = left = self._llama.advance(ids_json, _TOKENS_A_STEP)
        while left:
            self._progress(stage, total - left, total)
            left = self._llama.advance(ids_json, _TOKENS_A_STEP)
        probabilities = np.frombuffer(self._llama.probabilities().to_bytes(), np.float32)
        mass = float(probabilities.sum(dtype=np.float64))
        if not mass > 0.5:  # the runtime's softmax overflows or vanishes beyond scores of ±88
            raise TokenglassError(f"The scores of {self.name} are too large for a browser.")
        row: Floats = np.log(np.maximum(probabilities / mass, np.finfo(np.float32).tiny))
        return row
