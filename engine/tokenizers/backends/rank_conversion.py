"""Write a tokeniser of tiktoken's kind as a tokenizer.json that gives the same ids."""

import json
from collections.abc import Sequence

from ..base import Tokenizer
from ..text.split_patterns import Split
from .json_spec import Spec


def spec_of_ranks(tokenizer: Tokenizer, split: Split, start_ids: Sequence[int]) -> Spec:
    """List as a merge each pair of tokens that together are a token, as tiktoken would merge it."""
    from tokenizers import models, processors

    library = split.around(models.BPE(ignore_merges=True))
    if start_ids:
        start = [tokenizer.piece(token) for token in start_ids]
        library.post_processor = processors.TemplateProcessing(
            single=[*start, "$A"],
            pair=[*start, "$A", "$B:1"],
            special_tokens=list(zip(start, start_ids, strict=True)),
        )
    spec: Spec = json.loads(library.to_str())
    own = (token for token in range(tokenizer.size) if token not in tokenizer.added_ids)
    ids = {tokenizer.piece(token): token for token in own if tokenizer.has(token)}
    spec["model"]["vocab"] = ids
    spec["model"]["merges"] = [
        [piece[:cut], piece[cut:]]
        for piece in ids
        for cut in range(1, len(piece))
        if piece[:cut] in ids and piece[cut:] in ids
    ]
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    spec["added_tokens"] = [
        {"id": token, "content": tokenizer.piece(token), "special": token in tokenizer.special_ids}
        | flags
        for token in sorted(tokenizer.added_ids)
    ]
    return spec
