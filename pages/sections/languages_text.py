"""A visitor's own parallel text, typed or uploaded. Only what is measured of it is remembered."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from engine.files import parallel
from engine.files.parallel import ParallelText
from engine.files.tables import open_table
from engine.progress import Progress
from engine.questions.report import Report
from engine.tokenizers.base import Tokenizer
from engine.topics.languages import reports
from engine.topics.languages.premiums import Premiums

from ..ui import show, uploads
from ..ui.controls import box_text, controls
from ..ui.jobs import is_long
from ..ui.remembered import remembered
from ..ui.table_menus import table_menus


@dataclass(frozen=True)
class OwnText:
    read: Callable[[Progress], ParallelText]
    # Changes whenever the text does.
    inputs: Hashable
    heavy: bool = False


OUR_PASSAGE = OwnText(lambda _: parallel.shipped_passage(), "")


def own_text() -> OwnText:
    """Choose the parallel text: an upload, or else the box's, or else the shipped passage."""
    label = "Or a table with one column a language"
    if files := uploads.upload_box("parallel_upload", label):
        encoding = uploads.encoding_menu()
        if box_text().strip():
            show.note("The upload is read, not the box. Remove it to use the box.")
        return _from_table(uploads.open_files(files[:1], "the uploaded parallel text", encoding))
    text = box_text()
    if not text.strip():
        return OUR_PASSAGE
    if pasted := parallel.pasted_table(text):
        source = replace(pasted, bounds=uploads.upload_bounds())
        return _from_table(uploads.OpenFiles([source], text, is_long(text)))
    return OwnText(
        lambda progress: parallel.parallel_from_text(text, progress), text, is_long(text)
    )


def translations(tokenizer: Tokenizer, own: OwnText) -> Report[Premiums]:
    """Measure each language's premium on the visitor's text, once for each tokeniser."""

    def measure(progress: Progress) -> Report[Premiums]:
        return reports.translations(tokenizer, own.read(progress), progress=progress)

    inputs = tokenizer, own.inputs
    return remembered(f"premiums-{tokenizer.name}", inputs, measure, heavy=own.heavy)


def _from_table(files: uploads.OpenFiles) -> OwnText:
    files = table_menus(files)

    def survey(progress: Progress) -> tuple[list[str], list[str]]:
        table = open_table(files.sources[0], header=files.header, progress=progress)
        others = parallel.other_columns(table)
        return table.columns, [name for name in table.columns if name not in others]

    names, likely = remembered("columns", files.inputs, survey, heavy=files.heavy)
    with controls("columns") as row:
        chosen = row.several("column", "Languages", {name: name for name in names}, likely)
    if not chosen and likely:
        show.note("Add the columns that hold languages.")
        raise show.Waiting

    def read(progress: Progress) -> ParallelText:
        table = open_table(files.sources[0], header=files.header, progress=progress)
        # Our own guess is made again there, so that the notes give its reasons.
        return parallel.parallel_from_table(table, [] if chosen == likely else chosen, progress)

    return OwnText(read, (files.inputs, tuple(chosen)), files.heavy)
