"""Can one token tell class labels apart? This needs only a tokeniser."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ...errors import TokenglassError
from ...pictures import parts
from ...pictures.parts import Inline
from ...pictures.picture import Picture, footer
from ...tokenizers.base import Tokenizer


@dataclass(frozen=True)
class CutLabel:
    label: str
    # A label has a space before it after "Answer:", and none at the start of a chat's reply.
    space: bool
    ids: list[int]
    # The other labels that start with the same token, when written the same way.
    shares_first_with: list[str]


def cut_labels(tokenizer: Tokenizer, labels: Sequence[str]) -> list[CutLabel]:
    """Cut each label with no space before it, and then each with one."""
    cut = []
    for space in (False, True):
        each = tokenizer.encode_inside([f" {label}" if space else label for label in labels])
        if not all(each):
            raise TokenglassError(f"{tokenizer.name} makes no tokens of one of the labels.")
        by_first = defaultdict(list)
        for label, ids in zip(labels, each, strict=True):
            by_first[ids[0]].append(label)
        cut += [
            CutLabel(label, space, ids, [other for other in by_first[ids[0]] if other != label])
            for label, ids in zip(labels, each, strict=True)
        ]
    return cut


def label_findings(cut: Sequence[CutLabel]) -> list[str]:
    """Say which labels share a first token, and which take several, with the worse fault first."""
    findings = []
    if sharing := [one for one in cut if one.shares_first_with]:
        first = sharing[0]
        group = {first.label, *first.shares_first_with}
        ways = [one for one in sharing if {one.label, *one.shares_first_with} == group]
        others = len({one.label for one in sharing} - group)
        also = f"; {parts.counted(others, 'other label')} will clash too" if others else ""
        findings.append(
            f"{_named(ways)} start with the same token{_when(ways)}, so one token cannot tell "
            f"them apart{also}"
        )
    if long := [one for one in cut if len(one.ids) > 1]:
        verb = "takes" if len({one.label for one in long}) == 1 else "take"
        findings.append(f"{_named(long)} {verb} several tokens{_when(long)}")
    return findings or ["Each label is one token of its own, with or without a space"]


def label_tokens_picture(tokenizer: Tokenizer, cut: Sequence[CutLabel]) -> Picture:
    """Draw each label's tokens in both ways, and outline a first token that is shared."""

    def chips(one: CutLabel) -> Inline:
        first, *rest = one.ids
        shared = bool(one.shares_first_with)
        drawn = parts.chip(tokenizer, first, highlight=shared, note="shared" if shared else "")
        return [drawn, *parts.chips_of(tokenizer, rest)]

    half = len(cut) // 2
    rows = [(a.label, chips(a), chips(b)) for a, b in zip(cut[:half], cut[half:], strict=True)]
    return Picture(
        label_findings(cut)[:1],
        [parts.table(["Label", "No space", "After a space"], rows)],
        footer(tokenizer=tokenizer.name),
        ["label", "space", "tokens", "first_id", "shares_first_with"],
        [
            (one.label, int(one.space), len(one.ids), one.ids[0], ", ".join(one.shares_first_with))
            for one in cut
        ],
    )


def _named(cut: Sequence[CutLabel]) -> str:
    *others, last = dict.fromkeys(f"“{one.label}”" for one in cut)
    return f"{', '.join(others)} and {last}" if others else last


def _when(cut: Sequence[CutLabel]) -> str:
    """Say in which way of writing them all these labels are at fault, if not in both."""
    bare, spaced = ({one.label for one in cut if one.space == space} for space in (False, True))
    if bare == spaced:
        return ""
    if bare and spaced:
        return " in at least one way of writing them"
    return " with no space before" if bare else " after a space"
