"""The vocabulary of a GGUF file, rebuilt so as to give the ids that llama.cpp does."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import tokenizers
from tokenizers import decoders, models, normalizers

from ...errors import TokenglassError
from ..backends.sentencepiece_tokenizer import SPACE_SYMBOL, SentencePieceTokenizer
from ..base import Tokenizer
from ..text.split_patterns import Split, SplitUnknown, check_no_split
from . import through_tokenizers
from .config import Config, DeclaredToken
from .gguf_splits import ADDING_START_TOKEN, SPLITS

# A token's type. SentencePiece numbers them alike.
_NORMAL = 1
_UNKNOWN = 2
_CONTROL = 3
_USER_DEFINED = 4
_BYTE = 6
_ROLES = {"bos": "bos", "eos": "eos", "unk": "unknown", "pad": "padding", "sep": "seperator"}


def read_gguf(name: str, header: Mapping[str, Any], split: Split | None) -> Tokenizer:
    """Build a tokeniser from a GGUF file's settings. `split` overrules the one that they name."""
    prefix = "tokenizer.ggml."
    fields = {key.removeprefix(prefix): header[key] for key in header if key.startswith(prefix)}
    if not fields.get("tokens"):
        raise TokenglassError(
            f"{name} holds no vocabulary. For a model in several files, give the first."
        )
    fields.setdefault("token_type", [_NORMAL] * len(fields["tokens"]))
    config, kind = _config(fields, header), fields.get("model")
    if kind != "gpt2":
        check_no_split(name, split)
    if kind in ("llama", "t5"):
        return SentencePieceTokenizer(name, _sentencepiece_model(fields), config)
    if kind == "bert":
        pieces = list(map(_as_in_vocab_txt, fields["tokens"], fields["token_type"]))
        lower_cased = replace(config, settings={**config.settings, "do_lower_case": True})
        return through_tokenizers.read_wordpiece(name, pieces, lower_cased)
    if kind not in ("gpt2", "gemma4"):
        raise TokenglassError(f"{name} has a kind of tokeniser that is not read: {kind!r}.")
    ids = {piece: token_id for token_id, piece in enumerate(fields["tokens"])}
    merges = [(left, right) for left, right in (pair.split(" ") for pair in fields["merges"])]
    if kind == "gemma4":
        library = _character_bpe(ids, merges)
    elif split := split or SPLITS.get(fields.get("pre", "")):
        library = through_tokenizers.byte_level_bpe(ids, merges, split)
    else:
        named = fields.get("pre", "default")
        raise SplitUnknown(name, None if named == "default" else str(named))
    around = through_tokenizers.start_and_end(config)
    return through_tokenizers.finish(name, library, config, around=around)


def _config(fields: Mapping[str, Any], header: Mapping[str, Any]) -> Config:
    tokens, kind = fields["tokens"], fields.get("model")
    settings = {
        "chat_template": header.get("tokenizer.chat_template"),
        "add_bos_token": fields.get(
            "add_bos_token", kind == "llama" or fields.get("pre") in ADDING_START_TOKEN
        ),
        "add_eos_token": fields.get("add_eos_token", kind == "t5"),
    }
    for role, key in _ROLES.items():
        if (token_id := fields.get(f"{key}_token_id", len(tokens))) < len(tokens):
            settings[f"{role}_token"] = tokens[token_id]
    model_name = str(header.get("general.name", "")).lower()
    added = (
        DeclaredToken(
            text, token_type != _USER_DEFINED, token_id, _flags(text, model_name, fields.get("pre"))
        )
        for token_id, (text, token_type) in enumerate(
            zip(tokens, fields["token_type"], strict=True)
        )
        if token_type in (_UNKNOWN, _CONTROL, _USER_DEFINED)
    )
    return Config(settings, tuple(added))


def _flags(token: str, model_name: str, pre: str | None) -> dict[str, bool]:
    """Say whether an added token swallows the white space before or after it.

    GGUF has no field for that, so llama.cpp goes by the model's name.
    """
    is_phi3 = "phi-3" in model_name or "phi3" in model_name
    mask = "<mask>" if pre == "jina-v2-code" else "[MASK]" if "modern-bert" in model_name else None
    return {
        "normalized": False,
        "lstrip": token == mask,
        "rstrip": is_phi3 and token not in ("<unk>", "<s>", "<|endoftext|>"),
    }


def _sentencepiece_model(fields: Mapping[str, Any]) -> bytes:
    from sentencepiece.sentencepiece_model_pb2 import ModelProto, TrainerSpec

    model, types = ModelProto(), list(fields["token_type"])
    unknown = types.index(_UNKNOWN) if _UNKNOWN in types else fields.get("unknown_token_id", 0)
    scores = fields.get("scores") or [0.0] * len(types)
    for token_id, (text, score) in enumerate(zip(fields["tokens"], scores, strict=True)):
        # llama.cpp takes added tokens out of the text first, so the model must never make one.
        token_type = types[token_id] if types[token_id] in (_NORMAL, _BYTE) else _CONTROL
        model.pieces.add(
            piece=text, score=score, type=_UNKNOWN if token_id == unknown else token_type
        )
    is_bpe = fields["model"] == "llama"
    model.trainer_spec.model_type = TrainerSpec.BPE if is_bpe else TrainerSpec.UNIGRAM
    model.trainer_spec.byte_fallback = _BYTE in types
    normaliser = model.normalizer_spec
    normaliser.add_dummy_prefix = fields.get("add_space_prefix", is_bpe)
    normaliser.remove_extra_whitespaces = fields.get("remove_extra_whitespaces", False)
    normaliser.precompiled_charsmap = bytes(b % 256 for b in fields.get("precompiled_charsmap", ()))
    return bytes(model.SerializeToString())


def _character_bpe(ids: dict[str, int], merges: list[tuple[str, str]]) -> tokenizers.Tokenizer:
    library = tokenizers.Tokenizer(models.BPE(ids, merges, byte_fallback=True))
    library.normalizer = normalizers.Replace(" ", SPACE_SYMBOL)
    library.decoder = decoders.Sequence(
        [decoders.Replace(SPACE_SYMBOL, " "), decoders.ByteFallback(), decoders.Fuse()]
    )
    return library


def _as_in_vocab_txt(piece: str, token_type: int) -> str:
    """Respell a WordPiece token as vocab.txt has it: '▁the' is 'the', and 'ing' is '##ing'."""
    if token_type != _NORMAL or (piece.startswith("[") and piece.endswith("]")):
        return piece
    return piece[1:] if piece.startswith(SPACE_SYMBOL) else f"##{piece}"
