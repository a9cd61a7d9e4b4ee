"""Train WordPiece and Unigram: step by step on a small corpus, or else with `tokenizers`."""

import heapq
import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, repeat, starmap
from typing import Any

from ... import limits
from ...bpe import plain_unigram, plain_wordpiece
from ...bpe.trainer import BpeTrainer
from ...progress import Progress
from ...tokenizers.browser import in_browser
from .corpus import Corpus
from .steps import NO_PAIRS, RIVALS, WATCHED_MERGES, Candidate, Learning
from .trained import LONGEST_WORDPIECE_WORD, Trained

# Unigram starts from this many substrings for each token that it is to keep, and at least 300.
_SEEDS_FOR_EACH = 3
_FEWEST_SEEDS = 300
# Unigram's work on a word grows with the square of its length, so longer ones are cut up.
_LONGEST_UNIGRAM_WORD = 50
# The library takes text and not counts, so larger typed counts are scaled down to about this sum.
_MOST_TYPED_COUNTS = 2_000_000

_NO_SUBSTRINGS = "the corpus has no more substrings worth keeping. Give it more text to learn more."
_TOO_LARGE = "This corpus is too large for the textbook's method, so"
_BY_COUNT = "merges the commonest pair, as BPE does, and not the pair with the best score."
_LIBRARY_UNIGRAM = (
    f"{_TOO_LARGE} the tokenizers library trained it. That starts from up to a million repeated "
    "substrings, re-estimates twice in each round, and approximates what each token is worth."
)


def learn_wordpiece(
    corpus: Corpus,
    alphabet: Sequence[bytes],
    merges: int,
    specials: Sequence[str],
    progress: Progress,
    published: Sequence[plain_wordpiece.Pair] = (),
) -> Learning:
    """Train WordPiece by its score on a small corpus, and by pair counts on a large one."""
    words = {word: n for word, n in corpus.words.items() if len(word) <= LONGEST_WORDPIECE_WORD}
    method, steps = "", []
    if _is_small(words):
        steps = list(_scored_steps(words, merges, published, progress))
        winners = (rivals[0] for rivals in steps[:merges] if rivals)
        learned = [pair.left + pair.right.removeprefix(b"##") for pair in winners]
    elif in_browser.browser:
        method = f"{_TOO_LARGE}, like the tokenizers library, this page {_BY_COUNT}"
        learned = _merged_by_count(words, alphabet, merges, progress)
    else:
        from tokenizers import models, trainers

        method = f"{_TOO_LARGE} the tokenizers library trained it. That {_BY_COUNT}"
        # It also makes a word-starting token of every character, which are dropped below.
        size = len(alphabet) + len(set("".join(words))) + merges
        trainer = trainers.WordPieceTrainer(vocab_size=size, show_progress=False)
        ids = _trained_by_library(models.WordPiece(), trainer, words, corpus, progress)["vocab"]
        learned = [token.encode() for token in sorted(ids, key=ids.get) if len(token) > 1]
    tokens = list(dict.fromkeys([*alphabet, *learned]))[: len(alphabet) + merges]
    trained = Trained(corpus.recipe, tokens, len(alphabet), specials)
    stopped = NO_PAIRS if trained.learned < merges else ""
    watched = steps[:-1][:WATCHED_MERGES]
    return Learning(corpus, trained, stopped, method, watched, steps[-1] if steps else ())


