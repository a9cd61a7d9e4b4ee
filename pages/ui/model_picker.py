"""Choosing and opening a model. A model always uses its own tokeniser."""

from collections.abc import Iterable, Sequence

from engine.models import browser
from engine.models.base import Embeddings, Model
from engine.models.catalogue import DEFAULT_MODEL, MODELS, REAL_MODEL, TUNED_MODEL, is_served
from engine.models.loading import is_loaded, load_model, needs_download
from engine.settings import is_hosted
from engine.tokenizers.chats.special_text import special_names

from . import show
from .access import MODEL, is_allowed, offered
from .controls import Options, controls
from .jobs import progress_bar
from .permission import check_allowed, require_click
from .props import ModelLoader
from .props.controls import Menu, Option
from .tokenizer_picker import special_toggle
from .view import POSITIONS

# In a menu of models, the value that stands for a recorded run.
RECORDED = "recorded"
# The places, choices and jobs that mean nothing to another model.
_CLEARED = (*POSITIONS, "start", "other_start", "base", "repair", "_repair", "_verify", "_audit")


def model_picker(
    row: Options,
    parameter: str = "model",
    label: str = "Model",
    *,
    default: str = DEFAULT_MODEL,
    recorded: Iterable[str] = (REAL_MODEL,),
) -> str:
    """Add the menu to a row, and return the chosen name for `open_model`.

    The models for which the page has `recorded` results are offered even if this host runs none.
    """
    names = dict.fromkeys([*offered(MODEL), *recorded])
    options = [(name, _described(name)) for name in names]
    return row.menu(model_menu(parameter, label, default, options) | {"clears": _CLEARED})


def model_menu(parameter: str, label: str, default: str, options: Sequence[Option]) -> Menu:
    """Make a menu in which choosing a model also allows it to be loaded."""
    menu = Menu(type="choice", name=parameter, label=label, default=default, options=options)
    return menu | {"other": not is_hosted(), "loads": MODEL}


def open_model(name: str) -> Model:
    """Open a model, or ask for a click and end the guarded block."""
    check_allowed(MODEL, name)
    if awaits_load(name):
        offer_load(name)
        raise show.Waiting
    if is_served(name) or not (name in (*MODELS, TUNED_MODEL) or is_hosted()):
        require_click(MODEL, name, None)
    elif needs_download(name):
        require_click(MODEL, name, MODELS[name].download_bytes if name in MODELS else 0)
    if name == DEFAULT_MODEL or is_loaded(name):
        return load_model(name)
    with progress_bar() as progress:
        return load_model(name, progress)


def awaits_load(name: str) -> bool:
    """Tell whether this is a model of the static site that the visitor has not loaded yet."""
    return browser.is_on_site(name) and not browser.is_started(name)


def offer_load(name: str) -> None:
    """Draw the Load button of a model that `awaits_load`. The page runs again after loading."""
    files = browser.description_of(name)["download"]
    loader = ModelLoader(
        type="model_loader", name=name, fallback=DEFAULT_MODEL, clears=_CLEARED, download=files
    )
    show.widget(name, loader)


def is_recorded_only(name: str) -> bool:
    """Tell whether this is a named model that this host does not run."""
    return name in MODELS and not is_allowed(MODEL, name)


def offer_micro(reason: str) -> None:
    """Say why the chosen model cannot answer, and offer the one that always can."""
    show.note(reason)
    with controls("use-micro") as row:
        changes = {**dict.fromkeys(_CLEARED), "model": DEFAULT_MODEL}
        row.button(f"Use {DEFAULT_MODEL}", changes, primary=True)


def start_switch(row: Options, model: Model, parameter: str = "start") -> bool:
    """Add a switch for the start token, which is at first as the model's tokeniser has it."""
    if model.start_id is None:
        return False
    label, hint = f"Start token for {model.name[-24:]}", "Tells the model that a text begins."
    return row.toggle(parameter, label, default=model.adds_start, hint=hint)


def special_switch(row: Options, model: Embeddings, *texts: str) -> bool:
    """Add a switch that reads <|endoftext|> and the like as tokens, if a text holds one."""
    if not any(special_names(model.tokenizer, text) for text in texts):
        return False
    if any(spec["name"] == "special" for spec in row.specs):  # a second model shares the switch
        return row.view.get("special") == "1"
    return special_toggle(row)


def introduction(model: Embeddings) -> str:
    """Return a sentence for `show.why` that introduces micro, if that is the model."""
    if model.name != DEFAULT_MODEL:
        return ""
    return "The model here is micro, a tiny one that comes with Tokenglass."


def _described(name: str) -> str:
    if name not in MODELS:
        return name
    if name == REAL_MODEL:
        return f"{name} · a real model"
    return f"{name} · {'recorded results' if is_recorded_only(name) else MODELS[name].description}"
