"""The questions of the Merges page."""

from dataclasses import replace
from functools import cache, partial
from typing import Any

from ...bpe.merge_trace import MergeTrace, trace_merges
from ...notes import Note
from ...pictures.parts import counted, strong
from ...questions.report import Report, Table, picture_report
from ...questions.texts import Text, text_notes
from ...tokenizers.base import Tokenizer
from .excerpt import Excerpt
from .merge_pictures import size_picture, step_table, trees_picture
from .piece_pictures import cut_table, match_table, pieces_picture
from .piece_traces import trace_unigram, trace_wordpiece

_WITHOUT_MERGES = {
    "Unigram": "scores every way to cut each word and takes the likeliest",
    "WordPiece": "takes the longest piece that it knows, from the left",
    "WordLevel": "looks up each whole word",
}


def merges(
    tokenizer: Tokenizer, text: Text, *, size: int | None = None, animated: bool = False
) -> Report[MergeTrace | None]:
    """List the merges that cut a text, and plot its length against the size of the vocabulary.

    The plot highlights `size`. Only the start of a long text can be `animated`. WordPiece and
    Unigram have no trace of merges: they give their matches, or their competing cuts.
    """
    excerpt = Excerpt.start_of(text.content) if animated else Excerpt.all_of(text.content)
    if tokenizer.algorithm != "BPE":
        return _pieces(tokenizer, text, excerpt)
    trace = trace_merges(tokenizer, excerpt.text, special=text.special)
    symbols = counted(sum(len(word.symbols) for word in trace.words), tokenizer.symbol_noun)
    how = "gluing neighbours together turns" if trace.steps else "no merge is needed to turn"
    tokens = strong(counted(len(trace.ids), "token"))
    looked_up = [token for word in trace.words if word.looked_up for token in word.ids]
    whole = " ".join(map(tokenizer.label, dict.fromkeys(looked_up)))
    return Report(
        trace,
        [f"From {symbols}, {how} {excerpt.subject} into ", tokens, "."],
        pictures={"size": partial(size_picture, tokenizer, trace, excerpt, size or tokenizer.size)},
        notes=_notes(tokenizer, text, excerpt),
        details=[
            f"found whole, by look-up: {whole}" if whole else "",
            *_ending(tokenizer, trace.ids),
        ],
        data=lambda: {"steps": _steps_data(trace), "looked_up": looked_up, "ids": trace.ids},
        full_table=lambda: Table(**step_table(tokenizer, trace, excerpt)),
    )


def merge_trees(tokenizer: Tokenizer, text: Text) -> Report[MergeTrace]:
    """Draw each token at the start of a text over the two that were merged to make it."""
    excerpt = Excerpt.start_of(text.content)
    trace = trace_merges(tokenizer, excerpt.text, special=text.special)
    picture = trees_picture(tokenizer, trace, excerpt)
    return picture_report(trace, "trees", picture, _notes(tokenizer, text, excerpt))


def _pieces(tokenizer: Tokenizer, text: Text, excerpt: Excerpt) -> Report[None]:
    ids = tokenizer.encode(excerpt.text, special=text.special)
    animation = cache(partial(pieces_picture, tokenizer, excerpt, special=text.special))
    way = f"{tokenizer.algorithm} merges nothing: it {_WITHOUT_MERGES[tokenizer.algorithm]}"
    scored = partial(trace_unigram, tokenizer, excerpt.text, special=text.special)
    matched = partial(trace_wordpiece, tokenizer, excerpt.text, special=text.special)

    def table() -> Table:
        if tokenizer.algorithm == "Unigram":
            return cut_table(tokenizer, scored(), excerpt)
        return match_table(tokenizer, matched(), excerpt)

    def data() -> dict[str, Any]:
        if tokenizer.algorithm == "Unigram":
            cuts = [
                {"word": w.text, "ids": c.ids, "score": c.score} for w in scored() for c in w.cuts
            ]
            return {"steps": [], "cuts": cuts, "ids": ids}
        matches = [{"word": word, "missed": n, "id": token} for word, n, token, _ in table().rows]
        return {"steps": [], "matches": matches, "ids": ids}

    return Report(
        None,
        [f"{way}, and cuts {excerpt.subject} into ", strong(counted(len(ids), "token")), "."],
        pictures={"result": lambda: animation().at(-1), "pieces": animation},
        notes=_notes(tokenizer, text, excerpt),
        details=_ending(tokenizer, ids),
        data=data,
        full_table=table,
    )


def _notes(tokenizer: Tokenizer, text: Text, excerpt: Excerpt) -> list[Note]:
    notes = text_notes(tokenizer, replace(text, content=excerpt.text))
    return notes if excerpt.is_whole else [f"Only {excerpt.extent} are drawn.", *notes]


def _ending(tokenizer: Tokenizer, ids: list[int]) -> list[str]:
    return [f"tokens: {' '.join(map(tokenizer.label, ids))}", f"ids: {' '.join(map(str, ids))}"]


def _steps_data(trace: MergeTrace) -> list[dict[str, int | None]]:
    return [
        {"rank": s.rank, "left": s.left, "right": s.right, "id": s.merged, "count": s.count}
        for s in trace.steps
    ]