def learn_unigram(
    corpus: Corpus,
    alphabet: Sequence[bytes],
    kept: int,
    specials: Sequence[str],
    progress: Progress,
) -> Learning:
    """Train Unigram, pruning until `kept` tokens are left besides the alphabet."""
    words: Counter[str] = Counter()
    for word, count in corpus.words.items():
        for start in range(0, len(word), _LONGEST_UNIGRAM_WORD):
            words[word[start : start + _LONGEST_UNIGRAM_WORD]] += count
    size, method, rounds = len(alphabet) + kept, "", []
    if _is_small(words) or in_browser.browser:
        used = _commonest(words, limits.SITE_UNIGRAM_CHARACTERS)
        if len(used) < len(words):
            method = (
                f"This site cannot run the tokenizers library, so it trained on the {len(used):,} "
                f"commonest of the corpus's {len(words):,} different words."
            )
        most = max(kept * _SEEDS_FOR_EACH, _FEWEST_SEEDS)
        seeds = plain_unigram.substrings(used, most, corpus.recipe.whole_words)
        seeds |= {one: 1 for one in map(bytes.decode, alphabet) if one not in seeds}
        for one in plain_unigram.rounds(used, plain_unigram.log_probabilities(seeds), size):
            rounds.append(one)
            progress("Pruning tokens", len(seeds) - len(one.model), max(len(seeds) - size, 1))
        scores = rounds[-1].model
    else:
        from tokenizers import models, trainers

        method = _LIBRARY_UNIGRAM
        trainer = trainers.UnigramTrainer(vocab_size=size + 1, show_progress=False)
        scores = dict(
            _trained_by_library(models.Unigram(), trainer, words, corpus, progress)["vocab"]
        )
    longer = sorted((one for one in scores if len(one) > 1), key=lambda one: (-scores[one], one))
    pieces = [*map(bytes.decode, alphabet), *longer[:kept]]
    lowest = min(scores.values())
    listed = [scores.get(piece, lowest) for piece in pieces]
    tokens = list(map(str.encode, pieces))
    trained = Trained(corpus.recipe, tokens, len(alphabet), specials, scores=listed)
    stopped = _NO_SUBSTRINGS if trained.learned < kept else ""
    return Learning(corpus, trained, stopped, method, rounds=rounds)


def _is_small(words: Mapping[str, int]) -> bool:
    return sum(map(len, words)) <= limits.TEXTBOOK_CHARACTERS


def _commonest(words: Counter[str], characters: int) -> dict[str, int]:
    chosen = set()
    for word, _ in words.most_common():
        if (characters := characters - len(word)) < 0:
            break
        chosen.add(word)
    return {word: count for word, count in words.items() if word in chosen}


def _scored_steps(
    corpus: dict[str, int],
    merges: int,
    published: Sequence[plain_wordpiece.Pair],
    progress: Progress,
) -> Iterator[list[Candidate]]:
    """Give WordPiece's best pairs before each merge, and then those that are left at the end."""
    words = plain_wordpiece.start(corpus)
    for done in range(merges + 1):
        scores, counts = plain_wordpiece.score_pairs(words)
        best = heapq.nlargest(RIVALS, scores, key=scores.__getitem__)
        if done < min(len(published), merges):
            best = list(dict.fromkeys([published[done], *best]))
        yield [
            Candidate(a.encode(), b.encode(), counts[a, b], (counts[a], counts[b])) for a, b in best
        ]
        if not best:
            return
        progress("Learning merges", done, merges)
        # A word that is one token has no pairs, but still counts towards that token.
        words = {plain_wordpiece.replace(word, best[0]): n for word, n in words.items()}


def _merged_by_count(
    words: dict[str, int], alphabet: Sequence[bytes], merges: int, progress: Progress
) -> list[bytes]:
    ids = {symbol.decode(): token_id for token_id, symbol in enumerate(alphabet)}
    spelled = plain_wordpiece.start(words)
    trainer = BpeTrainer({tuple(map(ids.__getitem__, w)): n for w, n in spelled.items()}, alphabet)
    tokens = list(alphabet)
    while len(trainer.pairs) < merges and trainer.merge_next():
        left, right = trainer.pairs[-1]
        tokens.append(tokens[left] + tokens[right].removeprefix(b"##"))
        progress("Learning merges", len(trainer.pairs), merges)
    return tokens[len(alphabet) :]


def _trained_by_library(
    model: Any, trainer: Any, words: Mapping[str, int], corpus: Corpus, progress: Progress
) -> dict[str, Any]:
    """Give the library each word as often as it occurs, and return the model that it saves."""
    import tokenizers

    if corpus.has_counts and (scale := _MOST_TYPED_COUNTS / sum(words.values() or [1])) < 1:
        words = {word: max(round(count * scale), 1) for word, count in words.items()}
    progress("Training", 0, 1)
    library = tokenizers.Tokenizer(model)
    library.train_from_iterator(chain.from_iterable(starmap(repeat, words.items())), trainer)
    return dict(json.loads(library.to_str())["model"])
