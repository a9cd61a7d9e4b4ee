"""What comes next if the prompt is read as text, and not as the tokens that it was cut into?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..errors import TokenglassError
from ..models.base import Model, Prompt
from ..models.prefix_cache import shared_length
from ..progress import Progress, ignore_progress
from ..shared_cache import kept_on_owner
from ..tokenizers.base import Tokenizer
from .coverings import coverings, unproved_coverings
from .distributions import largest

# Another cut of the prompt's end may take more tokens than its own does.
_ROOM = 16
_COVERINGS_KEPT = 8
# The three readings of a prompt, in the order of `Healing.readings`.
READINGS = ("Unhealed", "Back up one token", "All coverings")


@dataclass(frozen=True)
class NextByte:
    # Indexed by byte. They sum to 1: the text is taken to go on.
    probabilities: NDArray[np.float64]

    def top(self, count: int = 256) -> list[tuple[int, float]]:
        """The likeliest (byte, probability) pairs, without the impossible ones."""
        pairs = ((at, float(self.probabilities[at])) for at in largest(self.probabilities, count))
        return [(byte, p) for byte, p in pairs if p > 0]


@dataclass(frozen=True)
class Covering:
    # The tokens after the shared ones. The last reaches past the prompt by the bytes `beyond`.
    ids: tuple[int, ...]
    beyond: bytes
    p: float


@dataclass(frozen=True)
class Healing:
    prompt: Prompt
    # The prompt's leading tokens that every covering has.
    shared: tuple[int, ...]
    unhealed: NextByte
    one_token: NextByte
    healed: NextByte
    covering_count: int
    likeliest: tuple[Covering, ...]

    @property
    def readings(self) -> tuple[NextByte, NextByte, NextByte]:
        return self.unhealed, self.one_token, self.healed


def heal(
    model: Model,
    text: str,
    *,
    start: bool | None = None,
    exact: bool = True,
    progress: Progress = ignore_progress,
) -> Healing:
    """The next byte, summed over every token sequence that a text with this start could have.

    Without `exact` it is an estimate, many times quicker.
    """
    tokenizer = model.tokenizer
    prompt = model.prompt(text, start=start, room=min(_ROOM, model.context // 2))
    head, own = prompt.ids[: prompt.has_start], prompt.ids[prompt.has_start :]
    found = coverings(tokenizer, own, progress) if exact else unproved_coverings(tokenizer, own)
    runs = {(*head, *run): lasts for run, lasts in found.items()}
    if not runs or max(map(len, runs)) > model.context:
        raise TokenglassError(f"{model.name} has no way to continue this text.")
    shared = prompt.ids[: min(shared_length(prompt.ids[:-1] or head, run) for run in runs)]
    if not shared:
        # The very first token is in question, and only a start token can come before that.
        if model.start_id is None or start or prompt.truncated:
            raise TokenglassError(f"{model.name} needs more text before the last word to heal it.")
        return heal(model, text, start=True, exact=exact, progress=progress)

    # The two cheaper readings, for comparison, take any token whose bytes fit.
    ending = tokenizer.vocabulary[own[-1]] if own else b""
    backed_up = prompt.ids[:-1] if own else prompt.ids
    unhealed = {prompt.ids: _extending(tokenizer, b"")}
    one_token = {backed_up: _extending(tokenizer, ending), **unhealed}
    reader = _Reader(model, prompt.ids, shared, [*one_token, *runs], progress)

    weights = reader.weights(runs)
    ranked = [
        Covering((*run[len(shared) :], runs[run][at]), reader.beyond(run, runs[run][at]), p)
        for run, row in weights.items()
        for at in largest(row, _COVERINGS_KEPT)
        if (p := float(row[at])) > 0
    ]
    return Healing(
        prompt,
        shared,
        unhealed=reader.next_byte(unhealed),
        one_token=reader.next_byte(one_token),
        healed=reader.next_byte(runs),
        covering_count=sum(map(len, runs.values())),
        likeliest=tuple(sorted(ranked, key=lambda covering: -covering.p)[:_COVERINGS_KEPT]),
    )


_Runs = Mapping[tuple[int, ...], Sequence[int]]


class _Reader:
    """The model's predictions along several runs of tokens that all start with `shared`."""

    def __init__(
        self,
        model: Model,
        prompt: tuple[int, ...],
        shared: tuple[int, ...],
        runs: Sequence[tuple[int, ...]],
        progress: Progress,
    ) -> None:
        self._tokenizer, self._shared = model.tokenizer, len(shared)
        self._length = len(model.tokenizer.join(prompt[len(shared) :]))
        steps = {run[:end]: None for run in runs for end in range(len(shared), len(run) + 1)}
        rows = model.log_probs_in_turn(list(steps), progress=progress)
        self._after = dict(zip(steps, rows, strict=True))

    def beyond(self, run: tuple[int, ...], last: int) -> bytes:
        return self._tokenizer.vocabulary[last][self._gap(run) :]

    def weights(self, runs: _Runs) -> dict[tuple[int, ...], NDArray[np.float64]]:
        """For each run, the probability of each of its last tokens; in all they sum to 1."""
        logs = {}
        for run, lasts in runs.items():
            places = range(self._shared, len(run))
            so_far = sum(float(self._after[run[:place]][run[place]]) for place in places)
            logs[run] = self._after[run][list(lasts)].astype(np.float64) + so_far
        total = np.logaddexp.reduce(np.concatenate(list(logs.values())))
        return {run: np.exp(row - total) for run, row in logs.items()}

    def next_byte(self, runs: _Runs) -> NextByte:
        probabilities, vocabulary = np.zeros(256), self._tokenizer.vocabulary
        for run, row in self.weights(runs).items():
            gap = self._gap(run)
            next_bytes = np.array([vocabulary[last][gap] for last in runs[run]], np.intp)
            probabilities += np.bincount(next_bytes, row, minlength=256)
        return NextByte(probabilities)

    def _gap(self, run: tuple[int, ...]) -> int:
        """The bytes of the prompt that the run leaves for its last token."""
        return self._length - len(self._tokenizer.join(run[self._shared :]))


@kept_on_owner(8)
def _extending(tokenizer: Tokenizer, start: bytes) -> list[int]:
    return [
        token_id
        for token_id, data in enumerate(tokenizer.vocabulary)
        if len(data) > len(start) and data.startswith(start)
        if token_id not in tokenizer.special_ids
    ]
