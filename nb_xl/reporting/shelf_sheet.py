"""The hidden sheet on which a workbook keeps its models."""

from collections.abc import Sequence

from nb_xl.messages import Speaker
from nb_xl.model import shelf
from nb_xl.reporting import style
from nb_xl.reporting.sheet import Sheet


def shelf_sheet(entries: Sequence[shelf.Entry], say: Speaker) -> Sheet:
    sheet = Sheet(shelf.SHEET, widths={0: 18, 1: 70})
    for row in shelf.to_rows(entries, say("word.shelf_remark")):
        sheet.add_row([(text, style.LEFT) for text in row])
    return sheet
