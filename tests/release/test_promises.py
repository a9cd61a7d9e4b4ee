"""What was written against a release, or stored with it, still works.

Each folder here holds what one release gave and stored, as survey.py recorded it.
"""

import json
import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from engine import settings
from engine.deck.reading import read_deck_file
from engine.files.recorded import sha256_of
from engine.lesson.answers import mistakes_in
from engine.lesson.files import read_lesson
from engine.topics.glitch_tokens.recorded import glitch_run
from engine.topics.numbers.addition import addition_experiment
from engine.topics.spelling.questions import recorded_questions
from engine.topics.trailing_space.recorded import trailing_space_run
from tests.release.survey import interface, run_call, run_command

HERE = Path(__file__).parent
RELEASES = sorted(file.parent for file in HERE.glob("*/survey.jsonl"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)

# Each parameter of each link must change what its page draws.
LINKS = [
    "?text=a<|endoftext|>&special=1&token=300&view=pipeline",
    "?view=decode&ids=300 301&decoder=course",
    "?view=search&search=water",
    "merges?text=a<|endoftext|>banana&special=1&size=300",
    "trailing-space?text=Once upon a&start=0",
    "trailing-space?view=cut",
    "trailing-space?view=prompts&other=It was a",
    "trailing-space?view=models&other_model=micro&other_start=0",
    "glitch-tokens?threshold=50&search=Zippy&timelapse=1&token=3386",
    "prompt-check?text=The answer is&labels=yes, no&start=0",
    "numbers?text=12345&sum=12 %2B 34",
    "spelling?text=banana&letter=n&search=water",
    "spelling?question=last",
    "spelling?question=reverse",
    "languages?tokenizer=gpt2&tokenizer=o200k&search=Hin&language=deu&price=3&context=999&speed=7",
    "lesson?topic=words&guess=1",
    "lesson?topic=quiz&answers=1-2",
    "lesson?topic=cost&guess=1&language=deu",
    "compare?words=0&characters=0",
    "train-bpe?text=low lower lowest&merges=2",
    "train-bpe?source=files",
    "cost?text=hello&context=100&price=3&calls=9",
    "cost?source=files",
    "embeddings?colour=kind&token=300",
    "next-token?text=Once upon a&temperature=0.5",
    "next-token?view=surprisal",
    "trailing-space?view=slide",
    "glitch-tokens?ask=banana",
    "cost?source=chat",
    'cost?text=[{"a": 1}]&formats=1',
    "glitch-tokens?token=3386&repair=3386",
    "languages?handful=deu&handful=hin",
    "compare?tokenizer=course&tokenizer=gpt2&tokenizer=o200k&pair=2-3&show_vocabularies=1",
    "deck?open=example",
]
# The browser's own, and those that need a file or a Hub model. tests/browser and tests/pages
# use each by name.
TESTED_ELSEWHERE = {
    *("present", "screen", "embed", "step", "model", "deck"),
    *("system", "reply", "follow_up"),
    *("encoding", "column", "group", "header", "base", "messages"),
}
# What was changed on purpose, by release and command. CHANGELOG.md has each one's upgrade step.
CHANGED = {
    ("c1b381f", "check"): ["/printed/count: 4 is now 5"],  # it counts the start token
}


def recorded(kind):
    """Give the entries of one kind from every release's survey, as parameters of a test."""
    return [
        pytest.param(release, entry, id=f"{release.name}-{number}")
        for release in RELEASES
        for number, line in enumerate((release / "survey.jsonl").read_bytes().splitlines(), 1)
        if kind in (entry := json.loads(line))
    ]


def losses(then, now, where=""):
    """Where today's result lacks or contradicts the release's. New keys are no loss."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            yield from losses(value, now.get(key, "missing"), f"{where}/{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from losses(*pair, f"{where}/{index}")
    elif now != (pytest.approx(then, abs=1e-3) if isinstance(then, float) else then):
        yield f"{where}: {str(then)[:80]} is now {str(now)[:80]}"


def test_a_loss_is_noticed():
    then = {"kept": [1.0], "gone": None, "changed": [1, 2]}
    now = {"kept": [1.00001], "changed": [1, 3], "new": 1}
    assert [loss.split(":")[0] for loss in losses(then, now)] == ["/gone", "/changed/1"]


@pytest.mark.parametrize(("release", "entry"), recorded("interface"))
def test_every_flag_function_and_argument_is_still_there(release, entry):
    assert list(losses(entry["interface"], interface())) == []


@pytest.mark.parametrize(("release", "entry"), recorded("command"))
def test_a_command_prints_what_it_did(release, entry):
    now = run_command(entry["command"], release / "model")
    meant = CHANGED.get((release.name, entry["command"][0]), [])
    assert list(losses(entry["gives"], now)) == meant, entry


@pytest.mark.parametrize(("release", "entry"), recorded("call"))
def test_a_call_gives_what_it_did(release, entry):
    now = run_call(entry["call"], release / "model")
    assert list(losses(entry["gives"], now)) == [], entry["call"]


def test_course_and_micro_keep_their_ids_and_weights():
    assert sha256_of(settings.MICRO / "tokenizer.json") == (
        "0fd2fb1a25e6bd6b43441e312b02ffd6b5ac7503652c8f67bc44e4957b1e47f5"
    )
    assert sha256_of(settings.MICRO / "model.safetensors") == (
        "482c403ffd0101f42ec84ddfcde721e12e55a312766c8552a9f211ad5c1d231a"
    )


@pytest.mark.slow
@each_release
def test_a_releases_lesson_opens_whole(release):
    folder = release / "lesson"
    lesson = read_lesson(folder)
    assert mistakes_in(lesson) == []
    read = {"lesson": lesson.steps, "quiz": lesson.quiz, "glossary": lesson.glossary}
    for name, entries in read.items():
        assert len(entries) == (folder / f"{name}.md").read_text("utf-8").count("\n## ")


@each_release
def test_links_to_a_releases_steps_still_lead_to_a_step(release):
    then, now = read_lesson(release / "lesson"), read_lesson()
    assert {step.link for step in then.steps} <= {step.link for step in now.steps}


@pytest.mark.parametrize("file", sorted(HERE.glob("*/deck.md")), ids=lambda file: file.parent.name)
def test_a_releases_deck_opens_whole(file):
    slides, written = read_deck_file(file).slides, file.read_text("utf-8")
    for pattern, read in {
        r"^## (.*)": [slide.title for slide in slides],
        r"^(/.*)": [slide.link for slide in slides],
        r"^> (.*)": [line for slide in slides for line in slide.notes.splitlines()],
    }.items():
        assert read == re.findall(pattern, written, re.MULTILINE)
    assert sum(bool(slide.steps) for slide in slides) == written.count("\nSteps: ")


def test_a_releases_recorded_runs_open(monkeypatch):
    folder = HERE / "c1b381f" / "recorded"
    monkeypatch.setattr(settings, "RECORDED", folder)

    def results(name):
        return json.loads((folder / f"{name}.json").read_bytes())["results"]

    # Without their caches, which hold today's runs.
    spaces = trailing_space_run.__wrapped__("micro")
    assert spaces.prompts == len(results("trailing-space-micro")["documents"])
    assert list(addition_experiment.__wrapped__().steps) == results("addition")["steps"]
    assert glitch_run.__wrapped__("pythia").confirmed
    assert recorded_questions.__wrapped__("micro")


@pytest.mark.parametrize("link", LINKS)
def test_each_parameter_of_a_link_still_has_its_effect(run_page, named, link):
    def drawn(params):
        shown = run_page(urlsplit(link).path, **params)
        widgets = shown.view.drawing.root.widgets()
        return shown.problems, [widget.json for widget in widgets if widget.kind != "finished"]

    params = parse_qs(urlsplit(link).query)
    if "pair" in params:  # it chooses among tokenisers that have loaded
        for name in params["tokenizer"]:
            named(name)
    problems, whole = drawn(params)
    assert problems == []
    for name in params:
        assert drawn({key: params[key] for key in params.keys() - {name}})[1] != whole, name


def test_those_links_hold_every_documented_parameter():
    table = (HERE / "c1b381f" / "links.md").read_text("utf-8")
    documented = set(re.findall(r"`([a-z_]+)(?:=\w+)?`", table))
    queries = [parse_qs(urlsplit(link).query) for link in LINKS]
    used = {word for query in queries for name in query for word in (name, *query[name])}
    defaults = {"space", "count", "box", "next"}
    assert documented - used - defaults == TESTED_ELSEWHERE
