"""Save a tokeniser: as a folder for other programs, or as the file that a browser stores."""

import json
from collections.abc import Iterable
from pathlib import Path

from ... import limits
from ...errors import TokenglassError
from ...files.destination import check_destination, write_whole
from ...files.versions import check_version
from ...settings import is_hosted
from .recipe import choose
from .trained import Trained

FORMAT = "tokenglass-trained-tokenizer"
FORMAT_VERSION = 1

_WHAT = "The trained tokeniser"
_CHOICES = ("algorithm", "split", "symbols", "end_of_word", "ties")
_TOKENIZER = "tokenizer.json"
_CONFIG = "tokenizer_config.json"
# It marks a folder as an earlier result, which may be written over.
_SIGNATURE = '"trained_by": "tokenglass"'
# The usual names of the special tokens that `transformers` needs in order to stop, pad or mask.
_ROLES = {
    "bos_token": ("<s>", "<bos>"),
    "eos_token": ("<|endoftext|>", "</s>", "<eos>"),
    "pad_token": ("<pad>", "<|pad|>", "[PAD]"),
    "mask_token": ("<mask>", "[MASK]"),
    "cls_token": ("[CLS]",),
    "sep_token": ("[SEP]",),
}


def check_folder(folder: Path, inputs: Iterable[Path]) -> None:
    """Refuse, before training, a folder whose tokeniser is an input or was made elsewhere."""
    if not folder.exists():
        if not next(parent for parent in folder.absolute().parents if parent.exists()).is_dir():
            raise TokenglassError(f"Cannot make the folder {folder}: part of its path is a file.")
        return
    if not folder.is_dir():
        raise TokenglassError(f"{folder} is a file. Name a folder to write the tokeniser into.")
    named = [path for path in inputs if path.is_file()]
    for name in (_TOKENIZER, _CONFIG):
        check_destination(folder / name, named)
    config = folder / _CONFIG
    is_ours = config.is_file() and _SIGNATURE.encode() in config.read_bytes()
    is_taken = not is_ours and (config.exists() or (folder / _TOKENIZER).exists())
    if is_taken or (folder / "config.json").exists():
        raise TokenglassError(
            f"{folder} holds a model or another tokeniser, which would be lost. Name a new folder."
        )


def write_folder(trained: Trained, folder: Path) -> None:
    """Write the tokenizer.json, and the config with which `transformers` runs it as it is."""
    content = trained.to_json()
    config = {"tokenizer_class": "PreTrainedTokenizerFast", "clean_up_tokenization_spaces": False}
    if unknown := trained.recipe.unknown_token:
        config["unk_token"] = unknown
    for role, names in _ROLES.items():
        if token := next((name for name in names if name in trained.special_tokens), None):
            config[role] = token
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TokenglassError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    write_whole(folder / _CONFIG, json.dumps(config | {"trained_by": "tokenglass"}, indent=2))
    write_whole(folder / _TOKENIZER, content)


def write_trained(trained: Trained) -> str:
    """Write the choices, the tokens that no merge makes, in hex, and the merges or the scores."""
    listed = trained.tokens[: len(trained.tokens) - len(trained.merges)]
    saved = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        **{choice: getattr(trained.recipe, choice) for choice in _CHOICES},
        "alphabet": trained.alphabet,
        "tokens": [token.hex() for token in listed],
        "merges": trained.merges,
        "scores": trained.scores,
        "special_tokens": trained.special_tokens,
    }
    return json.dumps(saved, separators=(",", ":"))


def read_trained(data: bytes) -> Trained:
    """Rebuild what `write_trained` wrote. A visitor's browser sends it, so nothing is trusted."""
    try:
        saved = json.loads(data)
        check_version(_WHAT, saved["format_version"], FORMAT_VERSION)
        choices = {choice: saved[choice] for choice in _CHOICES}
        recipe = choose(**choices, special_tokens=saved["special_tokens"], guarded=True)
        tokens = list(map(bytes.fromhex, saved["tokens"]))
        merges = [(left, right, int(count)) for left, right, count in saved["merges"]]
        alphabet, scores = int(saved["alphabet"]), list(map(float, saved["scores"]))
        most = limits.HOSTED_TRAINED_MERGES if is_hosted() else limits.TRAINED_MERGES
        if len(merges) > most or len(tokens) > most + limits.HOSTED_TRAINED_BYTES // 2:
            raise ValueError("too many tokens")
        if is_hosted() and sum(map(len, tokens)) > limits.trained_token_bytes(most):
            raise ValueError("too long tokens")
        room = limits.trained_token_bytes(len(merges))
        for left, right, _ in merges:
            if min(left, right) < 0 or room < 0:
                raise ValueError("a merge joins unknown or endless tokens")
            tokens.append(tokens[left] + tokens[right])
            room -= len(tokens[-1])
        if not all(tokens) or len(set(tokens)) < len(tokens):
            raise ValueError("a token is empty, or comes twice")
        trained = Trained(recipe, tokens, alphabet, recipe.special_tokens or (), merges, scores)
        _ = trained.tokenizer
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        raise TokenglassError(f"{_WHAT} is damaged. Train it again on Train BPE.") from error
    return trained
