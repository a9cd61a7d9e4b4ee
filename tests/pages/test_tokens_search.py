"""Browsing a vocabulary on the Tokens page, against the library's own list of tokens."""

import json
import re
from collections import Counter

import pytest

import tokenglass
from pages.hosts.in_process import plain


@pytest.fixture
def texts(course):
    library = course.library
    return {one: library.decode([one], False) for one in range(library.get_vocab_size())}


def found(run_page, **view):
    return run_page("", view="search", **view).pictures["search"]


def ids_of(picture):
    return [row[0] for row in picture["table"]["rows"]]


def test_a_pattern_filters_the_whole_vocabulary_and_the_longest_come_first(run_page, texts):
    numbers = [one for one, text in texts.items() if re.fullmatch(" [0-9]+", text)]
    picture = found(run_page, pattern=r"^·\d+$", order="longest")
    assert ids_of(picture) == sorted(numbers, key=lambda one: (-len(texts[one]), one))
    assert f"has {len(numbers)} tokens matching" in plain(picture["title"])


def test_a_script_and_a_search_narrow_each_other(run_page, texts):
    wanted = [one for one, text in texts.items() if re.search("[0-9]", text) and " " in text]
    assert ids_of(found(run_page, script="digits", search=" ", order="last")) == wanted[::-1]
    assert ids_of(found(run_page, script="thai")) == []


def test_tokens_are_sorted_by_their_count_in_the_text(run_page, course):
    text = "a cat, a dog, a bird and a cat"
    rows = found(run_page, order="count", text=text)["table"]["rows"]
    counts = Counter(course.library.encode(text).ids)
    assert [(one, n) for one, _, n in rows] == sorted(counts.items(), key=lambda x: (-x[1], x[0]))


def test_the_first_merge_was_the_commonest_in_training(run_page):
    assert ids_of(found(run_page, order="training"))[0] == 256


@pytest.mark.parametrize(("pattern", "said"), [("(.+)+x", "very long"), ("(a", "never closed")])
def test_a_slow_or_broken_pattern_gets_a_message(run_page, pattern, said):
    assert said in run_page("", view="search", pattern=pattern).problems[0]


def test_python_lists_every_token_and_the_page_says_where_its_csv_stops(run_page, course):
    assert tokenglass.search().table.id.tolist() == list(range(course.size))
    picture = run_page(view="search", search="").pictures["search"]
    assert f"CSV has the first {len(picture['table']['rows']):,}." in json.dumps(picture)
