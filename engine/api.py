"""The public Python interface. See docs/python.md."""

from dataclasses import dataclass, field
from os import PathLike, fspath
from typing import TYPE_CHECKING

from .algorithms.merge_trace import trace_merges
from .analysis.boundary import trailing_space
from .errors import TokenglassError as TokenglassError
from .figures import notebook
from .figures.picture import Picture
from .files.text import replace_lone_surrogates
from .tokenizers.base import Tokenizer
from .tokenizers.clusters import clusters_of
from .tokenizers.loading import load_tokenizer

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

_Name = str | PathLike[str]


@dataclass(frozen=True)
class Tokens:
    """A tokenised text. In a notebook it displays in colour."""

    ids: list[int]
    labels: list[str]
    _tokenizer: Tokenizer = field(repr=False, compare=False)
    _text: str = field(repr=False)
    _special: bool = field(repr=False)

    @property
    def table(self) -> "pd.DataFrame":
        """One row for each token: id, token and bytes."""
        data = (self._tokenizer.vocabulary[token_id] for token_id in self.ids)
        return notebook.frame(
            ["id", "token", "bytes"], list(zip(self.ids, self.labels, data, strict=True))
        )

    def __len__(self) -> int:
        return len(self.ids)

    def _repr_html_(self) -> str:
        clusters = clusters_of(
            self._tokenizer, self._text, special=self._special, up_to=notebook.DRAWN
        )
        return notebook.coloured(self._tokenizer, clusters, len(self))


@dataclass(frozen=True)
class Result:
    """A page's finding, with its data and its figure."""

    title: str
    table: "pd.DataFrame" = field(repr=False)
    _picture: Picture = field(repr=False)

    @property
    def figure(self) -> "Figure":
        return notebook.figure(self._picture)


def tokens(text: str, *, tokenizer: _Name = "course", special: bool = False) -> Tokens:
    """Tokenise, adding no start or end token. `special` reads <|endoftext|> as that token."""
    loaded = load_tokenizer(fspath(tokenizer))
    ids = loaded.encode(text, special=special)
    return Tokens(ids, [loaded.label(token_id) for token_id in ids], loaded, text, special)


def merges(text: str, *, tokenizer: _Name = "course") -> Result:
    """The merges that cut a text, and a figure of its length against vocabulary size."""
    from .figures.merges import size_picture, step_table

    loaded, text = load_tokenizer(fspath(tokenizer)), replace_lone_surrogates(text)
    trace = trace_merges(loaded, text)
    picture = size_picture(loaded, trace, text, loaded.size)
    return Result(
        notebook.plain(picture.title), notebook.frame(**step_table(loaded, trace)), picture
    )


def predict(text: str, *, model: _Name = "micro", top: int = 10) -> Result:
    """The likeliest next tokens, without a final space, with one, and healed."""
    from .figures.boundary import trailing_space_picture
    from .models.loading import load_model

    if top < 1:
        raise TokenglassError(f"top must be at least 1, not {top}.")
    loaded = load_model(fspath(model))
    result = trailing_space(loaded, replace_lone_surrogates(text))
    return _result(trailing_space_picture(loaded, result, top))


def glitch(*, model: _Name = "micro") -> Result:
    """How untrained each token looks: against its training count if that is known, else its id."""
    from .figures.glitch import glitch_picture
    from .figures.suspects import scores_picture
    from .models.loading import load_model

    loaded = load_model(fspath(model))
    return _result(glitch_picture(loaded) if loaded.statistics else scores_picture(loaded))


def _result(picture: Picture) -> Result:
    return Result(
        notebook.plain(picture.title), notebook.frame(picture.columns, picture.rows), picture
    )
