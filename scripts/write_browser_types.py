"""Write the types of pictures' parts and widgets' props as TypeScript, for tsc to check against."""

from collections.abc import Mapping, Sequence
from json import dumps
from types import NoneType, UnionType
from typing import Any, ForwardRef, Literal, Union, get_args, get_origin, is_typeddict

from engine.files.destination import write_whole
from engine.pictures import kinds
from engine.pictures.kinds.picture import PictureProps
from engine.pictures.kinds.tokens import DrawnCluster
from engine.pictures.kinds.words import Inline
from engine.settings import ASSETS
from pages.ui import props
from pages.ui.host import Request

FILE = ASSETS / "web" / "pictures" / "parts" / "kinds.d.ts"

_HEADER = """// Written by `python -m scripts.write_browser_types`.

// Any module can name these with no import, as in `Py.Chip`.
export as namespace Py;

/** What a widget's `create` returns. It is called with the props, and again when they change. */
export type Update<Type> = (props: Extract<Props, { type: Type }>) => unknown;
"""
_ALIASES: dict[str, Any] = {
    "Block": props.lesson.Block,
    "Control": props.controls.Control,
    "DrawnCluster": DrawnCluster,
    "Inline": Inline,
    "Option": props.controls.Option,
    "Part": kinds.Part,
    "Props": props.Props,
}
_PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null"}


def declarations() -> str:
    written: dict[str, str] = {}
    records: dict[str, Any] = {}

    def declare(record: Any) -> None:
        if records.setdefault(record.__name__, record) is not record:
            raise TypeError(f"Two types are called {record.__name__}. Rename one.")
        if record.__name__ in written:
            return
        written[record.__name__] = ""  # it may hold itself
        fields = "".join(
            f"  {name}{'?' if name in record.__optional_keys__ else ''}: {spell(hint)};\n"
            for name, hint in record.__annotations__.items()
        )
        written[record.__name__] = f"export interface {record.__name__} {{\n{fields}}}\n"

    def spell(hint: Any, *, by_alias: bool = True) -> str:
        origin, inner = get_origin(hint), get_args(hint)
        if by_alias and hint in _ALIASES.values():
            return next(name for name, meaning in _ALIASES.items() if meaning == hint)
        if isinstance(hint, ForwardRef):
            return spell(hint.__forward_arg__)
        if isinstance(hint, str):  # a quoted type, which refers to one that holds it
            return hint.replace("Sequence[", "Array<").replace("]", ">")
        if is_typeddict(hint):
            declare(hint)
            return str(hint.__name__)
        if origin is Literal:
            return " | ".join(map(dumps, inner))
        if origin in (Union, UnionType):
            return " | ".join(dict.fromkeys(map(spell, inner)))
        if origin in (Sequence, list) or inner[-1:] == (...,):
            return f"Array<{spell(inner[0])}>"
        if origin is tuple:
            return f"[{', '.join(map(spell, inner))}]"
        if origin in (Mapping, dict):
            return f"Record<string, {spell(inner[1])}>"
        if inner:  # NotRequired
            return spell(inner[0])
        return "any" if hint is Any else _PLAIN[hint]

    for name, meaning in _ALIASES.items():
        written[name] = f"export type {name} = {spell(meaning, by_alias=False)};\n"
    declare(PictureProps)
    declare(Request)
    return "\n".join([_HEADER, *written.values()])


if __name__ == "__main__":
    write_whole(FILE, declarations())
