"""How a token's bytes are shown. assets/web/encoder/labels.js does the same in the browser."""

import regex

_SYMBOLS = {" ": "·", "\n": "↵", "\t": "⇥", "\r": "␍"}
# Decoding with surrogateescape turns each stray byte into one of these surrogates.
_UNSEEN = regex.compile(r"(?P<stray>[\udc80-\udcff]+)|[\p{Cc}\p{Cf}\p{Z}]")
_STARTS_WITH_MARK = regex.compile(r"\p{M}")


def label_of(data: bytes) -> str:
    r"""Write bytes as text, with a symbol for white space and hex for a part of a character.

    >>> label_of(b" caf\xc3"), label_of("a\u200b\n".encode())
    ('·caf‹C3›', 'a‹U+200B›↵')
    """
    text = data.decode("utf-8", "surrogateescape")
    if text.isascii() and text.isprintable():
        return text.replace(" ", _SYMBOLS[" "])
    label = _UNSEEN.sub(_show, text)
    # A combining mark with nothing to sit on would be drawn on a dotted circle.
    return "\u00a0" + label if _STARTS_WITH_MARK.match(label) else label


def is_whole_text(data: bytes) -> bool:
    """Tell whether the bytes are whole characters. A real U+FFFD is one."""
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return False
    return True


def _show(match: regex.Match[str]) -> str:
    if match["stray"]:
        return f"‹{match[0].encode('utf-8', 'surrogateescape').hex(' ').upper()}›"
    return _SYMBOLS.get(match[0]) or f"‹U+{ord(match[0]):04X}›"
