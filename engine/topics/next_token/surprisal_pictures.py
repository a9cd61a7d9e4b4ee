"""A text shaded by surprisal, and what the model expected where it was most surprised."""

from ... import limits
from ...models.base import Model
from ...models.surprisal import TextSurprisal, TokenSurprisal
from ...pictures import bars, parts, plots
from ...pictures.kinds.surprisals import Surprisals, SurprisalToken
from ...pictures.parts import Inline, Part, counted, percent
from ...pictures.picture import Picture
from ...pictures.prompts import model_footer
from ...tokenizers.base import Tokenizer

_LISTED = 5
# One chance in 65,536.
_DEEPEST_BITS = 16
_BITS = bars.Unit("{:.1f}".format, "{:g}".format, "~g")


def _finding(tokenizer: Tokenizer, result: TextSurprisal) -> list[Inline]:
    if not result.scored:
        return ["No token of this text has been predicted yet, so there is nothing to measure"]
    worst = _most_surprising(result)[0]
    token = parts.chip(tokenizer, worst.id)
    if any(one.is_bounded for one in result.tokens):
        least = f", at {worst.least_bits:.1f} bits{' or more' if worst.is_bounded else ''}"
        return ["The biggest surprise that the server shows is ", token, least]
    if worst.expected is None or worst.expected == worst.id:
        return ["The least certain token is ", token, ", and even that was the model's best guess"]
    expected = parts.chip(tokenizer, worst.expected)
    return ["The biggest surprise is ", token, ", where the model expected ", expected]


def surprisal_answer(model: Model, result: TextSurprisal) -> list[Inline]:
    scored = result.scored
    if not scored:
        return ["Type a few words to see which of them surprise the model."]
    guessed = f"{sum(token.id == token.expected for token in scored):,}"
    # Where a server did not name its best guess, that may have been right too.
    if any(token.expected is None and token.is_bounded for token in scored):
        guessed = f"at least {guessed}"
    at_least = "at least " if result.total_bits is None else ""
    average = result.least_bits / len(scored)
    return [
        parts.strong(f"The model guessed {guessed} of {counted(len(scored), 'token')}"),
        f", and its surprise averages {at_least}{average:.1f} bits a token.",
    ]


def surprisal_picture(model: Model, result: TextSurprisal, text: str) -> Picture:
    tokenizer, drawn = model.tokenizer, result.tokens[-limits.DRAWN_SURPRISALS :]
    shaded = Surprisals(
        type="surprisals",
        tokens=[
            SurprisalToken(
                label=tokenizer.label(token.id),
                bits=token.least_bits,
                at_least=token.is_bounded,
                expected=_expected_label(tokenizer, token),
                detail=_detail(tokenizer, token),
            )
            for token in drawn
        ],
        deepest=_DEEPEST_BITS,
    )
    legend = (
        "A deeper shade is a bigger surprise. Under each token are its surprisal in bits, where "
        "each bit halves the probability, and what the model expected: ✓ if it guessed right."
    )
    if len(drawn) < len(result.tokens):
        legend += f" The last {len(drawn)} of {len(result.tokens):,} tokens are drawn."
    columns = ["id", "token", "bits", "expected", "expected probability"]
    if result.total_bits is None:
        columns.append("bits at least")
    return Picture(
        _finding(tokenizer, result),
        [shaded, parts.legend(legend), *_biggest_surprises(tokenizer, result)],
        model_footer(model, result.prompt, text),
        columns,
        [
            (
                token.id,
                tokenizer.label(token.id),
                token.bits,
                None if token.expected is None else tokenizer.label(token.expected),
                token.expected_probability,
                token.least_bits,
            )[: len(columns)]
            for token in result.tokens
        ],
        main=True,
    )


def _most_surprising(result: TextSurprisal) -> list[TokenSurprisal]:
    return sorted(result.scored, key=lambda token: -(token.least_bits or 0))[:_LISTED]


def _biggest_surprises(tokenizer: Tokenizer, result: TextSurprisal) -> list[Part]:
    worst = _most_surprising(result)
    if not worst:
        return []
    labels = [tokenizer.label(token.id) for token in worst]
    bits = [token.least_bits or 0 for token in worst]
    shown = [f"{'≥' if one.is_bounded else ''}{one.least_bits:.1f}" for one in worst]
    chart = bars.Chart(labels, [bars.Series(bits, plots.ORANGE, shown=shown)])
    (drawn,) = bars.on_one_scale(
        [chart], title="Surprisal in bits", label_title="Token", unit=_BITS
    )
    table = parts.table(
        ["Token", "Best guess there", "Probability of that guess"],
        [
            (
                parts.chip(tokenizer, token.id),
                "not named" if token.expected is None else parts.chip(tokenizer, token.expected),
                percent(token.expected_probability) if token.expected_probability else "",
            )
            for token in worst
        ],
    )
    return [
        parts.columns(
            [parts.heading("The biggest surprises"), drawn],
            [parts.heading("What the model expected"), table],
        )
    ]


def _expected_label(tokenizer: Tokenizer, token: TokenSurprisal) -> str:
    if token.expected is None:
        return ""
    return "✓" if token.expected == token.id else tokenizer.label(token.expected)


def _detail(tokenizer: Tokenizer, token: TokenSurprisal) -> str:
    label = tokenizer.label(token.id)
    if token.least_bits is None:
        return f"{label} has nothing before it, so it was not predicted."
    at_most = "at most " if token.is_bounded else ""
    chance = f"{label} had a probability of {at_most}{parts.probability(2**-token.least_bits)}"
    if token.expected is None:
        return f"{chance}."
    if token.expected == token.id:
        return f"{chance}, and was the best guess."
    expected = parts.probability(token.expected_probability or 0)
    return f"{chance}. The model expected {tokenizer.label(token.expected)}, at {expected}."
