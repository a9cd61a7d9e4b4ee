"""Run a chat template in Jinja's sandbox, with the helpers and the bans that transformers has."""

import json
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import lru_cache
from typing import Any, NoReturn

from jinja2 import Template, TemplateError, nodes
from jinja2.exceptions import SecurityError
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import Namespace

from ...errors import TemplateRefused

_REASON_CHARACTERS = 300


def run_template(source: str, variables: Mapping[str, Any]) -> str:
    """Render the template in this process, with no limit on its time or memory."""
    try:
        return _compile(source).render(variables)
    except Exception as error:  # a template is someone else's program, and may fail in any way
        raise TemplateRefused(str(error)[:_REASON_CHARACTERS] or type(error).__name__) from error


class _Generation(Extension):
    """Accepts {% generation %}, which labels a reply for training and changes no text."""

    tags = {"generation"}  # noqa: RUF012

    def parse(self, parser: Parser) -> nodes.Node:
        next(parser.stream)
        body = parser.parse_statements(("name:endgeneration",), drop_needle=True)
        return nodes.CallBlock(self.call_method("_unchanged"), [], [], body)

    def _unchanged(self, caller: Callable[[], str]) -> str:
        return caller()


class _PublicNamespace(Namespace):
    """Refuses private names, since Python looks for hooks such as `__html__` on any object."""

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        Namespace.__init__(self)
        for name, value in dict(*args, **kwargs).items():
            self[name] = value

    def __setitem__(self, name: str, value: Any) -> None:
        if isinstance(name, str) and name.startswith("_"):
            raise SecurityError(f"a name in a namespace may not start with _, as {name!r} does")
        Namespace.__setitem__(self, name, value)


class _DictMaker:
    """Makes dicts. The class `dict` itself would give a template methods that change them."""

    def __call__(self, /, *args: Any, **kwargs: Any) -> dict[Any, Any]:
        return dict(*args, **kwargs)

    def fromkeys(self, *args: Any) -> dict[Any, Any]:
        return dict.fromkeys(*args)


def _refuse(reason: str) -> NoReturn:
    raise TemplateError(reason)


def _to_json(
    value: object,
    ensure_ascii: bool = False,
    indent: int | None = None,
    separators: tuple[str, str] | None = None,
    sort_keys: bool = False,
) -> str:
    """Write JSON with only the safe options: `cls` and `default` would call anything."""
    return json.dumps(
        value, ensure_ascii=ensure_ascii, indent=indent, separators=separators, sort_keys=sort_keys
    )


@lru_cache(maxsize=16)
def _compile(source: str) -> Template:
    sandbox = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[_Generation, loopcontrols]
    )
    sandbox.filters["tojson"] = _to_json
    sandbox.globals.update(
        raise_exception=_refuse,
        strftime_now=lambda pattern: datetime.now().strftime(pattern),
        namespace=_PublicNamespace,
        dict=_DictMaker(),
    )
    return sandbox.from_string(source)
