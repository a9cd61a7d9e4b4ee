"""A text on its way through a tokeniser's four stages."""

from ...pictures import parts
from ...pictures.parts import Chip, Part, chip, chips_of, counted, plain_chip
from ...pictures.picture import Picture, footer
from ...tokenizers.base import Tokenizer
from ...tokenizers.text.labels import label_of
from .pipeline import Pipeline
from .splitting import Splitting

_EXAMPLES_A_BRANCH = 8


def pipeline_picture(tokenizer: Tokenizer, run: Pipeline) -> Picture:
    def whole(text: str) -> list[Chip]:
        return [plain_chip(label_of(text.encode()))] if text else []

    added = len(run.final_ids) - len(run.ids)
    change = "no change" if run.normalised == run.text else "changes the text"
    splitting = f"2. Pre-tokeniser: {counted(len(run.pre_tokens), 'pre-token')}"
    stages = {
        "Your text": whole(run.text),
        f"1. Normaliser: {change}": whole(run.normalised),
        splitting: [
            plain_chip(label_of(tokenizer.text_of(one)), note=_letter(branch))
            for one, branch in zip(run.pre_tokens, run.splitting.branch_of, strict=True)
        ],
        f"3. Model ({tokenizer.algorithm}): {counted(len(run.ids), 'token')}": chips_of(
            tokenizer, run.ids, numbered=True
        ),
        f"4. Special tokens: {added or 'none'} added": [
            chip(tokenizer, token_id, mark=token_id in tokenizer.special_ids)
            for token_id in run.final_ids
        ],
    }
    if tokenizer.has_json:
        stages["As the vocabulary file spells them, in its own alphabet"] = [
            plain_chip(label_of(tokenizer.piece(token_id).encode())) for token_id in run.final_ids
        ]
    drawn: list[Part] = []
    for name, row in stages.items():
        drawn += [parts.heading(name), parts.chips(row)]
        if name == splitting:
            drawn += _split_rules(run.splitting)
    subject = f"this text's first {len(run.text):,} characters" if run.is_start else "this text"
    return Picture(
        [f"Four stages turn {subject} into {counted(len(run.final_ids), 'id')}"],
        drawn,
        footer(tokenizer=tokenizer.name, prompt=run.text),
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
