"""Continue a byte-level BPE tokeniser's merges on new text (Purason and others, arXiv 2512.03989).

The old tokeniser cuts the text, and BPE then goes on from those tokens as if they were letters.
The new merges rank after the old ones, so they can only join what the old ones left: no text gets
longer. The `tokenizers` trainer does the work, with each old token written as one character.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from ..errors import TokenglassError
from ..progress import Progress
from ..tokenizers.backends.json_spec import Spec
from ..tokenizers.text.long_text import batches

if TYPE_CHECKING:
    import tokenizers

# From here on, Unicode has neither white space nor surrogates.
_FIRST_LETTER = 0x10000
MOST_OLD_TOKENS = sys.maxunicode + 1 - _FIRST_LETTER
# The trainer's time grows with the square of a word's length, so a longer word is cut.
_LONGEST_WORD = 256
WORDS_AT_ONCE = 2_000


@dataclass(frozen=True)
class NewToken:
    id: int
    # The two tokens that its merge joins, as the vocabulary spells them.
    left: str
    right: str
    # The old tokens that it is made of.
    pieces: tuple[int, ...]
    # How often the extended tokeniser uses it in the training text.
    count: int


def old_words(
    library: "tokenizers.Tokenizer", texts: Mapping[str, int], unknown_id: int | None
) -> Counter[str]:
    """Count the pre-tokens that take several tokens, each written as one character for each id."""
    words: Counter[str] = Counter()
    for batch in batches(texts, WORDS_AT_ONCE):
        encodings = library.encode_batch(batch, add_special_tokens=False)
        rows = [encoding.ids for encoding in encodings]
        ids = np.fromiter(chain.from_iterable(rows), np.uint32)
        in_text = np.repeat(np.arange(len(rows)), list(map(len, rows)))
        in_word = np.fromiter(chain.from_iterable(one.word_ids for one in encodings), np.int64)
        begins = np.diff(in_text, prepend=-1) | np.diff(in_word, prepend=-1) | (ids == unknown_id)
        begins[1:] |= ids[:-1] == unknown_id
        bounds = np.append(np.flatnonzero(begins), len(ids))
        letters = (ids + _FIRST_LETTER).astype("<u4").tobytes().decode("utf-32-le")
        is_cut = np.diff(bounds) > 1
        starts, ends = bounds[:-1][is_cut], bounds[1:][is_cut]
        spans = zip(starts.tolist(), ends.tolist(), in_text[starts].tolist(), strict=True)
        for start, end, text in spans:
            for at in range(start, end - 1, _LONGEST_WORD):
                words[letters[at : min(at + _LONGEST_WORD, end)]] += texts[batch[text]]
    return words


def continue_merges(
    vocabulary: Mapping[str, int], words: Mapping[str, int], add: int, progress: Progress
) -> list[NewToken]:
    """Learn `add` new tokens from `old_words`, or as many as there are pairs for."""
    if not words:
        return []
    piece_of = {chr(_FIRST_LETTER + token): piece for piece, token in vocabulary.items()}

    def spelled(letters: str) -> str:
        return "".join(map(piece_of.__getitem__, letters))

    alphabet = set("".join(words))
    # The trainer reserves memory for all that it is asked for.
    asked = min(add, sum(map(len, words)))
    while True:
        progress("Learning merges", 0, add)
        learned = _train(words, len(alphabet) + asked)
        known, merges = set(alphabet), []
        for left, right in learned:
            # A token may be in the vocabulary although no merge makes it. It cannot get a second
            # id, so its merge is left out, with all that build on it.
            if {left, right} <= known and spelled(left + right) not in vocabulary:
                known.add(left + right)
                merges.append((left, right))
        if len(merges) >= add or len(learned) < asked:
            break
        asked += 2 * (asked - len(merges)) + 1
    del merges[add:]
    first_id, counts = max(vocabulary.values()) + 1, _uses(alphabet, merges, words)
    return [
        NewToken(
            first_id + rank,
            spelled(left),
            spelled(right),
            tuple(ord(letter) - _FIRST_LETTER for letter in left + right),
            counts[rank],
        )
        for rank, (left, right) in enumerate(merges)
    ]


def with_new_tokens(spec: Spec, tokens: list[NewToken]) -> Spec:
    """Append the tokens and their merges to a tokenizer.json's content."""
    model = spec["model"]
    vocabulary = model["vocab"] | {token.left + token.right: token.id for token in tokens}
    merges = [*model["merges"], *([token.left, token.right] for token in tokens)]
    return spec | {"model": model | {"vocab": vocabulary, "merges": merges}}


def check_has_room(name: str, size: int) -> None:
    """Refuse a tokeniser with more tokens than there are characters to write them as."""
    if size > MOST_OLD_TOKENS:
        raise TokenglassError(f"{name} has over {MOST_OLD_TOKENS:,} tokens, too many to extend.")


def _train(words: Mapping[str, int], size: int) -> list[tuple[str, str]]:
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers

    def repeated() -> Iterator[str]:  # the trainer takes no counts
        for word, count in words.items():
            for done in range(0, count, 64):
                yield f"{word} " * min(64, count - done)

    library = Tokenizer(models.BPE())
    library.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    trainer = trainers.BpeTrainer(vocab_size=size, show_progress=False)
    library.train_from_iterator(repeated(), trainer)
    return [(left, right) for left, right in json.loads(library.to_str())["model"]["merges"]]


def _uses(
    alphabet: set[str], merges: list[tuple[str, str]], words: Mapping[str, int]
) -> Counter[int]:
    """Count the tokens that the words are finally cut into, by the rank of each one's merge."""
    from tokenizers import Tokenizer, models

    tokens = [*(left + right for left, right in merges), *alphabet]
    library = Tokenizer(models.BPE({token: rank for rank, token in enumerate(tokens)}, merges))
    counts: Counter[int] = Counter()
    for batch in batches(words, WORDS_AT_ONCE):
        for word, encoding in zip(batch, library.encode_batch_fast(batch), strict=True):
            for rank in encoding.ids:
                counts[rank] += words[word]
    return counts
