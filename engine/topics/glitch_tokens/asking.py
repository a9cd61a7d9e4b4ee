"""What to ask a model to repeat, and which token of it to blame."""

from collections.abc import Sequence

from ... import limits
from ...errors import TokenglassError
from ...models.base import Embeddings, Model
from ...models.loading import fine_tuned_version
from ...models.micro.forum import planted_tokens
from ...models.under_training.scan import scan
from ...questions.texts import Text
from ...tokenizers.base import Tokenizer


def answering_model(model: Model) -> Model:
    """Choose who is asked to repeat: the model's fine-tuned version, if it has one."""
    return fine_tuned_version(model) or model


def ids_asked(tokenizer: Tokenizer, asked: Text | int) -> tuple[int, ...]:
    """Give the ids to repeat, for a typed text or for one selected token."""
    return ids_to_repeat(tokenizer, asked.content) if isinstance(asked, Text) else (asked,)


def example_token(model: Embeddings) -> int:
    """Choose a planted name if the tokeniser has one, or else the most suspect token."""
    found = scan(model)
    suspects = [*found.ranking(), *found.ranking(every_kind=True)]
    return next(filter(model.tokenizer.has, [*planted_tokens(model.tokenizer), *suspects]))


def ids_to_repeat(tokenizer: Tokenizer, text: str) -> tuple[int, ...]:
    """Tokenise a short text for the repeat test.

    A word is cut as it is in a sentence, after a space, unless it is one token without it. The test
    is of tokens, so text that spells a special token is that token.
    """
    text = text.replace("·", " ")  # people copy labels from the page
    ids = tokenizer.encode(text, special=True)
    if len(ids) > 1 and text[0].isalnum() and not tokenizer.join(ids).startswith(b" "):
        ids = tokenizer.encode(f" {text}", special=True)
    if not ids:
        raise TokenglassError(f"{tokenizer.name} makes no token of that text.")
    if len(ids) > limits.REPEATED_TOKENS:
        raise TokenglassError(
            f"That text is {len(ids):,} tokens. The repeat test takes {limits.REPEATED_TOKENS} "
            "at most."
        )
    return tuple(ids)


def least_trained(model: Embeddings, ids: Sequence[int]) -> int:
    """Pick the id with the lowest training count, or if counts are unknown the lowest score."""
    evidence = model.statistics.counts if model.statistics else scan(model).scores
    return min(ids, key=lambda token: float(evidence[token]))
