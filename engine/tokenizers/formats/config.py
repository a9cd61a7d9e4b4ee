"""What transformers keeps beside a vocabulary: the chat template, and tokens added to it."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...errors import TokenglassError
from . import model_types, names

_FLAGS = ("single_word", "lstrip", "rstrip", "normalized")
_LISTS = ("additional_special_tokens", "extra_special_tokens")


@dataclass(frozen=True)
class DeclaredToken:
    text: str
    special: bool
    # None where the file leaves the numbering to the library.
    id: int | None = None
    # As `tokenizers.AddedToken` names them.
    flags: Mapping[str, bool] = field(default_factory=dict)


@dataclass(frozen=True)
class Config:
    # tokenizer_config.json, with the chat template and the special tokens' names filled in.
    settings: Mapping[str, Any] = field(default_factory=dict)
    tokens: tuple[DeclaredToken, ...] = ()
    # From the model's config.json, if that lies beside it.
    model_type: str = ""

    @property
    def tokenizer_class(self) -> str:
        """Give the class's short name, such as 'GPT2' for GPT2Tokenizer or GPT2TokenizerFast."""
        name = str(self.settings.get("tokenizer_class") or "")
        return name.removesuffix("Fast").removesuffix("Tokenizer")

    @property
    def rebuilding_class(self) -> str:
        """Name the class whose stages `AutoTokenizer` builds in place of the file's, if any."""
        if self.model_type in model_types.KEEPING_THE_FILE or "auto_map" in self.settings:
            return ""
        named = self.tokenizer_class or model_types.DEFAULT_CLASS.get(self.model_type, "")
        return model_types.FORCED_CLASS.get(self.model_type, named)

    @property
    def prepend_scheme(self) -> str:
        """Say where transformers' Llama class inserts a space, in the words of `Metaspace`."""
        if self.settings.get("add_prefix_space") is False:
            return "never"
        return "always" if self.settings.get("legacy") else "first"

    def token_named(self, key: str) -> str | None:
        """Give the text of the token that has a role, such as "<s>" for "bos_token"."""
        value = self.settings.get(key)
        return _declared(value, special=True).text if value else None

    def numbered(
        self, id_of: Callable[[str], int | None], size: int
    ) -> tuple[list[tuple[int, DeclaredToken]], list[str]]:
        """Give the declared tokens their ids in a vocabulary of `size`, and note any that clash."""
        fitting, clashing, first_free = [], [], size
        for token in self.tokens:
            known = id_of(token.text)
            token_id = next(one for one in (token.id, known, first_free) if one is not None)
            if token_id == known or (known is None and token_id >= size):
                fitting.append((token_id, token))
                first_free = max(first_free, token_id + 1)
            else:
                clashing.append(token)
        return fitting, clash_notes(clashing)


def clash_notes(left_out: list[DeclaredToken]) -> list[str]:
    """Make a note on the declared tokens whose ids do not fit, if there are any."""
    if not left_out:
        return []
    others = f" and {len(left_out) - 1:,} more" if len(left_out) > 1 else ""
    return [
        f"Its config adds {left_out[0].text!r}{others} under ids that do not fit its vocabulary. "
        "They are left out: check that the files belong together."
    ]


def read_config(name: str, files: Mapping[str, bytes]) -> Config:
    """Gather the settings and the added tokens from the files beside a vocabulary."""

    def read(filename: str) -> dict[str, Any]:
        try:
            return dict(json.loads(files.get(filename, b"{}")))
        except (ValueError, TypeError, RecursionError) as error:
            raise TokenglassError(f"The {filename} of '{name}' is damaged.") from error

    own, special, added = map(read, (names.CONFIG, names.SPECIAL_TOKENS, names.ADDED_TOKENS))
    # As in transformers, the older map has the last word only where the config lists no tokens.
    settings = special | own if "added_tokens_decoder" in own else own | special
    try:
        if names.CHAT_TEMPLATE in files:
            template = files[names.CHAT_TEMPLATE].decode("utf-8-sig")
            settings["chat_template"] = template.replace("\r\n", "\n")
        return Config(settings, _declared_tokens(settings, added), _model_type(files))
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise TokenglassError(
            f"The {names.CONFIG} or chat template of '{name}' is damaged."
        ) from error


def _model_type(files: Mapping[str, bytes]) -> str:
    try:
        return str(json.loads(files[names.MODEL_CONFIG])["model_type"])
    except (ValueError, TypeError, LookupError, RecursionError):
        return ""  # the ids do not depend on it


def _declared_tokens(
    settings: Mapping[str, Any], added: Mapping[str, int]
) -> tuple[DeclaredToken, ...]:
    """List the tokens that the config declares, starting with those that have ids, in order."""
    named = {token.text: token for token in _special_tokens(settings)}
    listed = settings.get("added_tokens_decoder") or {i: text for text, i in added.items()}
    numbered = {}
    for token_id in sorted(listed, key=int):
        token = _declared(listed[token_id], special=False)
        special = token.special or token.text in named
        numbered[token.text] = DeclaredToken(token.text, special, int(token_id), token.flags)
    tokens = [*numbered.values(), *(one for one in named.values() if one.text not in numbered)]
    return tuple(token for token in tokens if token.text)


def _special_tokens(settings: Mapping[str, Any]) -> Iterator[DeclaredToken]:
    # transformers numbers new ones in this order.
    order = [f"{role}_token" for role in ("bos", "eos", "unk", "sep", "pad", "cls", "mask")]
    values = [settings.get(key) for key in order]
    for key in _LISTS:
        listed = settings.get(key) or ()
        extra = list(listed.values() if isinstance(listed, dict) else listed)
        is_t5 = extra[:1] == ["<extra_id_0>"]  # which numbers its sentinels downwards
        values += reversed(extra) if is_t5 else extra
    return (_declared(value, special=True) for value in values if value)


def _declared(value: str | Mapping[str, Any], *, special: bool) -> DeclaredToken:
    fields = {"content": value} if isinstance(value, str) else value
    if not isinstance(text := fields["content"], str):
        raise TypeError("a token is not text")
    text.encode()  # refuses a lone surrogate
    flags = {flag: bool(fields[flag]) for flag in _FLAGS if flag in fields}
    return DeclaredToken(text, special or bool(fields.get("special")), flags=flags)
