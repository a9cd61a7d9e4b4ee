"""One token's nearest embeddings, beside the tokens whose ids are nearest."""

from statistics import fmean

import numpy as np

from ...models.base import Embeddings
from ...models.nearness import nearness
from ...pictures import parts, plots
from ...pictures.picture import Picture, footer
from ...pictures.scatter import TokenScatter, marker
from ...shared_cache import cached_on_owner
from ...tokenizers.base import Tokenizer

NEIGHBOURS = 8
EXAMPLES = (" three", " cat", " red", " France", " walked")
_MARKERS = {"embedding": marker(plots.BLUE, 9), "id": marker(plots.RED, 9, "diamond")}
_NAMED = 3
# How much more alike the nearest embeddings must be, for ids to be said to tell little.
_CLEAR_GAP = 0.1


def example_token(tokenizer: Tokenizer) -> int:
    """Choose the first of the examples that is one token, or else any token."""
    known = [
        tokenizer.id_of[word.encode()] for word in EXAMPLES if word.encode() in tokenizer.id_of
    ]
    return known[0] if known else max(tokenizer.id_of.values())


@cached_on_owner(32)
def neighbours_picture(model: Embeddings, token: int) -> Picture:
    """Draw a token's nearest embeddings beside the tokens whose ids are next to its own."""
    tokenizer, near = model.tokenizer, nearness(model, token, NEIGHBOURS)
    sides = {"embedding": dict(near.by_embedding), "id": dict(near.by_id)}
    cosines = np.zeros(tokenizer.size)
    for side in sides.values():
        cosines[list(side)] = np.round(list(side.values()), 4)
    scatter = TokenScatter(tokenizer, np.arange(tokenizer.size), cosines, ", similarity %{y:.2f}")
    data = [scatter.series(f"Nearest by {by}", ids, _MARKERS[by]) for by, ids in sides.items()]
    layout = {
        "xaxis": plots.axis("Token id", range=[-0.02 * tokenizer.size, 1.02 * tokenizer.size]),
        "yaxis": plots.axis("Cosine similarity", range=[min(cosines.min(), 0) - 0.05, 1.05]),
    }
    by_embedding, by_id = (fmean(side.values()) for side in sides.values())
    verdict = "are not those most like it" if by_embedding - by_id >= _CLEAR_GAP else "are like it"
    title: list[parts.Inline] = [
        "The tokens with ids next to ",
        parts.chip(tokenizer, token),
        f" {verdict}: their mean similarity is {by_id:.2f}, against {by_embedding:.2f} for its "
        "nearest embeddings",
    ]
    plot = plots.plot(
        data,
        layout,
        description="Similarity to the token against id, for both kinds of neighbour",
        height=13,
        pick="token",
        labels=scatter.named(list(sides["embedding"])[:_NAMED]),
    )
    lists = [
        [
            parts.heading(f"Nearest by {by}"),
            parts.chips(
                parts.chip(tokenizer, other, note=f"{cosine:.2f}", pick=True)
                for other, cosine in side.items()
            ),
        ]
        for by, side in sides.items()
    ]
    return Picture(
        title,
        [parts.columns(*lists), plot],
        footer(tokenizer=tokenizer.name, model=model.label, id=str(token)),
        ["id", "token", "nearest by", "cosine similarity"],
        [
            (other, tokenizer.label(other), by, float(cosines[other]))
            for by, side in sides.items()
            for other in side
        ],
    )
