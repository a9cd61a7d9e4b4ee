"""Record today's prices of vendors' text models from the installed genai-prices, with no request.

pip install --upgrade genai-prices && python -m scripts.record_prices
"""

import re
from datetime import UTC, datetime
from decimal import Decimal

import genai_prices
import tiktoken
from genai_prices.data import providers
from genai_prices.types import TieredPrices

from engine.files.recorded import write_recorded

# Each vendor's own models, as against those of others that it resells.
_OWN_MODELS = {
    "openai": r"gpt-|o\d",
    "anthropic": "claude-",
    "google": "gemini-",
    "deepseek": "deepseek-",
    "mistral": r"[a-z]+[sx]tral",
    "x-ai": "grok-",
}
# These are for sound, pictures or embeddings, or are variants of a model that is listed.
_NOT_FOR_TEXT = re.compile(
    "audio|banana|embed|image|live|omni|realtime|robotics|transcribe|tts|vision|voice|voxtral|ft-|:"
)
# tiktoken knows OpenAI's.
_TOKENIZERS = {
    "deepseek-chat-v3-0324": "deepseek-v3",
    "deepseek-r1": "deepseek-r1",
    "deepseek-v4-flash": "deepseek-v4",
    "deepseek-v4-pro": "deepseek-v4",
    "mistral-7b": "mistral-7b",
    "mistral-nemo": "mistral-nemo",
    "mistral-small-2603": "mistral-small4",
}


def tokenizer_of(model: str) -> str | None:
    try:
        return tiktoken.encoding_name_for_model(model).removesuffix("_base")
    except KeyError:
        return _TOKENIZERS.get(model)


def tiers_of(price: Decimal | TieredPrices) -> list[tuple[int, float]]:
    """List each price with the length of prompt, in tokens, from which it applies."""
    if isinstance(price, TieredPrices):
        return [(0, float(price.base)), *((tier.start, float(tier.price)) for tier in price.tiers)]
    return [(0, float(price))]


def main() -> None:
    # Some vendors charge less at night.
    noon = datetime.now(UTC).replace(hour=12, minute=0, second=0, microsecond=0)
    by_id, models = {provider.id: provider for provider in providers}, {}
    for vendor, own in _OWN_MODELS.items():
        for model in by_id[vendor].models:
            if model.deprecated or not re.match(own, model.id) or _NOT_FOR_TEXT.search(model.id):
                continue
            prices = model.get_prices(noon)
            if prices.input_mtok and prices.output_mtok:
                cached = prices.cache_read_mtok or prices.input_mtok
                rates = map(tiers_of, (prices.input_mtok, cached, prices.output_mtok))
                about = by_id[vendor].name, tokenizer_of(model.id), model.context_window
                models[model.id] = [*about, *rates]
    write_recorded(
        "prices",
        models,
        command="python -m scripts.record_prices",
        seed=None,
        run_settings={
            "date": f"{noon.day} {noon:%B %Y}",
            "time": noon.isoformat(),
            "library": f"genai-prices {genai_prices.__version__}",
            "results": ["vendor", "tokenizer", "context", "input", "cached", "output"],
        },
        input_sha256={},
    )


if __name__ == "__main__":
    main()
