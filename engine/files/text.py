"""Turn a file's bytes into text, with its line ends as they are."""

import codecs
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

import regex

from .. import limits
from ..errors import TokenglassError

# The menu of encodings, and the names that notes use.
ENCODINGS = {
    "utf-8-sig": "UTF-8",
    "cp1252": "Windows-1252 (Western)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1254": "Windows-1254 (Turkish)",
    "cp1255": "Windows-1255 (Hebrew)",
    "cp1256": "Windows-1256 (Arabic)",
    "cp1257": "Windows-1257 (Baltic)",
    "cp874": "Windows-874 (Thai)",
    "cp932": "Windows-932 (Japanese)",
    "gb18030": "Windows-936 (Simplified Chinese)",
    "cp949": "Windows-949 (Korean)",
    "cp950": "Windows-950 (Traditional Chinese)",
    "iso8859_2": "ISO 8859-2 (Central European)",
    "mac_roman": "Mac Roman (Western)",
    "utf_16": "UTF-16",
    "utf_32": "UTF-32",
    "utf_16_le": "UTF-16 (no byte-order mark)",
    "utf_16_be": "UTF-16 (big-endian, no byte-order mark)",
}
# Even, so that a block of UTF-16 starts at a character.
BLOCK_BYTES = 2**16

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_SAMPLE_BLOCKS = 3
# The two half-width sound marks are letters that decompose into marks.
_MANY_MARKS = regex.compile(r"[\p{M}\uff9e\uff9f]{30}(?=[\p{M}\uff9e\uff9f])")


class NotText(TokenglassError):
    """The file is binary."""


@dataclass(frozen=True)
class Encoding:
    codec: str
    label: str
    # A file does not name its code page, so the user should be told, and be able to name another.
    guessed: bool = False

    @property
    def how_read(self) -> str:
        return f"{self.label}, a guess" if self.guessed else self.label


@dataclass(frozen=True)
class DecodedFile:
    text: str
    # Its encoding, or which parts of a document were read.
    how_read: str
    # Whether the encoding is a guess.
    guessed: bool = False
    # Whether the text was taken out of a document, such as a PDF.
    extracted: bool = False


_UTF_8 = Encoding("utf-8-sig", "UTF-8")


def replace_lone_surrogates(text: str) -> str:
    """Replace half an emoji, which has no UTF-8 form, with U+FFFD, as a browser does."""
    return text if text.isascii() else _LONE_SURROGATE.sub("\ufffd", text)


def normalised(form: Literal["NFC", "NFD", "NFKC"], text: str) -> str:
    """Normalise Unicode in linear time, by breaking runs of combining marks at 30 (UAX #15)."""
    return unicodedata.normalize(form, _MANY_MARKS.sub("\\g<0>\u034f", text))


def decode_file(name: str, data: bytes, encoding: str | None = None) -> DecodedFile:
    """Turn bytes into text. No byte is ever replaced: a file is read whole or refused."""
    blocks = (data[start : start + BLOCK_BYTES] for start in range(0, len(data), BLOCK_BYTES))
    found = named_encoding(name, encoding) if encoding else find_encoding(name, blocks)
    try:
        return DecodedFile(data.decode(found.codec), found.how_read, found.guessed)
    except UnicodeError as error:
        raise not_in_encoding(name, found) from error


def named_encoding(name: str, encoding: str) -> Encoding:
    """Look up the encoding that the user gave for the file called `name`."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError) as error:
        raise TokenglassError(
            f"{name} cannot be read as {encoding[:60]}: there is no such encoding."
        ) from error
    is_utf_8 = codecs.lookup(encoding).name == "utf-8"
    return _UTF_8 if is_utf_8 else Encoding(encoding, ENCODINGS.get(encoding, encoding))


def find_encoding(name: str, blocks: Iterator[bytes]) -> Encoding:
    """Ask chardet for a file's encoding, showing it the first blocks that are not plain ASCII."""
    telling = (block for block in blocks if not _is_plain_ascii(block))
    sample = b"".join(islice(telling, _SAMPLE_BLOCKS))
    if not sample:
        return _UTF_8
    import chardet

    codec = chardet.detect(
        sample,
        # Given the encodings of DOS and old Macs to choose from too, it misreads more short texts.
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=not sample.isascii(),
        compat_names=False,
    )["encoding"]
    if codec is None:
        raise NotText(
            f"{name} is binary, or text in an encoding that cannot be told. Save it as UTF-8 "
            "text or CSV, or name its encoding."
        )
    if codec in ("ascii", "utf-8", "utf-8-sig"):
        return _UTF_8
    if not codec.startswith("utf"):
        _refuse_damaged_utf_8(name, sample)
    label = ENCODINGS.get(codec.replace("-", "_"), codec.upper())
    return Encoding(codec, label, guessed=codec not in ("utf-16", "utf-32"))


def _is_plain_ascii(block: bytes) -> bool:
    """Tell a block that says nothing of its encoding. UTF-16 has zeros; ISO-2022 has escapes."""
    return block.isascii() and b"\0" not in block and b"\x1b$" not in block


def _refuse_damaged_utf_8(name: str, sample: bytes) -> None:
    """Refuse UTF-8 with a few bad bytes, since any code page would garble all the rest of it."""
    sound = sample.decode("utf-8", "ignore")
    beyond_ascii = len(sound) - len(sound.encode("ascii", "ignore"))
    if beyond_ascii >= len(sample) - len(sound.encode()) > 0:
        raise not_in_encoding(name, _UTF_8)


def not_in_encoding(name: str, encoding: Encoding) -> TokenglassError:
    return TokenglassError(
        f"{name} cannot be read as {encoding.label} to its end: it is damaged, in another "
        "encoding, or mixes encodings. Save it as UTF-8, or name its encoding."
    )


def read_file(path: Path, encoding: str | None = None) -> DecodedFile:
    return decode_file(path.name, read_bytes(path), encoding)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise TokenglassError(f"Cannot read {path}: {error.strerror}.") from error
    limits.check_size(path.name, len(data), limits.FILE_BYTES)
    return data
