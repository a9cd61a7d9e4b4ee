"""Check a tokeniser against a server, since with another's ids every result would be wrong."""

from collections.abc import Callable, Sequence

from ...errors import TokenglassError
from ...tokenizers.base import Tokenizer

# Tokenisers differ most in digits, white space, code and other scripts.
PROBES = (
    "The capital of France is",
    "It's 1234567 or 3.14159, and THEY'LL say so.",
    "def f(x):\n        return x_y**2  # tabs\t\there\n\n",
    "Größe, naïveté, привет, 你好世界, こんにちは, नमस्ते 🙂",
)
_NAME_ONE = "Name the model's own with --tokenizer, or put #tokenizer=NAME after the model's name."


def mismatch(tokenizer: Tokenizer, model_name: str, evidence: str) -> TokenglassError:
    return TokenglassError(
        f"The tokeniser {tokenizer.name} does not match {model_name}: {evidence}. {_NAME_ONE}"
    )


def needs_tokenizer(model_name: str, reason: str) -> TokenglassError:
    return TokenglassError(f"{model_name} needs a tokeniser, since {reason}. {_NAME_ONE}")


def check_ids(tokenizer: Tokenizer, model_name: str, served: Sequence[Sequence[int]]) -> None:
    """Refuse a tokeniser that does not give the `served` ids for the probes."""
    for text, own, theirs in zip(PROBES, tokenizer.encode_each(PROBES), served, strict=True):
        if own != list(theirs):
            raise mismatch(tokenizer, model_name, f"they give other ids for {text[:24]!r}")


def start_tokens_added(tokenizer: Tokenizer, model_name: str, count: Callable[[str], int]) -> int:
    """Compare the server's count of each probe with ours. It may be one more, for a start token."""
    extras = {count(text) - len(tokenizer.encode(text)) for text in PROBES}
    if len(extras) > 1 or min(extras) < 0:
        raise mismatch(tokenizer, model_name, "they cut a text into different numbers of tokens")
    if (extra := extras.pop()) > 1:
        raise TokenglassError(
            f"{model_name} adds {extra} tokens of its own to every prompt, such as a chat "
            "template, so its predictions would not be those of your prompt."
        )
    return extra


def chosen_tokenizer(own: Tokenizer, given: Tokenizer | None, model_name: str) -> Tokenizer:
    """Choose between the server's `own` tokeniser and the user's, which must have its tokens."""
    if given is None:
        return own
    pairs = enumerate(zip(given.vocabulary, own.vocabulary, strict=False))
    # Converters rename some added tokens, and fill unused ids with tokens of their own.
    renamed = given.added_ids | given.special_ids | own.special_ids
    for token, (ours, theirs) in pairs:
        if ours and theirs and ours != theirs and token not in renamed:
            evidence = f"id {token} is {given.label(token)} in one, {own.label(token)} in the other"
            raise mismatch(given, model_name, evidence)
    if given.size > own.size:
        raise mismatch(given, model_name, f"it has {given.size:,} tokens, not {own.size:,}")
    check_ids(given, model_name, own.encode_each(PROBES))
    lacks_template = own.config.get("chat_template") and not given.config.get("chat_template")
    return own if lacks_template else given
