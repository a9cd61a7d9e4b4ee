"""Verify the most suspect 2% of a model's ordinary tokens. See docs/models.md.

python -m scripts.record_glitch gpt2
"""

import click

from engine.cli.output import progress_bars
from engine.files.recorded import write_recorded
from engine.models.catalogue import MODELS
from engine.models.loading import load_model, weights_checksum
from engine.models.under_training import repeat
from engine.models.under_training.scan import CANDIDATE_SHARE, scan


def rounded(result: repeat.Repeat) -> list[float]:
    return [float(f"{p:.3g}") for p in result.probabilities]


@click.command()
@click.argument("name", type=click.Choice([name for name in MODELS if MODELS[name].repo]))
@click.option("--top", type=click.IntRange(1), help="Verify only this many, for a slow model.")
def main(name: str, top: int | None) -> None:
    model = load_model(name)
    found = scan(model)
    tokens = found.candidates()[:top]
    with progress_bars() as progress:
        results = list(repeat.verify(model, tokens, progress))
    write_recorded(
        f"glitch-{name}",
        {
            "indicator": found.indicator,
            "ordinary": found.kinds.count("ordinary"),
            "controls": [[one.ids, rounded(one)] for one in repeat.control_test(model).repeats],
            "candidates": [
                [
                    token,
                    model.tokenizer.vocabulary[token].hex(),
                    float(f"{found.scores[token]:.4g}"),
                    rounded(result),
                ]
                for token, result in zip(tokens, results, strict=True)
            ],
        },
        command=f"python -m scripts.record_glitch {name}" + (f" --top {top}" if top else ""),
        seed=None,
        run_settings={
            "share": CANDIDATE_SHARE,
            "prompts": repeat.PROMPTS,
            "controls": repeat.CONTROLS,
            "candidates": ["id", "bytes", "score", "probability in each prompt"],
        },
        input_sha256={"weights": weights_checksum(name)},
    )


if __name__ == "__main__":
    main()
