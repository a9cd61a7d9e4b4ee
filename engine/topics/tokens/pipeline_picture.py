"""A text on its way through a tokeniser's four stages."""

from ...pictures import parts
from ...pictures.parts import Chip, Part, chip, chips_of, counted, plain_chip
from ...pictures.picture import Picture, footer
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.labels import label_of
from .splitting import Splitting, explain_splitting

_EXAMPLES_A_BRANCH = 8


def pipeline_picture(tokenizer: Tokenizer, text: str, *, special: bool, is_start: bool) -> Picture:
    """Draw a short text after each stage. `is_start` says that it was cut from a longer one."""

    def whole(text: str) -> list[Chip]:
        return [plain_chip(label_of(text.encode()))] if text else []

    normalised = tokenizer.normalise(text)
    pre_tokens = tokenizer.pre_tokens(text, special=special)
    explained = explain_splitting(tokenizer, pre_tokens)
    ids = [token_id for pre_token in pre_tokens for token_id in pre_token.ids]
    final_ids = tokenizer.with_special_tokens(text, special=special)
    change = "no change" if normalised == text else "changes the text"
    splitting = f"2. Pre-tokeniser: {counted(len(pre_tokens), 'pre-token')}"
    model = f"3. Model ({tokenizer.algorithm}): {counted(len(ids), 'token')}"
    stages = {
        "Your text": whole(text),
        f"1. Normaliser: {change}": whole(normalised),
        splitting: [
            plain_chip(label_of(tokenizer.text_of(one)), note=_letter(branch))
            for one, branch in zip(pre_tokens, explained.branch_of, strict=True)
        ],
        model: chips_of(tokenizer, ids, numbered=True),
        f"4. Special tokens: {len(final_ids) - len(ids) or 'none'} added": [
            chip(tokenizer, one, highlight=one in tokenizer.special_ids) for one in final_ids
        ],
    }
    if tokenizer.has_json:
        stages["As the vocabulary file spells them, in its own alphabet"] = [
            plain_chip(label_of(tokenizer.piece(token_id).encode())) for token_id in final_ids
        ]
    drawn: list[Part] = []
    for name, row in stages.items():
        drawn += [parts.heading(name), parts.chips(row)]
        if name == splitting:
            drawn += _split_rules(explained)
    subject = f"this text's first {len(text):,} characters" if is_start else "this text"
    return Picture(
        [f"Four stages turn {subject} into {counted(len(final_ids), 'id')}"],
        drawn,
        footer(tokenizer=tokenizer.name, prompt=text),
        ["stage", "id", "piece", "branch"],
        [
            (name, piece["id"], piece["label"], piece["note"] if name == splitting else None)
            for name, row in stages.items()
            for piece in row
        ],
    )


def _split_rules(splitting: Splitting) -> list[Part]:
    rules = [*splitting.rules]
    if not splitting.branches:
        said = ". ".join(rules) or "This tokeniser has no rule that splits the text first"
        return [parts.legend(f"{said}.")]
    rules.append("The split pattern tries these branches in order, and the first that fits wins")
    if any(branch.taken for branch in splitting.branches):
        rules.append("The letter under a piece is the branch that took it")
    rows = [
        (
            _letter(index),
            parts.quote(branch.pattern),
            branch.meaning,
            [
                plain_chip(label_of(text.encode()))
                for text in list(dict.fromkeys(branch.taken))[:_EXAMPLES_A_BRANCH]
            ],
        )
        for index, branch in enumerate(splitting.branches)
    ]
    return [
        parts.legend(". ".join(rules) + "."),
        parts.table(["Branch", "Pattern", "It takes", "Here"], rows),
    ]


def _letter(branch: int | None) -> str:
    if branch is None:
        return ""
    return chr(ord("A") + branch) if branch < 26 else str(branch + 1)
