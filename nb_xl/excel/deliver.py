"""Put a rendered report, and its model, into the user's workbook."""

import shutil
import uuid
from collections.abc import Sequence
from pathlib import Path

import xlwings as xw

from nb_xl.excel.edit import editing
from nb_xl.excel.live import scratch_folder, sheet_named, values_of
from nb_xl.excel.tags import HELPER, NO_RUN, RAW_DATA, REPORT, put_tag
from nb_xl.messages import Speaker
from nb_xl.model import shelf
from nb_xl.reporting.report import Report
from nb_xl.reporting.sheet import Sheet
from nb_xl.reporting.shelf_sheet import shelf_sheet
from nb_xl.reporting.xlsx import write_workbook


def stored_models(book: xw.Book) -> list[shelf.Entry]:
    sheet = sheet_named(book, shelf.SHEET)
    return [] if sheet is None else shelf.from_rows(values_of(sheet.used_range).tolist())


def deliver(
    book: xw.Book,
    report: Report,
    stored: Sequence[shelf.Entry],
    source: str,
    replaced: Sequence[str],
    is_1904: bool,
    say: Speaker,
) -> list[str]:
    """`stored` are the workbook's models. Return the names of any replaced sheets that could not be deleted."""
    with scratch_folder() as scratch:
        models = scratch / f"nb_xl_models_{report.stamp}.xlsx"
        write_workbook([shelf_sheet(shelf.with_latest(stored, report.entry), say)], models)
        rendered = scratch / f"nb_xl_report_{report.stamp}.xlsx"
        if is_1904:
            write_workbook(report.sheets, rendered, report.folder, for_1904=True)
        else:
            shutil.copyfile(report.workbook, rendered)
        with editing(book) as edit:
            for name in replaced:
                edit.retire(name)
            if old_models := sheet_named(book, shelf.SHEET):
                edit.retire(old_models.name)
            copies = edit.copy_in(rendered, [sheet.name for sheet in report.sheets])
            for sheet, (name, copy) in zip(report.sheets, copies.items(), strict=True):
                put_tag(copy, name, RAW_DATA if sheet.name == say("sheet.raw") else REPORT, report.stamp, source, say)
            [models_sheet] = edit.copy_in(models, [shelf.SHEET]).values()
            next(iter(copies.values())).activate()
            models_sheet.visible = False
    return edit.left_over


def add_sheet(
    book: xw.Book,
    sheet: Sheet,
    source: str | None,
    is_1904: bool,
    say: Speaker,
    replaced: xw.Sheet | None = None,
    pictures: Path = Path(),
) -> None:
    """Add one sheet that is no part of a report, and show it. One without a `source` is data itself."""
    with scratch_folder() as scratch:
        path = scratch / f"nb_xl_{uuid.uuid4().hex}.xlsx"
        write_workbook([sheet], path, pictures, is_1904)
        with editing(book) as edit:
            if replaced is not None:
                edit.retire(replaced.name)
            [(name, copy)] = edit.copy_in(path, [sheet.name]).items()
            if source is not None:
                put_tag(copy, name, HELPER, NO_RUN, source, say)
            copy.activate()
