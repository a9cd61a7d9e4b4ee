"""Check every picture in Present and at every download size, and make a contact sheet of them.

    python -m scripts.sweep_pictures --out sweep

Each page is opened on its tabs, its presets, and a long, a Hindi and a GPT-2 input.
scripts/picture_faults.js has the checks. Open index.html in the folder to see the result.
"""

import html
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

import click
from playwright.sync_api import Page

from engine.cli.drawing import opened_page
from engine.files.destination import write_whole
from engine.settings import serving_visitor
from pages.hosts.in_process import Changes, InProcessHost
from pages.menu import PAGES

SIZES = ("slide", "4:3", "square", "column", "page")
# The width and height of a projector, and the least type that can be read on it.
SCREENS = ((1024, 768, 16), (1920, 1080, 24))
PATHS = [path for path in PAGES if path != "deck"]
LONG = (
    "When the 1,204 passengers of the unflappable steamship reached Valparaíso in 1887, the "
    "harbourmaster asked each of them for a name, a trade and 12.50 in silver. "
) * 6 + "My favourite colour is"
HINDI = "भारत की राजधानी नई दिल्ली है, और 2024 में वहाँ 33807403 लोग रहते थे"
# The long and the Hindi input of pages that take a special kind of text.
_OWN_INPUTS = {
    "languages": (f"English: {LONG}\nHindi: {HINDI * 12}", f"English: Delhi\nHindi: {HINDI}"),
    "spelling": ("Donaudampfschifffahrtsgesellschaft\nantidisestablishmentarianism", "राजधानी"),
    "numbers": ("12,345,678,901,234.5678\n" * 3 + "98765432109876543210\n1\n22", HINDI),
}
# Pictures that a button, a switch or a menu leads to.
_FURTHER: dict[str, dict[str, Changes]] = {
    "glitch-tokens": {
        "repaired": {"ask": "ZippyMarmotBaron", "repair": "3401"},
        "time-lapse": {"timelapse": "1", "token": "3386"},
    },
    "train-bpe": {name: {"algorithm": name} for name in ("wordpiece", "unigram")},
}
GPT2: Changes = {"tokenizer": "gpt2", "model": "gpt2", "_load": ["gpt2", "model:gpt2"]}

_USUAL_ADDRESS = "http://localhost:8501"
_CHECKS = Path(__file__).with_name("picture_faults.js").read_text("utf-8").rstrip(";\n")
_OPEN = """async ([page, params]) => {
  const styles = document.querySelector("link[href$='/style.css']").href;
  const { go, set } = await import(new URL("core/store.js", styles));
  const { untilReady } = await import(new URL("core/status.js", styles));
  await go(page, params);
  // No link can allow a model to be loaded.
  if (params._load && document.querySelector("[data-loads]")) set({ _load: params._load });
  await untilReady();
  return true;
}"""
_STYLE = (
    "body{font:13px sans-serif} img{height:200px;border:1px solid #888;margin-right:4px}"
    "section{display:inline-block;vertical-align:top;margin:4px} p{margin:2px;max-width:620px}"
    "b{color:#b00}"
)


@dataclass(frozen=True)
class View:
    path: str
    name: str
    params: Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Swept:
    """One picture of one view. `images` are the contents of files, by their endings."""

    view: View
    key: str
    faults: list[str]
    images: dict[str, bytes]

    @property
    def name(self) -> str:
        return f"/{self.view.path} ({self.view.name}) {self.key}"


def views_of(path: str) -> Iterator[View]:
    """Give a page's views, each with all its experiments unfolded."""
    with serving_visitor(local=True):
        default = InProcessHost().open(path)
    unfolded = {fold["name"]: "1" for fold in default.widgets("fold").values()}
    changes: dict[str, Changes] = {"default": {}, **default.presets}
    tabs = {
        label: {control["name"]: value}
        for control in default.controls()
        if control["type"] == "tabs"
        for value, label in control["options"][1:]
    }
    changes |= tabs | _FURTHER.get(path, {})
    if default.widgets("editor") or path in _OWN_INPUTS:
        for name, text in zip(("long", "Hindi"), _OWN_INPUTS.get(path, (LONG, HINDI)), strict=True):
            changes[name] = {"text": text}
            changes |= {f"{name}, {label}": {"text": text, **tab} for label, tab in tabs.items()}
    if path == "lesson":
        stops = next(iter(default.widgets("lesson").values()))["stops"]
        changes |= {one["stop"]: {"topic": one["stop"], "guess": "1"} for one in stops[1:]}
    else:
        changes["GPT-2"] = GPT2
    for name, change in changes.items():
        params = {key: value for key, value in {**unfolded, **change}.items() if value is not None}
        yield View(path, name, {k: [v] if isinstance(v, str) else v for k, v in params.items()})


