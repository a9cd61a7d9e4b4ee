"""Training and counting, beside the Rust library."""

from collections.abc import Iterator
from pathlib import Path

from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from engine.bpe.trainer import BpeTrainer
from engine.files.corpus import read_corpus
from engine.files.text import decode_file
from engine.settings import MICRO
from engine.tokenizers.loading import load_tokenizer
from engine.tokenizers.text.byte_level import count_pre_tokens

from .common import Measurement, ratio_row, sample_text, seconds_of


def training(corpus: Path) -> Iterator[Measurement]:
    documents, _ = read_corpus([corpus])

    def ours() -> None:
        trainer = BpeTrainer(count_pre_tokens(documents))
        for _ in range(8192 - 257):
            trainer.merge_next()

    def rust() -> None:
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(
            vocab_size=8191, initial_alphabet=alphabet, show_progress=False
        )
        tokenizer.train_from_iterator(documents, trainer)

    work = "Training the 8,192-token tokeniser"
    yield ratio_row(work, seconds_of(ours), seconds_of(rust), 2, "The Rust trainer")


def counting() -> Iterator[Measurement]:
    data = sample_text(10_000_000).encode()
    course, library = load_tokenizer(), Tokenizer.from_file(str(MICRO / "tokenizer.json"))
    ours = seconds_of(lambda: course.count(decode_file("sample", data).text))
    theirs = seconds_of(lambda: len(library.encode_batch_fast([data.decode()])[0]))
    yield ratio_row("Counting the tokens of a 10 MB file", ours, theirs, 1.3, "`tokenizers` alone")
