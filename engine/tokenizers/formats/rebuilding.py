"""Rebuild a tokenizer.json as transformers does.

Since version 5 it keeps only the file's vocabulary and merges, and builds the other stages afresh
for the class that the config names. It takes seconds to import, so the usual classes' stages are
built here. The tests hold them to transformers itself.
"""

import tokenizers
from tokenizers import normalizers, pre_tokenizers

from ..backends import json_spec
from ..text.split_patterns import NAMED_SPLITS, Split
from .config import Config

SPLIT_OF_CLASS = {
    **dict.fromkeys(("GPT2", "Roberta", "Bart", "CodeGen"), NAMED_SPLITS["gpt2"]),
    "GPTNeoX": Split(NAMED_SPLITS["gpt2"].patterns, nfc=True),
    "Qwen2": NAMED_SPLITS["qwen"],
    "Qwen3_5": NAMED_SPLITS["qwen3.5"],
}


def rebuilt_by_transformers(
    library: tokenizers.Tokenizer, config: Config
) -> tokenizers.Tokenizer | None:
    """Build what `AutoTokenizer` would run, or give None if that has the file's own stages."""
    rebuilt = _with_stages_of_class(library, config)
    if rebuilt is None or _stages(rebuilt) == _stages(library):
        return None
    added = library.get_added_tokens_decoder()
    rebuilt.add_tokens([added[token_id] for token_id in sorted(added)])
    return rebuilt


def add_bert_stages(library: tokenizers.Tokenizer, config: Config, lower_case: bool) -> None:
    """Give a tokeniser BERT's normaliser and pre-tokeniser, with the config's settings."""
    library.normalizer = normalizers.BertNormalizer(
        handle_chinese_chars=bool(config.settings.get("tokenize_chinese_chars", True)),
        strip_accents=config.settings.get("strip_accents"),
        lowercase=bool(lower_case),
    )
    library.pre_tokenizer = pre_tokenizers.BertPreTokenizer()


def _stages(library: tokenizers.Tokenizer) -> list[json_spec.Spec]:
    """List the stages that decide the ids, less a setting that changes only the offsets."""
    stages = json_spec.stages_of(json_spec.without_tables(library), "normalizer", "pre_tokenizer")
    return [stage | {"trim_offsets": None} for stage in stages]


def _with_stages_of_class(
    library: tokenizers.Tokenizer, config: Config
) -> tokenizers.Tokenizer | None:
    rebuilt, kind = tokenizers.Tokenizer(library.model), config.rebuilding_class
    if split := SPLIT_OF_CLASS.get(kind):
        return split.around(library.model, bool(config.settings.get("add_prefix_space")))
    if kind == "Llama" and not json_spec.is_byte_level(json_spec.without_tables(library)):
        scheme = config.prepend_scheme
        rebuilt.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme=scheme, split=False)
    elif kind in ("Bert", "DistilBert"):
        add_bert_stages(rebuilt, config, config.settings.get("do_lower_case", True))
    else:
        return None
    return rebuilt
