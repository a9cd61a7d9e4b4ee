"""Record what the real model shows for every preset and lesson prompt. See docs/models.md.

python -m scripts.record_examples [PAGE]...
"""

import json
import os
from collections.abc import Iterator
from typing import Any

import click

from engine.files.recorded import sha256_of, write_recorded
from engine.lesson import real_model
from engine.lesson.explore import explore_link
from engine.lesson.files import read_lesson
from engine.models.catalogue import MODELS, REAL_MODEL
from engine.models.loading import load_embeddings, load_model, weights_checksum
from engine.settings import LOCAL_VARIABLE
from pages.hosts.in_process import Changes, InProcessHost, Shown
from pages.ui.recorded_views import RECORDING, record_name

# For each page, the choices that are recorded on top of each of its examples.
ON_EACH_EXAMPLE: dict[str, list[Changes]] = {
    "trailing-space": [],
    "next-token": [{"view": "next"}, {"view": "surprisal"}],
    "prompt-check": [{"show_labels": "1"}, {"show_labels": "0"}],
    "glitch-tokens": [],
    "embeddings": [],
}
# Those that are recorded on top of the page's opening example alone.
ON_THE_FIRST: dict[str, list[Changes]] = {
    "trailing-space": [{"view": view} for view in ("slide", "cut", "prompts", "models")],
}


def examples(page: str, host: InProcessHost) -> Iterator[Shown]:
    """Open every view of a page for which the real model should have a record."""
    first = host.open(page, {"model": REAL_MODEL})
    links = (explore_link(step.experiment, step.settings) for step in read_lesson().steps)
    views = [*first.all_presets, *(link[1] for link in links if link and link[0] == page)]
    if any(control["name"] == "chat" for control in first.controls()):
        views += [{"chat": "1", **preset} for preset in first.change({"chat": "1"}).all_presets]
    for changes in [{}, *views]:
        shown = first.change({**changes, "model": REAL_MODEL})
        yield from with_fixes(shown)
        yield from map(shown.change, ON_EACH_EXAMPLE[page])
    yield from map(first.change, ON_THE_FIRST.get(page, ()))


def with_fixes(shown: Shown) -> Iterator[Shown]:
    """Yield a page, and then each page that pressing its main fixes leads to, in every order."""
    yield shown
    for edit in shown.edits:
        if edit["primary"]:
            yield from with_fixes(shown.apply(edit))


def record(page: str) -> list[Any]:
    """Run the real model on a page's examples, or on the lesson's."""
    model = load_model(REAL_MODEL)
    # This goes into the footer of each picture.
    model.precision = load_embeddings(REAL_MODEL).precision = "recorded run"
    if page == "lesson":
        steps = (step for step in read_lesson().steps if step.experiment in real_model.RUNS)
        return [real_model.run(model, str(step.experiment), step.settings) for step in steps]
    host = InProcessHost()
    records = host.session[RECORDING] = []
    for shown in examples(page, host):
        if shown.problems:
            raise click.ClickException(f"{page} says: {shown.problems[0]}")
    return list({json.dumps(one["inputs"], sort_keys=True): one for one in records}.values())


@click.command()
@click.argument("pages", nargs=-1, type=click.Choice([*ON_EACH_EXAMPLE, "lesson"]))
def main(pages: tuple[str, ...]) -> None:
    os.environ[LOCAL_VARIABLE] = "1"
    model = load_model(REAL_MODEL)
    vocabulary = sha256_of(b"\0".join(model.tokenizer.vocabulary))
    checksums = {"weights": weights_checksum(REAL_MODEL), "vocabulary": vocabulary}
    for page in pages or ["lesson", *ON_EACH_EXAMPLE]:
        results = record(page)
        write_recorded(
            record_name(page),
            results,
            command=f"python -m scripts.record_examples {page}",
            seed=None,
            run_settings={"model": MODELS[REAL_MODEL].repo, "start_token": model.adds_start},
            input_sha256=checksums,
        )
        click.echo(f"{page}: {len(results)} results")


if __name__ == "__main__":
    main()
