"""What every training run shares: the optimisers' step, its schedule and checkpoints."""

import errno
import io
import json
import shutil
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from torch.optim import Optimizer
from torch.overrides import TorchFunctionMode

from ..errors import TokenglassError
from ..files.recorded import sha256_of
from ..progress import Progress
from .network import Network
from .recipes import AdderRecipe, Recipe, TuningRecipe

_SECONDS_BETWEEN_CHECKPOINTS = 30


class _InFloat32(TorchFunctionMode):
    """Keeps torch's Muon out of bfloat16, which some processors run ten times slower."""

    def __torch_function__(
        self, func: Any, types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        return args[0].clone() if func is torch.Tensor.bfloat16 else func(*args, **kwargs or {})


class Run(ABC):
    """Trains a network, and ends on the same weights whether or not it was interrupted."""

    # The attributes that a checkpoint holds, beside the network and its optimisers.
    checkpointed: tuple[str, ...] = ("step",)

    def __init__(
        self, network: Network, recipe: Recipe | TuningRecipe | AdderRecipe, adam: Optimizer
    ) -> None:
        """Start at step 0. Muon trains the blocks' matrices, and `adam` whatever else changes."""
        self.network, self.recipe, self.step = network, recipe, 0
        muon = torch.optim.Muon(
            network.blocks.parameters(),
            lr=recipe.matrix_rate,
            weight_decay=recipe.weight_decay,
            adjust_lr_fn="match_rms_adamw",  # so that it takes the same rates as AdamW
        )
        self._optimisers = adam, muon

    @abstractmethod
    def compute_gradients(self) -> None:
        """Backpropagate the loss of this step's batch."""

    def take_step(self) -> None:
        """Train on one batch. The learning rates rise in a warm-up, hold, and fall to zero."""
        self.network.zero_grad()
        self.compute_gradients()
        recipe = self.recipe
        rising = (self.step + 1) / min(recipe.warm_up_steps, recipe.steps / 10 + 1)
        falling = (recipe.steps - self.step) / (recipe.decay_share * recipe.steps)
        for optimiser in self._optimisers:
            for group in optimiser.param_groups:
                group["lr"] = optimiser.defaults["lr"] * min(rising, falling, 1.0)
            with _InFloat32():
                optimiser.step()
        self.step += 1

    def save(self, path: Path) -> None:
        """Write a checkpoint. A failed write leaves the old one."""
        state = {name: getattr(self, name) for name in self.checkpointed}
        state["network"] = self.network.state_dict()
        state["optimisers"] = [optimiser.state_dict() for optimiser in self._optimisers]
        # By way of memory, since torch reports a full disk as a RuntimeError that names no cause.
        content = io.BytesIO()
        torch.save(state, content)
        unfinished = path.with_suffix(".unfinished")
        try:
            unfinished.write_bytes(content.getbuffer())
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)

    def restore(self, path: Path) -> None:
        state = torch.load(path, weights_only=True)
        self.network.load_state_dict(state.pop("network"))
        for optimiser, saved in zip(self._optimisers, state.pop("optimisers"), strict=True):
            optimiser.load_state_dict(saved)
        vars(self).update(state)

    def finish(self, work: Path, settings: object, progress: Progress) -> None:
        """Train to the last step, resuming from any checkpoint of these `settings` in `work`."""
        checkpoint = work / f"{sha256_of(json.dumps(settings).encode())[:16]}.checkpoint"
        if checkpoint.exists():
            self.restore(checkpoint)
        # The probabilities of unseen tokens become denormal numbers, which are very slow.
        torch.set_flush_denormal(True)
        try:
            saved_at = time.monotonic()
            progress("Training", self.step, self.recipe.steps)
            with _writing_in(work):
                while self.step < self.recipe.steps:
                    self.take_step()
                    if time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
                        self.save(checkpoint)
                        saved_at = time.monotonic()
                    progress("Training", self.step, self.recipe.steps)
                self.save(checkpoint)
        finally:
            torch.set_flush_denormal(False)


@contextmanager
def _writing_in(work: Path) -> Iterator[None]:
    """Make the folder for a run's unfinished files, and name the cause if it cannot be written."""
    try:
        work.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise TokenglassError(
                f"The disk that holds {work.parent} is full. Free some space and run the same "
                "command again: it resumes from its last checkpoint."
            ) from error
        raise TokenglassError(f"Cannot write in {work.parent}: {error.strerror}.") from error


@contextmanager
def replacing(out: Path, work: Path) -> Iterator[Path]:
    """Yield a folder to fill, which then takes the place of `out`. After that `work` is deleted."""
    with _writing_in(work):
        finished = work / "finished"
        finished.mkdir(exist_ok=True)
        yield finished
        if out.exists():
            shutil.rmtree(work / "replaced", ignore_errors=True)
            out.rename(work / "replaced")
        finished.rename(out)
        shutil.rmtree(work)
