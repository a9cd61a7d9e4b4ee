"""Vendors' models, with their tokenisers and prices as scripts/record_prices.py recorded them."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache

from ...errors import TokenglassError
from ...files.recorded import open_recorded
from ...tokenizers.catalogue import DEFAULT_TOKENIZER

# The model that is offered first, and the tokeniser that counts for one whose own is not known.
SUGGESTED_MODEL = "gpt-5"
_ESTIMATING_TOKENIZER = "o200k"
# A log names a snapshot, such as gpt-4o-2024-08-06. Only one with prices of its own is listed.
_SNAPSHOT = re.compile(r"-20\d\d-?\d\d-?\d\d\Z")


@dataclass(frozen=True)
class Rate:
    """Dollars for a million tokens, which some vendors raise for all of a long request."""

    # Each price, after the number of input tokens beyond which it applies. The first is from 0.
    tiers: tuple[tuple[int, float], ...]

    def at(self, input_tokens: int) -> float:
        applying = (price for start, price in reversed(self.tiers) if input_tokens > start)
        return next(applying, self.tiers[0][1])


@dataclass(frozen=True)
class VendorModel:
    name: str
    vendor: str
    # None if it is not public, or not in our catalogue.
    tokenizer: str | None
    context: int | None
    input: Rate
    # The same as `input` where there is no discount.
    cached: Rate
    output: Rate
    # When the prices held, and whose list they are from.
    source: str

    def is_counted_by(self, tokenizer: str) -> bool:
        """Tell whether this names the model's own tokeniser, as "o200k" and "gpt-4o" do gpt-5's."""
        alike = vendor_models().get(tokenizer)
        name = alike.tokenizer if alike else tokenizer.removesuffix("_base")
        return self.tokenizer is not None and name == self.tokenizer


@cache
def vendor_models() -> dict[str, VendorModel]:
    with open_recorded("prices") as content:
        source = "{date}, from {library}".format(**content["settings"])
        models = {}
        for name, (vendor, tokenizer, context, *rates) in content["results"].items():
            given, cached, output = (Rate(tuple(map(tuple, tiers))) for tiers in rates)
            models[name] = VendorModel(
                name, vendor, tokenizer, context, given, cached, output, source
            )
        return models


def vendor_model(name: str) -> VendorModel:
    """Find a model by its name or a snapshot's, or else suggest the nearest names."""
    typed = name.strip().lower()
    if found := vendor_models().get(typed) or vendor_models().get(_SNAPSHOT.sub("", typed)):
        return found
    near = get_close_matches(name[:80].lower(), vendor_models(), cutoff=0.5)
    advice = f"The nearest names are {', '.join(near)}" if near else f"Try {SUGGESTED_MODEL}"
    raise TokenglassError(f"There are no prices for {name[:60]!r}. {advice}; or give your own.")


def tokenizer_for(model: VendorModel | None) -> str:
    """Name the tokeniser to count with, if the user has not chosen one."""
    return (model.tokenizer or _ESTIMATING_TOKENIZER) if model else DEFAULT_TOKENIZER
