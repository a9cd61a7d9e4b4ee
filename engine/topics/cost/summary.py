"""The sentence and the few large figures that sum up what was measured."""

from ...pictures import parts
from ...pictures.parts import Inline, Part, counted
from ...tokenizers.catalogue import in_plain_words
from .billing import Bill
from .measuring import Measured
from .reuse_pictures import reuse_answer
from .spending import WORDS_PER_TOKEN


def headline(measured: Measured, bill: Bill | None) -> list[Inline]:
    """Say how many tokens the input takes, and their cost or else the rule of thumb's guess."""
    whole, tokenizer = measured.whole, measured.tokenizer
    if not whole.size.characters and not whole.size.tokens:
        return ["There is no text, so there are 0 tokens."]
    if measured.reuse and whole.size.tokens:
        return reuse_answer(measured.reuse)
    noun = _noun(measured)
    subject = f"this {noun} takes" if whole.rows == 1 else f"these {whole.rows:,} {noun}s take"
    about = "about " if measured.chats.estimated else ""
    claim: list[Inline] = [
        f"With {in_plain_words(tokenizer)}, {subject} {about}",
        parts.strong(counted(whole.size.tokens, "token")),
    ]
    if bill:
        return [*claim, f". {bill.sentence}."]
    if not _has_words(measured):
        return [*claim, "."]
    guess = round(whole.size.words / WORDS_PER_TOKEN)
    return [*claim, f"; the rule of thumb, 4 tokens for 3 words, says {guess:,}."]


def summary(measured: Measured, context: float, bill: Bill | None) -> Part:
    """Give the page's large figures: the tokens, their share of the window, and their cost."""
    whole, size, noun = measured.whole, measured.whole.size, _noun(measured)
    figures: list[tuple[str, Inline]] = [
        ("Tokens", size.tokens),
        ("Characters per token", f"{size.characters_per_token:.2f}"),
    ]
    if _has_words(measured):
        figures.append(
            (f"Words per token, against {WORDS_PER_TOKEN}", f"{size.words_per_token:.2f}")
        )
    window = f"Share of {context:,.0f} tokens"
    # A folder goes to a model whole, and a table a row at a time.
    is_whole = whole.rows == 1 or measured.folder
    if context and is_whole:
        figures.append((window, _share(size.tokens / context)))
    elif context:
        figures.append((f"{window}, longest {noun}", _share(whole.longest / context)))
        figures.append((f"{noun.title()}s that do not fit", whole.longer_than(context)))
    if bill:
        calls = counted(round(bill.pricing.calls), "call")
        each = "" if is_whole else f" with each {noun}"
        figures.append((f"Cost of {calls}{each}", bill.pricing.money(bill.cost)))
    return parts.stats(*figures)


def _noun(measured: Measured) -> str:
    if measured.rows and not measured.spending:
        return "row"
    if measured.chats.chats:
        return "chat"
    return "file" if measured.folder or measured.whole.rows > 1 else "text"


def _has_words(measured: Measured) -> bool:
    """Say whether words are counted. They are not for a chat's template, or for a folder."""
    return not measured.chats.chats and not measured.folder


def _share(share: float) -> str:
    return parts.percent(share) if share <= 1 else f"{share:,.0%}"
