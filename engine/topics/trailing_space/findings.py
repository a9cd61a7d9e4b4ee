"""What a result shows, in sentences that are true of that result."""

from ...models.base import Model
from ...models.healing.next_byte import Healing, NextByte
from ...models.prefix_cache import shared_length
from ...models.typed_prompt import TypedPrompt
from ...pictures.parts import Inline, chip, chips_of, percent, plain_chip, strong
from ...pictures.ranges import between
from ...tokenizers.chats.templates import render
from ...tokenizers.text.labels import is_whole_text
from .healing_pictures import byte_label
from .predictions import Prediction, TrailingSpace

# These often follow a lone space, and their labels mean nothing to a newcomer.
_GLOSSES = {b"\n": ", a line break", "\u00a0".encode(): ", a no-break space"}


def argmax_chip(side: Prediction) -> Inline:
    return chip(side.model.tokenizer, side.argmax) if side.has_argmax else "part of a character"


def space_finding(result: TrailingSpace) -> list[Inline]:
    """Say what the space does to the likeliest token."""
    tokenizer = result.without.model.tokenizer
    before, after = result.without, result.with_space
    if result.space_was_expected:
        return [
            "Here the space does no harm: the model would have written it, and goes on with ",
            argmax_chip(after),
        ]
    if argmax_chip(before) == argmax_chip(after):
        return ["One trailing space leaves the best guess at ", argmax_chip(after)]
    data = tokenizer.vocabulary[after.argmax] if after.has_argmax else b""
    gloss = _GLOSSES.get(data, "" if is_whole_text(data) else ", which is part of a character")
    return [
        "One trailing space turns the best guess from ",
        argmax_chip(before),
        " into ",
        argmax_chip(after),
        gloss,
    ]


def space_answer(result: TrailingSpace) -> list[Inline]:
    """Say how much of the prediction the space changes."""
    if result.space_was_expected:
        chance = percent(float(result.without.probabilities.max()))
        return [
            strong("This time the space is what the model expected"),
            f": it gave {chance} to a space on its own.",
        ]
    changed = result.overlap(result.with_space).complement
    amount = "most" if changed.low > 0.5 else "part" if changed.low > 0.1 else "little"
    if amount == "little" and changed.high > 0.1:
        amount = "an uncertain part"
    return [
        strong(f"A space at the end changes {amount} of the prediction"),
        f": {between(changed)} of the probability moves to other tokens.",
    ]


def space_reason(result: TrailingSpace) -> str:
    """Explain the result in two sentences, which hold none of the user's text."""
    if result.leads_to_a_number:
        return (
            "This model's tokeniser never joins a space to this digit, so a number starts with a "
            "space on its own. The trailing space is right if a number comes next, but it rules "
            "out nearly every word."
        )
    if result.space_was_expected:
        return (
            "Most words carry their space inside their own token. What the model expects here "
            "does not, so it writes the space separately, just as you did."
        )
    before, after = (between(side.spaced_share) for side in (result.without, result.with_space))
    is_exact = result.without.distribution.is_whole
    change = f"goes from {before} to {after}" if is_exact else f"is {after}, and was {before}"
    return (
        "A word's token already holds the space before it, shown as a dot. Once you have typed "
        f"that space, the chance of such a token {change}."
    )


def healing_note(result: TrailingSpace) -> str:
    return (
        "Healing takes the space off again, and allows only tokens that start with one. That "
        f"keeps {between(result.overlap(result.healed))} of the original prediction, where the "
        f"trailing space keeps {between(result.overlap(result.with_space))}."
    )


def chat_note(model: Model, typed: TypedPrompt) -> str | None:
    """Say so if this chat could not really end in the space that is being tried."""
    if typed.chat is None:
        return None
    if typed.chat.ending != "prefill":
        return (
            "This chat does not end in a prefill, so the space is tried after the template's last "
            "token. Add a last message from the assistant to try it there."
        )
    conversation = typed.chat.conversation
    spaced = conversation.with_content(-1, f"{conversation.messages[-1].content} ")
    if render(model.tokenizer, spaced, "prefill").endswith(" "):
        return None
    return (
        "This template trims a prefill, so a trailing space never reaches the model. The side with "
        "the space shows what would happen if it did."
    )


def confidence_note(result: TrailingSpace) -> str | None:
    """Warn that a lower entropy is not good news, unless the space belongs there."""
    belongs = result.space_was_expected or result.leads_to_a_number
    before, after = result.without.entropy, result.with_space.entropy
    if belongs or not (before and after and after.high < before.low):
        return None
    return (
        "The model is more confident after the space, which does not make it better: it is sure "
        "of what follows a lone space, and that is seldom your next word."
    )


def cut_word_answer(healing: Healing) -> list[Inline]:
    def best(reading: NextByte) -> list[Inline]:
        chance = percent(reading.probabilities.max())
        return [plain_chip(byte_label(reading.argmax)), f" at {chance}"]

    same = healing.unhealed.argmax == healing.healed.argmax
    claim = "leaves the best guess as it was" if same else "changes what the model writes next"
    return [
        strong(f"Healing {claim}"),
        ": ",
        best(healing.unhealed),
        " becomes ",
        best(healing.healed),
        ".",
    ]


def cut_word_reason(model: Model, healing: Healing) -> list[Inline]:
    """Say how far back the likeliest whole text is cut differently from the prompt."""
    tokenizer, likeliest = model.tokenizer, healing.likeliest[0].ids
    own = healing.prompt.ids[len(healing.shared) :]
    same = shared_length(own, likeliest)
    if same == len(own):
        return [
            "The likeliest way to go on keeps all of the prompt's tokens, and adds ",
            chips_of(tokenizer, likeliest[same:]),
            ". So the prompt ends where a token would end anyway.",
        ]
    undone = len(own) - same
    if undone > 1:
        remedy = f"To find it, healing has to back up {undone} tokens, not one."
    elif len(likeliest) - same > 1:
        remedy = "Allowing only tokens that start like the last one would not find it."
    else:
        remedy = "Backing up one token is enough to find it."
    return [
        "The prompt ends in ",
        chips_of(tokenizer, own[same:]),
        ", but the likeliest way to go on is cut as ",
        chips_of(tokenizer, likeliest[same:]),
        f". {remedy}",
    ]
