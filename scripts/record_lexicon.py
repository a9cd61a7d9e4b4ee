"""List English words, so that Prompt check can tell a whole word from a cut one.

python -m scripts.record_lexicon CORPUS WORD_LIST...

The lists are /usr/share/dict/*-english-large, from Debian's wamerican-large and wbritish-large.
"""

import re
from collections import Counter
from pathlib import Path

import click

from engine.files.corpus import read_corpus
from engine.files.recorded import sha256_of, write_recorded
from engine.topics.prompt_check.lexicon import LEXICON_RECORD

_WORD = re.compile(r"\b[a-z]+\b")
# Rarer strings are too often misprints.
_FEWEST_USES = 3


@click.command()
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.argument("word_lists", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(corpus: Path, word_lists: tuple[Path, ...]) -> None:
    documents, checksums = read_corpus([corpus])
    counts = Counter(word for document in documents for word in _WORD.findall(document.lower()))
    words = {word for word, count in counts.items() if count >= _FEWEST_USES}
    # Only a word that starts one of the corpus's, as 'trivia' does 'trivial', could pass for cut.
    starts = {word[:length] for word in words for length in range(2, len(word))}
    for word_list in word_lists:
        words |= starts.intersection(word_list.read_text(encoding="utf-8").split())
    write_recorded(
        LEXICON_RECORD,
        " ".join(sorted(words)),
        command="python -m scripts.record_lexicon CORPUS WORD_LIST...",
        seed=None,
        run_settings={"fewest_uses": _FEWEST_USES},
        input_sha256=checksums | {file.name: sha256_of(file) for file in word_lists},
    )


if __name__ == "__main__":
    main()
