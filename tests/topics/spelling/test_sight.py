"""What Spelling says of a letter, against a count of the bytes in each token."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.pictures.parts import plain
from engine.tokenizers.text.letters import commonest_letter, spelled_out
from engine.topics.spelling.letter_pictures import finding, spelled_out_picture, words_picture
from engine.topics.spelling.letters import spelling_of

LETTERS = "reоскé語क"


def brute_force(tokenizer, word, letter):
    ids = tokenizer.encode(word)
    owners = [at for at, token in enumerate(ids) for _ in tokenizer.vocabulary[token]]
    data, wanted, found = word.encode(), letter.encode(), Counter()
    for start in (at for at in range(len(data)) if data.startswith(wanted, at)):
        holders = set(owners[start : start + len(wanted)])
        is_alone = tokenizer.vocabulary[ids[min(holders)]].strip() == wanted
        found["split" if len(holders) > 1 else "alone" if is_alone else "inside"] += 1
    return found


@pytest.mark.parametrize("name", ["course", "gpt2", "o200k"])
@given(word=st.text(LETTERS + "ि ", min_size=1, max_size=12), letter=st.sampled_from(LETTERS))
def test_the_sentence_agrees_with_the_bytes(named, name, word, letter):
    spelling = spelling_of(named(name), word, letter)
    truth, said = brute_force(named(name), word, letter), plain(finding(spelling, letter))
    assert Counter(one.how for one in spelling.occurrences) == truth
    assert ("a token by itself" in said) == (set(truth) == {"alone"})
    assert ("split across" in said) == ("split" in truth)
    assert ("hidden inside" in said) == ("inside" in truth)


@pytest.mark.parametrize(
    ("name", "word", "letter", "ending"),
    [
        ("course", "Москва", "о", "in one piece: it is split across 2 tokens."),
        ("bert", "café", "é", "it is dropped or replaced by the tokeniser."),
        ("t5", "語", "語", "it is dropped or replaced by the tokeniser."),
        ("t5", "a b", "a", "it is a token by itself."),
    ],
)
def test_a_letter_may_be_split_or_lost(named, name, word, letter, ending):
    assert plain(finding(spelling_of(named(name), word, letter), letter)).endswith(ending)


@pytest.mark.parametrize(
    ("name", "word", "claim"),
    [("course", "cat", "no token hides"), ("course", "Москва", "split"), ("t5", "a語", "replaced")],
)
def test_spelling_out_does_not_always_put_letters_in_view(named, name, word, claim):
    whole, apart = (spelling_of(named(name), text) for text in (word, spelled_out(word)))
    assert claim in spelled_out_picture(named(name), whole, apart).title[0]


def test_digits_are_not_called_letters_and_the_commonest_letter_is_in_the_word(course):
    assert "4 characters" in words_picture(course, [spelling_of(course, "R2D2")]).title[0]
    assert spelling_of(course, "İİ", commonest_letter("İİ")).copies == 2
