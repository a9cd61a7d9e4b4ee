"""Gather what a checkpoint and its base show about each row of a few tokens."""

from collections.abc import Sequence
from dataclasses import dataclass

from ....models.base import Embeddings, EmbeddingTable, Floats
from ....models.under_training.scan import unused_rows
from ....progress import Progress
from ....shared_cache import cached_on_owner
from .movement import Movement
from .rows import Look, looks


@dataclass(frozen=True)
class RowEvidence:
    """What one of a token's rows shows. A tied model has one row a token, and an untied two."""

    # 'row', 'input row' or 'output row'.
    name: str
    look: Look
    # The rest need a base model. `moved` is None too if the base has no such row.
    moved: float | None = None
    is_unmoved: bool = False
    is_only_pushed: bool = False
    is_pulled: bool = False
    # Whether its movement can be told from the push that absent tokens get.
    is_push_ruled_out: bool = False
    is_frozen: bool = False
    began_as_mean: bool = False
    was_learned_by_base: bool = False
    # If not, the base's row was padding, and may have been initialised afresh since.
    base_has_token: bool = False


def moved_from(model: Embeddings, base: Embeddings, progress: Progress) -> Floats:
    """Measure how far the input row of each id that both models have has moved."""
    return _movement(model, base, "input row").every_distance(progress)


def row_evidence(
    model: Embeddings, base: Embeddings | None, name: str, ids: Sequence[int], progress: Progress
) -> list[RowEvidence]:
    """Examine each token's row in the table called `name`, beside the base's if there is one."""
    now = _looks(model, name, tuple(ids), progress=progress)
    if base is None:
        return [RowEvidence(name, now[token]) for token in ids]
    inherited = [token for token in ids if not is_new(model, base, token)]
    before = looks(_table(base, name), base.tokenizer, inherited, progress)
    # In a narrow table few rows have relatives, so the base's own start and end tokens need none.
    framing = {base.start_id, *base.end_ids}
    learned = {
        token
        for token, look in before.items()
        if look.seems_learned or (token in framing and not look.looks_as_it_began)
    }
    movement = _movement(model, base, name)
    shared = [token for token in ids if token < movement.rows]
    moved = dict(zip(shared, movement.distances(shared).tolist(), strict=True))
    unmoved = movement.unmoved(ids)
    pushed, pulled = movement.pushed_and_pulled([] if name == "input row" else ids, progress)
    return [
        RowEvidence(
            name,
            now[token],
            moved.get(token),
            is_unmoved=token in unmoved,
            is_only_pushed=token in pushed,
            is_pulled=token in pulled,
            is_push_ruled_out=name == "input row" or movement.knows_push,
            is_frozen=movement.is_frozen,
            began_as_mean=token in before and before[token].resembles == "mean",
            was_learned_by_base=token in learned,
            base_has_token=token in before,
        )
        for token in ids
    ]


def _movement(model: Embeddings, base: Embeddings, name: str) -> Movement:
    is_pushed = _table(model, name) is model.output_embeddings
    unused = unused_rows(model) if is_pushed else None
    return Movement(_table(base, name), _table(model, name), unused.ids if unused else ())


def _table(model: Embeddings, name: str) -> EmbeddingTable:
    return model.output_embeddings if name == "output row" else model.input_embeddings


@cached_on_owner(4)
def _looks(
    model: Embeddings, name: str, ids: tuple[int, ...], *, progress: Progress
) -> dict[int, Look]:
    return looks(_table(model, name), model.tokenizer, list(ids), progress)


def row_names(model: Embeddings) -> tuple[str, ...]:
    """Name the rows that each token has: one if the tables are tied, or else two."""
    if model.input_embeddings is model.output_embeddings:
        return ("row" if model.tied else "input row",)
    return ("input row", "output row")


def is_new(model: Embeddings, base: Embeddings, token: int) -> bool:
    """Tell whether the base lacks this id, or uses it for another token."""
    theirs = base.tokenizer
    return not theirs.has(token) or theirs.vocabulary[token] != model.tokenizer.vocabulary[token]
