from engine.tokenizers.catalogue import DEFAULT_TOKENIZER
from pages.sections.tokens_inspection import inspection_views
from pages.ui import show
from pages.ui.controls import more_options, text_box
from pages.ui.props import Effect
from pages.ui.token_view import token_view
from pages.ui.tokenizer_picker import open_tokenizer, special_toggle, tokenizer_picker
from pages.ui.view import current_view

EXAMPLE = "A model never reads letters. It gets tokens, so strawberry and 12345 arrive in pieces."
PRESETS = {
    "Leading space": "hello\n hello",
    "Paris, three cases": "in Paris, in paris, in PARIS",
    "A typo": "It is necessary. It is neccessary.",
    "A long word": "pneumonoultramicroscopicsilicovolcanoconiosis",
    "Code": "def mean(values):\n    return sum(values) / len(values)",
    "Emoji": "I ❤️ flamingos 🦩 and my family 👩‍👩‍👧",
}
# Where a newcomer goes next. The browser cuts these itself, so the first paint is no slower.
EFFECTS: list[Effect] = [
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

with text_box(EXAMPLE, PRESETS, ignored_by=("search", "card")) as row:
    name = tokenizer_picker(row)
    row.options_button()
with more_options("special") as row:
    special = special_toggle(row)

tokenizer = open_tokenizer(name)
with current_view().answer_slot:
    show.widget("tokens", {"type": "live_answer"})
token_view(tokenizer, special=special)

if current_view().get("token"):
    # These bring NumPy, which the first paint need not wait for.
    from engine.models.loading import load_model
    from pages.ui.token_card import selected_card

    model = None
    with show.guarded():
        model = load_model() if name == DEFAULT_TOKENIZER else None
    selected_card(tokenizer, model)
show.why(
    "A tokeniser cuts text into pieces from a fixed vocabulary, and the model gets only each "
    "piece's number, its id. The course tokeniser is Tokenglass's own small one, made for micro, "
    "the small model on the other pages."
)
inspection_views(tokenizer, special)
show.widget("effects", {"type": "start_here", "tokenizer": DEFAULT_TOKENIZER, "effects": EFFECTS})

show.explain(
    "How do I read the picture?",
    """
Common words are one token; rare words, typos and other scripts fall into several. A space usually
belongs to the word after it, so `hello` and `·hello` have nothing in common as far as the ids go.
Click a token for its card.

`·` is a space and `↵` a new line. Stripes mark a character that takes several tokens, each holding
some of its bytes. Text such as `<|endoftext|>` is ordinary text unless *Read special tokens* is on.
""",
)
