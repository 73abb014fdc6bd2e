"""The models of a workbook, as the rows of one sheet. `excel/vba/addin/NbModels.bas` reads the same layout.

Row 1 holds the tag and a word to whoever unhides the sheet. Each later row is a model: its name, its checksum, and its
JSON in as many cells as that needs. The last row is the latest.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from nb_xl.messages import InputError
from nb_xl.model import store
from nb_xl.model.model import Model
from nb_xl.table.cells import Cell, spelling
from nb_xl.table.disk import read_bytes
from nb_xl.table.files import OWN_SHEET_PREFIX, WORKBOOKS
from nb_xl.table.workbook import open_workbook

SHEET = f"{OWN_SHEET_PREFIX}models"
TAG = "nb_xl models 1"

_CHUNK = 16_000  # a cell takes 32,767 UTF-16 units, and a character may need two
_FENCE = "|"
"""Stands on both sides of a chunk, so that no program trims it or takes it for a number or a formula."""
_UNSAFE = re.compile("_(?=x)|[\x7f-\x9f\u2028\u2029\ufffe\uffff]")  # _x0041_ is an escape in a workbook's XML


class Entry(NamedTuple):
    name: str
    checksum: str
    text: str


def entry_for(name: str, model: Model) -> Entry:
    return Entry(name, *store.dumps(model))


def to_rows(entries: Sequence[Entry], remark: str) -> list[list[str]]:
    rows = [[TAG, remark]]
    for name, checksum, text in entries:
        text = _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
        chunks = [_FENCE + text[start : start + _CHUNK] + _FENCE for start in range(0, len(text), _CHUNK)]
        rows.append([name, checksum, *chunks])
    return rows


def from_rows(rows: Sequence[Sequence[Cell]]) -> list[Entry]:
    tag = spelling(rows[0][0]) if len(rows) else ""
    if tag != TAG:
        raise InputError("model_newer") if tag.startswith(TAG[:-1]) else InputError("shelf_taken", sheet=SHEET)
    texts = [[spelling(cell) for cell in row] for row in rows[1:]]
    return [
        Entry(row[0], row[1], "".join(chunk[1:-1] for chunk in row[2:])) for row in texts if len(row) > 2 and row[1]
    ]


def with_latest(entries: Sequence[Entry], latest: Entry) -> list[Entry]:
    """Add a model, in place of any other of its name."""
    return [*(entry for entry in entries if entry.name.lower() != latest.name.lower()), latest]


def load_file(path: Path) -> Model:
    """Load a model.json, that of a result folder, or the latest model of a workbook."""
    if path.is_dir():
        found = [*path.glob("model.json")] or sorted(path.glob("*/model.json"))
        if len(found) > 1:
            raise InputError("several_models", path=path, folders=[each.parent.name for each in found])
        path = found[0] if found else path
    if path.suffix.lower() == ".json" or not path.exists():
        return store.loads(read_bytes(path))[1]
    if path.suffix.lower() in WORKBOOKS:
        with open_workbook(path) as book:
            if SHEET in book.sheet_names and (entries := from_rows(book.grid(SHEET).cells.tolist())):
                return store.loads(entries[-1].text)[1]
    raise InputError("no_model_in_file", path=path)
