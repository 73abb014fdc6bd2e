"""Change a live workbook so that either all of the change happens, or none."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import xlwings as xw

from nb_xl.excel.bridge import log_exception
from nb_xl.excel.live import sheet_names
from nb_xl.messages import InputError
from nb_xl.table.files import TEXT_FILES

_LONGEST_NAME = 31


class Edit:
    """Each step notes how to undo itself. Deleting cannot be undone, so it waits until all else has worked."""

    def __init__(self, book: xw.Book, undo: ExitStack) -> None:
        self.book = book
        self.retired: list[xw.Sheet] = []
        self.left_over: list[str] = []
        """Retired sheets that Excel would not delete."""
        self._undo = undo
        self._names = sheet_names(book)

    def _free_name(self, name: str) -> str:
        taken = {each.lower() for each in self._names}
        candidate, number = name, 1
        while candidate.lower() in taken:
            number += 1
            candidate = f"{name[: _LONGEST_NAME - len(f' ({number})')]} ({number})"
        return candidate

    def retire(self, name: str) -> None:
        """Free a sheet's name now, and delete the sheet at the end."""
        sheet, aside = self.book.sheets[name], self._free_name(f"~{name}"[:_LONGEST_NAME])
        sheet.name = aside
        self._undo.callback(setattr, sheet, "name", name)
        self._names[self._names.index(name)] = aside
        self.retired.append(sheet)

    def copy_in(self, path: Path, names: Sequence[str]) -> dict[str, xw.Sheet]:
        """Copy sheets of a file to the end, and return them by name. Where a name is taken, the copy gets a number."""
        self._undo.callback(self._delete_all_but, list(self._names))  # a copy that fails may yet have left its sheet
        source = self.book.app.books.open(path, update_links=False, read_only=True, add_to_mru=False)
        theirs, ours, copies = source.sheets, self.book.sheets, {}
        try:
            last = ours[self._names[-1]]
            for name in names:
                if (free := self._free_name(name)) == name:
                    theirs[name].impl.copy(None, last.impl)  # Sheet.copy would list all the sheets, twice
                else:
                    theirs[name].copy(after=last, name=free)
                copies[free] = last = ours[free]
                self._names.append(free)
        finally:
            source.close()
        return copies

    def _delete_all_but(self, names: list[str]) -> None:
        for name in set(sheet_names(self.book)) - set(names):
            self.book.sheets[name].delete()


@contextmanager
def editing(book: xw.Book) -> Iterator[Edit]:
    if Path(book.name).suffix.lower() in TEXT_FILES:  # saving would put our sheet in place of the data
        raise InputError("text_workbook", name=book.name)
    try:
        with ExitStack() as undo:
            undo.callback(book.sheets.active.activate)
            edit = Edit(book, undo)
            yield edit
            undo.pop_all()
    except Exception:  # noqa: BLE001 - COM and AppleScript have their own errors, none of which says why
        raise InputError("cannot_add_sheet", log=log_exception()) from None
    for sheet in edit.retired:
        try:
            sheet.visible = True  # Excel will not delete a "very hidden" sheet
            sheet.delete()
        except Exception:  # noqa: BLE001 - COM and AppleScript have their own errors; the new sheets stand all the same
            log_exception()
            edit.left_over.append(sheet.name)
