"""Tell a file's format by its content, since Llama 2 and 3 both call theirs tokenizer.model."""

import codecs
import json
import re
from collections.abc import Mapping

from ...errors import NeedsFullApp, TokenglassError
from ...files.text import decode_file
from ..backends.library_errors import plain_library_errors
from ..backends.sentencepiece_tokenizer import SentencePieceTokenizer
from ..base import Tokenizer
from ..browser import in_browser
from ..building import BYTE_LEVEL, tokenizer_from_json
from ..text.split_patterns import Split, check_no_split, split_named
from . import gguf_header, names
from .config import Config, read_config

_RANKS = re.compile(rb"(\s*[A-Za-z0-9+/]{2,}={0,2} [0-9]+[ \t]*[\r\n]){3}")
# A protocol buffer whose first field is a piece.
_SENTENCEPIECE = re.compile(rb"\n[\x05-\x7f]\n[\x01-\x7f].{1,127}\x15", re.DOTALL)
_FLAT_OBJECT = re.compile(r'\s*\{\s*"(?:[^"\\]|\\.){1,200}"\s*:\s*[0-9]+\s*,')
_LFS_POINTER = b"version https://git-lfs"
# Not `splitlines`, since a WordPiece vocabulary may hold the line separator U+2028 as a token.
_LINE_END = re.compile(r"\r{0,2}\n|\r")


def read_tokenizer(
    name: str, main: str, files: Mapping[str, bytes], split: str | None = None
) -> Tokenizer:
    """Read a tokeniser in any format from `files`: the vocabulary `main`, and its companions."""
    for filename, content in files.items():
        if content.startswith(_LFS_POINTER):
            which = name if filename == main else f"The {filename} of {name}"
            raise TokenglassError(
                f"{which} is only a Git LFS pointer. Run `git lfs pull` for the file."
            )
    data, config = files[main], read_config(name, files)
    if not data:
        raise TokenglassError(f"{name} is not a valid tokeniser: the file is empty.")
    if in_browser.browser and BYTE_LEVEL.encode() in data.replace(b"\0", b""):  # even in UTF-16
        return tokenizer_from_json(name, _text_of(name, main, data), config.settings)
    damaged = "a valid tokenizer.json" if main.endswith(".json") else "a valid tokeniser"
    with plain_library_errors(f"{name} is not {damaged}"):
        try:
            return _read(name, main, files, config, split_named(split) if split else None)
        except NotImplementedError as error:  # from the site's plain libraries
            raise NeedsFullApp(f"{name} cannot run on this site, as {error}. It") from error
        except json.JSONDecodeError as error:
            raise TokenglassError(
                f"{name} is cut short or damaged: its JSON breaks off at line {error.lineno:,}, "
                f"column {error.colno:,}."
            ) from error
        except (ValueError, TypeError, LookupError, ArithmeticError, RuntimeError) as error:
            reason = " ".join(str(error).split())[:160]
            raise TokenglassError(f"{name} is not {damaged}: {reason}.") from error


def _read(
    name: str, main: str, files: Mapping[str, bytes], config: Config, split: Split | None
) -> Tokenizer:
    from . import gguf, through_tokenizers

    data = files[main]
    if data.startswith(gguf_header.MAGIC):
        return gguf.read_gguf(name, gguf_header.read_header(name, [data])[0], split)
    if _RANKS.match(without_bom := data.removeprefix(codecs.BOM_UTF8)):
        from .ranks import read_ranks

        return read_ranks(name, without_bom, config, split)
    if _SENTENCEPIECE.match(data):
        check_no_split(name, split)
        tokenizer = SentencePieceTokenizer(name, data, config)
        if main == "sentencepiece.bpe.model":
            shifted = "Models from fairseq, such as XLM-R, are fed ids that are one higher."
            tokenizer.notes = [f"These are SentencePiece's own ids. {shifted}"]
        return tokenizer
    if main.endswith((".model", ".gguf", ".tiktoken")):
        raise _unknown_format(name)
    text = _text_of(name, main, data)
    if not _FLAT_OBJECT.match(text):
        check_no_split(name, split)
    if not text.lstrip().startswith("{"):
        return _read_vocab_txt(name, text, config)
    if '"default_num_special_tokens"' in text:
        from .ranks import read_tekken

        return read_tekken(name, json.loads(text), config)
    if not _FLAT_OBJECT.match(text):
        return through_tokenizers.read_tokenizer_json(name, text, config)
    merges = next((files[one] for one in names.MERGES_OF.values() if one in files), None)
    if merges is None:
        raise TokenglassError(f"{name} is only a list of tokens. It needs its merges.txt too.")
    return through_tokenizers.read_vocab_and_merges(
        name, json.loads(text), decode_file(name, merges).text, config, split
    )


def _text_of(name: str, main: str, data: bytes) -> str:
    """Decode a tokeniser's main file. JSON's own rules give its encoding, so none is guessed."""
    return decode_file(
        name, data, json.detect_encoding(data) if main.endswith(".json") else None
    ).text


def _read_vocab_txt(name: str, text: str, config: Config) -> Tokenizer:
    """Read a WordPiece vocabulary, in which a token's id is the number of its line."""
    from .through_tokenizers import read_wordpiece

    lines = [line.rstrip(" \t") for line in _LINE_END.split(text.rstrip("\r\n \t"))]
    if (config.token_named("unk_token") or "[UNK]") not in lines:
        raise _unknown_format(name)
    # A few real vocabularies have a blank token, but none starts with one or has many.
    if not lines[0] or lines.count("") > len(lines) / 10:
        raise TokenglassError(
            f"Line {lines.index('') + 1:,} of {name} is blank. A token's id is the number of its "
            "line, so blank lines change the ids. Take them out, or fetch the file again."
        )
    if not any(line.startswith("##") for line in lines):
        raise TokenglassError(
            f"{name} is cut short, or is not WordPiece: none of its tokens starts with ##."
        )
    tokenizer = read_wordpiece(name, lines, config)
    if not text.endswith(("\n", "\r")):
        cut = f"It stops in mid-line after {len(lines):,} tokens, so it may have been cut short."
        tokenizer.notes = [*tokenizer.notes, cut]
    return tokenizer


def _unknown_format(name: str) -> TokenglassError:
    return TokenglassError(
        f"{name} is not a valid tokeniser file, or is damaged. Give {names.FORMATS}."
    )
