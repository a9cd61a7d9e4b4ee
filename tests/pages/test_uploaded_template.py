"""On a hosted server, an uploaded chat template has the limits of other uploads."""

import json

import psutil
import pytest

from engine import limits
from engine.tokenizers.chats.template_process import TemplateProcess
from tests.samples import tiny_json
from tests.visitor import Visitor

LOOP = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"
CHAT = json.dumps([{"role": "user", "content": "the cat"}])


def with_upload(template, name="chat_template.jinja"):
    params = {"tokenizer": "uploaded", "view": "chat", "messages": CHAT}
    page = Visitor().open("", params)
    page = page.upload("tokenizer.json", tiny_json("byte-fallback").encode())
    content = template if name.endswith(".jinja") else json.dumps({"chat_template": template})
    return page.upload(name, content.encode())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("template", "name", "cause"),
    [
        (LOOP, "tokenizer_config.json", "seconds for a chat"),
        ("{{ ('a' * 400000000) | length }}" + LOOP, "chat_template.jinja", "MB of memory"),
        ("{{ 'a' * 2000000 }}", "chat_template.jinja", "characters for a prompt"),
        ("{{ namespace(_x=1) }}", "chat_template.jinja", "refused"),
    ],
    ids=["time", "memory", "output", "sandbox"],
)
def test_a_template_past_a_limit_is_refused(template, name, cause, monkeypatch):
    monkeypatch.setattr(limits, "TEMPLATE_SECONDS", 1)
    (problem,) = with_upload(template, name).problems
    assert cause in problem


@pytest.mark.slow
def test_a_sound_template_works_until_the_pages_time_is_used(monkeypatch):
    slow = "{% for a in range(99999) %}{% for b in range(3) %}{% endfor %}{% endfor %}"
    page = with_upload(slow + "{{ messages[0].content }}")
    assert not page.problems and "adds 0 of" in str(page.pictures["chat"]["title"])
    monkeypatch.setattr(limits, "TEMPLATE_SECONDS_IN_ALL", 0)
    assert "all chats together" in page.change({"text": "again"}).problems[0]


def test_a_template_stops_when_its_visitor_leaves():
    class Left(BaseException):
        pass

    def leave_soon(seconds):
        used.append(seconds)
        if sum(used) > 0.3:
            running.extend(set(psutil.Process().children()) - before)
            raise Left

    process, used, running = TemplateProcess(), [], []
    before = set(psutil.Process().children())
    with pytest.raises(Left):
        process.run(LOOP, {}, leave_soon)
    assert running and not any(child.is_running() for child in running)
    assert process.run("{{ word }}", {"word": "next"}, lambda _: None) == "next"
