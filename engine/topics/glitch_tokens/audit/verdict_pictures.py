"""The table of added tokens."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from ....models.base import Embeddings
from ....pictures import parts
from ....pictures.picture import Picture, footer
from .behaviour import end_ids
from .evidence import RowEvidence, row_names
from .verdicts import VERDICTS, Audit, Judgement

_FIGURES = ("moved", "from_mean", "nearest", "from_nearest")
_ROWS_ON_A_PAGE = 8
_NAMED_FOR_A_VERDICT = 40


def added_picture(model: Embeddings, audit: Audit, *, brief: bool = False) -> Picture:
    """Draw the verdicts. With `brief`, a few of each kind get a row, and the rest are named."""
    tokenizer = model.tokenizer
    shown = _a_few_of_each(model, audit) if brief else audit.added
    row_columns = [
        f"{name.removesuffix('row')}{figure.replace('_', ' ')}"
        for name in row_names(model)
        for figure in _FIGURES
    ]
    has_counts = any(token.count is not None for token in shown)
    has_moved = any(row.moved is not None for token in shown for row in token.rows)

    def cells(token: Judgement) -> dict[str, parts.Inline]:
        verdict = token.verdict.capitalize()
        moved = {row.name: f"{row.moved:.3f}" for row in token.rows if row.moved is not None}
        return {
            "Token": parts.chip(tokenizer, token.id, pick=True),
            "Verdict": parts.strong(verdict) if token.verdict == "untrained" else verdict,
            **({"Count": token.count} if has_counts else {}),
            **{
                f"{name.removesuffix('row')}moved".capitalize(): moved.get(name, "–")
                for name in row_names(model)
                if has_moved
            },
            "Why": token.reason,
        }

    def record(token: Judgement) -> tuple[parts.Inline, ...]:
        special = "yes" if token.id in tokenizer.special_ids else "no"
        figures = [value for row in token.rows for value in row_figures(row).values()]
        facts = token.id, tokenizer.label(token.id), special, token.count
        finding = token.verdict, token.reason, token.remedy
        return *facts, *finding, *(figures or [None] * len(row_columns))

    drawn = [cells(token) for token in shown]
    untrained = [place for place, token in enumerate(shown) if token.verdict == "untrained"]
    table = parts.table(
        list(drawn[0]) if drawn else [],
        [list(row.values()) for row in drawn],
        highlighted=untrained,
    )
    legend = [] if brief else list(audit.notes)  # a page shows the notes under the picture
    if len(shown) < len(audit.added):
        legend.append(f"The CSV has the reasons for all {len(audit.added):,}.")
    if has_moved:
        legend.append("Movement is in lengths of a typical row, not counting weight decay.")
    return Picture(
        [headline(model, audit)],
        [
            table,
            *_the_rest(model, audit, shown),
            *map(parts.text, remedies(model, shown)),
            *_longer_words(model, audit, _ROWS_ON_A_PAGE if brief else _NAMED_FOR_A_VERDICT),
            parts.legend(" ".join(legend)),
        ],
        footer(
            model=model.label,
            base=audit.base.name if audit.base else "",
            counts=audit.corpus.name if audit.corpus else "",
        ),
        ["id", "token", "special", "count", "verdict", "reason", "remedy", *row_columns],
        [record(token) for token in audit.added],
    )


def headline(model: Embeddings, audit: Audit) -> str:
    """Say how many of the added tokens look untrained."""
    total = parts.counted(len(audit.added), "added token")
    if not audit.added:
        return f"{model.name} has no added tokens"
    untrained, weak, unknown = (len(audit.judged(v)) for v in ("untrained", "weak", "unknown"))
    if len(audit.added) == 1:
        only = f"The one added token of {model.name}"
        if untrained or weak:
            return f"{only} looks {'untrained' if untrained else 'weakly trained'}"
        return f"{only} {'cannot be judged for sure' if unknown else 'does not look untrained'}"
    findings = [
        f"{count:,} {'looks' if count == 1 else 'look'} {words}"
        for count, words in ((untrained, "untrained"), (weak, "weakly trained"))
        if count
    ]
    if findings:
        return f"Of the {total} of {model.name}, {' and '.join(findings)}"
    unsure = f", though {unknown:,} cannot be judged for sure" if unknown else ""
    return f"Of the {total} of {model.name}, none looks untrained{unsure}"


def row_figures(row: RowEvidence) -> dict[str, float | None]:
    values = (row.moved, row.look.from_mean, row.look.nearest, row.look.from_nearest)
    return dict(zip(_FIGURES, values, strict=True))


def _a_few_of_each(model: Embeddings, audit: Audit) -> list[Judgement]:
    """Choose the rows of a short table: the end tokens, then each verdict in turn."""
    ends = end_ids(model)
    in_turn = filter(None, chain(*zip_longest(*map(audit.judged, VERDICTS))))
    wanted = sorted(in_turn, key=lambda token: token.id not in ends)
    ids = {token.id for token in wanted[:_ROWS_ON_A_PAGE]}
    return [token for token in audit.added if token.id in ids]


def _the_rest(model: Embeddings, audit: Audit, shown: Sequence[Judgement]) -> list[parts.Part]:
    """Name the tokens that have no row in the table, by verdict."""
    lines, in_table = [], {token.id for token in shown}
    for verdict in VERDICTS:
        if ids := [token.id for token in audit.judged(verdict) if token.id not in in_table]:
            named = _spaced(model, ids[:_NAMED_FOR_A_VERDICT])
            more = len(ids) - _NAMED_FOR_A_VERDICT
            ending = f" and {more:,} more" if more > 0 else ""
            lines.append(parts.text(parts.strong(f"Also {verdict}:"), named, ending))
    return lines


def _longer_words(model: Embeddings, audit: Audit, most: int) -> list[parts.Part]:
    """Show how the first few words that added tokens made longer were cut, and how they are."""
    rows: list[list[parts.Inline]] = [
        [parts.quote(word.text), _spaced(model, word.before), _spaced(model, word.after)]
        for word in audit.longer_words[:most]
    ]
    heading = parts.heading("Words that added tokens made longer")
    return [heading, parts.table(["Word", "Was", "Is now"], rows)] if rows else []


def _spaced(model: Embeddings, ids: Sequence[int]) -> list[parts.Inline]:
    return [piece for chip in parts.chips_of(model.tokenizer, ids) for piece in (" ", chip)]


def remedies(model: Embeddings, shown: Sequence[Judgement]) -> list[parts.Inline]:
    """Give each remedy once, with the tokens that it is for."""
    by_remedy: dict[str, list[int]] = {}
    for token in shown:
        if token.remedy:
            by_remedy.setdefault(token.remedy, []).append(token.id)

    return [
        [parts.strong("Remedy"), " for", *_spaced(model, ids), f": {text}"]
        for text, ids in by_remedy.items()
    ]
