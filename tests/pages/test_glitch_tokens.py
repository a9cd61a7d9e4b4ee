import numpy as np
import pytest
from tokenizers import Tokenizer

from engine.models.loading import fine_tuned_version, is_loaded, load_embeddings
from engine.models.pretrained import admission
from engine.models.typed_prompt import TypedPrompt
from engine.models.under_training.scan import accuracy, scan
from engine.pictures.parts import percent, plain
from engine.settings import LOCAL_VARIABLE
from engine.topics.glitch_tokens.count_pictures import glitch_picture
from engine.topics.glitch_tokens.recorded import glitch_run
from engine.topics.glitch_tokens.swap import example_pairs, swap_test

PAGE = "glitch-tokens"


@pytest.fixture
def planted(course):
    return course.id_of[b" ZippyMarmotBaron"]


def plot(page, key):
    return next(part for part in page.pictures[key]["parts"] if part["type"] == "plot")


def title(page, key):
    return plain(page.pictures[key]["title"])


def test_the_scatter_holds_every_token_at_the_height_that_its_axis_gives(run_page, micro, planted):
    page = run_page(PAGE)
    scatter = plot(page, "scatter")
    points = {
        token: (count, similarity, y)
        for trace in scatter["data"]
        for (token, count, similarity), y in zip(trace["customdata"], trace["y"], strict=True)
    }
    counts, similarities, heights = np.array([points[token] for token in range(8192)]).T
    assert counts.tolist() == micro.statistics.counts.tolist()
    assert similarities == pytest.approx(1 - scan(micro).scores, abs=1e-5)
    axis = scatter["layout"]["yaxis"]
    for height, words in zip(axis["tickvals"], axis["ticktext"], strict=True):
        assert (heights[similarities >= float(words)] >= height).all()
        assert (heights[similarities < float(words)] <= height).all()
    assert np.ptp(heights[counts < 10]) > np.ptp(heights) / 3
    assert planted in [label["point"] for label in scatter["labels"]]
    assert "We planted these" in page.message


def test_the_threshold_reaches_the_answer_and_every_title(run_page, micro):
    rare = micro.statistics.counts < 150
    page = run_page(PAGE, threshold=150, timelapse=1)
    assert f"{rare.sum():,} tokens came up fewer than 150 times" in page.answer
    assert f"{np.median(1 - scan(micro).scores[rare]):.2f}" in title(page, "scatter")
    step = plain(page.pictures["scatter"]["frames"][5]["title"])
    assert "fewer than 150 times" in step
    assert f"of {np.median(micro.statistics.similarity[5, rare]):.2f}," in step


def test_each_step_of_the_time_lapse_has_its_own_data(micro):
    still = glitch_picture(micro, highlighted=(3386,), time_lapse=True).at(2)
    recorded = dict(zip(still.columns, still.rows[3386], strict=True))["similarity to unused bytes"]
    assert recorded == pytest.approx(micro.statistics.similarity[2, 3386], abs=0.005)
    assert still.parts[0]["data"][-1]["y"] == [recorded]


def test_a_search_rings_and_names_its_tokens(run_page, planted):
    page = run_page(PAGE, search="zippymarmot")
    assert plot(page, "scatter")["data"][-1]["customdata"][0][0] == planted
    assert plot(page, "scatter")["labels"][0]["point"] == planted
    assert f"is id {planted}" in title(page.change({"token": str(planted)}), "card")


def test_the_chance_of_repeating_is_drawn_on_the_scatters_axis(run_page, micro):
    page, tuned = run_page(PAGE), fine_tuned_version(micro)
    above, below = plot(page, "scatter"), plot(page, "chances")
    assert below["layout"]["xaxis"] == above["layout"]["xaxis"]
    places = {
        point[0]: x
        for one in above["data"]
        for point, x in zip(one["customdata"], one["x"], strict=True)
    }
    points = below["data"][0]
    ids = [token for token, _ in points["customdata"]]
    assert points["x"] == [places[token] for token in ids]
    assert not tuned.repeat_chances.taught[ids].any()
    for token, chance in list(zip(ids, points["y"], strict=True))[::100]:
        asked = tuned.log_probs(tuned.repeat_prompt([token]), 1)
        assert chance == pytest.approx(np.exp(asked[0, token]), abs=0.01)


