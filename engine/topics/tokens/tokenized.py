"""A text as its tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ... import limits
from ...notes import Advice, Note
from ...pictures import parts
from ...pictures.parts import counted
from ...pictures.picture import Picture, footer
from ...questions.report import Table
from ...questions.texts import Text
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.clusters import Cluster, changes_in, clusters_of


@dataclass(frozen=True)
class Tokenized:
    tokenizer: Tokenizer
    text: Text
    count: int
    # Empty if only the count was asked for.
    ids: list[int]
    # How many of the first characters are examined for changes.
    examined: int

    @cached_property
    def clusters(self) -> list[Cluster]:
        """Group the examined characters with the tokens that they became."""
        text = self.text
        return clusters_of(self.tokenizer, text.content, special=text.special, up_to=self.examined)

    @property
    def title(self) -> str:
        characters = len(self.text.content)
        verb = "becomes" if characters == 1 else "become"
        return f"{counted(characters, 'character')} {verb} {counted(self.count, 'token')}"


def change_notes(cut: Tokenized) -> list[Note]:
    """Say what the tokeniser did to the text besides cutting it, such as lower-casing it."""
    tokenizer, start = cut.tokenizer, cut.text.content[: cut.examined]
    is_whole = len(start) == len(cut.text.content)
    ids = cut.ids if is_whole and cut.ids else tokenizer.encode(start, special=cut.text.special)
    if tokenizer.join(ids) == start.encode():  # much quicker than finding the clusters
        return []
    if not (changes := changes_in(tokenizer, cut.clusters, whole=is_whole)):
        return []
    # Only a page can point to where each change is drawn.
    drawn = "; ".join(f"{change.what} ({change.shown})" for change in changes)
    listed = "; ".join(change.what for change in changes)
    return [Advice(tokenizer.name, page=f"{drawn}.", command=f"{listed}.", python=f"{listed}.")]


def tokens_picture(cut: Tokenized) -> Picture:
    tokenizer, text = cut.tokenizer, cut.text
    clusters = clusters_of(
        tokenizer, text.content, special=text.special, up_to=limits.NOTEBOOK_CHARACTERS
    )
    ids = [token for cluster in clusters for token in cluster.ids]
    heading = "Ids" if len(ids) == cut.count else f"The first {len(ids):,} are drawn. Their ids"
    legend = parts.legend(f"{heading}: {' '.join(map(str, ids))}")
    return Picture(
        [cut.title],
        [parts.clusters(tokenizer, clusters), legend],
        footer(tokenizer=tokenizer.name, prompt=text.content),
        ["id", "token"],
        [(token, tokenizer.label(token)) for token in cut.ids],
    )


def token_table(tokenizer: Tokenizer, ids: list[int]) -> Table:
    rows = {
        one: (one, tokenizer.vocabulary[one].hex(" "), tokenizer.label(one)) for one in set(ids)
    }
    return Table(["id", "bytes", "token"], [rows[one] for one in ids])


def token_data(tokenizer: Tokenizer, ids: Sequence[int]) -> list[dict[str, int | str]]:
    """Describe each token for JSON, as in `{"id": 65, "bytes": "41"}`."""
    each: dict[int, dict[str, int | str]] = {
        one: {"id": one, "bytes": tokenizer.vocabulary[one].hex()} for one in set(ids)
    }
    return [each[one] for one in ids]