def sweep(page: Page, views: Sequence[View], *, photograph: bool = False) -> Iterator[Swept]:
    """Check the pictures of these views in a tab that already shows the app."""
    page.evaluate(_CHECKS)
    screens = list(SCREENS)
    for view in views:
        page.wait_for_function(_OPEN, arg=[view.path, view.params], timeout=240_000)
        # Some stops of the lesson have only words, and a tab for files waits for an upload.
        needs_picture = view.path != "lesson" and "files" not in view.params.get("source", ())
        if needs_picture and not page.evaluate("tokenglassPictures.pictures().length"):
            yield Swept(view, "", ["it shows no picture"], {})
        found = [Swept(view, key, [], {}) for key in page.evaluate("pictureSweep.newPictures()")]
        for one in found:
            for size in SIZES:
                call = "(given) => pictureSweep.download(...given)"
                made = page.evaluate(call, [one.key, size, size == "slide"])
                one.faults.extend(f"{size}: {fault}" for fault in made["faults"])
                if made["svg"]:
                    one.images["svg"] = made["svg"].encode()
        for width, height, least in screens if found else ():
            page.set_viewport_size({"width": width, "height": height})
            for one in found:
                faults = page.evaluate(
                    "(given) => pictureSweep.present(...given)", [one.key, least]
                )
                one.faults.extend(f"Present {width}×{height}: {fault}" for fault in faults)
                if photograph and width == SCREENS[0][0]:
                    one.images["jpg"] = page.screenshot(type="jpeg", quality=70)
        screens.reverse()  # the next view starts at this size, which saves a resize
        yield from found


def _section(swept: Swept, number: int, out: Path) -> str:
    """Save a picture's images, and give its part of the contact sheet."""
    images = []
    for ending, content in swept.images.items():
        write_whole(out / f"{number}.{ending}", content)
        images.append(f'<a href="{number}.{ending}"><img src="{number}.{ending}"></a>')
    link = html.escape(f"{_USUAL_ADDRESS}/{swept.view.path}#?{urlencode(swept.view.params, True)}")
    faults = "".join(f"<p><b>{html.escape(fault)}</b>" for fault in swept.faults)
    name = f'<p>{number} <a href="{link}">{html.escape(swept.name)}</a></p>'
    return f"<section>{name}{''.join(images)}{faults}</section>\n"


@click.command(help=__doc__)
@click.option("--out", required=True, type=click.Path(path_type=Path, file_okay=False))
@click.option("--page", "paths", multiple=True, help="Only this page's path. Repeat for several.")
@click.option("--view", "names", multiple=True, help="Only this view, such as long or default.")
def main(out: Path, paths: Sequence[str], names: Sequence[str]) -> None:
    views = [view for path in paths or PATHS for view in views_of(path)]
    views = [view for view in views if not names or view.name in names]
    out.mkdir(parents=True, exist_ok=True)
    number = faulty = 0
    with (
        opened_page("", "sweep_pictures") as (_, page),
        (out / "index.html").open("w", encoding="utf-8", buffering=1) as sheet,
    ):
        sheet.write(f"<!doctype html><meta charset=utf-8><style>{_STYLE}</style>\n")
        page.on("pageerror", lambda error: click.echo(error.stack, err=True))
        for number, swept in enumerate(sweep(page, views, photograph=True), 1):
            sheet.write(_section(swept, number, out))
            faulty += bool(swept.faults)
            for fault in swept.faults:
                click.echo(f"{number} {swept.name} | {fault}")
    click.echo(f"{faulty} of {number} pictures in {len(views)} views have faults.")
    raise SystemExit(bool(faulty))


if __name__ == "__main__":
    main()
