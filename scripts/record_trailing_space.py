"""Measure the trailing space and the cut word on held-out prompts. See docs/models.md.

python -m scripts.record_trailing_space CORPUS gpt2
"""

import random
from pathlib import Path

import click
from tqdm import tqdm

from engine.files.corpus import read_corpus
from engine.files.recorded import write_recorded
from engine.models.catalogue import MODELS
from engine.models.healing.next_byte import READINGS
from engine.models.loading import load_model, weights_checksum
from engine.topics.trailing_space import trials
from engine.training.split import split_documents

SEED = 0  # micro's own, so that these are the documents that it never saw
PROMPTS = 300
CUT_WORDS = 60
SHORTEST_CUT_WORD = 5


@click.command()
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.argument("name", type=click.Choice(list(MODELS)))
def main(corpus: Path, name: str) -> None:
    documents, checksums = read_corpus([corpus])
    _, held_out = split_documents(documents, SEED)
    model = load_model(name)

    samples = trials.draw_samples(held_out, PROMPTS, SEED)
    spaces = [trials.space_trial(model, sample) for sample in tqdm(samples, "Trailing spaces")]
    words = trials.draw_samples(held_out, CUT_WORDS, SEED, SHORTEST_CUT_WORD)
    chance = random.Random(SEED)
    cuts = [
        trials.cut_word_trial(model, sample, chance.randrange(2, len(sample.word)))
        for sample in tqdm(words, "Cut words")
    ]
    write_recorded(
        f"trailing-space-{name}",
        {
            "documents": [sample.document for sample in samples],
            "loss_bits": [[round(bits, 3) for bits in one.loss_bits] for one in spaces],
            "entropy_bits": [[round(bits, 3) for bits in one.entropy_bits] for one in spaces],
            "cut_word_right": [list(map(int, cut)) for cut in cuts],
        },
        command=f"python -m scripts.record_trailing_space CORPUS {name}",
        seed=SEED,
        run_settings={
            "prompt_words": trials.PROMPT_WORDS,
            "start_token": model.adds_start,
            "sides": trials.SIDES,
            "shortest_cut_word": SHORTEST_CUT_WORD,
            "readings": READINGS,
        },
        input_sha256={"weights": weights_checksum(name)} | checksums,
    )


if __name__ == "__main__":
    main()
