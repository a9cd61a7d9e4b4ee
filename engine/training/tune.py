"""Fine-tune a trained model, and write the result to the `tuned` folder inside its own."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.numpy import save

from ..errors import TokenglassError
from ..files.corpus import corpus_files, read_corpus
from ..files.destination import check_holds_no_input
from ..models.micro import folder, tuned
from ..models.micro.model import Micro
from ..progress import Progress, ignore_progress
from . import tuning_scores
from .network import Network
from .recipes import TuningRecipe
from .run import replacing
from .tuning import Tuning
from .tuning_examples import Strings, Words


def tune(
    base: Micro,
    corpus: Sequence[Path],
    recipe: TuningRecipe,
    *,
    overwrite: bool = False,
    progress: Progress = ignore_progress,
) -> dict[str, Any]:
    """Teach a trained model to repeat and to spell, and return the record of the run.

    The work is done, or resumed, in a hidden folder. The `tuned` folder appears only when whole.
    """
    home = base.path.resolve()
    out = home / folder.TUNED
    if out.exists() and not (out / folder.TUNING_RECORD).is_file():
        raise TokenglassError(f"{out} exists and is not a tuned model. Move it out.")
    if out.exists() and not overwrite:
        raise TokenglassError(f"{out} already holds a tuned model. Add --overwrite to replace it.")
    check_holds_no_input(out, corpus_files(corpus))
    documents, checksums = read_corpus(corpus)
    counts = base.statistics.counts
    strings, words = Strings(base.tokenizer, counts, recipe.seed), Words(documents, recipe.seed)
    network = Network(base.shape)
    weights = folder.read_weights(home / folder.WEIGHTS)
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})

    config = {
        "format": tuned.FORMAT,
        "format_version": tuned.FORMAT_VERSION,
        "embedding_sha256": tuned.embedding_checksum(base),
    }
    record: dict[str, Any] = {"corpus_sha256": checksums, "recipe": asdict(recipe)}
    work = home.with_name(f".{home.name}-tuned.training")
    Tuning(network, strings, words, recipe).finish(work, [config, record], progress)

    # float16 halves the file. The scores are those of the rounded weights.
    changed = {name: w.half() for name, w in network.state_dict().items() if name != "embedding"}
    network.load_state_dict(changed, strict=False)
    chances = tuning_scores.repeat_chances(network, strings, progress)
    record |= {
        "taught_tokens": len(strings.taught),
        "taught_words": len(words.taught),
        "invented_words": len(words.invented),
        "held_out_words": len(words.held_out),
        "repeat": tuning_scores.repeat_scores(chances, counts),
        "repeat_by_length": tuning_scores.string_scores(network, strings, recipe.seed, progress),
        **tuning_scores.spelling_scores(network, base.tokenizer, words, recipe.seed, progress),
        "torch": str(torch.__version__),
        "threads": torch.get_num_threads(),
    }
    repeats: dict[str, NDArray[Any]] = {
        "chance": chances.chance,
        "repeated": chances.repeated.astype(np.uint8),
        "taught": chances.taught.astype(np.uint8),
    }
    with replacing(out, work) as finished:
        (finished / folder.WEIGHTS).write_bytes(save({n: w.numpy() for n, w in changed.items()}))
        (finished / tuned.REPEATS).write_bytes(save(repeats))
        (finished / folder.CONFIG).write_text(json.dumps(config, indent=2) + "\n")
        (finished / folder.TUNING_RECORD).write_text(json.dumps(record, indent=2) + "\n")
    return record
