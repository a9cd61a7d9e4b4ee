"""Where a newcomer goes next: the four effects, each with an example to edit."""

from engine.tokenizers.catalogue import DEFAULT_TOKENIZER

from ..ui import show
from ..ui.props import Effect

_EFFECTS: list[Effect] = [
    {
        "page": "trailing-space",
        "title": "A trailing space",
        "example": "Once upon a ",
        "field": "text",
        "lead": "A space belongs to the next word. Left on its own, it can wreck the answer.",
    },
    {
        "page": "glitch-tokens",
        "title": "Glitch tokens",
        "example": "Hi ZippyMarmotBaron",
        "field": None,
        "lead": "Some tokens are in the vocabulary, though the model never met them in training.",
    },
    {
        "page": "numbers",
        "title": "Fragile arithmetic",
        "example": "2019 + 2091",
        "field": "text",
        "lead": "Numbers are cut unevenly, so their digits do not line up.",
    },
    {
        "page": "spelling",
        "title": "Miscounted letters",
        "example": "strawberry",
        "field": "text",
        "lead": "A model gets ids, and an id does not say which letters are in it.",
    },
]


def start_here() -> None:
    """Show the opening examples. The browser cuts them itself, so the first paint is no slower."""
    show.widget(
        "effects", {"type": "start_here", "tokenizer": DEFAULT_TOKENIZER, "effects": _EFFECTS}
    )
