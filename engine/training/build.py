"""Train a tokeniser and its model on corpus files, and write them to one folder."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.numpy import save
from tokenizers import Tokenizer

from ..bpe.trainer import BpeTrainer, LearnedMerge
from ..errors import TokenglassError
from ..files.corpus import corpus_files, read_corpus
from ..files.destination import check_holds_no_input
from ..models.base import TrainingStatistics
from ..models.micro import folder
from ..models.micro.config import Shape
from ..models.micro.forum import USERNAMES, counting_forum
from ..progress import Progress, ignore_progress
from ..tokenizers.formats.merge_counts import write_merge_counts
from ..tokenizers.text.byte_level import build_tokenizer, count_pre_tokens
from .card import model_card
from .optimise import Training, total_bits
from .recipes import Recipe
from .run import replacing
from .split import split_documents

_FIXED_TOKENS = 257  # the bytes and the end of text
_DEFAULT_PASSES = 2.5
_FEWEST_DEFAULT_STEPS = 50


def build(
    corpus: Sequence[Path],
    out: Path,
    *,
    vocab_size: int = 8192,
    steps: int | None = None,
    seed: int = 0,
    plant_forum: bool = False,
    overwrite: bool = False,
    progress: Progress = ignore_progress,
) -> dict[str, Any]:
    """Train a tokeniser and a model on a corpus, write them to `out`, and return the record.

    The work is done, or resumed, in a hidden folder beside `out`, which appears only when whole.
    """
    out = out.resolve()
    _check_destination(out, overwrite)
    check_holds_no_input(out, corpus_files(corpus))
    documents, checksums = read_corpus(corpus)
    seen, held_out = split_documents(documents, seed)

    forum = [counting_forum(seed)] if plant_forum else []
    merges = _learn_merges(seen + forum, vocab_size, progress)
    tokenizer = build_tokenizer([(merge.left, merge.right) for merge in merges])
    tokenizer.encode_special_tokens = True  # typed in a document, it is ordinary text
    ids = _encode(tokenizer, seen, progress)

    shape = Shape(vocab_size=vocab_size)
    if steps is None:
        a_pass = len(ids) / (shape.context * Recipe.batch_rows)
        steps = max(round(_DEFAULT_PASSES * a_pass), _FEWEST_DEFAULT_STEPS)
    recipe = Recipe(steps=steps, seed=seed)
    record: dict[str, Any] = {
        "corpus_sha256": checksums,
        "planted_usernames": list(USERNAMES) if plant_forum else [],
        "recipe": asdict(recipe),
    }
    work = out.with_name(f".{out.name}.training")
    training = Training(shape, recipe, ids)
    training.finish(work, [record, asdict(shape)], progress)

    held_out_ids = _encode(tokenizer, held_out, ignore_progress).tolist()
    held_out_bytes = sum(len(document.encode()) for document in held_out)
    record |= {
        "parameters": sum(weights.numel() for weights in training.network.parameters()),
        "training_documents": len(seen),
        "training_tokens": len(ids),
        "held_out_documents": len(held_out),
        "held_out_bytes": held_out_bytes,
        "bits_per_byte": round(total_bits(training.network, held_out_ids) / held_out_bytes, 4),
        "rare_similarity": training.snapshots[-1]["rare"],
        "frequent_similarity": training.snapshots[-1]["frequent"],
        "torch": str(torch.__version__),
        "threads": torch.get_num_threads(),
    }
    with replacing(out, work) as finished:
        (finished / "tokenizer.json").write_bytes(tokenizer.to_str().encode())
        write_merge_counts(finished, [merge.count for merge in merges])
        _write_model(finished, training, ids, record)
        (finished / folder.CARD).write_text(model_card(out.name, shape, record), encoding="utf-8")
        _check_destination(out, overwrite)
    return record


def _check_destination(out: Path, overwrite: bool) -> None:
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    if not (out / folder.RECORD).is_file():
        raise TokenglassError(f"{out} exists and is not a Tokenglass model. Choose another --out.")
    if foreign := sorted({file.name for file in out.iterdir()} - folder.FILES - {folder.TUNED}):
        raise TokenglassError(
            f"{out} holds {foreign[0]}, which is no part of a model. Move it out."
        )
    if not overwrite:
        raise TokenglassError(f"{out} already holds a model. Add --overwrite to replace it.")


def _learn_merges(documents: list[str], vocab_size: int, progress: Progress) -> list[LearnedMerge]:
    wanted = vocab_size - _FIXED_TOKENS
    if wanted < 0:
        raise TokenglassError(f"A vocabulary needs at least {_FIXED_TOKENS} tokens.")
    progress("Learning merges", 0, wanted)
    trainer = BpeTrainer(count_pre_tokens(documents))
    merges: list[LearnedMerge] = []
    while len(merges) < wanted:
        merge = trainer.merge_next()
        if merge is None:
            raise TokenglassError(
                f"The corpus is too small for {vocab_size:,} tokens: its pairs run out after "
                f"{len(merges):,} merges. Add text, or use --vocab-size "
                f"{len(merges) + _FIXED_TOKENS} or less."
            )
        merges.append(merge)
        progress("Learning merges", len(merges), wanted)
    return merges


def _encode(tokenizer: Tokenizer, documents: list[str], progress: Progress) -> NDArray[np.int32]:
    """Encode the documents as one stream, with the end-of-text token before each."""
    end_of_text = tokenizer.get_vocab_size() - 1
    parts: list[NDArray[np.int32]] = []
    for start in range(0, len(documents), 100):
        for encoding in tokenizer.encode_batch_fast(documents[start : start + 100]):
            parts.append(np.array([end_of_text, *encoding.ids], dtype=np.int32))
        progress("Encoding documents", len(parts), len(documents))
    return np.concatenate(parts)


def _write_model(
    target: Path, training: Training, ids: NDArray[np.int32], record: dict[str, Any]
) -> None:
    shape, snapshots = training.network.shape, training.snapshots
    weights = {name: array.numpy() for name, array in training.network.state_dict().items()}
    statistics = TrainingStatistics(
        counts=training.counts,
        after_space=np.bincount(ids[1:][ids[:-1] == ord(" ")], minlength=shape.vocab_size),
        steps=np.array([snapshot["step"] for snapshot in snapshots]),
        similarity=np.stack([snapshot["similarity"].numpy() for snapshot in snapshots]),
        # An empty group's None becomes NaN.
        rare_similarity=np.array([snapshot["rare"] for snapshot in snapshots], np.float32),
        frequent_similarity=np.array([snapshot["frequent"] for snapshot in snapshots], np.float32),
    )
    config = {
        "format": folder.FORMAT,
        "format_version": folder.FORMAT_VERSION,
        "shape": asdict(shape),
    }
    (target / folder.WEIGHTS).write_bytes(save(weights))
    (target / folder.STATISTICS).write_bytes(save(asdict(statistics)))
    (target / folder.CONFIG).write_text(json.dumps(config, indent=2) + "\n")
    (target / folder.RECORD).write_text(json.dumps(record, indent=2) + "\n")
