"""What the `tokenizers` library runs: tokenizer.json, vocab.json with merges.txt, and vocab.txt."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import tokenizers
from tokenizers import decoders, models, processors

from ...errors import TokenglassError
from ..backends.json_tokenizer import JsonTokenizer
from ..base import Tokenizer
from ..text.byte_level import bytes_to_unicode
from ..text.split_patterns import NAMED_SPLITS, SPLIT_ASSUMED, Split, SplitUnknown
from .config import Config, DeclaredToken, clash_notes
from .merge_list import check_merge_list, read_merge_list
from .rebuilding import SPLIT_OF_CLASS, add_bert_stages, rebuilt_by_transformers

# What GPT-2's pattern can leave of ASCII text, with the first letters of 're, 've and 'll.
_WITHIN_GPT2 = re.compile(r"'[a-z]{1,2}| ?[A-Za-z]+| ?[0-9]+| ?[^\sA-Za-z0-9]+|\s+", re.ASCII)
_SPECIAL = re.compile(r"<\|[^ |]+\|>|</?s>|<(pad|unk|mask)>")
_BERT_TOKENS = {role: f"[{role.upper()}]" for role in ("unk", "sep", "pad", "cls", "mask")}
_RARE_CAPITALS = 0.001


def read_tokenizer_json(name: str, content: str, config: Config) -> Tokenizer:
    """Read a tokenizer.json, and also build what transformers would run in its place."""
    library = tokenizers.Tokenizer.from_str(content)
    tokenizer = finish(name, library, config)
    if rebuilt := rebuilt_by_transformers(library, config):
        tokenizer.in_transformers = JsonTokenizer(name, rebuilt)
    return tokenizer


def read_vocab_and_merges(
    name: str, ids: Mapping[str, int], merges: str, config: Config, split: Split | None
) -> Tokenizer:
    """Make byte-level BPE from the `ids` of a vocab.json and the text of its merges.txt."""
    pairs = read_merge_list(name, merges)
    if any(pair[-1].endswith("</w>") for pair in pairs[:100]) or "Ġ" not in ids:
        raise TokenglassError(
            f"{name} is not byte-level BPE, so its rules are in its model's code and not in these "
            "files. Load it with transformers, and save_pretrained will write a tokenizer.json."
        )
    check_merge_list(name, pairs, ids, {token.text for token in config.tokens})
    made = {left + right for left, right in pairs}
    specials = [DeclaredToken(one, True) for one in ids.keys() - made if _SPECIAL.fullmatch(one)]
    config = replace(config, tokens=(*config.tokens, *specials))
    notes = []
    split = split or SPLIT_OF_CLASS.get(config.tokenizer_class)
    if split is None:
        if not _fits_gpt2_pattern(made):
            raise SplitUnknown(name)
        split = NAMED_SPLITS["gpt2"]
        notes.append(SPLIT_ASSUMED)
    prefix_space = bool(config.settings.get("add_prefix_space"))
    library = byte_level_bpe(ids, pairs, split, prefix_space)
    is_roberta = config.tokenizer_class in ("Roberta", "Bart", "") and {"<s>", "</s>"} <= set(ids)
    around = ("<s>", "</s>") if is_roberta else start_and_end(config)
    return finish(name, library, config, notes, around)


def read_wordpiece(name: str, pieces: Sequence[str], config: Config) -> Tokenizer:
    """Make a tokeniser like BERT's from `pieces`, the lines of a vocab.txt."""
    named = {role: config.token_named(f"{role}_token") or t for role, t in _BERT_TOKENS.items()}
    ids = {piece: token_id for token_id, piece in enumerate(pieces)}
    notes = []
    lower_case = config.settings.get("do_lower_case")
    if lower_case is None:
        capitals = sum(piece != piece.lower() and not piece.startswith("[") for piece in pieces)
        lower_case = capitals <= _RARE_CAPITALS * len(pieces)
        found = "no capitals, so text is lower-cased" if lower_case else "capitals, so case is kept"
        notes.append(f"No tokenizer_config.json sets do_lower_case. Its vocabulary has {found}.")
    library = tokenizers.Tokenizer(models.WordPiece(ids, unk_token=named["unk"]))
    add_bert_stages(library, config, lower_case)
    library.decoder = decoders.WordPiece()
    specials = [DeclaredToken(text, True) for text in named.values() if text in ids]
    config = replace(config, tokens=(*config.tokens, *specials))
    return finish(name, library, config, notes, (named["cls"], named["sep"]))


def byte_level_bpe(
    ids: Mapping[str, int], merges: list[tuple[str, str]], split: Split, prefix_space: bool = False
) -> tokenizers.Tokenizer:
    model = models.BPE(dict(ids), merges, ignore_merges=split.whole_words)
    return split.around(model, prefix_space)


def start_and_end(config: Config) -> tuple[str | None, str | None]:
    """Give the tokens that the config asks to have put around every text."""
    start, end = (
        config.token_named(key) if config.settings.get(f"add_{key}") else None
        for key in ("bos_token", "eos_token")
    )
    return start, end


def finish(
    name: str,
    library: tokenizers.Tokenizer,
    config: Config,
    notes: Sequence[str] = (),
    around: tuple[str | None, str | None] = (None, None),
) -> Tokenizer:
    """Add the config's tokens, and those that go `around` every text."""
    notes = [*notes, *_add_tokens(library, config)]
    known = {text: library.token_to_id(text) for text in around if text}
    ids = {text: token_id for text, token_id in known.items() if token_id is not None}
    if ids:
        start, end = ([text] if text in ids else [] for text in around)
        library.post_processor = processors.TemplateProcessing(
            single=[*start, "$A", *end], special_tokens=list(ids.items())
        )
    tokenizer = JsonTokenizer(name, library, config.settings)
    tokenizer.notes = notes
    return tokenizer


def _add_tokens(library: tokenizers.Tokenizer, config: Config) -> list[str]:
    """Add the config's tokens that the vocabulary's own file lacks, and note any that clash."""
    added = library.get_added_tokens_decoder()
    present = {token.content for token in added.values()}
    wanted = {token.text: token for token in reversed(config.tokens) if token.text not in present}
    size = max(library.get_vocab_size(with_added_tokens=False), max(added, default=-1) + 1)
    lacking = replace(config, tokens=tuple(t for t in config.tokens if wanted.get(t.text) is t))
    fitting, notes = lacking.numbered(library.token_to_id, size)
    tokens, after_gap = [], []
    for token_id, token in fitting:
        if token_id > size:  # the library can only number new tokens in a row
            after_gap.append(token)
            continue
        size = max(size, token_id + 1)
        flags = {"normalized": not token.special, **token.flags}
        tokens.append(tokenizers.AddedToken(token.text, special=token.special, **flags))
    if tokens:
        library.add_tokens(tokens)
    return notes or clash_notes(after_gap)


def _fits_gpt2_pattern(pieces: set[str]) -> bool:
    ascii_of = {ord(bytes_to_unicode(bytes([byte]))): byte for byte in range(128)}
    texts = (piece.translate(ascii_of) for piece in pieces)
    return all(_WITHIN_GPT2.fullmatch(text) for text in texts if text.isascii())
