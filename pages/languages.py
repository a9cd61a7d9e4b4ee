from engine.files.parallel import shipped_passage
from engine.topics.languages import reports
from engine.topics.languages.cost_pictures import languages_table
from engine.topics.languages.handful_pictures import usual_handful
from engine.topics.languages.premiums import (
    Language,
    Premiums,
    Usage,
    has_shipped_counts,
    shipped_premiums,
)
from pages.sections.languages_bits import show_bits
from pages.sections.languages_text import OUR_PASSAGE, OwnText, own_text, translations
from pages.ui import layout, show
from pages.ui.controls import controls, more_options, text_box
from pages.ui.model_picker import RECORDED
from pages.ui.tokenizer_picker import nth_tokenizer_picker, open_tokenizer
from pages.ui.view import current_view

DEFAULTS = ["course", "o200k"]
EXAMPLES = ("hin", "spa", "zho-CN", "arb", "rus", "swa")
PRESETS = {
    "Our passage": "",
    "Our passage, to edit": shipped_passage().as_lines(),
    "A question": "English: Where is the bus?\nGerman: Wo ist der Bus?\nRussian: Где автобус?",
}
WHY = """
A tokeniser spends its vocabulary on the text that it saw most: for the course tokeniser, the small
one made for this app, that is English alone. Other languages are left in short pieces, down to
single bytes, so the same meaning costs more, takes longer and fills the context window sooner.
"""
view = current_view()


def premiums_of(*names: str) -> list[Premiums]:
    """Give each tokeniser's premiums, all on one text, so that they can be compared."""
    if all(map(has_shipped_counts, names)):
        return [shipped_premiums(name) for name in names]
    tokenizers = [open_tokenizer(name) for name in names]
    if own is None:
        show.note("A tokeniser with no shipped counts is measured on your text. See it below.")
        raise show.Waiting
    return [translations(tokenizer, own).result for tokenizer in tokenizers]


def language_in(premiums: Premiums) -> Language:
    """Give the language that was picked, or else the search's best match."""
    found = premiums.search(query)
    return premiums.chosen(view.get("language", found[0].code if found else ""))


def menu_of(premiums: Premiums) -> dict[str, str]:
    return {x.code: x.name for x in sorted(premiums.languages, key=lambda x: x.name)}


def show_chart(premiums: Premiums) -> None:
    chosen, found = language_in(premiums), premiums.search(query)
    with picker, controls("language") as row:
        row.choice("language", "Language", menu_of(premiums), default=chosen.code, falls_back=True)
    with examples, controls("examples") as row:
        for language in filter(None, map(premiums.find, EXAMPLES)):
            row.button(language.name, {"language": language.code, "search": None}, preset=True)
    wanted = view.raw("language", chosen.code)
    if premiums.shipped and wanted != chosen.code:
        show.problem(
            f"There is no language with the code {wanted[:60]!r}. Choose one from the menu."
        )
    report = reports.premiums([premiums], chosen.code, found=[x.code for x in found])
    show.picture("premiums", report.picture)
    show.notes(report.notes)
    if found:
        show.content(languages_table(found))
    elif query.strip():
        show.note("No language has that in its name.")


def show_handful(each: list[Premiums]) -> None:
    usual = usual_handful(each[0], language_in(each[0]))
    with controls("handful") as row:
        codes = row.several("handful", "A handful", menu_of(each[0]), usual)
    if codes:
        show.report(reports.handful(each, codes), leads=False)


def show_consequences(premiums: Premiums) -> None:
    usual = Usage()
    with controls("usage") as row:
        usage = Usage(
            price=row.number("price", "$ a million tokens", usual.price, 0, 1e6),
            context=row.number("context", "Window", usual.context, 1, 1e9),
            speed=row.number("speed", "Tokens a second", usual.speed, 0.01, 1e6),
        )
    show.report(reports.language_cost(premiums, language_in(premiums).code, usage), leads=False)


first, second = [*view.get_all("tokenizer", DEFAULTS), ""][:2]
picker = layout.block("language")
with layout.row("under-box"):
    examples = layout.block("examples")
    with controls("tokenizer") as row:
        nth_tokenizer_picker(row, 0, "Tokeniser", DEFAULTS)
        row.options_button()
with more_options("comparison") as row:
    nth_tokenizer_picker(row, 1, "Compare with", DEFAULTS, "Nothing")
    query = row.text("search", "Search", placeholder="Language or script", clears=["language"])
charts = layout.block("charts")

# The text is read first, since the charts above may be measured on it.
own: OwnText | None = OUR_PASSAGE
title = "See the tokens, in our passage or in your own text"
if shows_text := layout.experiment("text", title, opened_by=["text"]):
    show.say(
        "Type one language on each line, as in “German: Guten Morgen”, or paste columns from a "
        "spreadsheet. With the box empty you see our passage. Our examples are model-translated."
    )
    # Shipped counts and the recorded bits were measured on other sentences.
    fixed = ["bits"] if view.raw("model", RECORDED) == RECORDED else []
    if all(map(has_shipped_counts, filter(None, (first, second)))):
        fixed += ["premiums", "handful", "consequences", "comparison"]
    with text_box("", PRESETS, rows=3, ignored_by=fixed):
        pass
    own = None
    with show.guarded():
        own = own_text()

alone: list[Premiums] = []
both: list[Premiums] = []
with charts:
    with show.section("chart"):
        alone = premiums_of(first)
        show_chart(alone[0])
    show.why(WHY)
    with show.section("second"):
        both = premiums_of(first, second) if alone and second else []
    if alone:
        # Two tokenisers may have had to be measured on another text than the chart's.
        stated = both if both and both[0].source == alone[0].source else alone
        show.answer(reports.premiums(stated, language_in(alone[0]).code).answer)
        with show.section("handful"):
            show_handful(both or alone)

with show.section("own"):
    if own and shows_text:
        cut = translations(open_tokenizer(first), own)
        show.report(cut, leads=False)
        if alone and alone[0].shipped and cut.result.source != shipped_passage().source:
            show.picture("own", reports.premiums([cut.result], main=False).picture)

title = "What does that mean in money and time?"
if alone and layout.experiment("consequences", title, opened_by=["price", "context", "speed"]):
    with show.section("consequences"):
        show_consequences(alone[0])
if own and layout.experiment("bits", "Does a model also find it harder?", opened_by=["model"]):
    with show.section("bits"):
        show_bits(own, language_in(alone[0]).code if alone else "")
# Every link names the tokenisers, so only a choice of others opens this.
opened_by = [] if [first, second] == DEFAULTS else ["tokenizer"]
if both and layout.experiment("comparison", "Is another tokeniser fairer?", opened_by=opened_by):
    with show.section("comparison"):
        show.report(reports.comparison(both, language_in(both[0]).code), leads=False)

show.explain(
    "Where do these figures come from?",
    """
A language's **premium** is its tokens divided by English's, for the same sentences. Most scripts
need two or three bytes for a letter, so a tokeniser that falls back on bytes costs most for them.
Petrov and others (2023) found premiums of up to 15.

The counts are of [NTREX-128](https://github.com/MicrosoftTranslator/NTREX) (Federmann, Kocmi and
Xin, 2022; CC BY-SA 4.0): English news, translated by people. Translations tend to run a little
longer than their source. A tokeniser that replaces what it cannot read with one **unknown token**
looks cheap because the meaning is gone, so those languages are flagged.
""",
)
