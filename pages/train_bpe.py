import hashlib
from pathlib import Path

from engine import limits
from engine.pictures.parts import counted
from engine.topics.train_bpe import reports
from engine.topics.train_bpe.saving import write_trained
from engine.topics.train_bpe.steps import Learning
from pages.sections.train_bpe_choices import ask_for_corpus, credit_example, draw_choices
from pages.ui import layout, show
from pages.ui.props import Learned
from pages.ui.remembered import remembered
from pages.ui.trained_tokenizer import cache_trained, trained_fingerprint

WHY = {
    "bpe": (
        "BPE starts with one token for each byte, and each merge adds a token for whatever pair is "
        "commonest in its training text, with no idea of meaning. The course tokeniser, which the "
        "other pages start with, was made in just this way from English textbooks and stories."
    ),
    "wordpiece": (
        "WordPiece divides a pair's count by the counts of its two halves, so it first joins what "
        "is seldom seen apart. It keeps only the vocabulary, and cuts a new word by taking the "
        "longest token that fits; ## marks a token that continues a word."
    ),
    "unigram": (
        "Unigram gives each token a probability, and cuts a word in its likeliest way; the loss "
        "says how unlikely that leaves the whole text. Each round prunes the tokens without which "
        "the loss would rise least, and then estimates the probabilities again."
    ),
}
PROGRAMS = {"bpe": "plain_trainer", "wordpiece": "plain_wordpiece", "unigram": "plain_unigram"}


def show_stored(learning: Learning | None) -> None:
    """List the tokenisers that the browser keeps, and offer to add the one just learned."""
    learned: Learned | None = None
    if learning:
        trained, corpus = learning.trained, learning.corpus
        content = write_trained(trained)
        fingerprint = hashlib.sha256(content.encode()).hexdigest()[:10]
        if fingerprint == trained_fingerprint():
            cache_trained(trained.tokenizer)
        sample = corpus.sample or " ".join(list(corpus.words)[:10])
        start = f"{sample[:30].rstrip()}…" if sample[30:] else sample
        source = ", ".join(corpus.file_names) or f"“{start}”"
        amount = counted(trained.learned, "merge")
        if trained.recipe.algorithm != "bpe":
            amount = counted(trained.size, f"{trained.recipe.name} token")
        learned = {
            "fingerprint": fingerprint,
            "label": f"{amount} from {source}",
            "content": content,
        }
    show.widget("trained", {"type": "trained", "learned": learned})


choices = draw_choices()
report = given = None
with show.section("learning"):
    given = ask_for_corpus(choices)
    corpus, merges = given.counted(), choices.merges
    if corpus.words:
        is_slow = (
            corpus.recipe.algorithm != "bpe" and merges * len(corpus.words) > limits.HEAVY_STEPS
        )
        report = remembered(
            "learning",
            (given.inputs, merges, choices.published),
            lambda progress: reports.train_tokenizer(
                corpus, merges=merges, published=choices.published, progress=progress
            ),
            heavy=given.is_heavy or is_slow,
        )
        show.report(report, "learning")
        if choices.example:
            credit_example(choices.example)
        show.download("Download tokenizer.json", "tokenizer.json", report.result.trained.to_json)
    else:
        show.answer("There is no text to learn from. Type some, or try a preset.")
with show.guarded():
    show_stored(report.result if report else None)
show.why(WHY[choices.algorithm])

if (
    report
    and report.result.trained.merges
    and layout.experiment("shrinking", "How much does a merge save?")
):
    show.picture("shrinking", report.pictures["shrinking"]())

if given and layout.experiment("sizes", "How large should the vocabulary be?"):
    from pages.sections.train_bpe_sizes import measure_sizes

    with show.section("sizes-shown"):
        measure_sizes(given)

if given and layout.experiment("extend", "Can a real tokeniser learn more?"):
    from pages.sections.train_bpe_extend import extend_a_tokenizer

    with show.section("extend-shown"):
        extend_a_tokenizer(given)

if layout.experiment("hand", "Try it by hand", opened_by=["seed"], scrolls=True):
    from pages.sections.train_bpe_by_hand import set_tasks

    set_tasks()

if given and layout.experiment("own", "Check the merges of your own program"):
    from pages.sections.train_bpe_by_hand import check_own_merges

    with show.section("own-shown"):
        check_own_merges(given)

if layout.experiment("code", "Read the trainer, in one page of Python"):
    from engine.bpe import plain_trainer

    name = f"{PROGRAMS[choices.algorithm]}.py"
    program = Path(plain_trainer.__file__).with_name(name).read_text(encoding="utf-8")
    show.why(
        "The text is first split into pre-tokens, and these are counted. No model is involved: a "
        "tokeniser is trained once, before its model, and then never changes.\n\n"
        f"```python\n{program}```"
    )
    show.download(f"Download {name}", name, lambda: program)
