"""`download`: fetch ahead of a class, so that everything then works offline."""

import click

from ...models.catalogue import MODELS
from ...models.loading import download_model
from ...settings import MODEL_PREFIX
from ...tokenizers.catalogue import TOKENIZERS
from ...tokenizers.loading import load_tokenizer
from .. import output


@click.command()
@click.argument("names", nargs=-1, required=True)
@output.json_option
def download(names: tuple[str, ...], as_json: bool) -> None:
    """Fetch tokenisers, and models written as model:NAME, such as `gpt2 model:gpt2`."""
    for name in names:
        with output.progress_bars() as progress:
            if name.startswith(MODEL_PREFIX) or (name in MODELS and name not in TOKENIZERS):
                download_model(name.removeprefix(MODEL_PREFIX), progress)
            else:
                load_tokenizer(name, progress)  # loading proves that the download is whole
    notes = [
        f"{name} is the tokeniser. For the model, add {MODEL_PREFIX}{name}."
        for name in names
        if name in MODELS and name in TOKENIZERS and MODEL_PREFIX + name not in names
    ]
    ready = "\n".join(f"{name} is ready." for name in names)
    output.print_report(output.outcome(ready, {"ready": names}, notes), as_json)
