"""A token's card."""

from ...bpe.merge_trace import Tree, token_tree
from ...models.base import Embeddings
from ...models.nearness import nearness
from ...pictures import parts
from ...pictures.picture import Picture, footer
from ...tokenizers.base import Tokenizer

_NEIGHBOURS = 8


def card_picture(tokenizer: Tokenizer, token: int, model: Embeddings | None = None) -> Picture:
    """Draw a token's id, bytes and merge tree. A `model` adds its count and its neighbours."""
    tokenizer.check_ids([token])
    facts: list[tuple[str, parts.Inline]] = [
        ("Id", str(token)),
        ("Bytes", parts.quote(tokenizer.vocabulary[token].hex(" ").upper())),
    ]
    if model and model.statistics:
        count = int(model.statistics.counts[token])
        facts.append((f"Times in {model.name}'s training text", count))

    tree = token_tree(tokenizer, token)
    history = [parts.heading("How it was built")]
    if tree and tree.children:
        history.append(parts.trees(tokenizer, [[tree]]))
        history.append(parts.legend("Each # is a merge's rank: 0 was learned first."))
    else:
        history.append(parts.text(_why_no_tree(tokenizer, token, tree), style="quiet"))

    neighbours = nearness(model, token, _NEIGHBOURS).by_embedding if model else ()
    nearby = [parts.heading("Nearest neighbours")]
    if model and neighbours:
        row = (
            parts.chip(tokenizer, other, note=f"{similarity:.2f}", pick=True)
            for other, similarity in neighbours
        )
        legend = f"How alike the model {model.name} finds them: 1 is the same embedding."
        nearby += [parts.chips(row), parts.legend(legend)]
    else:
        nearby.append(parts.text("These need a model that uses this tokeniser.", style="quiet"))

    rows = [("neighbour", one, tokenizer.label(one), similarity) for one, similarity in neighbours]
    return Picture(
        ["The token ", parts.chip(tokenizer, token), f" is id {token} in {tokenizer.name}"],
        [parts.stats(*facts), parts.columns(history, nearby)],
        footer(tokenizer=tokenizer.name, model=model.label if model else ""),
        ["role", "id", "token", "cosine similarity"],
        [("this token", token, tokenizer.label(token), None), *rows],
    )


def _why_no_tree(tokenizer: Tokenizer, token: int, tree: Tree | None) -> str:
    if token in tokenizer.special_ids:
        return "It is a special token, added to the vocabulary by hand."
    if tokenizer.algorithm != "BPE":
        return f"{tokenizer.algorithm} has no merges: it looks its pieces up."
    if tree:
        return "It is one of the symbols that BPE starts from."
    return "No sequence of merges gives this token."
