"""Record a model's bits for the same news sentences in many languages. See docs/experiments.md.

python -m scripts.record_language_bits ntrex128.tar.gz
"""

import random
from pathlib import Path

import click

from engine.cli.output import progress_bars
from engine.files.parallel import Column, ParallelText, shipped_passage
from engine.files.recorded import sha256_of, write_recorded
from engine.models.loading import load_model, weights_checksum
from engine.topics.languages.bits import RECORD, measure_bits
from engine.topics.languages.premiums import NTREX
from scripts.record_languages import read_ntrex

MODEL = "smollm2"
SENTENCES = 12
SEED = 0


@click.command()
@click.argument("archive", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(archive: Path) -> None:
    _, sentences = read_ntrex(archive)
    rows = sorted(random.Random(SEED).sample(range(len(sentences["eng"])), SENTENCES))
    columns = tuple(
        Column(one.code, one.name, tuple(sentences[one.code][row] for row in rows))
        for one in shipped_passage().columns
    )
    source = f"{SENTENCES} news sentences of {NTREX} (Federmann, Kocmi and Xin, 2022)"
    with progress_bars() as progress:
        scored = measure_bits(load_model(MODEL), ParallelText(source, columns), progress)
    write_recorded(
        RECORD,
        [(one.code, one.name, one.tokens, round(one.bits, 1)) for one in scored.languages],
        command="python -m scripts.record_language_bits ntrex128.tar.gz",
        seed=SEED,
        run_settings={"model": MODEL, "precision": "float32", "source": source, "rows": rows},
        input_sha256={archive.name: sha256_of(archive), "weights": weights_checksum(MODEL)},
    )


if __name__ == "__main__":
    main()