def test_a_planted_name_is_not_repeated_until_the_tokeniser_is_repaired(run_page, micro, planted):
    page = run_page(PAGE, ask="ZippyMarmotBaron")
    assert title(page, "repeat").startswith(
        "Asked to repeat ·ZippyMarmotBaron, micro-tuned answers"
    )
    table, mistake = page.pictures["repeat"]["parts"]
    assert [row[1] for row in table["rows"]] == [
        micro.statistics.counts[token] for token in (planted, micro.tokenizer.id_of[b" house"])
    ]
    assert "It mistakes ·ZippyMarmotBaron for" in plain(mistake["content"])
    assert not page.view.uploads
    page = page.press("Repair the tokeniser")
    assert title(page, "repair").startswith("The repair lets micro-tuned say it")
    assert not page.view.uploads and "repair" in run_page(PAGE, repair=planted).pictures
    file = page.download("Download the repaired tokenizer.json").decode()
    pieces = Tokenizer.from_str(file).encode(" ZippyMarmotBaron").ids
    assert planted not in pieces and fine_tuned_version(micro).repeat(pieces) == pieces
    assert "says it back" in title(run_page(PAGE, ask="house"), "repeat")
    assert "takes 12 at most" in run_page(PAGE, ask="a b " * 9).problems[0]


def test_no_repair_is_offered_for_a_single_byte(run_page):
    page = run_page(PAGE, token=0)
    assert "Repair the tokeniser" not in [control["label"] for control in page.controls()]
    assert any("is a single byte" in sentence for sentence in page.sentences())


def test_the_swap_test_uses_the_typed_text_and_its_special_tokens(run_page, micro):
    text = "We<|endoftext|> met"
    for special in (False, True):
        page = run_page(PAGE, text=text, show_swap=1, special=int(special))
        assert any("<|endoftext|>" in note for note in page.notes) != special
        assert "Read special tokens" in [control["label"] for control in page.controls()]
        columns = page.pictures["swap"]["parts"][1]["columns"]
        for column, tokens in zip(columns, example_pairs(micro).values(), strict=True):
            distance = swap_test(micro, TypedPrompt(text, special=special), tokens).distance
            assert column[1]["items"][0][1] == percent(distance)
    assert title(page, "swap").startswith("micro cannot tell")


def test_the_detector_is_checked_and_a_verification_is_no_part_of_a_link(run_page, micro):
    page = run_page(PAGE, show_verify=1, show_story=1)
    said = " ".join(page.sentences())
    assert f"precision is {percent(accuracy(micro).precision)}" in said
    assert f"recall is {percent(accuracy(micro).recall)}" in said
    assert "SolidGoldMagikarp is not a glitch token" in said
    page = page.press("Verify the top 60 now")
    assert title(page, "verified").startswith("Of 60 suspect tokens, micro-tuned fails to repeat")
    assert page.view.uploads == ["the verification"]


def test_the_report_has_the_pages_threshold_and_verification(run_page):
    page = run_page(PAGE, show_audit=1, show_verify=1, threshold=150)
    before = page.download("Download the report").decode()
    assert title(page, "scatter") in before and "only suspects" in before
    assert title(run_page(PAGE), "scatter") not in before
    page = page.press("Verify the top 60 now")
    after = page.download("Download the report").decode()
    assert title(page, "verified") in after and "only suspects" not in after


def test_unknown_counts_are_never_drawn_as_counts(run_page, tiny_transformer, monkeypatch):
    folder = tiny_transformer(vocab_size=8200)
    page = run_page(PAGE, model=folder).press("Load it")
    scores = plot(page, "scores")
    points = sorted(point for t in scores["data"] for point in zip(t["x"], t["y"], strict=True))
    assert [y for _, y in points] == pytest.approx(scan(load_embeddings(folder)).scores, abs=1e-4)
    assert "padding (8)" in [trace["name"] for trace in scores["data"]]
    assert scores["layout"]["xaxis"]["title"]["text"] == "Token id (not a training count)"
    assert not page.problems and not is_loaded(folder)

    with monkeypatch.context() as patch:
        patch.setattr(admission, "free_memory", lambda: 1000)
        too_large = page.press("Can the model say it back?")
    assert "GB of memory" in too_large.problems[0] and "scores" in too_large.pictures
    asked = page.press("Can the model say it back?")
    assert "cannot repeat even common words" in title(asked, "repeat")


def test_a_model_that_the_host_does_not_run_shows_its_recorded_run(run_page, monkeypatch):
    monkeypatch.delenv(LOCAL_VARIABLE)
    page = run_page(PAGE, model="gpt2")
    assert f"cannot repeat {len(glitch_run('gpt2').confirmed)}" in page.answer
    assert sum(len(trace["x"]) for trace in plot(page, "verified")["data"]) == 996
    assert not page.problems


def test_a_named_model_opens_on_all_its_tokens_and_not_on_an_audit(run_page, hub_embeddings):
    hub_embeddings("smollm2")
    page = run_page("glitch-tokens", model="smollm2")
    assert "added" not in page.pictures and "added tokens" not in page.answer
    assert "added" in page.press("Audit your own model").pictures
