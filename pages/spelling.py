from engine.models.catalogue import MODELS
from engine.questions.texts import Text
from engine.tokenizers.text.letters import check_letter, commonest_letter
from engine.topics.spelling import reports
from engine.topics.spelling.letters import words_in
from engine.topics.spelling.presets import SPELLING_PRESETS, SpellingPreset
from engine.topics.spelling.questions import QUESTIONS
from pages.sections import ask
from pages.sections.spelling_answers import show_answers, show_recorded_answers, show_scores
from pages.sections.spelling_probe import show_probe
from pages.ui import layout, show
from pages.ui.access import MODEL, TOKENIZER, is_allowed
from pages.ui.controls import Changes, controls, more_options, opened_text, text_box
from pages.ui.model_picker import model_picker, open_model
from pages.ui.tokenizer_picker import open_tokenizer, tokenizer_picker


def changes_of(preset: SpellingPreset) -> Changes:
    """Name a preset's letter only if it is not the commonest, since it stays for the next word."""
    changes = {key: value for key, value in vars(preset).items() if value}
    is_usual = preset.letter == commonest_letter("".join(words_in(preset.text)))
    return changes | {"letter": None} if is_usual else changes


EXAMPLE = next(iter(SPELLING_PRESETS.values()))
PRESETS = {
    label: changes_of(preset)
    for label, preset in SPELLING_PRESETS.items()
    if preset.tokenizer is None or is_allowed(TOKENIZER, preset.tokenizer)
}

with text_box(
    EXAMPLE.text, PRESETS, ignored_by=("scores", "accuracy", "models", "guess", "auc")
) as row:
    tokenizer_name = tokenizer_picker(row)
    row.options_button()
with more_options("letter") as row:
    letter = row.text("letter", "Highlight the letter", placeholder="the commonest")

words: list[Text] = []
hidden = None
with show.section("tokens"):
    check_letter(letter)  # here, so that no model is asked about a bad one
    text = opened_text()
    words = [Text(word, notes=text.notes) for word in words_in(text.content)]
    if words:
        as_typed = row.view.raw("letter", letter)
        hidden = reports.hidden_letters(open_tokenizer(tokenizer_name), words, as_typed)
        show.report(hidden)
        letter = hidden.result
    else:
        show.answer("The box is empty. Type a word, or try a preset.")
show.why(
    "A model gets one number for each token, and the number says nothing of the letters inside, so "
    "to count them it must know each token's spelling by heart. The course tokeniser, which is "
    "built in, hides letters just as a chatbot's does."
)

show.heading("Ask a model, with the word as written and spelled out")
with controls("ask") as row:
    model_name = model_picker(row, recorded=MODELS)
    kind = row.tabs("question", "Question", QUESTIONS)
model = None
with show.section("answers"):
    with show.guarded():
        if is_allowed(MODEL, model_name) or model_name not in MODELS:
            model = open_model(model_name)
    if words and model:
        show_answers(model, kind, words, letter)
    elif words:
        show_recorded_answers(model_name, kind, words, letter)

ask.section("Does a chat model get it right?", ("count", "reverse"), words, letter)
if layout.experiment("scores", "How often is it right, and how do larger models do?"):
    with show.section("scores"):
        show_scores(model_name, model, kind)
if hidden and layout.experiment("apart", "Why does spelling a word out help?"):
    with show.section("apart"):
        show.picture("apart", hidden.pictures["apart"]())
if layout.experiment(
    "probe", "What has the model learned of spelling anyway?", opened_by=["search", "token"]
):
    with show.section("probe"):
        show_probe(model_name, model)

show.explain(
    "What is going on?",
    """
Kalai and others (2025) report large models finding two or three Ds in DEEPSEEK, and name tokens as
one cause. Spelling a word out puts its letters in view, but a model must still know how to use
them. micro-tuned was taught how, by fine-tuning. The larger models here were not: each only reads
six solved examples before the question, with its own tokeniser. The CSV has the exact prompts.

The probe, after Kaushal and Mahowald (2022), is a weighted sum of a token's embedding, one for each
letter. Its score, the **AUC**, is how often a token with the letter outscores one without. Long
tokens have more of every letter, so the second control shows what length alone would score.
""",
)
