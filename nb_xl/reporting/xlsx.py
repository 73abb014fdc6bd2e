"""Write Sheets as an .xlsx. Text is always written as text, never as a formula, a link or a number."""

import io
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import xlsxwriter

from nb_xl.messages import InputError
from nb_xl.reporting.long_tables import stream_tables
from nb_xl.reporting.sheet import SHEET_COLUMNS, Sheet
from nb_xl.reporting.splice import splice
from nb_xl.reporting.worksheet import add_sheet
from nb_xl.table.limits import MOST_ROWS


def write_workbook(
    sheets: Sequence[Sheet | Callable[[], Sheet]], path: Path, pictures: Path = Path(), for_1904: bool = False
) -> list[Sheet]:
    """Write the sheets, whose pictures are in the folder `pictures`, and return them.

    One that is given as a function is made while the long ones are being compressed.
    `for_1904` shifts dates so that they are right when the sheets are copied into a 1904 workbook.
    """
    long = {place: each for place, each in enumerate(sheets) if isinstance(each, Sheet) and _fitting(each).is_one_table}
    host = io.BytesIO()
    with ThreadPoolExecutor(1) as worker:
        guest = worker.submit(stream_tables, [long.get(place) for place in range(len(sheets))], for_1904)
        made = [each if isinstance(each, Sheet) else _fitting(each()) for each in sheets]
        with xlsxwriter.Workbook(host, {"in_memory": True, "nan_inf_to_errors": True}) as book:
            for place, sheet in enumerate(made):
                # A stand-in keeps the header, so that the workbook has the list of strings that Excel expects.
                add_sheet(book, Sheet(sheet.name, cells=sheet.cells) if place in long else sheet, pictures, for_1904)
    splice(host, guest.result(), list(long), path)
    return made


def _fitting(sheet: Sheet) -> Sheet:
    width = max(sheet.widths, default=0) + 1
    if sheet.next_row > MOST_ROWS or width > SHEET_COLUMNS:
        raise InputError("sheet_overflow", sheet=sheet.name, rows=sheet.next_row, columns=width)
    return sheet
