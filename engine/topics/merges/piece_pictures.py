"""The step-by-step pictures for tokenisers that do not merge: WordPiece and Unigram."""

from collections.abc import Sequence
from dataclasses import replace

from ...pictures import parts
from ...pictures.parts import Chip, Inline, Part, chip, chips_of, counted
from ...pictures.picture import Frame, Picture
from ...questions.report import Table
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.labels import label_of
from .excerpt import Excerpt
from .piece_traces import Match, MatchedWord, ScoredWord, trace_unigram, trace_wordpiece

_MISSES_SHOWN = 10
_NEIGHBOURS = 24


def pieces_picture(tokenizer: Tokenizer, excerpt: Excerpt, *, special: bool = False) -> Picture:
    """Animate how a tokeniser without merges, such as WordPiece or Unigram, cuts each word."""
    if tokenizer.algorithm == "Unigram":
        return _unigram(tokenizer, trace_unigram(tokenizer, excerpt.text, special=special), excerpt)
    return _wordpiece(tokenizer, trace_wordpiece(tokenizer, excerpt.text, special=special), excerpt)


def match_table(tokenizer: Tokenizer, words: Sequence[MatchedWord], excerpt: Excerpt) -> Table:
    """List each match that WordPiece made, with the number of longer candidates that it tried."""
    rows: list[Sequence[Inline]] = []
    for word in words:
        for match in word.matches:
            token = word.ids[0] if match.token is None else match.token
            rows.append((word.text, len(match.missed), token, tokenizer.label(token)))
    return Table([excerpt.qualified("word"), "longer candidates missed", "id", "token"], rows)


def cut_table(tokenizer: Tokenizer, words: Sequence[ScoredWord], excerpt: Excerpt) -> Table:
    """List the cuts that Unigram scored for each word, the winner first."""
    label = tokenizer.label
    rows = [(w.text, " ".join(map(label, cut.ids)), cut.score) for w in words for cut in w.cuts]
    return Table([excerpt.qualified("word"), "cut", "score"], rows)


def _wordpiece(tokenizer: Tokenizer, words: Sequence[MatchedWord], excerpt: Excerpt) -> Picture:
    waiting = [_plain(word.text) for word in words]
    frames = [_first_frame(waiting)]
    done: list[Chip] = []
    for place, word in enumerate(words):
        found: list[Chip] = []
        for match in word.matches:
            token = word.ids[0] if match.token is None else match.token
            before = [] if match.token is None else found
            rest = [_plain(match.rest)] if match.rest and match.token is not None else []
            current = [chip(tokenizer, token, highlight=True), *rest]
            drawn = [_around(done + before, current, waiting[place + 1 :]), _misses(match)]
            frames.append(Frame(_match_title(tokenizer, match, token), drawn))
            found.append(chip(tokenizer, token))
        done += chips_of(tokenizer, word.ids)
    ids = [token for word in words for token in word.ids]
    frames.append(_last_frame(tokenizer, ids, "Every word is matched"))
    return _played(tokenizer, excerpt, frames, match_table(tokenizer, words, excerpt))


def _unigram(tokenizer: Tokenizer, words: Sequence[ScoredWord], excerpt: Excerpt) -> Picture:
    waiting = [_plain(word.text) for word in words]
    frames = [_first_frame(waiting)]
    ids: list[int] = []
    for place, word in enumerate(words):
        winner = [chip(tokenizer, token, highlight=True) for token in word.cuts[0].ids]
        row = _around(chips_of(tokenizer, ids[-_NEIGHBOURS - 1 :]), winner, waiting[place + 1 :])
        score = f" scores {word.cuts[0].score:.2f}"
        title: list[Inline] = ["The likeliest cut of ", waiting[place], score]
        frames.append(Frame(title, [row, *_rivals(tokenizer, word)]))
        ids += word.cuts[0].ids
    contested = max(words, key=lambda word: len(word.cuts[0].ids), default=None)
    rivals = _rivals(tokenizer, contested) if contested else []
    frames.append(_last_frame(tokenizer, ids, "Each word takes its likeliest cut", *rivals))
    return _played(tokenizer, excerpt, frames, cut_table(tokenizer, words, excerpt))


def _played(
    tokenizer: Tokenizer, excerpt: Excerpt, frames: Sequence[Frame], table: Table
) -> Picture:
    frames = [replace(frame, title=[*frame.title, excerpt.qualified("")]) for frame in frames]
    source = excerpt.footer(tokenizer)
    return Picture(frames[-1].title, [], source, *table, frames, main=True, autoplay=True)


def _around(before: list[Chip], current: list[Chip], after: list[Chip]) -> Part:
    """Draw the current chips among only their nearest, since every frame holds its own copy."""
    earlier = [_plain("…")] if len(before) > _NEIGHBOURS else []
    later = [_plain("…")] if len(after) > _NEIGHBOURS else []
    row = [*earlier, *before[-_NEIGHBOURS:], *current, *after[:_NEIGHBOURS], *later]
    return parts.chips(row, main=True)


def _plain(text: str) -> Chip:
    return parts.plain_chip(label_of(text.encode()))


def _first_frame(words: list[Chip]) -> Frame:
    title = f"First the text is tidied and split into {counted(len(words), 'piece')}"
    return Frame([title], [parts.chips(words, main=True)])


def _last_frame(tokenizer: Tokenizer, ids: list[int], ending: str, *below: Part) -> Frame:
    row = parts.chips(chips_of(tokenizer, ids, numbered=True), main=True)
    return Frame([f"{ending}: the model gets {counted(len(ids), 'token')}"], [row, *below])


def _match_title(tokenizer: Tokenizer, match: Match, token: int) -> list[Inline]:
    if match.token is not None:
        return ["The longest piece in the vocabulary that fits here is ", chip(tokenizer, token)]
    cause = "Nothing in the vocabulary fits here" if match.missed else "This word is too long"
    return [f"{cause}, so the whole word becomes ", chip(tokenizer, token)]


def _misses(match: Match) -> Part:
    if not match.missed:
        return parts.text("No longer candidate was tried.", style="quiet")
    more = "… " if len(match.missed) > _MISSES_SHOWN else ""
    tried = [_plain(candidate) for candidate in match.missed[-_MISSES_SHOWN:]]
    return parts.text("Tried first, and not in the vocabulary: ", more, tried, style="quiet")


def _rivals(tokenizer: Tokenizer, word: ScoredWord) -> list[Part]:
    def scored(token: int) -> Chip:
        known = token != tokenizer.unknown_id and token < len(tokenizer.scores)
        return chip(tokenizer, token, note=f"{tokenizer.scores[token]:.1f}" if known else "")

    rows = [([scored(token) for token in cut.ids], round(cut.score, 2)) for cut in word.cuts]
    legend = "Common pieces score nearer to 0. The cut with the highest total, on top, wins."
    return [
        parts.table(["Competing cuts", "Score"], rows, highlighted=[0]),
        parts.legend(legend),
    ]
