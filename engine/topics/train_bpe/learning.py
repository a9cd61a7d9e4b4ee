"""Train a tokeniser of a given size on a counted corpus."""

from collections.abc import Sequence

from ... import limits
from ...bpe.trainer import BYTES, BpeTrainer, Ties
from ...errors import TokenglassError
from ...progress import Progress, ignore_progress
from .corpus import Corpus
from .steps import NO_PAIRS, RIVALS, WATCHED_MERGES, Candidate, Learning
from .trained import Trained

_ENDLESS = (
    "its tokens had grown into whole passages, as no pair was common any more. Give it more text, "
    "or a split."
)


def learn(
    corpus: Corpus,
    merges: int | None = None,
    *,
    size: int | None = None,
    published: Sequence[tuple[str, str]] = (),
    progress: Progress = ignore_progress,
) -> Learning:
    """Learn `merges` tokens besides the alphabet, or as many as make a vocabulary of `size`.

    WordPiece starts with a textbook's `published` merges of this corpus, whatever they score.
    """
    alphabet = alphabet_of(corpus)
    specials = corpus.special_tokens(size_is_fixed=merges is None)
    if merges is None:
        smallest = len(alphabet) + len(specials)
        if (merges := (size or 0) - smallest) < 0:
            raise TokenglassError(
                f"A vocabulary of {size:,} is too small: the alphabet and the special tokens "
                f"already take {smallest:,}."
            )
    if corpus.recipe.algorithm == "bpe":
        return _learn_bpe(corpus, merges, specials, progress)
    from .pieces import learn_unigram, learn_wordpiece

    if corpus.recipe.algorithm == "unigram":
        return learn_unigram(corpus, alphabet, merges, specials, progress)
    return learn_wordpiece(corpus, alphabet, merges, specials, progress, published)


def alphabet_of(corpus: Corpus) -> Sequence[bytes]:
    """List the tokens that training starts from, in the order of their ids."""
    if corpus.recipe.is_byte_level:
        return BYTES
    if corpus.recipe.algorithm == "wordpiece":
        inner = set("".join(word[1:] for word in corpus.words))
        symbols = {word[0] for word in corpus.words} | {f"##{one}" for one in inner}
    else:
        symbols = set("".join(corpus.words))
    return sorted(map(str.encode, symbols))


def bpe_trainer(corpus: Corpus, ties: Ties | None = None) -> BpeTrainer:
    """Set up the trainer on the corpus's words, as bytes or as characters."""
    ties = ties or corpus.recipe.ties
    if corpus.recipe.is_byte_level:
        return BpeTrainer({word.encode(): n for word, n in corpus.words.items()}, ties=ties)
    alphabet = alphabet_of(corpus)
    ids = {symbol.decode(): token_id for token_id, symbol in enumerate(alphabet)}
    words = {tuple(map(ids.__getitem__, word)): n for word, n in corpus.words.items()}
    return BpeTrainer(words, alphabet, ties)


def _learn_bpe(
    corpus: Corpus, merges: int, specials: Sequence[str], progress: Progress
) -> Learning:
    progress("Counting pairs", 0, 1)
    trainer = bpe_trainer(corpus)
    alphabet, stopped = len(trainer.vocabulary), ""

    def best_pairs() -> list[Candidate]:
        return [Candidate(one.left, one.right, one.count) for one in trainer.top_pairs(RIVALS)]

    learned: list[tuple[int, int, int]] = []
    candidates, lengths, token_bytes = [], [trainer.corpus_tokens], 0
    while len(learned) < merges:
        if token_bytes > limits.trained_token_bytes(len(learned)):
            stopped = _ENDLESS
            break
        rivals = best_pairs() if len(learned) < WATCHED_MERGES else None
        if (merge := trainer.merge_next()) is None:
            stopped = NO_PAIRS
            break
        if rivals:
            candidates.append(rivals)
        learned.append((*trainer.pairs[-1], merge.count))
        lengths.append(trainer.corpus_tokens)
        token_bytes += len(trainer.vocabulary[-1])
        progress("Learning merges", len(learned), merges)
    trained = Trained(corpus.recipe, trainer.vocabulary, alphabet, specials, learned)
    return Learning(corpus, trained, stopped, "", candidates, best_pairs(), lengths)
