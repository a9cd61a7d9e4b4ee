"""What do requests cost, at a vendor's prices or at the user's own?"""

import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from ...errors import TokenglassError
from ...notes import Advice, Note
from ...pictures import parts
from ...pictures.picture import Picture, footer
from ...questions import defaults
from ...tokenizers.catalogue import DEFAULT_TOKENIZER
from ...typed_numbers import number_from
from .vendors import SUGGESTED_MODEL, VendorModel, vendor_model


class Request(NamedTuple):
    """The tokens of one request."""

    input: int
    # Those of the input that a prompt cache could reuse.
    cached: int = 0
    output: int = 0


@dataclass(frozen=True)
class Pricing:
    """How requests are billed. A price is for a million tokens, and overrides the vendor's."""

    model: VendorModel | None = None
    price: float | None = None
    cached_price: float | None = None
    output_price: float | None = None
    # The length of the reply to a request that holds none.
    reply: int = 0
    # How often all the requests are sent.
    calls: float = 1

    def __post_init__(self) -> None:
        given = (self.price, self.cached_price, self.output_price, self.reply, self.calls)
        if not all(0 <= number < math.inf for number in given if number is not None):
            raise TokenglassError(
                "A price, a reply's length or a number of calls must be 0 or more."
            )

    @property
    def is_priced(self) -> bool:
        return bool(self.model or self.price or self.cached_price or self.output_price)

    @property
    def context(self) -> int:
        """Give the default context window, or 0 for a vendor's model whose own is not recorded."""
        return (self.model.context or 0) if self.model else defaults.CONTEXT

    def rates(self, input_tokens: int = 0) -> tuple[float, float, float]:
        """Give the prices of input, cached input and output for a request of this length.

        With no vendor, a price that is not given is that of input.
        """
        listed = [self.price or 0.0] * 3
        if model := self.model:
            listed = [rate.at(input_tokens) for rate in (model.input, model.cached, model.output)]
        return (
            listed[0] if self.price is None else self.price,
            listed[1] if self.cached_price is None else self.cached_price,
            listed[2] if self.output_price is None else self.output_price,
        )

    def money(self, amount: float) -> str:
        """Write an amount with cents, or with as many decimals as a small one needs.

        >>> [Pricing().money(amount) for amount in (1234.5, 0.0125, 0.5, 3e-7, 0)]
        ['1,234.50', '0.0125', '0.50', '0.0000003', '0.00']
        """
        decimals = 2 - math.floor(math.log10(amount)) if 0 < amount < 1 else 2
        whole, _, fraction = f"{amount:,.{decimals}f}".partition(".")
        return f"{'$' if self.model else ''}{whole}.{fraction.rstrip('0'):0<2}"


def pricing_from(
    billed_as: str | None,
    price: float | str | None,
    cached_price: float | str | None,
    output_price: float | str | None,
    reply: int,
) -> Pricing:
    """Look up a vendor's model by name, and read prices as people type them, such as "$2.50"."""
    given, cached, output = (
        None if one is None else number_from(one, "price")
        for one in (price, cached_price, output_price)
    )
    return Pricing(vendor_model(billed_as) if billed_as else None, given, cached, output, reply)


class Line(NamedTuple):
    tokens: int
    cost: float


@dataclass(frozen=True)
class Bill:
    pricing: Pricing
    # The input that a cache could reuse is apart from the rest.
    input: Line
    cached: Line
    output: Line
    # The whole cost if no cache is used.
    cost: float
    # Whether the tokens may not be those that would be billed.
    is_estimate: bool

    @property
    def cost_with_cache(self) -> float:
        return self.input.cost + self.cached.cost + self.output.cost

    @property
    def sentence(self) -> str:
        pricing = self.pricing
        whose = f"As {pricing.model.name}" if pricing.model else "At your prices"
        what = "this costs" if pricing.calls == 1 else f"{pricing.calls:,.0f} calls cost"
        what += " about" if self.is_estimate else ""
        cached = f", or at best {pricing.money(self.cost_with_cache)} with a prompt cache"
        return f"{whose}, {what} {pricing.money(self.cost)}{cached if self.cached.tokens else ''}"


def bill_for(requests: Counter[Request], pricing: Pricing, *, is_estimate: bool = False) -> Bill:
    """Price requests, each given with the number of times that it occurs."""
    tokens, costs, uncached = [0, 0, 0], [0.0, 0.0, 0.0], 0.0
    for request, times in requests.items():
        amounts = request.input - request.cached, request.cached, request.output or pricing.reply
        rates, millions = pricing.rates(request.input), times * pricing.calls / 1e6
        for kind, (amount, rate) in enumerate(zip(amounts, rates, strict=True)):
            tokens[kind] += round(amount * times * pricing.calls)
            costs[kind] += amount * rate * millions
        uncached += (request.input * rates[0] + amounts[2] * rates[2]) * millions
    fresh, cached, output = map(Line, tokens, costs)
    return Bill(pricing, fresh, cached, output, uncached, is_estimate)


def bill_picture(bill: Bill, tokenizer: str) -> Picture:
    """Draw the bill as a table. Where prices rise with a request's length, it has their mean."""
    pricing = bill.pricing
    lines = {"Input": bill.input, "Cached input": bill.cached, "Output": bill.output}
    rows = [
        (
            name,
            line.tokens,
            round(line.cost / line.tokens * 1e6, 6) if line.tokens else rate,
            line.cost,
        )
        for (name, line), rate in zip(lines.items(), pricing.rates(), strict=True)
    ]
    shown = [(name, n, pricing.money(price), pricing.money(cost)) for name, n, price, cost in rows]
    is_typed = (pricing.price, pricing.cached_price, pricing.output_price) != (None, None, None)
    sources = ["your own"] * is_typed + ([pricing.model.source] if pricing.model else [])
    return Picture(
        [bill.sentence],
        [
            parts.table(["Billed as", "Tokens", "Price", "Cost"], shown),
            parts.legend("Prices are for a million tokens."),
        ],
        footer(tokenizer=tokenizer, prices=", and ".join(sources)),
        ["billed as", "tokens", "price", "cost"],
        rows,
    )


def billing_notes(tokenizer: str, pricing: Pricing, bill: Bill | None) -> list[Note]:
    """Say where the tokens that are counted are not those that would be billed."""
    notes: list[Note] = []
    model = pricing.model
    if model and not model.is_counted_by(tokenizer):
        whose = (
            f"uses {model.tokenizer}" if model.tokenizer else "has no tokeniser that is known here"
        )
        notes.append(
            f"{model.name} {whose}, and this is counted with {tokenizer}, so the tokens and the "
            "cost are rough estimates."
        )
    elif tokenizer == DEFAULT_TOKENIZER:
        notes.append(
            Advice(
                "Nobody bills for the course tokeniser: it is a small one, made for teaching.",
                page="",
                command=f"For a real one, add --billed-as {SUGGESTED_MODEL}.",
                python=f"For a real one, pass billed_as={SUGGESTED_MODEL!r}.",
            )
        )
    if bill and bill.cached.tokens:
        notes.append(
            "The cost with a cache is the lowest possible: vendors cache only long prefixes, for "
            "a limited time, and some charge extra to store one."
        )
    return notes
