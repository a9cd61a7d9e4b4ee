"""The real model's results for the examples, replayed from a recorded run with no download.

A record holds the widgets that a page drew for some inputs, so showing it takes neither the model
nor its tokeniser. scripts/record_examples.py makes the records.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, TypedDict, TypeVar

from engine.files.recorded import open_recorded
from engine.models import browser
from engine.models.catalogue import DEFAULT_MODEL, MODELS, REAL_MODEL
from engine.models.loading import embeddings_need_download, needs_download
from engine.pictures import parts

from . import layout, show
from .access import MODEL, is_allowed
from .controls import controls
from .drawing import Container, Widget
from .model_picker import awaits_load, is_recorded_only, offer_load, offer_micro
from .view import current_view

T = TypeVar("T")
# All that a result depends on, other than the model. Empty values are left out.
Inputs = Mapping[str, str]

# While records are made, the session holds the list of them under this name.
RECORDING = "recording"
_NUMBERED = ("content", "heading", "prose")
_REAL = MODELS[REAL_MODEL].description.replace(", ", "-")


class Record(TypedDict):
    inputs: Inputs
    # What was drawn into each of the page's places.
    places: list[list[dict[str, Any]]]
    # The defaults of the parameters that were read meanwhile.
    defaults: dict[str, list[str]]


def record_name(page: str) -> str:
    return f"examples-{page}"


def inputs_of(**defaults: str) -> Inputs:
    """Read the named parameters without checking them."""
    view = current_view()
    values = {name: view.raw(name, default) for name, default in defaults.items()}
    found = {name: value for name, value in values.items() if value != defaults[name] or value}
    return found | dict.fromkeys(view.too_long, "too long")


def switches(*names: str) -> Inputs:
    """Give those of the named switches that the view has turned on."""
    values = inputs_of(**dict.fromkeys(names, "0"))
    return {name: value for name, value in values.items() if value != "0"}


def is_recording() -> bool:
    return RECORDING in current_view().session


def best_running_model() -> str:
    """Choose the real model if the visitor has it running, and else micro."""
    return REAL_MODEL if browser.is_started(REAL_MODEL) else DEFAULT_MODEL


def best_model(inputs: Inputs) -> str:
    """Choose the model for a link that names none: the real one, unless that takes a download."""
    return REAL_MODEL if _record_of(inputs) else best_running_model()


def is_replayed(name: str, inputs: Inputs, *, embeddings_suffice: bool = False) -> bool:
    """Tell whether the page shows a recorded result in place of running this model."""
    if name != REAL_MODEL or browser.is_started(name) or is_recording():
        return False
    can_run = is_allowed(MODEL, name) and not awaits_load(name)
    if can_run and current_view().get("_live"):
        return False
    if can_run and embeddings_suffice and not embeddings_need_download(name):
        return False
    return _record_of(inputs) is not None


def section(
    name: str,
    inputs: Inputs,
    draw: Callable[[], T],
    *,
    places: Sequence[Container | None] = (),
    embeddings_suffice: bool = False,
    may_fall_back: bool = False,
) -> T | None:
    """Show what `draw` works out with the model `name`, from a record if there is one.

    `draw` may also give the answer, add options, and draw into `places`, of which None stands
    for one that the page fills itself this time. Its value is returned if it ran to its end.
    A page that opens on `best_model` `may_fall_back` to micro.
    """
    view, result = current_view(), layout.block("result")
    places = [result, view.answer_slot, view.options_slot, *places]
    is_unchosen = may_fall_back and "model" not in view.params
    if is_unchosen:
        view.provisional += ["model", "start"]
    if is_replayed(name, inputs, embeddings_suffice=embeddings_suffice):
        _replay(_records(view.page)[_key(inputs)], places)
        with result:
            _offer_real_model(f"This is a recorded run of {_REAL}, a real model.")
        return None
    value = None
    starts, known = [(place, len(place.children)) for place in places if place], set(view.defaults)
    with result, show.guarded():
        if is_recorded_only(name):
            only = ", so it has results only for the examples" if name == REAL_MODEL else ""
            offer_micro(f"This site does not run {name}{only}.")
        else:
            # This leads, since the model has changed under the visitor's hands.
            if is_unchosen and name == DEFAULT_MODEL:
                _offer_real_model(
                    f"Tiny {name} answered: only the examples are recorded for {_REAL}."
                )
            value = draw()
    if is_recording():
        drawn = [_tree(place.children[start:]) for place, start in starts]
        defaults = {key: value for key, value in view.defaults.items() if key not in known}
        view.session[RECORDING].append(Record(inputs=inputs, places=drawn, defaults=defaults))
    return value


def _offer_real_model(remark: str) -> None:
    show.content(parts.text(remark, style="quiet"))
    if awaits_load(REAL_MODEL):
        offer_load(REAL_MODEL)
    elif is_allowed(MODEL, REAL_MODEL):
        megabytes = MODELS[REAL_MODEL].download_bytes / 1e6
        size = f" ({megabytes:,.0f} MB)" if needs_download(REAL_MODEL) else ""
        changes = {"model": REAL_MODEL, "_live": "1", "_load": MODEL + REAL_MODEL}
        with controls("real-model") as row:
            row.button(f"Load {REAL_MODEL}{size}", changes)


def _key(inputs: Inputs) -> tuple[tuple[str, str], ...]:
    return tuple(sorted(inputs.items()))


def _record_of(inputs: Inputs) -> Record | None:
    return None if is_recording() else _records(current_view().page).get(_key(inputs))


@cache
def _records(page: str) -> dict[tuple[tuple[str, str], ...], Record]:
    with open_recorded(record_name(page)) as run:
        return {_key(one["inputs"]): one for one in run["results"]}


def _tree(children: Sequence[Widget | Container]) -> list[dict[str, Any]]:
    return [
        {"kind": child.kind, "key": child.key, "props": json.loads(child.json)}
        if isinstance(child, Widget)
        else {"kind": child.kind, "key": child.key, "children": _tree(child.children)}
        for child in children
        if child.kind != "job"
    ]


def _replay(record: Record, places: Sequence[Container | None]) -> None:
    drawing = current_view().drawing

    def draw(nodes: Sequence[dict[str, Any]]) -> None:
        for node in nodes:
            if "props" in node:
                # Sentences are numbered as they are drawn, and the page may use the same numbers.
                key = f"recorded-{node['key']}" if node["kind"] in _NUMBERED else node["key"]
                drawing.add_widget(Widget(node["kind"], key, json.dumps(node["props"])))
            else:
                with drawing.add_container(node["kind"], node["key"]):
                    draw(node["children"])

    current_view().defaults |= record["defaults"]
    for place, nodes in zip(places, record["places"], strict=True):
        if place:
            with place:
                draw(nodes)
