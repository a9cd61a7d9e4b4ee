from itertools import accumulate

import pytest
from hypothesis import given

import tokenglass
from engine import limits
from engine.tokenizers.backends.baselines import single_characters, whole_words
from engine.topics.compare.cut_pictures import compare_picture
from engine.topics.compare.cuts import read, shared_and_disputed
from tests.samples import prose, texts


def test_baselines_show_unknown_words_and_length(course):
    text = "The zorbling cat"
    words, letters, ours = (
        read(one, text, text) for one in (whole_words(), single_characters(text), course)
    )
    assert (words.count, words.unknown, letters.count, letters.unknown) == (3, 1, 16, 0)
    assert whole_words().size == course.size
    assert shared_and_disputed([words, letters, ours])[0] == {3, 12}


@given(text=texts)
def test_cuts_are_where_the_tokens_bytes_end_and_every_row_is_drawn_whole(course, text):
    reading = read(course, text, text)
    lengths = [len(course.vocabulary[token_id]) for token_id in course.encode(text)]
    assert reading.cuts == set(accumulate(lengths[:-1]))
    letters = read(single_characters(text), text, text)
    paragraphs = compare_picture([reading], [letters], text).parts[1]["paragraphs"]
    segments = [segment for paragraph in paragraphs for segment in paragraph["segments"]]
    for row in range(2):
        assert "".join(cell["text"] for one in segments for cell in one["rows"][row]) == text
    for segment in segments:
        assert len({sum(cell["columns"] for cell in row) for row in segment["rows"]}) == 1


def test_cuts_inside_characters_count_and_the_end_does_not(named):
    text = "नमस्ते"
    gpt2, o200k = (read(named(name), text, text) for name in ("gpt2", "o200k"))
    assert (gpt2.count, len(gpt2.cuts), o200k.count, len(o200k.cuts)) == (12, 11, 4, 3)
    assert compare_picture([gpt2, o200k], [], text).title == [
        "GPT-2's tokeniser and GPT-4o's tokeniser agree on 3 of 11 cuts"
    ]


def test_a_tokeniser_that_drops_accents_cuts_where_the_library_says(named, course):
    text = "नमस्ते"
    bert = read(named("bert"), text, text)
    offsets = bert.tokenizer.library.encode(text, add_special_tokens=False).offsets
    assert bert.cuts == {len(text[:end].encode()) for _, end in offsets[:-1]} == {3, 6, 9}
    assert compare_picture([read(course, text, text), bert], [], text).title == [
        "Our small tokeniser and the bert tokeniser agree on 3 of 17 cuts"
    ]


def test_cuts_inside_a_rewritten_character_are_the_tokenisers_own(named, course):
    text = "한국"  # which bert reads as six letters
    readings = [read(one, text, text) for one in (named("bert"), course)]
    shared, disputed = shared_and_disputed(readings)
    assert (shared, len(disputed)) == ({3}, 8)
    assert read(named("t5"), text, text).cuts == set()  # an inserted space, and the unknown token


@pytest.mark.parametrize(("name", "cuts"), [("bert", {5, 11}), ("t5", {5, 11})])
def test_dropped_and_inserted_spaces_make_no_cuts(named, name, cuts):
    text = "Hello world  again "
    assert read(named(name), text, text).cuts == cuts


def test_a_long_texts_picture_and_table_say_that_they_hold_its_start():
    text = prose(2000)
    result = tokenglass.compare(text)
    drawn = len("".join(result.table[result.table.tokeniser == "characters"].iloc[:, 1]))
    assert drawn <= limits.COMPARED_CHARACTERS
    assert result.title.endswith(f"in the first {drawn:,} of {len(text):,} characters")
    assert str(drawn) in result.table.columns[1]
