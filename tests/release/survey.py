"""Record what this release's commands and Python functions give, for later ones to be held to.

.venv/bin/python -m tests.release.survey tests/release/VERSION

The folder also gets what a user may store: a tiny trained model, the lesson and the example deck.
"""

import inspect
import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import click
from click.testing import CliRunner

import tokenglass
from engine.cli.main import tokenglass as command_line
from engine.models.micro.config import Shape
from engine.settings import ASSETS

INPUTS = Path(__file__).parent / "inputs"
_TEXT = "Once upon a time, naïve 🦩 <|endoftext|> 12345"
_CHAT_TOKENIZER = "/../../cases/generation-tag"
# In these, {inputs} is the folder above and {model} is the release's own model folder.
COMMANDS = [
    ["tokens", _TEXT],
    ["tokens", _TEXT, "--special"],
    ["tokens", _TEXT, "--count"],
    ["tokens", "--file", "{inputs}/latin.txt", "--encoding", "cp1252"],
    ["tokens", "--file", "{inputs}/table.csv", "--file", "{inputs}/parallel.csv"],
    ["tokens", "--file", "{inputs}/table.csv", "--column", "text", "--group", "kind"],
    [
        "tokens",
        "--messages",
        "{inputs}/chat.json",
        "--tokenizer",
        "{inputs}" + _CHAT_TOKENIZER,
    ],
    ["merges", _TEXT],
    ["merges", "--file", "{inputs}/latin.txt", "--encoding", "cp1252"],
    ["predict", "Once upon a", "--top", "3"],
    ["heal", "Once upon a ti"],
    ["surprisal", "Once upon a time"],
    ["check", "The answer is ", "--budget", "100"],
    ["spell", "banana", "--question", "count", "--letter", "n"],
    ["glitch", "--all"],
    ["vocab", "course", "{model}"],
    ["languages"],
    ["languages", "--file", "{inputs}/parallel.csv"],
    ["download", "course", "model:micro"],
    ["tokens", _TEXT, "--tokenizer", "{model}"],
    ["merges", "tapo", "--tokenizer", "{model}/tokenizer.json"],
    ["predict", "ta", "--top", "3", "--model", "{model}"],
    ["glitch", "--all", "--model", "{model}"],
    ["surprisal", "tapo rine", "--model", "{model}/tuned"],
]
CALLS = [
    f"tokens({_TEXT!r}, special=True)",
    "pipeline('It is 12')",
    f"chat([{{'role': 'user', 'content': 'Hello'}}], tokenizer=inputs + {_CHAT_TOKENIZER!r})",
    "merges(' the tea')",
    "merge_trees(' the tea')",
    "embeddings(colour='count')",
    "neighbours(' water')",
    "next_token('Once upon a', top=3, temperature=0.5)",
    "surprisal('Once upon a time')",
    "predict('Once upon a', top=3)",
    "heal('Once upon a ti')",
    "healing_trials('micro')",
    "lone_space('micro')",
    "glitch()",
    "glitch(model=model)",
    "repeat_chances()",
    "numbers('12345')",
    "number_map()",
    "addition('12 + 34')",
    "letters('banana', letter='n')",
    "spell('banana', question='count', letter='n')",
    "letter_probe()",
    "languages()",
    "language_cost('deu', price=3)",
    "vocab('course', model)",
    "train_bpe(['low lower lowest'], merges=3)",
    "cost('Good tea')",
    "data_formats([{'a': 1}, {'a': 2}])",
    "check('The answer is ')",
    "check_labels('The answer is', ['yes', 'no'])",
]
_FIRST_ITEMS = 12
_TINY = {"context": 256, "width": 8, "layers": 1, "heads": 2}


def run_command(arguments, model):
    """Give a command's exit status and its JSON, with long lists cut short."""
    filled = [one.format(inputs=INPUTS, model=model) for one in arguments]
    done = CliRunner().invoke(command_line, [*filled, "--json"], catch_exceptions=False)

    def shortened(value):
        if isinstance(value, str):
            return value.replace("\\", "/").replace(INPUTS.as_posix(), "{inputs}")
        if isinstance(value, dict):
            return {key: shortened(one) for key, one in value.items()}
        if isinstance(value, list):
            first = list(map(shortened, value[:_FIRST_ITEMS]))
            return first if len(value) <= _FIRST_ITEMS else {"length": len(value), "first": first}
        return value

    printed = json.loads(done.stdout)
    if arguments[0] == "glitch":  # rounding orders the many equal scores
        printed["tokens"].sort(key=lambda token: token["id"])
    return {"status": done.exit_code, "printed": shortened(printed)}


def run_call(call, model):
    """Give the size of a call's table, its columns, and the first of its numbers and tokens."""
    names = {"tokenglass": tokenglass, "model": str(model), "inputs": str(INPUTS)}
    result = eval(f"tokenglass.{call}", names)
    head = result.table.head(5)
    # The wording of other columns is free to change.
    values = {
        name: head[name].astype(object).fillna("").tolist()
        for name in head
        if name == "token" or head[name].dtype.kind in "biuf"
    }
    return {
        "rows": len(result.table),
        "columns": dict.fromkeys(head, True),
        "values": values,
        "types": [type(result.title).__name__, type(result.figure).__name__],
        **{name: getattr(result, name) for name in ("ids", "labels") if hasattr(result, name)},
    }


def interface():
    """Give every command's flags, and every public name with the arguments that it takes."""
    context = click.Context(command_line)
    commands = {
        name: command_line.get_command(context, name)
        for name in command_line.list_commands(context)
    }
    flags = {
        name: {flag: one.nargs for one in command.params for flag in one.opts if flag[0] == "-"}
        for name, command in (commands | {"tokenglass": command_line}).items()
    }
    functions = dict(inspect.getmembers(tokenglass, inspect.isfunction))
    names = {
        name: _arguments_of(functions[name]) if name in functions else {}
        for name in tokenglass.__all__
    }
    return {"flags": flags, "names": names}


def _arguments_of(function):
    parameters = inspect.signature(function).parameters.values()
    return {
        one.name: {
            **({} if one.kind is one.KEYWORD_ONLY else {"position": position}),
            **({} if one.default is one.empty else {"optional": True}),
        }
        for position, one in enumerate(parameters)
    }


def _train_and_tune(model):
    from tests.samples import prose

    with TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.txt")
        corpus.write_text(prose(9000), "utf-8")
        common = ["--corpus", str(corpus), "--steps", "2"]
        with patch.object(Shape.__init__, "__defaults__", (300, *_TINY.values())):
            run_command(["train", *common, "--out", "{model}", "--vocab-size", "300"], model)
        run_command(["tune", *common, "--model", "{model}"], model)


def record(folder):
    folder.mkdir()
    model = folder / "model"
    _train_and_tune(model)
    shutil.copytree(ASSETS / "lesson", folder / "lesson")
    shutil.copy(ASSETS / "decks" / "example.md", folder / "deck.md")
    lines = [
        {"interface": interface()},
        *({"command": one, "gives": run_command(one, model)} for one in COMMANDS),
        *({"call": one, "gives": run_call(one, model)} for one in CALLS),
    ]
    content = "".join(f"{json.dumps(line, ensure_ascii=False)}\n" for line in lines)
    (folder / "survey.jsonl").write_text(content, "utf-8")


if __name__ == "__main__":
    record(Path(sys.argv[1]).resolve())
