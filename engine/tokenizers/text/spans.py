"""Where in the text each token came from."""

from collections.abc import Iterable, Sequence

# A token's start and end in the text, in characters. Parts of one character share its span.
Span = tuple[int, int]


def spans_from_bytes(tokens: Iterable[bytes]) -> list[Span]:
    r"""Find the spans of tokens whose bytes, joined, are the text.

    >>> spans_from_bytes([b"caf", b"\xc3", b"\xa9"])
    [(0, 3), (3, 4), (3, 4)]
    """
    spans, end = [], 0
    for data in tokens:
        start = end - (data[0] & 0xC0 == 0x80)
        end += len(data) if data.isascii() else sum(byte & 0xC0 != 0x80 for byte in data)
        spans.append((start, end))
    return spans


def spans_with_spaces(text: str, tokens: Sequence[bytes], offsets: Sequence[Span]) -> list[Span]:
    """Widen a library's offsets over the leading spaces that it trims from them."""
    spans, covered = [], 0
    for data, (start, end) in zip(tokens, offsets, strict=True):
        spaces = len(data) - len(data.lstrip(b" "))
        given = start
        while spaces and start > covered and text[start - 1].isspace():
            start, spaces = start - 1, spaces - 1
        if start < given and data.isspace():
            end = given  # a lone space is given the span of the letter after it
        spans.append((start, end))
        covered = max(covered, end)
    return spans


def spans_by_part(
    parts: Sequence[str], changed: Iterable[bytes], tokens: Iterable[bytes]
) -> list[Span]:
    r"""Find the spans of tokens in a text, given its parts and the bytes that each one became.

    >>> spans_by_part(["e\u0301", "a"], [b"\xc3\xa9", b"a"], [b"\xc3", b"\xa9a"])
    [(0, 2), (0, 3)]
    """
    # For each byte, the span of the part that it came from.
    origins: list[Span] = []
    end = 0
    for part, data in zip(parts, changed, strict=True):
        origins += [(end, end + len(part))] * len(data)
        end += len(part)
    spans, used, last = [], 0, len(origins) - 1
    for data in tokens:
        spans.append((origins[min(used, last)][0], origins[min(used + len(data) - 1, last)][1]))
        used += len(data)
    return spans
