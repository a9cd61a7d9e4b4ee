"""Choosing and opening a tokeniser."""

from collections.abc import Sequence

from engine.questions.texts import tokenizer_notes
from engine.settings import is_hosted
from engine.tokenizers import catalogue
from engine.tokenizers.base import Tokenizer
from engine.tokenizers.catalogue import DEFAULT_TOKENIZER, IN_THE_MENU
from engine.tokenizers.loading import every_name, load_tokenizer, named_tokenizer, needs_download
from engine.tokenizers.text.split_patterns import NAMED_SPLITS, SPLIT_SUFFIX, SplitUnknown

from . import show
from .access import TOKENIZER, offered
from .controls import Options, controls
from .jobs import progress_bar
from .permission import check_allowed, require_click
from .props.controls import Menu
from .trained_tokenizer import TRAINED, trained_fingerprint, trained_tokenizer
from .view import POSITIONS, current_view

# Like TRAINED, it is the visitor's own.
UPLOADED = "uploaded"
# The parameters that may name a tokeniser.
_PARAMETERS = ("tokenizer", "decoder")


def tokenizer_picker(row: Options, default: str = DEFAULT_TOKENIZER) -> str:
    """Add the menu to a row, and return the chosen name for `open_tokenizer`."""
    menu = tokenizer_menu("tokenizer", "Tokeniser")
    return row.menu(menu | {"default": default, "clears": POSITIONS})


def special_toggle(row: Options, clears: Sequence[str] = ()) -> bool:
    hint = "Takes a marker such as <|endoftext|> as one token."
    return row.toggle("special", "Read special tokens", clears=clears, hint=hint)


def nth_tokenizer_picker(
    row: Options, place: int, label: str, defaults: Sequence[str], none: str = ""
) -> None:
    """Add the menu for one of several tokenisers that a page compares."""
    row.add(tokenizer_menu("tokenizer", label, none) | {"place": place, "defaults": defaults})


def tokenizer_menu(parameter: str, label: str, none: str = "") -> Menu:
    """Make a menu of tokenisers, grouped by maker. `none` labels an option that chooses none."""
    makers = list(dict.fromkeys(named.maker for named in IN_THE_MENU.values()))
    options = [("", none, "")] if none else []
    names = offered(TOKENIZER)
    known = [name for name in names if name in IN_THE_MENU]
    for name in sorted(known, key=lambda name: makers.index(IN_THE_MENU[name].maker)):
        named = IN_THE_MENU[name]
        described = f"{name} · {named.description}{' (gated)' if named.gated else ''}"
        options.append((name, described, named.maker))
    options += [(name, name, "Others") for name in names if name not in known]
    if trained_fingerprint():
        options.append((TRAINED, "trained · yours, from Train BPE", "Your own"))
    options.append((UPLOADED, "Upload your own…", "Your own"))
    more = {} if is_hosted() else catalogue.openai_models()
    return {
        "type": "choice",
        "name": parameter,
        "label": label,
        "default": "",
        "options": options,
        "more": [(name, f"{name} · {encoding}", "OpenAI") for name, encoding in more.items()],
        "other": not is_hosted(),
        "loads": TOKENIZER,
    }


def open_tokenizer(name: str) -> Tokenizer:
    """Open a tokeniser, or ask for a click or a file and end the guarded block.

    It asks, and shows the tokeniser's notes, only the first time in a run.
    """
    opened = current_view().tokenizers
    if name not in opened:
        opened[name] = None
        opened[name] = tokenizer = _open_own(name) if name in (UPLOADED, TRAINED) else _load(name)
        show.notes(tokenizer_notes(tokenizer))
    if (found := opened[name]) is None:
        raise show.Waiting
    return found


def _load(name: str) -> Tokenizer:
    check_allowed(TOKENIZER, name)
    named = named_tokenizer(name)
    if named is None and not is_hosted():
        require_click(TOKENIZER, name, None, catalogue.suggestion(name, every_name()))
    elif needs_download(name):
        require_click(TOKENIZER, name, named.download_bytes if named else 0)
    try:
        if not needs_download(name):
            return load_tokenizer(name)
        with progress_bar() as progress:
            return load_tokenizer(name, progress)
    except SplitUnknown as error:
        if is_hosted():
            raise
        _offer_splits(name, error)
        raise show.Waiting from error


def _offer_splits(name: str, error: SplitUnknown) -> None:
    view = current_view()
    show.note(
        f"{error.question} Choose the one that its model uses, or put {SPLIT_SUFFIX} and a "
        "regular expression after its name."
    )
    with controls(f"splits-{view.next_key('splits')}") as row:
        for split in NAMED_SPLITS:
            longer = f"{name}{SPLIT_SUFFIX}{split}"
            changes = {
                parameter: [longer if value == name else value for value in view.params[parameter]]
                for parameter in _PARAMETERS
                if parameter in view.params
            }
            row.button(split, {**changes, "_load": TOKENIZER + longer})


def _open_own(name: str) -> Tokenizer:
    current_view().uploads.append(f"the {name} tokeniser")
    if name == UPLOADED:
        from .uploaded_tokenizer import uploaded_tokenizer

        return uploaded_tokenizer()
    return trained_tokenizer()
