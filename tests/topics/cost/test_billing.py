import json
import re
from collections import Counter
from contextlib import suppress
from datetime import datetime

import genai_prices
import pytest
from click.testing import CliRunner
from genai_prices.data import providers

import tokenglass
from engine.cli.main import tokenglass as command_line
from engine.files.recorded import open_recorded
from engine.pictures.parts import plain
from engine.settings import LOCAL_VARIABLE
from engine.tokenizers.catalogue import IN_THE_MENU
from engine.topics.cost.billing import Pricing, Request, bill_for
from engine.topics.cost.vendors import vendor_model, vendor_models

CHAT = [
    {"role": "user", "content": "the the"},
    {"role": "assistant", "content": "the"},
    {"role": "user", "content": "the"},
    {"role": "assistant", "content": "the the the"},
]


@pytest.mark.parametrize("request_", [Request(1000, 400, 50), Request(900_000, 1000, 2000)])
def test_every_bill_is_the_librarys(request_):
    with open_recorded("prices") as run:
        when = datetime.fromisoformat(run["settings"]["time"])
    listed = {(one.name, model.id): (one, model) for one in providers for model in one.models}
    assert len(vendor_models()) > 50
    for model in vendor_models().values():
        provider, theirs = listed[model.vendor, model.name]
        bill = bill_for(Counter([request_]), Pricing(model))
        for cached, ours in ((0, bill.cost), (request_.cached, bill.cost_with_cache)):
            usage = genai_prices.Usage(
                input_tokens=request_.input, cache_read_tokens=cached, output_tokens=request_.output
            )
            price = theirs.calc_price(usage, provider, genai_request_timestamp=when)
            assert ours == pytest.approx(float(price.total_price)), model.name
        assert model.tokenizer is None or model.tokenizer in IN_THE_MENU


def test_a_snapshot_is_the_model_that_the_library_takes_it_for():
    assert vendor_model("claude-sonnet-4-5-20250929").name == "claude-sonnet-4-5"
    assert vendor_model("gpt-4o-2024-08-06").name == "gpt-4o"
    vendors = {model.vendor for model in vendor_models().values()}
    for provider in (one for one in providers if one.name in vendors):
        for name in re.findall(r"'([\w.-]+)'", repr([one.match for one in provider.models])):
            with suppress(tokenglass.TokenglassError):
                ours, theirs = vendor_model(name), provider.find_model(name)
                if ours.name != name and ours.vendor == provider.name:
                    assert ours.name == theirs.id, name


def test_only_the_last_reply_is_output():
    prices = {"price": "$2", "output_price": 10, "reply": 100}
    bill = tokenglass.cost([CHAT, CHAT[:3]], **prices).table
    assert bill.tokens.tolist() == [4 + 4, 0, 3 + 100]
    assert bill.cost.sum() == pytest.approx((8 * 2 + 103 * 10) / 1e6)
    prefill = {"messages": CHAT, "continue_final_message": True}
    assert tokenglass.cost(prefill, price=1).table.tokens.tolist() == [7, 0, 0]
    assert tokenglass.cost(CHAT, price=1).table.tokens.tolist() == [4, 0, 3]


REPLY = "the the the"


@pytest.mark.parametrize(
    "response",
    [
        {"id": "a", "choices": [{"message": {"role": "assistant", "content": REPLY}}]},
        {"body": {"choices": [{"message": {"role": "assistant", "content": REPLY}}]}},
        {"object": "response", "output": [{"role": "assistant", "content": REPLY}], "error": None},
        {"type": "message", "role": "assistant", "content": [{"type": "text", "text": REPLY}]},
        {"candidates": [{"content": {"role": "model", "parts": [{"text": REPLY}]}}]},
    ],
)
def test_a_logged_response_is_output_and_a_failed_call_has_none(run_page, response):
    responses = response, {"error": {"message": "Slow down"}}, json.dumps(response)
    rows = [{"request": {"messages": CHAT[:1]}, "response": one} for one in responses]
    page = run_page("cost", source="log", log="\n".join(map(json.dumps, rows)), price="1")
    given, cached, output = (row[1] for row in page.pictures["bill"]["table"]["rows"])
    assert (given + cached, output) == (3 * 2, 2 * 3)
    assert not any("Left out" in note for note in page.notes)


def test_a_model_sets_the_tokeniser_and_says_when_it_cannot(named, recwarn):
    text = "Нет, это не так."
    cl100k, _ = named("cl100k"), named("o200k")
    assert tokenglass.cost(text, billed_as="gpt-4").table.tokens[0] == cl100k.count(text)
    tokenglass.cost(text, billed_as="gpt-5", tokenizer="gpt-4o")
    assert not recwarn
    with pytest.warns(match="counted with o200k, so the tokens and the cost are rough"):
        tokenglass.cost(text, billed_as="claude-sonnet-4-5")
    with pytest.warns(match="gpt-5 uses o200k"):
        tokenglass.cost(text, billed_as="gpt-5", tokenizer="course")
    with pytest.raises(tokenglass.TokenglassError, match="nearest names are gpt-5"):
        tokenglass.cost(text, billed_as="gpt5")
    with pytest.raises(tokenglass.TokenglassError, match="0 or more"):
        tokenglass.cost(text, price=-1)


@pytest.mark.parametrize("given", ["text", "file", "folder", "messages"])
def test_each_form_of_the_command_gives_a_bill(given, tmp_path, named):
    named("o200k")
    (tmp_path / "a.json").write_text(json.dumps(CHAT[:1]))
    words = {
        "text": ["Hello"],
        "file": ["--file", tmp_path / "a.json"],
        "folder": ["--file", tmp_path],
        "messages": ["--messages", tmp_path / "a.json"],
    }[given]

    def run(*options):
        arguments = ["tokens", *map(str, words), "--json", *options]
        return json.loads(CliRunner().invoke(command_line, arguments).stdout)

    count = run("--tokenizer", "o200k")["count"]
    bill = run("--billed-as", "gpt-5", "--price", "2", "--reply", "10")["bill"]
    output = vendor_models()["gpt-5"].output.at(0)
    assert bill["cost"] == pytest.approx((count * 2 + 10 * output) / 1e6)
    assert "genai-prices" in bill["prices_of"]


def test_the_page_offers_a_real_model_and_shows_the_date_of_its_prices(run_page, named):
    model, o200k = vendor_models()["gpt-5"], named("o200k")
    page = run_page("cost", text="Нет", price=3, calls="1M")
    assert page.notes[0].startswith("Nobody bills for the course tokeniser")
    page = page.press("Bill it as gpt-5")
    bill = page.pictures["bill"]
    assert bill["table"]["rows"][0][1:3] == [o200k.count("Нет") * 10**6, model.input.at(0)]
    assert model.source in bill["footer"] and not page.notes
    typed = page.change({"price": "7"}).pictures["bill"]
    assert plain(typed["title"]).endswith(f"cost ${7 * o200k.count('Нет')}.00")
    assert "your own" in typed["footer"]
    assert "no prices for 'nobody'" in page.change({"billed_as": "nobody"}).problems[0]


def test_a_host_without_the_models_tokeniser_estimates(run_page, monkeypatch):
    monkeypatch.delenv(LOCAL_VARIABLE)
    monkeypatch.setenv("TOKENGLASS_ALLOW", "course")
    page = run_page("cost", billed_as="gpt-5")
    assert not page.problems and "bill" in page.pictures and "rough" in page.notes[0]


def test_a_small_cost_is_not_printed_as_zero():
    printed = CliRunner().invoke(command_line, ["tokens", "the the", "--price", "2"]).stdout
    assert "4.0e-06" in printed
