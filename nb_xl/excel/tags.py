"""Know our sheets from the user's. Each of ours has a note on A1; a name alone proves nothing.

    nb_xl <role> <run> <fingerprint>
    <a word for "this sheet">: <its name>
    <a word for "data">: <the name of the sheet that it was made from>

A renamed or duplicated sheet no longer has the name in its note, and so is the user's.
"""

import hashlib
import re
from dataclasses import dataclass

import numpy as np
import xlwings as xw

from nb_xl.excel.live import values_of
from nb_xl.messages import Speaker
from nb_xl.table.cells import spelling

RAW_DATA, REPORT, HELPER = "raw", "report", "helper"
NO_RUN = "-"

_NOTE = re.compile(r"nb_xl (\w+) ([\d_-]+) (\S+)[\r\n]+[^:]*: ([^\r\n]+)[\r\n]+[^:]*: ([^\r\n]+)")
_ROWS_COMPARED = 1000


@dataclass(frozen=True)
class Tag:
    role: str
    run: str
    fingerprint: str
    name: str
    source: str

    def text(self, say: Speaker) -> str:
        lines = say("excel.tag", name=self.name, source=self.source)
        return f"nb_xl {self.role} {self.run} {self.fingerprint}\n{lines}"


def tag_of(sheet: xw.Sheet) -> Tag | None:
    note = sheet.range("A1").note
    found = _NOTE.match(note.text) if note else None
    return Tag(*found.groups()) if found and found[4] == sheet.name else None


def put_tag(sheet: xw.Sheet, name: str, role: str, run: str, source: str, say: Speaker) -> None:
    corner = sheet.range("A1")
    note = corner.note or corner.add_note("nb_xl")  # first, as Excel counts a note among the shapes
    note.text = Tag(role, run, _fingerprint(sheet), name, source).text(say)


def is_untouched(sheet: xw.Sheet, tag: Tag) -> bool:
    return _fingerprint(sheet) == tag.fingerprint


def _fingerprint(sheet: xw.Sheet) -> str:
    """Of the top rows' values, the length, and the number of pictures, notes and the like; not of the formatting."""
    used = sheet.used_range
    height, width = used.shape
    last_row, last_column = used.row + height - 1, used.column + width - 1
    cells = values_of(sheet.range((1, 1), (min(last_row, _ROWS_COMPARED), last_column)))
    filled = [
        (row, column, f"{cell:.9g}" if isinstance(cell, float) else spelling(cell).split())
        for (row, column), cell in np.ndenumerate(cells)
        if cell is not None
    ]
    content = repr([filled, max(last_row, _ROWS_COMPARED), len(sheet.shapes)])
    return hashlib.sha256(content.encode()).hexdigest()[:12]
