"""A prompt's traps in their context, and what each fix would do."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import takewhile

from ...models.base import Model
from ...pictures import parts
from ...pictures.parts import Inline, counted
from ...pictures.picture import Picture, footer
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.spans import Span
from .checks import CheckedPrompt
from .traps import Fix, Trap

_DRAWN_WHOLE = 120
_TOKENS_AROUND = 10
# A fix's preview shows at least and at most this many characters before the change.
_PREVIEW_AROUND = 4
_PREVIEW_CHARACTERS = 30


def headline(traps: Sequence[Trap]) -> list[Inline]:
    """Say how many certain traps there are, and of which kinds. Hints do not count."""
    certain = [trap for trap in traps if trap.certain]
    if not certain:
        return [parts.strong("No trap found")]
    kinds = ", ".join(dict.fromkeys(trap.kind.lower() for trap in certain))
    return ["This prompt has ", parts.strong(counted(len(certain), "trap")), f": {kinds}"]


def traps_picture(model: Model, checked: CheckedPrompt) -> Picture:
    """Draw the prompt's tokens, numbered at each finding. A long prompt is drawn in part."""
    chips, reached = [], 0
    drawn = _drawn_positions(checked)
    for position in drawn:
        if position > reached:
            chips.append(parts.plain_chip(f"{position - reached:,} more…"))
        reached = position + 1
        here = {
            number: trap
            for number, trap in enumerate(checked.traps, 1)
            if _touches(trap, checked.spans[position])
        }
        certain = any(trap.certain for trap in here.values())
        note = ", ".join(map(str, here))
        chips.append(
            parts.chip(model.tokenizer, checked.ids[position], highlight=certain, note=note)
        )
    remarks = [
        f"{number}: {trap.kind.lower()}{'' if trap.certain else ', a hint'}."
        for number, trap in enumerate(checked.traps, 1)
    ]
    if checked.certain:
        remarks.append("Outlined tokens are in a trap.")
    if checked.has_start:
        remarks.append("The count includes the start token, which is not drawn.")
    if len(drawn) < len(checked.ids):
        remarks.append("Only the prompt's end and the first place of each finding are drawn.")
    found = counted(len(checked.certain), "trap") if checked.certain else "no trap"
    return Picture(
        [f"For {model.name}, this prompt of {counted(checked.count, 'token')} has {found}"],
        [
            parts.chips(chips, keep="end"),
            *([parts.legend(" ".join(remarks))] if remarks else []),
        ],
        footer(tokenizer=model.tokenizer.name, model=model.label, prompt=checked.text),
        ["number", "trap", "first character", "times", "explanation", "certain"],
        [
            (number, one.kind, one.spans[0][0] + 1, len(one.spans), one.explanation, one.certain)
            for number, one in enumerate(checked.traps, 1)
        ],
        main=True,
    )


def fix_preview(tokenizer: Tokenizer, text: str, fix: Fix, special: bool) -> list[Inline]:
    """Show the tokens around the fix's first change, before it and after it."""
    start, end, _ = fix.edits[0]
    # From a space to a space where there is one, so that the words are cut as in the prompt.
    earliest = max(start - _PREVIEW_CHARACTERS, 0)
    first = max(text.rfind(" ", earliest, max(start - _PREVIEW_AROUND, 0)), earliest)
    last = text.find(" ", end + 1, end + _PREVIEW_CHARACTERS)
    last = min(end + _PREVIEW_CHARACTERS, len(text)) if last < 0 else last
    nearby = list(takewhile(lambda edit: edit[1] <= last, fix.edits))

    def drawn(*, is_fixed: bool) -> list[Inline]:
        snippet, done = "", first
        for edit_start, edit_end, replacement in nearby:
            middle = replacement if is_fixed else text[edit_start:edit_end]
            snippet += text[done:edit_start] + middle[:_PREVIEW_CHARACTERS]
            done = edit_end
        ids = tokenizer.encode(snippet + text[done:last], special=special)
        tokens = parts.chips_of(tokenizer, ids)
        return ["…" if first else "", tokens or "nothing", "…" if last < len(text) else ""]

    return [drawn(is_fixed=False), " becomes ", drawn(is_fixed=True)]


def _drawn_positions(checked: CheckedPrompt) -> list[int]:
    count = len(checked.ids)
    if count <= _DRAWN_WHOLE:
        return list(range(count))
    centres = [
        bisect_right(checked.spans, trap.spans[0][0], key=lambda span: span[1])
        for trap in checked.traps
    ]
    return sorted(
        {
            position
            for centre in (*centres, count - _TOKENS_AROUND)
            for position in range(centre - _TOKENS_AROUND, centre + _TOKENS_AROUND + 1)
            if 0 <= position < count
        }
    )


def _touches(trap: Trap, token: Span) -> bool:
    start, end = token
    ahead = bisect_right(trap.spans, start, key=lambda span: span[1])
    return ahead < len(trap.spans) and trap.spans[ahead][0] < end
