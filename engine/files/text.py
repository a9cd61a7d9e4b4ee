"""Turn a file's bytes into text, with its line ends as they are."""

import codecs
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import charset_normalizer
import regex

from .. import limits
from ..errors import TokenglassError

# In order of preference, where the bytes fit several equally well.
CODE_PAGES = {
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
}
_WIDE = {
    "utf_16": "UTF-16",
    "utf_32": "UTF-32",
    "utf_16_le": "UTF-16 (no mark)",
    "utf_16_be": "UTF-16 (big-endian, no mark)",
}
ENCODINGS = {"utf-8-sig": "UTF-8"} | CODE_PAGES | _WIDE

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SAMPLE_BYTES = 4096
_CONTROL_BYTE = re.compile(b"[\0-\x08\x0e-\x1a]")
_CONTROL_CHARACTER = re.compile("[\0-\x08\x0e-\x1a]")
# What other code pages look like when read as Western: runs of accents, or symbols inside words.
_NOT_WESTERN = re.compile(
    r"[À-ÿ¡-¿]{4}|[A-Za-z][¹³¾¿¼£¥¯][a-z]|[a-z][øìðýþ][a-zà-ÿ]{0,40}[ìùýíè]|ýþ|þý"
)
# The two half-width sound marks are letters that decompose into marks.
_MANY_MARKS = regex.compile(r"[\p{M}\uff9e\uff9f]{30}(?=[\p{M}\uff9e\uff9f])")


@dataclass(frozen=True)
class DecodedFile:
    text: str
    encoding: str
    # A code page leaves no mark, so the user should be told, and be able to name another.
    guessed: bool = False

    @property
    def how_read(self) -> str:
        return f"{self.encoding}{', a guess' if self.guessed else ''}"


def replace_lone_surrogates(text: str) -> str:
    """Half an emoji has no UTF-8 form; like a browser, read it as U+FFFD."""
    return text if text.isascii() else _LONE_SURROGATE.sub("\ufffd", text)


def normalised(form: Literal["NFC", "NFD", "NFKC"], text: str) -> str:
    """Sorting a run of marks takes quadratic time, so a joiner breaks it every 30 (UAX #15)."""
    return unicodedata.normalize(form, _MANY_MARKS.sub("\\g<0>\u034f", text))


def decode_file(name: str, data: bytes, encoding: str | None = None) -> DecodedFile:
    """Never replaces a byte: a file is read whole or refused."""
    if encoding:
        try:
            return DecodedFile(data.decode(encoding), ENCODINGS.get(encoding, encoding))
        except (UnicodeError, LookupError) as error:
            raise TokenglassError(f"{name} cannot be read as {encoding}: {error}.") from error
    # UTF-16 is often valid UTF-8 too, but then up to half of it is control characters.
    sample = data[:_SAMPLE_BYTES]
    wide = data.startswith(_WIDE_MARKS) or len(_CONTROL_BYTE.findall(sample)) * 4 > len(sample) > 1
    if not wide:
        try:
            marked = data.startswith(codecs.BOM_UTF8)
            return DecodedFile(data.decode("utf-8-sig"), "UTF-8 with a mark" if marked else "UTF-8")
        except UnicodeDecodeError as error:
            # In a code page a few bytes may make UTF-8 by chance, but not a whole line.
            if not data[: data.rfind(b"\n", 0, error.start) + 1].isascii():
                line = data.count(b"\n", 0, error.start) + 1
                raise TokenglassError(
                    f"{name} starts as UTF-8, but line {line} is not: it is damaged, or mixes "
                    "encodings. Save it as UTF-8, or name its encoding."
                ) from error
    return _detect(name, data, _WIDE if wide or b"\0" in data else CODE_PAGES)


def _detect(name: str, data: bytes, candidates: dict[str, str]) -> DecodedFile:
    # The detector often takes Western text with a few accents for another code page.
    western = data.decode("cp1252", "replace") if candidates is CODE_PAGES else "\ufffd"
    if "\ufffd" not in western and not _NOT_WESTERN.search(western):
        text, encoding = western, "cp1252"
    elif best := charset_normalizer.from_bytes(data, cp_isolation=list(candidates)).best():
        text, encoding = str(best), best.encoding
    else:
        text, encoding = "\0", ""
    if _CONTROL_CHARACTER.search(text):
        raise TokenglassError(
            f"{name} is binary, or text in an encoding that cannot be told. Save it as UTF-8 "
            "text or CSV, or name its encoding."
        )
    return DecodedFile(
        text, candidates.get(encoding, encoding), encoding not in ("utf_16", "utf_32")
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
