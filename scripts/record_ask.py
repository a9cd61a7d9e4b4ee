"""Record a chat model's replies to the famous questions. See docs/experiments.md.

python -m scripts.record_ask WORK_FOLDER

The weights are converted to 8 bits and served by Ollama, which must be installed. Each reply is
saved in the folder as it comes, so the same command resumes.
"""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from engine import limits
from engine.files.destination import write_whole
from engine.files.recorded import sha256_of, write_recorded
from engine.models.loading import download_model, weights_checksum
from engine.questions.defaults import ASKING_SEED, REPLY_TOKENS
from engine.questions.inputs import open_model, open_tokenizer
from engine.site.gguf_writer import PRECISION
from engine.topics.ask.questions import KINDS, WORDS, Pair, pair_of, seeded_pairs
from engine.topics.ask.replies import RECORD, subject_tokens, write
from engine.topics.spelling.letters import words_in
from engine.topics.spelling.presets import SPELLING_PRESETS
from tests.gguf_files import servable_gguf
from tests.model_servers import ollama_server

MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
# A processor writes this many replies at once in little more time than one.
SLOTS = 4
# The kinds take turns at this many questions, which share the server's cached prefix.
_TURN = 12


def examples() -> list[Pair]:
    """List the questions with which the pages open, and those of their presets."""
    return [pair_of(name, kind.example) for name, kind in KINDS.items()] + [
        pair_of(name, word, preset.letter)
        for name in ("count", "reverse")
        for preset in SPELLING_PRESETS.values()
        for word in words_in(preset.text)
    ]


def messages(size: int) -> list[str]:
    """List every message to be answered: the examples, then `size` questions of each kind."""
    pairs = examples()
    for first in range(0, size, _TURN):
        for name in KINDS:
            pairs += seeded_pairs(name, size, ASKING_SEED)[first : first + _TURN]
    return list(dict.fromkeys(question.message for pair in pairs for question in pair))


def ask_for_the_rest(wanted: list[str], folder: Path) -> dict[str, object]:
    """Give the reply to each message, asking the model only for those not yet saved."""
    weights, saved = folder / "model.gguf", folder / "replies.json"
    replies = json.loads(saved.read_bytes()) if saved.exists() else {}
    if missing := [message for message in wanted if message not in replies]:
        if not replies:
            servable_gguf(download_model(MODEL), weights)
        os.environ.update(OLLAMA_NUM_PARALLEL=str(SLOTS), OLLAMA_CONTEXT_LENGTH="512")
        with ollama_server(folder, {"asked": f"FROM {weights}"}) as host:
            os.environ["OLLAMA_HOST"] = host
            # With the model's own tokeniser comes its own template, in place of Ollama's.
            model = open_model(("ollama:asked", MODEL))
            with ThreadPoolExecutor(SLOTS) as pool:
                written = pool.map(lambda message: write(model, message, REPLY_TOKENS), missing)
                for message, replies[message] in zip(missing, written, strict=True):
                    write_whole(saved, json.dumps(replies))
                    click.echo(f"{len(replies)} of {len(wanted)}: {replies[message].text!r}")
    return {message: replies[message] for message in wanted}


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.option("--questions", "size", default=60, type=click.IntRange(1, limits.ASKED_QUESTIONS))
def main(folder: Path, size: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer = open_tokenizer(MODEL)
    tokens = {one.text: subject_tokens(tokenizer, one) for pair in examples() for one in pair}
    write_recorded(
        RECORD,
        {"replies": ask_for_the_rest(messages(size), folder), "tokens": tokens},
        command=f"python -m scripts.record_ask WORK_FOLDER --questions {size}",
        seed=ASKING_SEED,
        run_settings={
            "model": MODEL,
            "precision": PRECISION,
            "engine": "Ollama",
            "slots": SLOTS,
            "decoding": "greedy",
            "questions": size,
            "reply_tokens": REPLY_TOKENS,
        },
        input_sha256={"weights": weights_checksum(MODEL), WORDS.name: sha256_of(WORDS)},
    )


if __name__ == "__main__":
    main()
