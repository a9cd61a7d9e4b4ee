"""The merge animation, the merge trees, and length against vocabulary size."""

from collections.abc import Sequence

from ...bpe.merge_trace import MergeStep, MergeTrace, TracedWord, Tree, merge_trees
from ...bpe.truncation import ids_with_size, length_curve
from ...pictures import parts, plots
from ...pictures.kinds.merges import MergeAnimation
from ...pictures.kinds.picture import DataTable
from ...pictures.parts import Inline, chip, counted
from ...pictures.picture import Picture
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.labels import label_of
from .excerpt import Excerpt

_MOST_TREES = 24
_LONGEST_TREE = 80


def animation(tokenizer: Tokenizer, trace: MergeTrace, excerpt: Excerpt) -> MergeAnimation:
    """Build the animation that assets/web/widgets/merges.js plays, with a title for each frame."""
    noun = _noun(tokenizer, trace.words)
    symbols = counted(sum(len(word.symbols) for word in trace.words), tokenizer.symbol_noun)
    titles: list[list[Inline]] = [
        [f"First, {excerpt.subject} is split into {counted(len(trace.words), noun)}"],
        [f"Each {noun} is spelled out, which gives {symbols}"],
        *(_step_title(tokenizer, step) for step in trace.steps),
    ]
    if looked_up := sum(word.looked_up for word in trace.words):
        titles.append([f"The vocabulary has {counted(looked_up, noun)} whole, with no merging"])
    titles.append([f"No rule applies any more: the model gets {counted(len(trace.ids), 'token')}"])
    used = {token_id for word in trace.words for token_id in word.symbols + word.ids}
    used |= {step.merged for step in trace.steps}
    return {
        "type": "merges",
        "words": [
            {
                "label": label_of(tokenizer.join(word.ids)),
                "symbols": word.symbols,
                "ids": word.ids,
                "looked_up": word.looked_up,
            }
            for word in trace.words
        ],
        "steps": [{"merged": step.merged, "places": step.places} for step in trace.steps],
        "labels": {token_id: tokenizer.label(token_id) for token_id in used},
        "noun": noun,
        "titles": [[*title, excerpt.qualified("")] for title in titles],
        "footer": excerpt.footer(tokenizer),
        "table": step_table(tokenizer, trace, excerpt),
    }


def step_table(tokenizer: Tokenizer, trace: MergeTrace, excerpt: Excerpt) -> DataTable:
    """List the merges in the order in which they were applied."""
    label = tokenizer.label
    return {
        "columns": ["rank", "left", "right", "id", "corpus count", excerpt.qualified("places")],
        "rows": [
            (one.rank, label(one.left), label(one.right), one.merged, one.count, len(one.places))
            for one in trace.steps
        ],
    }


def trees_picture(tokenizer: Tokenizer, trace: MergeTrace, excerpt: Excerpt) -> Picture:
    """Draw the merge tree of each different word."""
    words = list(dict.fromkeys(trace.words))
    shown = [word for word in words if len(word.symbols) <= _LONGEST_TREE][:_MOST_TREES]
    forest = [
        list(map(Tree, word.ids)) if word.looked_up else merge_trees(tokenizer, word.symbols)
        for word in shown
    ]
    legend = "Each token stands over the two that were merged to make it. #0 was learned first."
    if len(shown) < len(words):
        legend += f" {len(shown)} of {len(words)} different {_noun(tokenizer, words)}s are drawn."
    return Picture(
        [excerpt.qualified(_trees_title(tokenizer, trace))],
        [parts.trees(tokenizer, forest), parts.legend(legend)],
        excerpt.footer(tokenizer),
        ["id", excerpt.qualified("token"), "rank", "left", "right"],
        [row for word in forest for tree in word for row in _tree_rows(tokenizer, tree)],
    )


def size_picture(tokenizer: Tokenizer, trace: MergeTrace, excerpt: Excerpt, size: int) -> Picture:
    """Plot the text's length against vocabulary size, and show its tokens at one `size`."""
    base = tokenizer.size_before_merging
    curve = length_curve(tokenizer, trace)
    ids = ids_with_size(tokenizer, trace, size)
    line = plots.line(
        excerpt.subject.capitalize(),
        [*curve.sizes, tokenizer.size],
        [*curve.lengths, curve.lengths[-1]],
        {"shape": "hv", "color": plots.BLUE, "width": 3},
        "%{y} tokens with a vocabulary of %{x:,}<extra></extra>",
    )
    diamond = {"color": plots.ORANGE, "size": 16, "symbol": "diamond"}
    point = plots.points(f"A vocabulary of {size:,}", [size], [len(ids)], diamond, cliponaxis=False)
    doublings = [2**power for power in range(22) if base <= 2**power <= tokenizer.size]
    layout = {
        "xaxis": plots.axis(
            "Vocabulary size (log scale)", type="log", tickvals=doublings, tickformat=","
        ),
        "yaxis": plots.axis("Length in tokens", rangemode="tozero"),
    }
    description = f"Length falls from {curve.lengths[0]} to {curve.lengths[-1]} tokens."
    title = f"With a vocabulary of {size:,}, {excerpt.subject} is {counted(len(ids), 'token')} long"
    return Picture(
        [title],
        [
            parts.chips(parts.chips_of(tokenizer, ids)),
            plots.plot([line, point], layout, description=description, height=16),
        ],
        excerpt.footer(tokenizer),
        ["vocabulary size", excerpt.qualified("tokens")],
        list(zip(curve.sizes, curve.lengths, strict=True)),
    )


def _noun(tokenizer: Tokenizer, words: Sequence[TracedWord]) -> str:
    """Choose a newcomer's name for these pre-tokens, which may be numbers and signs too."""
    texts = (tokenizer.join(word.ids).decode("utf-8", "replace") for word in words)
    return "word" if all(text.strip().isalpha() for text in texts) else "piece"


def _trees_title(tokenizer: Tokenizer, trace: MergeTrace) -> str:
    words, noun = list(dict.fromkeys(trace.words)), _noun(tokenizer, trace.words)
    if len(words) == 1:
        tokens = len(words[0].ids)
        return f"This {noun} is " + ("one token" if tokens == 1 else f"built from {tokens} tokens")
    these = f"these {len(words)} {'' if len(words) == len(trace.words) else 'different '}{noun}s"
    whole = sum(len(word.ids) == 1 for word in words)
    if whole == len(words):
        return f"Each of {these} is a single token"
    if whole == 0:
        return f"Each of {these} is built from several tokens"
    verb = "is" if len(words) - whole == 1 else "are"
    return f"{len(words) - whole} of {these} {verb} built from several tokens"


def _step_title(tokenizer: Tokenizer, step: MergeStep) -> list[Inline]:
    left, right, merged = (chip(tokenizer, one) for one in (step.left, step.right, step.merged))
    title: list[Inline] = [f"Rule {step.rank:,} glues ", left, " + ", right, " into ", merged]
    if step.count is not None:
        title.append(f", a pair seen {counted(step.count, 'time')} in training")
    return title


def _tree_rows(tokenizer: Tokenizer, tree: Tree) -> list[Sequence[Inline]]:
    children = [tokenizer.label(child.id) for child in tree.children] or ["", ""]
    below = [
        row for child in tree.children if child.children for row in _tree_rows(tokenizer, child)
    ]
    return [(tree.id, tokenizer.label(tree.id), tree.rank, *children), *below]
