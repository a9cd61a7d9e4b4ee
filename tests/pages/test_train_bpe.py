import json
import re

import pytest
from tokenizers import Tokenizer

from engine import limits
from engine.bpe import plain_trainer
from engine.errors import TokenglassError
from engine.pictures.parts import plain
from engine.settings import LOCAL_VARIABLE
from engine.topics.train_bpe.corpus import count_corpus
from engine.topics.train_bpe.exercises import tasks
from engine.topics.train_bpe.learning import learn
from engine.topics.train_bpe.saving import read_trained
from engine.topics.train_bpe.textbook import EXAMPLES
from pages.hosts.browser.default_views import preset_views
from tests.samples import prose
from tests.visitor import Visitor


def use(page):
    """Do as the browser does on "Use it on the other pages". Gives the view's changes."""
    learned = page.widgets("trained")["trained"]["learned"]
    entry = page.host.keep(learned["fingerprint"], learned["content"].encode())
    return {"tokenizer": "trained", "_files-trained": entry}


def trained(page):
    return page.host.session["trained"][1]


def test_it_says_when_pairs_run_out_and_when_there_is_no_text(run_page):
    assert "stopped after 1 merge of 4" in run_page("train-bpe", text="hi", merges=4).notes[0]
    assert "nothing to learn" in run_page("train-bpe", text="a").answer
    assert "no text" in run_page("train-bpe", text="").answer


def test_a_step_marks_its_winning_pair_and_downloads_its_counts(run_page):
    first = run_page("train-bpe", text="low lower lowest").pictures["learning"]["frames"][0]
    assert plain(first["title"]).startswith("Merge 1: l + o is the commonest pair, seen 3 times")
    assert first["rows"][0] == ["l", "o", 3]


def test_an_upload_is_trained_on_and_its_tokeniser_downloads(run_page):
    page = run_page("train-bpe", merges=4).press("From files")
    page = page.upload("corpus.txt", prose(900).encode("utf-16"))
    assert "read as UTF-16" in page.notes[0]
    assert "4 merges" in page.answer
    assert "corpus.txt" in page.pictures["learning"]["footer"]
    library = Tokenizer.from_str(page.download("Download tokenizer.json").decode())
    assert library.get_vocab_size() == 256 + 4 + 1
    assert trained(page.host.open("", use(page))).encode(prose(5)) == library.encode(prose(5)).ids


def test_trained_is_the_chosen_tokeniser_whatever_is_learned_later(run_page):
    page = run_page("train-bpe", text="zig zag zig")
    page = page.change(use(page))
    chosen = trained(page)
    assert trained(page.change({"text": None})) is chosen


def test_a_server_that_has_forgotten_it_asks_the_browser_and_rebuilds_it_whole(run_page):
    page = run_page("train-bpe", text=prose(200) + " नमस्ते" * 50, merges=60)
    chosen = use(page)
    original = trained(page.change(chosen))
    asking = Visitor().open("merges", chosen)
    assert asking.view.missing_files == [chosen["_files-trained"].partition("/")[0]]
    page.host.session.clear()
    rebuilt = trained(page.host.open("merges", chosen))
    assert rebuilt is not original
    assert (rebuilt.to_json(), rebuilt.merge_counts) == (original.to_json(), original.merge_counts)
    assert "no trained tokeniser" in Visitor().open("", {"tokenizer": "trained"}).problems[0]


VERSION_1 = {
    "format": "tokenglass-trained-tokenizer",
    "format_version": 1,
    "algorithm": "bpe",
    "split": "whitespace",
    "symbols": "characters",
    "end_of_word": "</w>",
    "ties": "first",
    "alphabet": 3,
    "tokens": ["20", "68", "69"],
    "merges": [[1, 2, 3], [3, 0, 2]],
    "scores": [],
    "special_tokens": ["[UNK]"],
}


def test_version_1_of_a_kept_tokeniser_opens():
    tokenizer = read_trained(json.dumps(VERSION_1).encode()).tokenizer
    assert (tokenizer.encode("hi hix"), tokenizer.merge_counts) == ([4, 3, 5, 0], [3, 2])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"tokens": 5}, "damaged"),
        ({"merges": [[1, 9, 1]]}, "damaged"),
        ({"merges": [[token, token, 1] for token in range(2, 60)]}, "damaged"),
        ({"split": "(a+)+b", "end_of_word": ""}, "very long"),
        ({"format_version": 2}, "Upgrade"),
    ],
)
def test_a_kept_tokeniser_that_cannot_be_read_gets_a_message(changes, cause):
    with pytest.raises(TokenglassError, match=cause):
        read_trained(json.dumps(VERSION_1 | changes).encode())


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.label)
def test_a_textbooks_button_sets_its_choices_and_its_tokeniser_works_on_other_pages(
    run_page, example
):
    page = run_page("train-bpe", split="gpt2", end="x").press(example.label)
    assert not page.problems + page.notes
    assert example.source in json.dumps(page.widgets("content"), ensure_ascii=False)
    corpus = count_corpus([example.text], example.recipe)
    expected = learn(corpus, example.merges, published=example.published).trained
    assert page.download("Download tokenizer.json").decode() == expected.to_json()
    chosen = use(page)
    for path in ("", "merges", "compare", "numbers", "cost", "languages", "spelling"):
        assert not page.host.open(path, chosen).problems, path


