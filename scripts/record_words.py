"""List the corpus's commonest words, for the whole-word baseline of the Compare page.

python -m scripts.record_words CORPUS
"""

from collections import Counter
from pathlib import Path

import click

from engine.files.corpus import read_corpus
from engine.files.recorded import write_recorded
from engine.tokenizers.backends.baselines import WORD, WORDS_RECORD
from engine.tokenizers.loading import load_tokenizer


@click.command()
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
def main(corpus: Path) -> None:
    documents, checksums = read_corpus([corpus])
    chunks = (chunk for document in documents for chunk in document.split())
    counts = Counter(word for chunk in chunks for word in WORD.findall(chunk))
    size = load_tokenizer().size
    write_recorded(
        WORDS_RECORD,
        [word for word, _ in counts.most_common(size - 1)],  # one id is the unknown token's
        command="python -m scripts.record_words CORPUS",
        seed=None,
        run_settings={"vocabulary_size": size},
        input_sha256=checksums,
    )


if __name__ == "__main__":
    main()
