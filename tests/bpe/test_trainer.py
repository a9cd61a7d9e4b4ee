import json
from collections import Counter

from hypothesis import given, strategies
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from engine.bpe import plain_trainer
from engine.bpe.trainer import BpeTrainer
from engine.tokenizers.text.byte_level import count_pre_tokens, unicode_to_bytes
from engine.topics.train_bpe.corpus import count_corpus
from engine.topics.train_bpe.learning import learn
from engine.topics.train_bpe.recipe import choose
from tests.samples import prose, texts


@given(
    strategies.dictionaries(
        strategies.text("aab ", min_size=1, max_size=14).map(str.encode),
        strategies.integers(1, 9),
        max_size=8,
    ),
    strategies.sampled_from(["lowest-id", "first", "greatest"]),
)
def test_the_fast_trainer_makes_the_plain_ones_merges(words, ties):
    trainer, rows = (
        BpeTrainer(words, ties=ties),
        {tuple(word): times for word, times in words.items()},
    )
    for expected in plain_trainer.learn_merges(words, 1000, ties):
        (favourite, *_), merge = trainer.top_pairs(3), trainer.merge_next()
        assert (merge.left, merge.right, merge.count) == expected
        assert favourite == merge
        pair = tuple(map(trainer.vocabulary.index, expected[:2]))
        new_id = len(trainer.vocabulary) - 1
        rows = {plain_trainer.replace(row, pair, new_id): times for row, times in rows.items()}
        assert trainer.corpus_tokens == sum(len(row) * times for row, times in rows.items())
    assert trainer.merge_next() is None


def test_merges_equal_the_rust_trainer():
    # Without spaces or accents the two number their bytes alike, and so break ties alike.
    corpus = prose(5000).replace("é", "e").split()
    rust = Tokenizer(models.BPE())
    rust.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    rust.train_from_iterator(corpus, trainers.BpeTrainer(vocab_size=200, show_progress=False))
    expected = [
        tuple(map(unicode_to_bytes, pair)) for pair in json.loads(rust.to_str())["model"]["merges"]
    ]
    ours = learn(count_corpus(corpus, choose(split="gpt2")), len(expected)).trained
    assert len(expected) > 150
    assert [(ours.tokens[left], ours.tokens[right]) for left, right, _ in ours.merges] == expected


@given(texts)
def test_counting_by_chunks_equals_splitting_the_whole_text(text):
    pieces = pre_tokenizers.ByteLevel(add_prefix_space=False).pre_tokenize_str(text)
    assert count_pre_tokens([text]) == Counter(unicode_to_bytes(piece) for piece, _ in pieces)
