"""Where a student's merges leave ours."""

from ...pictures import parts
from ...pictures.parts import Inline, counted
from ...pictures.picture import Picture
from .own_merges import Comparison
from .recipe import TIES
from .token_parts import pair_chips, source_of


def comparison_picture(found: Comparison) -> Picture:
    """Show the pair counts at the first merge that differs, and say what they mean."""
    trained, theirs, ours = found.learning.trained, found.theirs, found.ours
    source = f"{source_of(found.learning)} · Merges: {found.file_name}"
    columns = ["left", "right", "count"]
    if theirs is None:
        title = f"Your list is right: all of its {counted(found.given, 'merge')} agree with ours"
        return Picture(
            [title], [parts.text("No step differs.", style="quiet")], source, columns, []
        )
    pairs = list(dict.fromkeys([*ours, theirs]))
    whose = {theirs: "yours"} | dict.fromkeys(ours[:1], "ours")
    rows: list[list[Inline]] = [
        [pair_chips(trained, pair.left, pair.right), pair.count, whose.get(pair, "")]
        for pair in pairs
    ]
    heading: list[Inline] = [
        f"Your merges leave ours at merge {found.agreed + 1:,} of {found.given:,}, where you take ",
        pair_chips(trained, theirs.left, theirs.right),
    ]
    table = parts.table(["Pair", "Count", "Whose"], rows, highlighted=[pairs.index(theirs)])
    data = [(trained.label(pair.left), trained.label(pair.right), pair.count) for pair in pairs]
    return Picture(heading, [table, parts.text(_cause(found))], source, columns, data)


def _cause(found: Comparison) -> str:
    count = found.theirs.count if found.theirs else 0
    if not found.ours:
        return "No pair is left here, so we stop. Check that your split is the one chosen above."
    if not count:
        return (
            "Your pair does not occur at this step. Check the split, the special tokens, and "
            "whether you start from bytes or from characters."
        )
    if count < found.ours[0].count:
        return (
            "Your pair is not the commonest. Check the split, that each word counts as often as "
            "it occurs, and that your counts are up to date after each merge."
        )
    rules = " or ".join(f"“{TIES[rule]}”" for rule in found.other_ties)
    advice = f" Your choice fits the rule {rules}: set that under Options." if rules else ""
    return f"The two pairs are equally common, so only the rule for ties differs.{advice}"
