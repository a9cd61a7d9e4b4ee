import pytest
import regex
from hypothesis import given

from engine.tokenizers.text import split_patterns
from engine.topics.tokens.splitting import branches_of, explain_splitting
from tests.samples import texts


def splitting_of(tokenizer, text, **options):
    return explain_splitting(tokenizer, tokenizer.pre_tokens(text, **options))


def meanings(tokenizer, text, **options):
    splitting = splitting_of(tokenizer, text, **options)
    return [
        None if index is None else splitting.branches[index].meaning.split(",")[0]
        for index in splitting.branch_of
    ]


@given(text=texts.filter(str.isascii))
def test_each_piece_has_the_branch_that_a_group_would_capture(course, text):
    grouped = "|".join(f"({branch})" for branch in branches_of(split_patterns.GPT2))
    matches = regex.finditer(grouped.replace(r"\s", r"\p{White_Space}"), text)
    expected = tuple(match.lastindex - 1 for match in matches)
    assert splitting_of(course, text).branch_of == expected


@pytest.mark.parametrize(
    "pattern", [split_patterns.GPT2, split_patterns.CL100K, split_patterns.O200K]
)
def test_branches_make_up_their_pattern(pattern):
    assert "|".join(branches_of(pattern)) == pattern


def test_branches_are_named_in_words(course, named):
    assert meanings(course, "It's 12!<|endoftext|>", special=True) == [
        *("Letters", "The end of a contraction", "Digits", "Signs", None)
    ]
    assert meanings(named("o200k"), "It's OK 1234.\n") == [
        *("A word in small letters", "A word in capitals", "Other white space"),
        *("Up to three digits", "Up to three digits", "Signs"),
    ]


def test_other_rules_are_said_in_words(named):
    assert splitting_of(named("smollm2"), "a 12").rules == ("Split off each digit",)
    bert = splitting_of(named("bert"), "a, b")
    assert (bert.branches, bert.branch_of) == ((), (None, None, None))
    assert "punctuation" in bert.rules[0]
