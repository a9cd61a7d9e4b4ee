"""SmolLM2-135M on the static site, beside float32 `transformers` and wllama on its own."""

import json
import math
import statistics
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from engine.cli.local_server import HOST
from engine.models.browser import description_path
from engine.models.distributions import total_variation
from engine.models.loading import download_model, load_model
from engine.settings import ASSETS
from engine.site import runtime
from engine.site.folders import write_folder
from engine.site.gguf_writer import write_gguf
from engine.tokenizers.loading import load_tokenizer

from .common import Measurement, medians, milliseconds, sample_text
from .plain_tab import plain_tab
from .slow_link import slow_link
from .static_site import TEN_MEGABITS, cold_visits, served_site, site_folder, visit
from .tabs import PATIENCE_MILLISECONDS, PAUSE_SECONDS, READY, chromium, edit_seconds

MODEL = "smollm2"
_INCLUDED = f"model:{MODEL}"
_PROMPTS_OF_A_KIND = 5
_WORDS = 30
_OPENING = "The river flows into the"
_PAGE = f"/trailing-space/?text={_OPENING.replace(' ', '+')}"
_LOAD = ".tg-model-loader button"
_IS_LIVE = "document.querySelector('[data-ready] .tg-footer')?.textContent.includes('8-bit')"
_EVERY_ANALYSIS: tuple[tuple[str, dict[str, str]], ...] = (
    ("trailing-space", {"view": "cut"}),
    ("next-token", {"view": "surprisal", "text": sample_text(1200)}),
    ("prompt-check", {"labels": "positive, negative"}),
    ("embeddings", {}),
    ("glitch-tokens", {}),
)
_IMPORT = """(path) =>
  import(new URL(path, document.querySelector("link[href$='/style.css']").href))"""
# The site's own runtime and weights, with no page round them, since a page shows only a few ids.
_START_OURS = f"""async (path) => {{
  const load = {_IMPORT};
  const {{ site }} = await load("hosts/browser/site.js");
  const {{ fetchPack, unpack }} = await load("hosts/browser/packs.js");
  const [[, json]] = await unpack(await fetchPack(site.packs[site.packOf[path]]));
  const {{ download }} = JSON.parse(new TextDecoder().decode(json));
  const packs = [site.packs.llama, ...download.pieces].map((pack) => fetchPack(pack));
  const [runtime, ...pieces] = await Promise.all(packs);
  const {{ startModel }} = await load("hosts/browser/models/starting.js");
  window.llama = await startModel({{ ...download, runtime, pieces }});
}}"""
_ROW = """(ids) => {
  while (llama.advance(JSON.stringify(ids), 4));
  return JSON.stringify([...llama.probabilities()]);
}"""
_START_BARE = """async () => {
  const { Wllama } = await import("/wllama/index.js");
  const paths = { "single-thread/wllama.wasm": "/wllama/wllama.wasm" };
  window.wllama = new Wllama(paths, { suppressNativeLog: true });
  await wllama.loadModel([await (await fetch("/wllama/model.gguf")).blob()], { n_ctx: 2048 });
}"""
# It reads the new tokens and then the space, and is asked only for the ten likeliest after each.
_TIME_BARE = """async ([known, added, space]) => {
  await (known ? wllama.kvRemove(known, -1) : wllama.kvClear());
  const began = performance.now();
  for (const ids of [added, space]) {
    await wllama.decode(ids, {});
    await wllama.getLogits(10);
  }
  return (performance.now() - began) / 1000;
}"""
_QUOTES_THE_BOX = """document.querySelector(".tg-footer").textContent
  .includes(`${document.querySelector("textarea").value.slice(-40)}”`)"""


def _add_bare_wllama() -> None:
    """Put wllama and the same weights beside the site."""
    folder, wllama = Path(site_folder(_INCLUDED).name, "wllama"), runtime.WLLAMA.files()
    bare = {"index.js": "esm/index.js", "wllama.wasm": "esm/single-thread/wllama.wasm"}
    write_folder(folder, {name: wllama[path] for name, path in bare.items()})
    write_gguf(MODEL, download_model(MODEL), folder / "model.gguf")


def accuracy() -> Iterator[Measurement]:
    kinds = json.loads((ASSETS / "samples" / "sound-prompts.json").read_bytes())["prompts"]
    prompts = [prompt for kind in kinds.values() for prompt in kind[:_PROMPTS_OF_A_KIND]]
    exact, distances, same = load_model(MODEL), [], 0
    with served_site(_INCLUDED) as port, chromium() as browser, browser.new_page() as page:
        page.goto(f"http://{HOST}:{port}/")
        page.evaluate(_START_OURS, f"/app/{description_path(MODEL)}")
        for prompt in prompts:
            ids = list(exact.prompt(prompt).ids)
            ours = np.array(json.loads(page.evaluate(_ROW, ids)), np.float32)
            theirs = np.exp(exact.log_probs(ids)[0])
            distances.append(total_variation(ours, theirs))
            same += int(ours.argmax() == theirs.argmax())
    median = statistics.median(distances)
    yield Measurement(
        f"SmolLM2 in the browser: total variation on {len(prompts)} prompts",
        f"median {median:.3f}, at most {max(distances):.3f}; the same best token in {same}",
        "float32 transformers",
        "median under 0.05; the same in 45",
        median < 0.05 and same >= 45,
    )


