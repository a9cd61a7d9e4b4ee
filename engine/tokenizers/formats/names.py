"""Which files of a folder or a repository are its tokeniser's."""

import re
from collections.abc import Iterable

from ...errors import TokenglassError

TOKENIZER_JSON = "tokenizer.json"
CONFIG = "tokenizer_config.json"
CHAT_TEMPLATE = "chat_template.jinja"
SPECIAL_TOKENS = "special_tokens_map.json"
ADDED_TOKENS = "added_tokens.json"
CONFIG_FILES = (CONFIG, CHAT_TEMPLATE, SPECIAL_TOKENS, ADDED_TOKENS)
# The model's own, which is read only for its type.
MODEL_CONFIG = "config.json"

# The first that is present is read. Mistral's models are trained with tekken.json, and the
# tokenizer.json beside it is a conversion, which in some repositories has the wrong split pattern.
USUAL_NAMES = (
    "tekken.json",
    TOKENIZER_JSON,
    "tokenizer.model",
    "spiece.model",
    "sentencepiece.bpe.model",
    "vocab.json",
    "vocab.txt",
)
MERGES_OF = {"vocab.json": "merges.txt", "encoder.json": "vocab.bpe"}
FORMATS = (
    "a tokenizer.json, a SentencePiece model, vocab.json with merges.txt, vocab.txt, tiktoken "
    "ranks, Tekken or GGUF"
)

_OTHER_NAME = re.compile(r".*\.(tiktoken|spm|gguf|model(\.v\d\w*)?)|tekken.*\.json|encoder\.json")
_FILE_NAME = re.compile(rf"{_OTHER_NAME.pattern}|.*\.(json|txt|bpe)")
# An image encoder, and the later shards of a model, hold no vocabulary.
_NO_VOCABULARY = re.compile(r".*mmproj.*|.*-(?!00001)\d{5}-of-\d{5}\.gguf")


def is_file_name(path: str) -> bool:
    """Tell whether the last part of an address is a tokeniser's file, and not a folder."""
    return _FILE_NAME.fullmatch(path) is not None


def is_gguf(filename: str) -> bool:
    return filename.lower().endswith(".gguf")


def candidates(filenames: Iterable[str]) -> list[str]:
    """List the files that could be the vocabulary: the best usual name, or else the others."""
    present = set(filenames)
    usual = [filename for filename in USUAL_NAMES if filename in present]
    others = (one for one in present if _OTHER_NAME.fullmatch(one))
    return usual[:1] or sorted(one for one in others if not _NO_VOCABULARY.fullmatch(one))


def only_candidate(name: str, found: list[str]) -> str:
    """Give the one file that `candidates` found, and refuse none or several."""
    if not found:
        raise TokenglassError(
            f"'{name}' has no {TOKENIZER_JSON}, nor any other tokeniser. Give {FORMATS}."
        )
    if len(found) > 1:
        raise TokenglassError(
            f"'{name}' holds several tokenisers ({', '.join(found[:6])}). Give just one of them."
        )
    return found[0]


def vocabulary_of(filename: str) -> str:
    """Name the vocabulary that a file stands for: merges.txt means its vocab.json."""
    return next((key for key, merges in MERGES_OF.items() if merges == filename), filename)


def companions(filename: str) -> list[str]:
    """Name the other files that are read if they lie beside this one."""
    if is_gguf(filename):
        return []
    return [*CONFIG_FILES, MODEL_CONFIG, *filter(None, [MERGES_OF.get(filename)])]