def test_the_courses_wordpiece_is_shown_as_published_and_by_its_rule(run_page):
    def last_token(page):
        return list(json.loads(page.download("Download tokenizer.json"))["model"]["vocab"])[-2]

    page = run_page("train-bpe").press("Hugging Face: WordPiece")
    assert last_token(page) == "hug"
    drawn = json.dumps(page.pictures["learning"])
    assert "its 2/45 loses to 1/15" in drawn
    assert "as published" in drawn
    page = page.change({"published": "0"})
    assert last_token(page) == "hugs"
    assert "published" not in json.dumps(page.pictures["learning"])
    assert last_token(page.change({"published": "1", "text": "abcd 2\nab 1"})) == "abcd"


@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece", "unigram"])
def test_sizes_are_measured_on_held_out_text_beside_another_tokeniser(run_page, algorithm):
    options = {"show_sizes": 1, "show_code": 1, "beside": "course", "largest": 300}
    page = run_page("train-bpe", text=prose(900), algorithm=algorithm, **options)
    assert not page.problems
    assert page.pictures["sizes-plot"]["table"]["rows"][-1][:2] == ["course", 8192]
    assert "fewer than 10 times" in plain(page.pictures["rare-plot"]["title"])


def test_a_short_corpus_is_measured_on_the_lesson(run_page):
    page = run_page("train-bpe", show_sizes=1, beside="course")
    assert "text of the Lesson" in page.notes[0]
    assert "sizes-plot" in page.pictures


def test_a_slow_pattern_is_refused_and_the_tasks_still_show(run_page):
    page = run_page("train-bpe", split="pattern", pattern="(a+)+b", text="a" * 50, seed=1)
    assert "could take very long" in page.problems[0]
    merging, cutting = tasks(1)
    (best, _), (second, _) = merging.counts.most_common(2)
    for pair, verdict in ((best, "Right."), (second, "Not yet.")):
        assert verdict in json.dumps(page.change({"_pick-1": " + ".join(pair)}).widgets("content"))
    page = page.change({"_pick-1": None, "_cut-1": " ".join(cutting.word)})
    assert "stopped too soon" in json.dumps(page.widgets("content"))


def test_students_get_the_plain_trainer_itself(run_page):
    page = run_page("train-bpe").press("Read the trainer, in one page of Python")
    program = {}
    exec(page.download("Download plain_trainer.py"), program)
    words = {b"low": 5, b"slow": 2}
    assert program["learn_merges"](words, 9) == plain_trainer.learn_merges(words, 9)
    assert any("def learn_merges" in prose["html"] for prose in page.widgets("prose").values())


@pytest.mark.parametrize(("local", "refused"), [("1", False), ("0", True)])
def test_a_hosted_server_has_a_lower_limit(run_page, monkeypatch, local, refused):
    monkeypatch.setenv(LOCAL_VARIABLE, local)
    monkeypatch.setattr(limits, "HOSTED_TRAINED_BYTES", 2**10)
    page = run_page("train-bpe", text=" ".join(map(str, range(1000))), merges=1)
    assert ["limit of 1 KB" in problem for problem in page.problems] == [True] * refused


def test_a_presets_stored_view_is_not_shown_for_a_link_without_its_text(run_page):
    views = preset_views(run_page("train-bpe"))
    assert len(views) > len(EXAMPLES)
    assert all(None not in view["accepted"]["text"] for view in views)


def test_stop_holds_though_its_job_ended_as_it_was_pressed(run_page, monkeypatch):
    page = run_page("train-bpe", source="files")
    sent = []
    monkeypatch.setattr(page.host, "send", sent.append)
    page = page.upload("long.txt", b"low lower " * limits.HEAVY_FROM_CHARACTERS)
    first_stop = re.search(r'"stops": ?\["(\w+)"\]', "".join(sent))[1]
    stopped = page.change({"_stopped": first_stop})
    assert (stopped.notes, stopped.pictures) == (["Stopped."], {})
    assert stopped.press("Start again").pictures
