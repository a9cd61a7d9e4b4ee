"""Learn byte-pair encoding the plain way: count every pair again before every merge.

This file is for reading, and needs nothing but Python. Tokenglass's own trainer
keeps its counts up to date instead, and a test holds it to the merges made here.

The corpus comes as its different pre-tokens, with how often each occurs:

>>> for left, right, count in learn_merges({b"low": 5, b"slow": 2, b"lot": 1}, 3):
...     print(left, right, count)
b'l' b'o' 8
b'lo' b'w' 7
b's' b'low' 2
"""

from collections import Counter
from itertools import pairwise

# A pre-token as the ids of the tokens that spell it now.
Word = tuple[int, ...]
Pair = tuple[int, int]


def learn_merges(
    corpus: dict[bytes, int], merges: int, ties: str = "lowest-id"
) -> list[tuple[bytes, bytes, int]]:
    """Learn merges, and give each one's two halves and how often they stood side by side."""
    # 1. At first there are 256 tokens, one for each byte, so any text can be spelled.
    vocabulary = [bytes([byte]) for byte in range(256)]
    words = {tuple(pre_token): times for pre_token, times in corpus.items()}
    learned = []
    for _ in range(merges):
        # 2. Count every pair of neighbours.
        counts = count_pairs(words)
        if not counts:
            break  # every word is already one token
        # 3. The commonest pair wins. Courses differ on what to do with equal counts.
        highest = max(counts.values())
        tied = [pair for pair, count in counts.items() if count == highest]
        if ties == "first":
            winner = tied[0]
        elif ties == "greatest":
            winner = max(tied, key=lambda pair: (vocabulary[pair[0]], vocabulary[pair[1]]))
        else:
            winner = min(tied)
        # 4. It becomes a new token, with the next free id.
        left, right = vocabulary[winner[0]], vocabulary[winner[1]]
        new_id = len(vocabulary)
        vocabulary.append(left + right)
        learned.append((left, right, highest))
        # 5. Write the new token wherever the pair stood, and go round again.
        words = {replace(word, winner, new_id): times for word, times in words.items()}
    return learned


def count_pairs(words: dict[Word, int]) -> Counter[Pair]:
    """Count each pair of neighbouring tokens, inside words only, so that no token spans two."""
    counts: Counter[Pair] = Counter()
    for word, times in words.items():
        for pair in pairwise(word):
            counts[pair] += times
    return counts


def replace(word: Word, pair: Pair, new_id: int) -> Word:
    """Replace a pair wherever it stands, from the left: merging a + a turns a a a into aa a."""
    merged = []
    place = 0
    while place < len(word):
        if word[place : place + 2] == pair:
            merged.append(new_id)
            place += 2
        else:
            merged.append(word[place])
            place += 1
    return tuple(merged)
