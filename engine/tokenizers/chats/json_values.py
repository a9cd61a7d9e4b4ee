"""Walk the JSON of a request, and edit its strings in place."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from ... import limits
from ...errors import TokenglassError
from ...files.text import replace_lone_surrogates

# The keys and indices that lead to a value, such as ("messages", 0, "content").
JsonPath = tuple[str | int, ...]
# Where a change starts and ends, in characters, and what goes there.
Edit = tuple[int, int, str]

_STRING_OR_PUNCTUATION = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[][{},]')
_CHARACTER = re.compile(r"\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.", re.IGNORECASE | re.DOTALL)


def parse_json(text: str, name: str) -> object:
    """Parse JSON text, or say where it is wrong. `name` is for that message."""
    try:
        return json.loads(text.removeprefix("\ufeff"))
    except json.JSONDecodeError as error:
        advice = " Give one chat, not one on each line." if error.msg == "Extra data" else ""
        raise TokenglassError(
            f"{name} is not valid JSON: {error.msg.removesuffix(' at').lower()} at line "
            f"{error.lineno}, column {error.colno}.{advice}"
        ) from error
    except (RecursionError, ValueError) as error:
        raise TokenglassError(f"{name} is nested too deeply, or has a huge number.") from error


def plain_copy(value: Any, name: str, depth: int = 0) -> Any:
    """Copy a value into JSON's types, so that a template can call no method of a caller's object.

    An SDK's message becomes a dict. Anything else, such as an image, keeps only its type's name.
    """
    if depth > limits.CHAT_DEPTH:
        raise TokenglassError(f"{name} is nested too deeply.")
    if isinstance(value, str):
        return replace_lone_surrogates(str.__str__(value))
    if value is None or type(value) in (bool, int, float):
        return value
    if isinstance(value, Mapping):
        return {str(key): plain_copy(item, name, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain_copy(item, name, depth + 1) for item in value]
    if hasattr(value, "model_dump"):
        return plain_copy(value.model_dump(), name, depth + 1)
    if getattr(value, "shape", None) == ():
        return plain_copy(value.item(), name, depth + 1)
    return {"type": type(value).__name__}


def as_object(value: object) -> Mapping[str, Any]:
    """Give the value if it is an object, and otherwise an empty one."""
    return value if isinstance(value, Mapping) else {}


def as_text(value: object) -> str:
    """Give a string as it is, and anything else as JSON."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def without_nulls(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}


def snake_case(key: str) -> str:
    """Spell one of Gemini's keys in the second of the two ways that it takes.

    >>> snake_case("functionCall")
    'function_call'
    """
    return re.sub("(?<=[a-z])[A-Z]", lambda capital: f"_{capital[0].lower()}", key)


def strings_in(value: object) -> Iterator[str]:
    """Yield every string value, however deeply it is nested."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from strings_in(item)


def other_fields(fields: Mapping[str, Any], known: Collection[str]) -> list[str]:
    """Name each field that holds text and is not `known`, for the list of what is left out.

    >>> other_fields({"model": "m", "seed": 1, "hint": "Be kind"}, {"model"})
    ['“hint” field']
    """
    return [
        f"“{key[:30]}” field"
        for key, value in fields.items()
        if key not in known and snake_case(key) not in known and any(strings_in(value))
    ]


def with_edited_strings(source: str, edits: Mapping[JsonPath, Sequence[Edit]]) -> str:
    r"""Edit strings inside JSON text, and leave every other character as it was written.

    >>> print(with_edited_strings(r'{"n":1.0,  "a":["caf\u00e9 "]}', {("a", 0): [(4, 5, "")]}))
    {"n":1.0,  "a":["caf\u00e9"]}
    """
    # Of a repeated key the last counts, here as in `json.loads`.
    spans = {path: span for path, span in _string_spans(source) if path in edits}
    for path, (first, last) in sorted(spans.items(), key=lambda item: item[1], reverse=True):
        characters = _CHARACTER.findall(source, first + 1, last - 1)
        for start, end, replacement in sorted(edits[path], reverse=True):
            characters[start:end] = [json.dumps(replacement, ensure_ascii=False)[1:-1]]
        source = source[: first + 1] + "".join(characters) + source[last - 1 :]
    return source


def _string_spans(source: str) -> Iterator[tuple[JsonPath, tuple[int, int]]]:
    path: list[Any] = []  # None stands for a key that is yet to come
    for match in _STRING_OR_PUNCTUATION.finditer(source):
        token = match[0]
        if token in ("{", "["):
            path.append(None if token == "{" else 0)
        elif token in ("}", "]"):
            path.pop()
        elif token == ",":
            path[-1] = path[-1] + 1 if isinstance(path[-1], int) else None
        elif path and path[-1] is None:
            path[-1] = json.loads(token)
        else:
            yield tuple(path), match.span()
