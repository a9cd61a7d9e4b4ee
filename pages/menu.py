"""The pages, in the order of the menu. Each has a script in this folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.settings import ROOT


@dataclass(frozen=True)
class Page:
    path: str
    name: str
    question: str
    # The parameters that it shares with other pages. It keeps the rest to itself.
    carries: Sequence[str] = ("text", "tokenizer")

    @property
    def script(self) -> Path:
        return ROOT / "pages" / f"{self.name.lower().replace(' ', '_')}.py"


_TEXT_AND_MODEL = ("text", "model")
_PROMPT_AND_MODEL = (*_TEXT_AND_MODEL, "messages", "chat")

MENU = {
    "Learn": [
        Page("", "Tokens", "How does a model see this text?"),
        Page("merges", "Merges", "How is this text cut into tokens?"),
        Page("embeddings", "Embeddings", "Which tokens are alike to a model?", carries=("model",)),
        Page("next-token", "Next token", "How do tokens become a prediction?", _PROMPT_AND_MODEL),
        Page(
            "trailing-space", "Trailing space", "What does a trailing space do?", _PROMPT_AND_MODEL
        ),
        Page(
            "glitch-tokens",
            "Glitch tokens",
            "Which tokens did the model never learn?",
            _TEXT_AND_MODEL,
        ),
        Page("numbers", "Numbers", "How does a model see a number?", carries=("tokenizer",)),
        Page("spelling", "Spelling", "Can a model see letters?", carries=("tokenizer", "model")),
        Page("languages", "Languages", "Does every language cost the same?", carries=()),
        Page("lesson", "Lesson", "How do tokens shape a model?", carries=()),
    ],
    "Tools": [
        Page("compare", "Compare", "How do tokenisers differ on this text?", carries=("text",)),
        Page("train-bpe", "Train BPE", "Where do tokens come from?", carries=("tokenizer",)),
        Page("cost", "Cost", "What does this text cost?"),
        Page("prompt-check", "Prompt check", "Is there a trap in this prompt?", _PROMPT_AND_MODEL),
        Page("deck", "Deck", "Which views make your talk?", carries=()),
    ],
}

PAGES = {page.path: page for pages in MENU.values() for page in pages}


def page_after(page: Page) -> Page:
    """Return the next page of the menu. The first follows the last."""
    order = list(PAGES)
    return PAGES[order[(order.index(page.path) + 1) % len(order)]]
