"""Train the adders and write their curves and weights to assets/recorded.

    python -m scripts.record_addition

It downloads GPT-2's tokeniser, and resumes after an interruption. Start it twice to use two cores.
With no C++ compiler, set TORCH_COMPILE_DISABLE=1. See docs/experiments.md.
"""

from contextlib import suppress
from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import torch
from filelock import FileLock, Timeout
from safetensors.numpy import save

from engine.files.destination import write_whole
from engine.files.recorded import sha256_of, write_recorded
from engine.models.adder.model import Adder, adder_path, packed
from engine.models.adder.sums import CUTS, MOST_DIGITS, Notation, draw_sums, sums_of_length
from engine.settings import MICRO, ROOT
from engine.training.adder import AdderTraining
from engine.training.recipes import AdderRecipe

SEEDS = (0, 1)
RECIPE = AdderRecipe()
MEASURE_EVERY = 500
HELD_OUT_SUMS = 1000
HELD_OUT = draw_sums(np.random.default_rng(0), HELD_OUT_SUMS, held_out=True)
SUMS_OF_EACH_LENGTH = 500
BY_LENGTH = [
    sums_of_length(np.random.default_rng(digits), digits, SUMS_OF_EACH_LENGTH)
    for digits in range(1, MOST_DIGITS + 1)
]
CHECKPOINTS = ROOT / ".addition.training"


def train(notation: Notation, seed: int, checkpoint: Path) -> AdderTraining:
    training = AdderTraining(notation, RECIPE, seed, compiled=True)
    if checkpoint.exists():
        training.restore(checkpoint)
    else:
        training.measure(HELD_OUT)
    while training.step < RECIPE.steps:
        for _ in range(min(MEASURE_EVERY, RECIPE.steps - training.step)):
            training.take_step()
        training.measure(HELD_OUT)
        training.save(checkpoint)
        step, accuracy, bits = training.curve[-1]
        print(f"{checkpoint.stem}: step {step}, {accuracy:.1%} right, {bits:.2f} bits", flush=True)
    return training


def ship(cut: str, notation: Notation, runs: list[AdderTraining]) -> dict[str, Any]:
    """Save the run with the median accuracy, or the worse of two, and give the curves of all."""
    middle = sorted(SEEDS, key=lambda seed: runs[seed].curve[-1][1])[(len(SEEDS) - 1) // 2]
    shape = RECIPE.shape(notation)
    weights = [{k: v.numpy() for k, v in run.network.state_dict().items()} for run in runs]
    arrays = [packed(notation, shape, each) for each in weights]
    write_whole(adder_path(cut), save(arrays[middle]))
    adders = list(map(Adder, arrays))
    return {
        "vocab_size": len(notation.vocabulary),
        "parameters": sum(array.size for array in weights[middle].values()),
        "shipped_seed": middle,
        "shipped_sha256": sha256_of(adder_path(cut)),
        "accuracy": [[round(accuracy, 4) for _, accuracy, _ in run.curve] for run in runs],
        "right_digits": [adder.share_right(HELD_OUT) for adder in adders],
        "by_length": [adders[middle].share_right(sums) for sums in BY_LENGTH],
        "bits": [[round(bits, 4) for _, _, bits in run.curve] for run in runs],
    }


def main() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    CHECKPOINTS.mkdir(exist_ok=True)
    notations = {cut: Notation.of(cut) for cut in CUTS}
    runs: dict[str, list[AdderTraining]] = {cut: [] for cut in CUTS}
    for seed, cut in product(SEEDS, CUTS):
        checkpoint = CHECKPOINTS / f"{cut}-{seed}.pt"
        with suppress(Timeout), FileLock(checkpoint.with_suffix(".lock"), blocking=False):
            runs[cut].append(train(notations[cut], seed, checkpoint))
    if any(len(done) < len(SEEDS) for done in runs.values()):
        print("Another process took some runs. When it ends, run this again to write the results.")
        return
    write_recorded(
        "addition",
        {
            "steps": [step for step, _, _ in runs["digits"][0].curve],
            "cuts": {cut: ship(cut, notations[cut], runs[cut]) for cut in CUTS},
        },
        command="python -m scripts.record_addition",
        seed=list(SEEDS),
        run_settings=asdict(RECIPE)
        | {"held_out_sums": HELD_OUT_SUMS, "sums_of_each_length": SUMS_OF_EACH_LENGTH},
        input_sha256={
            "tokenizer.json": sha256_of(MICRO / "tokenizer.json"),
            "gpt2's cuts": sha256_of(notations["gpt2"].number_ids.tobytes()),
        },
    )
    print(f"Done. Delete {CHECKPOINTS.name} to train from the start next time.")


if __name__ == "__main__":
    main()
