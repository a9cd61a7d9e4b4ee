"""The options that several commands share."""

from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from ..errors import TokenglassError
from ..models.catalogue import DEFAULT_MODEL
from ..questions.prompts import open_prompt
from ..tokenizers.catalogue import DEFAULT_TOKENIZER
from ..typed_numbers import number_from
from .inputs import open_model, read_messages
from .output import progress_bars


class Count(click.IntRange):
    """The type of an option that counts things, which takes "128k" as well as 128000."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return super().convert(int(number_from(value, "value", is_count=True)), param, ctx)
        except TokenglassError as error:
            self.fail(str(error), param, ctx)


PATH = click.Path(path_type=Path)
FILE = click.Path(path_type=Path, dir_okay=False)

tokenizer = click.option(
    "--tokenizer",
    default=DEFAULT_TOKENIZER,
    show_default=True,
    help="A name such as gpt-4o or qwen3, a Hub id or address, or a file or folder.",
)
served_tokenizer = click.option(
    "--tokenizer", help="For a server that does not give its model's tokeniser."
)
special = click.option(
    "--special", is_flag=True, help="Read text such as <|endoftext|> as the special token."
)
start = click.option(
    "--start/--no-start",
    default=None,
    help="Add the start token or not. By default, as the model's own tokeniser does.",
)
messages = click.option(
    "--messages",
    metavar="FILE",
    help="A JSON list of messages, or a request to OpenAI, Anthropic or Gemini; - for standard "
    "input. A last message from the assistant is continued.",
)
letter = click.option(
    "--letter", default="", help="The letter to count. By default, a word's commonest."
)
encoding = click.option("--encoding", help="The files' encoding, such as cp1250.")
header = click.option(
    "--header/--no-header",
    default=None,
    help="Whether a table's first row names its columns. Without either, a note gives the guess.",
)
sheet = click.option("--sheet", help="The sheet of a workbook, by name or by place from 1.")
delimiter = click.option(
    "--delimiter", help="What parts a CSV's cells: comma, semicolon, tab, bar, none or a character."
)

# These are called, with whatever the command has to change or add, such as its own `help`.
model = partial(
    click.option,
    "--model",
    default=DEFAULT_MODEL,
    show_default=True,
    help="A short name, a Hub id, a folder, a server's http://HOST:PORT, or ollama:NAME.",
)
corpus = partial(click.option, "--corpus", required=True, multiple=True, type=PATH)
out_folder = partial(click.option, "--out", required=True, type=PATH, help="The folder to make.")
out_file = partial(out_folder, type=FILE)


def was_given(name: str) -> bool:
    """Tell whether the user gave this option, and did not leave it at its default."""
    return click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT


def takes_prompt(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of a model and its prompt, and call it with those two opened."""

    @click.argument("text", required=False)
    @messages
    @model()
    @served_tokenizer
    @start
    @special
    @wraps(command)
    def open_and_run(
        text: str | None,
        messages: str | None,
        model: str,
        tokenizer: str | None,
        start: bool | None,
        special: bool,
        **others: Any,
    ) -> None:
        if (text is None) == (messages is None):
            raise click.UsageError("Give either TEXT or --messages.")
        # A bad chat is refused before the model loads.
        given = (text or "") if messages is None else read_messages(messages)
        with progress_bars() as progress:
            opened = open_model(model, tokenizer, progress)
        command(opened, open_prompt(opened, given, start=start, special=special), **others)

    return open_and_run
