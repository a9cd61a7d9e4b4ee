"""How long are the rows of a data set? Texts and chats are counted as they stream past."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain

from ...errors import TokenglassError
from ...files.text import normalised
from ...progress import Progress, ignore_progress, one_step
from ...tokenizers.base import Tokenizer
from ...tokenizers.chats.messages import Conversation
from ...tokenizers.chats.special_text import special_note
from ...tokenizers.transformers_note import transformers_note
from .billing import Request
from .chats import ChatTotals
from .columns import Content, Entry
from .reuse import Reuse, ReuseFinder
from .spending import NOTHING, Size, count_words, measure

_ROWS_AT_ONCE = 2_000
# With fewer, the library's threads spend much of their time going to sleep and waking.
_CHARACTERS_AT_ONCE = 1_000_000


@dataclass
class Group:
    """Holds a group of rows as a count of each length, so that millions take no memory."""

    name: str
    size: Size = NOTHING
    lengths: Counter[int] = field(default_factory=Counter)

    def add(self, size: Size, times: int = 1) -> None:
        self.size += size * times
        self.lengths[size.tokens] += times

    @property
    def rows(self) -> int:
        return self.lengths.total()

    @property
    def longest(self) -> int:
        return max(self.lengths, default=0)

    def longer_than(self, tokens: float) -> int:
        return sum(rows for length, rows in self.lengths.items() if length > tokens)

    def percentile(self, percent: float) -> float:
        """Give a percentile of the rows' lengths, interpolated as NumPy does."""
        lengths = sorted(self.lengths)
        rows_up_to = list(accumulate(self.lengths[length] for length in lengths))
        place, share = divmod((self.rows - 1) * percent / 100, 1)
        below = lengths[bisect_right(rows_up_to, place)]
        above = lengths[bisect_right(rows_up_to, place + 1)] if share else below
        return below + (above - below) * share


@dataclass(frozen=True)
class RowCosts:
    whole: Group
    # The group with the longest rows, on average, is first.
    groups: list[Group]
    chats: ChatTotals
    # Each row's tokens, if they were asked for.
    tokens: list[int]
    # For the first rows that spell a special token, and on which transformers gives other ids.
    notes: Sequence[str | None]
    # How many rows make each kind of request.
    requests: Counter[Request]
    reuse: Reuse | None


def measure_rows(
    tokenizer: Tokenizer,
    entries: Iterable[Entry],
    total: int,
    *,
    special: bool = False,
    each_row: bool = False,
    prefixes: bool = False,
    most_groups: float = float("inf"),
    progress: Progress = ignore_progress,
) -> RowCosts:
    """Count the tokens of rows, group by group. `total` is their number, for the progress bar.

    Group names that differ only in case or Unicode form are one group. With `prefixes`, the rows
    are requests in the order that they were sent, and each is compared with the earlier ones.
    """
    whole, chats, tokens = Group("all"), ChatTotals(), list[int]()
    groups: dict[str, Group] = {}
    other_ids = spelled = None
    requests: Counter[Request] = Counter()
    finder = ReuseFinder(tokenizer) if prefixes else None
    done = 0
    for some in _batches(entries):
        step = one_step(progress, "Counting rows", done, total)
        done += len(some)
        batch = [(name, content) for name, content in some if content is not None]
        contents = [content for _, content in batch]
        texts = list(dict.fromkeys(chain.from_iterable(map(_texts, contents))))
        sizes = _sizes(tokenizer, contents, texts, chats, finder, special, step)
        if not (special or spelled):
            spelled = special_note(tokenizer, "\n".join(texts))
        if tokenizer.in_transformers and not other_ids:
            other_ids = transformers_note(tokenizer, texts, special=special, progress=step)
        if each_row:
            tokens += [size.tokens for size in sizes]
        if finder:
            shared = finder.reuse.shared[len(finder.reuse.shared) - len(sizes) :]
            requests.update(map(request_of, sizes, shared))
        names = (name for name, _ in batch)
        for (name, size), times in Counter(zip(names, sizes, strict=True)).items():
            folded = normalised("NFKC", name).strip().casefold()
            if folded not in groups:
                groups[folded] = Group(name.strip())
            groups[folded].add(size, times)
            whole.add(size, times)
            if not finder:
                requests[request_of(size)] += times
        if len(groups) > most_groups:
            raise TokenglassError(
                f"Rows can be put in at most {most_groups:,.0f} groups. Group by another column."
            )
    ranked = sorted(groups.values(), key=lambda group: -group.size.tokens / group.rows)
    reuse = finder.reuse if finder else None
    notes = [spelled, other_ids or chats.other_ids]
    return RowCosts(whole, ranked, chats, tokens, notes, requests, reuse)


def request_of(size: Size, shared: int = 0) -> Request:
    """Split a row's tokens into input and reply. Only input can come from a cache."""
    given = size.tokens - size.reply
    return Request(given, min(shared, given), size.reply)


def _batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    batch, characters = [], 0
    for entry in entries:
        batch.append(entry)
        content = entry[1]
        if isinstance(content, str):
            characters += len(content)
        elif isinstance(content, tuple):
            characters += sum(map(len, content))
        elif content:  # a chat is a batch's worth, since its template takes far longer than a text
            characters += _CHARACTERS_AT_ONCE
        if len(batch) == _ROWS_AT_ONCE or characters >= _CHARACTERS_AT_ONCE:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _sizes(
    tokenizer: Tokenizer,
    contents: Sequence[Content],
    texts: Sequence[str],
    chats: ChatTotals,
    finder: ReuseFinder | None,
    special: bool,
    progress: Progress,
) -> list[Size]:
    """Measure each row. `texts` are the rows' different texts, which are tokenised once each."""
    if finder:  # which tokenises each row itself, in order
        texts = []
    progress("Counting rows", 0, 1)
    sizes = measure(tokenizer, texts, special=special, progress=progress)
    size_of = dict(zip(texts, sizes, strict=True))

    def size(content: Content) -> Size:
        if isinstance(content, Conversation):
            return chats.add(tokenizer, content, finder=finder)
        if finder:
            own = _texts(content)
            tokens = finder.add_texts(own, special=special)
            return Size(tokens, sum(map(len, own)), sum(map(count_words, own)))
        return (
            size_of[content]
            if isinstance(content, str)
            else sum(map(size_of.__getitem__, content), NOTHING)
        )

    return list(map(size, contents))


def _texts(content: Content | None) -> tuple[str, ...]:
    return (content,) if isinstance(content, str) else content if isinstance(content, tuple) else ()