def speed() -> Iterator[Measurement]:
    _add_bare_wllama()
    with served_site(_INCLUDED) as port, chromium() as browser, slow_link(port, math.inf) as link:
        live, micro, bare = (browser.new_page() for _ in range(3))
        visit(live, link, f"{_PAGE}&model={MODEL}", f"[data-offline-ready] {_LOAD}")
        before, label = link.bytes, live.inner_text(_LOAD)
        live.click(_LOAD)
        live.wait_for_function(_IS_LIVE, timeout=PATIENCE_MILLISECONDS)
        megabytes = (link.bytes - before) / 1e6
        yield Measurement(
            "SmolLM2: from the click to a prediction",
            f"{megabytes:.1f} MB",
            f"The button: {label}",
            "under 170 MB",
            megabytes < 170,
        )
        visit(micro, link, f"{_PAGE}&model=micro", "[data-offline-ready][data-ready]")
        bare.goto(f"http://{HOST}:{port}/wllama/")
        bare.evaluate(_START_BARE)
        yield _one_more_word(live, micro, bare)


def _one_more_word(live: Page, micro: Page, bare: Page) -> Measurement:
    def seconds_in(page: Page, word: str) -> float:
        seconds = edit_seconds(page, page.input_value("textarea") + word, _QUOTES_THE_BOX)
        page.wait_for_selector(READY, state="attached")
        return seconds - PAUSE_SECONDS

    tokenizer = load_tokenizer(MODEL)
    known, space = tokenizer.encode(_OPENING), tokenizer.encode(" ")
    bare.evaluate(_TIME_BARE, [0, known, space])
    rounds = []
    for word in sample_text(400).split()[:_WORDS]:
        added = tokenizer.encode(f" {word}")
        alone = bare.evaluate(_TIME_BARE, [len(known), added, space])
        rounds.append((seconds_in(live, f" {word}"), alone, seconds_in(micro, f" {word}")))
        known += added
    ours, alone, small = medians(rounds)
    return Measurement(
        "SmolLM2: pause after one more word, to both distributions (median)",
        milliseconds(ours),
        f"wllama alone: {milliseconds(alone)}; the page with micro: {milliseconds(small)}",
        f"1.5 times the first, plus the second: {milliseconds(1.5 * alone + small)}",
        ours <= 1.5 * alone + small,
    )


def memory() -> Iterator[Measurement]:
    with served_site(_INCLUDED) as port, plain_tab() as tab:
        tab.open(f"http://{HOST}:{port}{_PAGE}&model={MODEL}")
        tab.wait_for(f"document.querySelector('[data-python=idle] {_LOAD}')")
        without = tab.megabytes()
        tab.run(f"document.querySelector('{_LOAD}').click()")
        tab.wait_for(_IS_LIVE)
        predicting = tab.megabytes()
        for path, view in _EVERY_ANALYSIS:
            params = {name: [value] for name, value in (view | {"model": MODEL}).items()}
            going = f"store.go({json.dumps(path)}, {json.dumps(params)})"
            tab.run(f"window.done = 0; ({_IMPORT})('core/store.js').then((store) => {going})"
                    ".then(() => (done = 1)); null")  # fmt: skip
            tab.wait_for(f"done && {_IS_LIVE}")
        yield Measurement(
            "SmolLM2: the tab, through a first download and every analysis",
            f"{predicting:.0f} MB after a prediction; at most {tab.most_megabytes:.0f} MB",
            f"With Python alone: {without:.0f} MB",
            "under 900 MB",
            tab.most_megabytes < 900,
        )


def without_loading() -> Iterator[Measurement]:
    with served_site(_INCLUDED) as ours, served_site() as plain, chromium() as browser:
        places = ((port, f"{_PAGE}&model=micro") for port in (ours, plain))
        seconds, size, plain_seconds, plain_size = cold_visits(
            browser, TEN_MEGABITS, "html[data-offline-ready]", *places
        )
    yield Measurement(
        "A cold visit that never loads SmolLM2, at 10 Mbit/s, with what it keeps offline",
        f"{seconds:.1f} s, {size:.3f} MB",
        f"A site with no model: {plain_seconds:.1f} s, {plain_size:.3f} MB",
        "the same, to 10 kB and 3% of the time",
        size <= plain_size + 0.01 and seconds <= 1.03 * plain_seconds,
    )


def every_figure() -> Iterator[Measurement]:
    for benchmark in (accuracy, speed, memory, without_loading):
        yield from benchmark()
