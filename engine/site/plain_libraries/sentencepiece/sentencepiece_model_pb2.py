"""The fields of a .model file that decide how text is cut. The file is a protocol buffer."""

import struct
from collections.abc import Iterator
from typing import Any, ClassVar, Self

_VARINT = 0
_EIGHT_BYTES = 1
_WITH_LENGTH = 2
_FOUR_BYTES = 5


class DecodeError(Exception):
    pass


class _Message:
    # By number. A field's type is that of its default, which is the class's attribute.
    FIELDS: ClassVar[dict[int, str]]

    def __init__(self, **values: object) -> None:
        vars(self).update(values)

    @classmethod
    def FromString(cls, data: bytes) -> Self:
        message = cls()
        try:
            message._read(data)
        except (IndexError, struct.error, UnicodeDecodeError, AttributeError, TypeError) as error:
            raise DecodeError from error
        return message

    def SerializeToString(self) -> bytes:
        parts = []
        for number, name in self.FIELDS.items():
            value = getattr(self, name)
            parts += [
                _written(number, one) for one in (value if isinstance(value, list) else [value])
            ]
        return b"".join(parts)

    def HasField(self, name: str) -> bool:
        return bool(vars(getattr(self, name)))

    def _read(self, data: bytes) -> None:
        for number, value in _fields(data):
            if (name := self.FIELDS.get(number)) is None:
                continue
            match getattr(self, name):
                case list() as pieces:
                    pieces.append(SentencePiece.FromString(value))
                case _Message() as inner:
                    inner._read(value)
                case str():
                    setattr(self, name, value.decode())
                case float():
                    setattr(self, name, struct.unpack("<f", value)[0])
                case _:
                    setattr(self, name, value)


class SentencePiece(_Message):
    FIELDS: ClassVar = {1: "piece", 2: "score", 3: "type"}
    NORMAL, UNKNOWN, CONTROL, USER_DEFINED, UNUSED, BYTE = range(1, 7)
    piece = ""
    score = 0.0
    type = NORMAL


class TrainerSpec(_Message):
    FIELDS: ClassVar = {
        3: "model_type",
        24: "treat_whitespace_as_suffix",
        35: "byte_fallback",
        46: "bos_piece",
        47: "eos_piece",
    }
    UNIGRAM = 1
    BPE = 2
    model_type = UNIGRAM
    treat_whitespace_as_suffix = False
    byte_fallback = False
    bos_piece = "<s>"
    eos_piece = "</s>"


class NormalizerSpec(_Message):
    FIELDS: ClassVar = {
        1: "name",
        2: "precompiled_charsmap",
        3: "add_dummy_prefix",
        4: "remove_extra_whitespaces",
        5: "escape_whitespaces",
    }
    name = ""
    precompiled_charsmap = b""
    add_dummy_prefix = remove_extra_whitespaces = escape_whitespaces = True


class _Pieces(list[SentencePiece]):
    def add(self, **values: object) -> None:
        self.append(SentencePiece(**values))


class ModelProto(_Message):
    FIELDS: ClassVar = {1: "pieces", 2: "trainer_spec", 3: "normalizer_spec"}
    SentencePiece = SentencePiece

    def __init__(self) -> None:
        self.pieces = _Pieces()
        self.trainer_spec, self.normalizer_spec = TrainerSpec(), NormalizerSpec()


def _fields(data: bytes) -> Iterator[tuple[int, Any]]:
    place = 0
    while place < len(data):
        tag, place = _read_varint(data, place)
        number, kind = divmod(tag, 8)
        if kind in (_VARINT, _WITH_LENGTH):
            size, place = _read_varint(data, place)
        else:
            size = {_FOUR_BYTES: 4, _EIGHT_BYTES: 8}.get(kind, len(data))
        if kind == _VARINT:
            yield number, size
        elif place + size > len(data):
            raise DecodeError
        else:
            yield number, data[place : place + size]
            place += size


def _read_varint(data: bytes, place: int) -> tuple[int, int]:
    value = 0
    for shift in range(0, 70, 7):
        value |= (data[place] & 0x7F) << shift
        place += 1
        if data[place - 1] < 0x80:
            return value, place
    raise DecodeError


def _written(number: int, value: int | float | str | bytes | _Message) -> bytes:
    if isinstance(value, int):
        return _varint(8 * number + _VARINT) + _varint(value)
    if isinstance(value, float):
        return _varint(8 * number + _FOUR_BYTES) + struct.pack("<f", value)
    if isinstance(value, _Message):
        value = value.SerializeToString()
    data = value.encode() if isinstance(value, str) else value
    return _varint(8 * number + _WITH_LENGTH) + _varint(len(data)) + data


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _varint(value >> 7)
