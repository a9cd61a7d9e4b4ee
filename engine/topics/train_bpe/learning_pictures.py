"""The training of BPE and WordPiece, merge by merge."""

from collections.abc import Sequence
from itertools import pairwise

from ...pictures import parts, plots
from ...pictures.parts import Inline, Part, counted
from ...pictures.picture import Frame, Picture
from ...questions.report import Table
from .steps import Candidate, Learning
from .token_parts import (
    corpus_parts,
    pair_chips,
    shown_words,
    source_of,
    token_chip,
    vocabulary_parts,
)

_Cuts = list[list[bytes]]


def learning_picture(learning: Learning) -> Picture:
    """Animate the training. Each step's data is its pair counts, and the end's is every merge."""
    trained = learning.trained
    is_scored = trained.recipe.algorithm == "wordpiece"
    cuts, frames = _starting_cuts(learning), []
    for done, rivals in enumerate(learning.candidates):
        winner = rivals[0]
        merit = f"is the commonest pair, seen {counted(winner.count, 'time')}"
        if is_scored:
            merit = f"has the best score, {winner.score}"
        if better := learning.passed_over(done):
            merit = f"is the published choice, though its {winner.score} loses to {better.score}"
        title: list[Inline] = [
            f"Merge {done + 1}: ",
            pair_chips(trained, winner.left, winner.right),
            f" {merit}, and becomes ",
            token_chip(trained, _joined(learning, winner.left, winner.right)),
        ]
        columns = ["left", "right", "count", *(["left count", "right count"] if is_scored else [])]
        counts: list[list[Inline]] = [
            [trained.label(pair.left), trained.label(pair.right), pair.count, *(pair.halves or ())]
            for pair in rivals
        ]
        drawn = _state(learning, cuts, done, rivals)
        frames.append(Frame(title, drawn, columns=columns, rows=counts))
        cuts = [_merged(learning, cut, winner.left, winner.right) for cut in cuts]
    if len(frames) < trained.learned:
        cuts = _final_cuts(learning)
    merges = counted(trained.learned, "merge")
    if is_scored:
        ending = f"After {merges}, the vocabulary has {counted(trained.size, 'token')}"
    else:
        ending = (
            f"After {merges}, the training text is {counted(learning.lengths[-1], 'token')} long"
        )
    last = _state(learning, cuts, trained.learned, learning.next_candidates)
    frames.append(Frame([ending], last))
    return Picture([ending], [], source_of(learning), *learned_table(learning), frames, main=True)


def learned_table(learning: Learning) -> Table:
    """List BPE's merges, or the tokens that WordPiece or Unigram learned."""
    trained = learning.trained
    labels = list(map(trained.label, trained.tokens))
    if trained.scores:
        return Table(
            ["id", "token", "log probability"],
            list(zip(range(len(labels)), labels, trained.scores, strict=True)),
        )
    if not learning.lengths:
        return Table(["id", "token"], list(enumerate(labels))[trained.alphabet :])
    rows = [
        (rank, labels[left], labels[right], count, learning.lengths[rank + 1])
        for rank, (left, right, count) in enumerate(trained.merges)
    ]
    return Table(["rank", "left", "right", "count", "corpus tokens afterwards"], rows)


def shrinking_picture(learning: Learning) -> Picture:
    """Plot the length of the corpus against the number of merges learned."""
    lengths = learning.lengths
    style = {"color": plots.BLUE, "width": 3}
    hover = "%{y:,} tokens after %{x:,} merges<extra></extra>"
    line = plots.line("The training text", range(len(lengths)), lengths, style, hover)
    layout = {
        "xaxis": plots.axis("Merges learned"),
        "yaxis": plots.axis("Length in tokens", rangemode="tozero"),
        "showlegend": False,
    }
    title = "With no merges, the training text stays as long as it was"
    if len(lengths) > 1:
        share = parts.percent(lengths[-1] / lengths[0])
        title = f"Every merge shortens the training text, which ends at {share} of its length"
    return Picture(
        [title],
        [plots.plot([line], layout, description=title, height=14)],
        source_of(learning),
        ["merges", "corpus tokens"],
        list(enumerate(lengths)),
    )


def _state(learning: Learning, cuts: _Cuts, done: int, rivals: Sequence[Candidate]) -> list[Part]:
    """Draw the text, the pair counts and the vocabulary as they are after `done` merges."""
    trained = learning.trained
    is_last = done == trained.learned
    vocabulary = vocabulary_parts(
        trained, trained.tokens[trained.alphabet : trained.alphabet + done]
    )
    heading = "The training text now"
    if learning.lengths and not is_last:  # at the end, the title says so
        heading = f"The training text is now {counted(learning.lengths[done], 'token')} long"
    text = corpus_parts(learning, heading, cuts)
    if learning.method:
        return [*vocabulary, *text]
    if not rivals:
        heading, listed = "No pairs are left", parts.text("Every word is one token.", style="quiet")
    else:
        rows: list[list[Inline]] = [[pair_chips(trained, p.left, p.right), p.count] for p in rivals]
        columns, kind = ["Pair", "Count"], "counts"
        if rivals[0].halves:
            columns, kind = ["Pair", "Count ÷ halves", "Score"], "scores"
            for row, pair in zip(rows, rivals, strict=True):
                left, right = pair.halves or (1, 1)
                row[1:] = f"{pair.count:,} ÷ ({left:,} × {right:,})", str(pair.score)
        heading = "Pairs still unmerged" if is_last else f"Pair {kind} for merge {done + 1}"
        listed = parts.table(columns, rows, highlighted=[] if is_last else [0])
    return [parts.columns(text, [parts.heading(heading), listed]), *vocabulary]


def _joined(learning: Learning, left: bytes, right: bytes) -> bytes:
    is_wordpiece = learning.trained.recipe.algorithm == "wordpiece"
    return left + (right.removeprefix(b"##") if is_wordpiece else right)


def _starting_cuts(learning: Learning) -> _Cuts:
    recipe, words = learning.trained.recipe, shown_words(learning.corpus)
    if recipe.is_byte_level:
        return [[bytes([byte]) for byte in word.encode()] for word in words]
    prefix = "##" if recipe.algorithm == "wordpiece" else ""
    return [[word[0].encode(), *((prefix + one).encode() for one in word[1:])] for word in words]


def _merged(learning: Learning, cut: list[bytes], left: bytes, right: bytes) -> list[bytes]:
    merged: list[bytes] = []
    for token in cut:
        if token == right and merged and merged[-1] == left:
            merged[-1] = _joined(learning, left, right)
        else:
            merged.append(token)
    return merged


def _final_cuts(learning: Learning) -> _Cuts:
    """Cut the words with every learned token, for a training that is not animated to its end."""
    trained = learning.trained
    tokens = trained.tokens
    if not trained.merges:
        every = [*tokens, *map(str.encode, trained.special_tokens)]
        encoded = trained.tokenizer.encode_each(shown_words(learning.corpus))
        return [[every[token_id] for token_id in ids] for ids in encoded]
    ranks = {(tokens[a], tokens[b]): rank for rank, (a, b, _) in enumerate(trained.merges)}
    cuts = []
    for cut in _starting_cuts(learning):
        while due := ranks.keys() & pairwise(cut):
            cut = _merged(learning, cut, *min(due, key=ranks.__getitem__))
        cuts.append(cut)
    return cuts
