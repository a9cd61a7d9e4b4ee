"""The Cost page's menu of vendors' models, and its fields for prices."""

from engine.tokenizers.catalogue import DEFAULT_TOKENIZER
from engine.topics.cost.billing import Pricing
from engine.topics.cost.vendors import (
    SUGGESTED_MODEL,
    VendorModel,
    tokenizer_for,
    vendor_model,
    vendor_models,
)

from ..ui import show
from ..ui.access import TOKENIZER, is_allowed
from ..ui.controls import Options, controls
from ..ui.props.controls import Menu
from ..ui.view import current_view

# What a vendor's model brings with it.
_SET_BY_THE_MODEL = ("tokenizer", "context", "price", "cached_price", "output_price")
_HIGHEST_PRICE = 10**6


def chosen_model() -> VendorModel | None:
    """Give the view's model. An unknown name gets a message, and the page goes on without it."""
    with show.guarded():
        if name := current_view().get("billed_as"):
            return vendor_model(name)
    return None


def usual_tokenizer(model: VendorModel | None) -> str:
    """Name the model's tokeniser, or the nearest that this server offers."""
    names = tokenizer_for(model), tokenizer_for(vendor_model(SUGGESTED_MODEL))
    return next((name for name in names if is_allowed(TOKENIZER, name)), DEFAULT_TOKENIZER)


def model_menu(row: Options) -> None:
    options = [("", "your own prices", "")]
    options += [(name, name, model.vendor) for name, model in vendor_models().items()]
    menu = Menu(type="choice", name="billed_as", label="Billed as", default="", options=options)
    row.add(menu | {"clears": _SET_BY_THE_MODEL})


def price_fields(row: Options, model: VendorModel | None, *, with_cache: bool) -> Pricing:
    """Draw the fields for prices, each filled in with the vendor's, and return what they hold."""

    def typed(name: str, label: str, usual: float) -> float | None:
        price = row.number(name, label, usual, 0, _HIGHEST_PRICE)
        return None if price == usual else price

    price = typed("price", "Price per million tokens", Pricing(model).rates()[0])
    if not model and not price:
        return Pricing()
    _, cached, output = Pricing(model, price).rates()
    return Pricing(
        model,
        price,
        typed("cached_price", "Cached", cached) if with_cache else None,
        typed("output_price", "Output", output),
        row.integer("reply", "Tokens in a reply", 0, 0, 10**9),
        row.number("calls", "Calls", 1, 1, 10**12),
    )


def offer_real_model() -> None:
    name = usual_tokenizer(vendor_model(SUGGESTED_MODEL))
    changes = {"billed_as": SUGGESTED_MODEL, "_load": TOKENIZER + name}
    with controls("real-model") as row:
        row.button(f"Bill it as {SUGGESTED_MODEL}", dict.fromkeys(_SET_BY_THE_MODEL) | changes)
