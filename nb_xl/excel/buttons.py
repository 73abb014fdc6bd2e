"""What the ribbon's buttons do. `vba/addin/NbButtons.bas` calls these by name."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from nb_xl.excel import doctor, settings_sheet
from nb_xl.excel.bridge import ASK, INSERT, OK, VERIFY, Reply, reply
from nb_xl.excel.click import YES, Click, button
from nb_xl.excel.deliver import add_sheet, deliver, stored_models
from nb_xl.excel.earlier import earlier_report, latest_run, untouched
from nb_xl.excel.guide import guide_sheet, sample_sheet
from nb_xl.excel.live import is_empty, scratch_folder, sheet_named
from nb_xl.messages import InputError, Message
from nb_xl.reporting.extra_charts import comparison_chart
from nb_xl.reporting.extra_sheets import comparison_sheet
from nb_xl.reporting.figure import save_charts
from nb_xl.reporting.inspection_sheet import inspection_sheet
from nb_xl.reporting.predictions import Predicted, predict_grid
from nb_xl.reporting.report import Report, write_report
from nb_xl.reporting.scorecard import check_writable, scorecard_sheet
from nb_xl.reporting.sheet import Picture, Sheet
from nb_xl.reporting.threshold_sheet import threshold_sheet
from nb_xl.study.inspection import inspect_table
from nb_xl.study.study import Study
from nb_xl.table.grid import address
from nb_xl.table.intake import find_rows

_NOTES_TOLD = ("unseen_levels", "unclear_mark", "threshold")


@button
def report(click: Click) -> Reply:
    return _add_report(click)


@button
def word(click: Click) -> Reply:
    """The report is made afresh, so that the document's numbers are those of the sheets."""
    return _add_report(click, word=True)


def _add_report(click: Click, **changes: bool) -> Reply:
    book, source, say = click.book, click.source, click.say
    stored = stored_models(book)  # refuse now, not after the work, if the models' sheet is not ours
    earlier = earlier_report(book, source)
    if earlier and not click.answer:
        return reply(ASK, say("excel.replace", source=source, old_source=earlier.source, sheets=earlier.names))

    study = click.study(**changes)
    remarks, replaced = [], []
    if earlier and click.answer == YES:
        if reason := earlier.reason_to_keep(book):
            remarks.append(reason)
        else:
            replaced = earlier.names
    written = _write_somewhere(click, study)
    book.app.status_bar = say("stage.copy")
    try:
        left_over = deliver(book, written, stored, str(source), replaced, click.is_1904, say)
    except InputError as error:
        raise InputError("report_not_added", reason=error.message, workbook=written.workbook) from None
    if left_over:
        remarks.append(Message("excel.left_over", sheets=left_over))
    if written.document:
        try:
            _open(written.document)
        except (OSError, subprocess.CalledProcessError):  # no program here opens such files
            remarks.append(Message("excel.document", path=written.document))
    return reply(OK, "\n\n".join(remark.render(say.lang) for remark in remarks))


def _write_somewhere(click: Click, study: Study) -> Report:
    """The workbook's own folder may be read-only."""
    origin = click.say("summary.sheet_of", file=click.book.name, sheet=click.source.sheet.name)
    *preferred, last = click.result_homes()
    for home in preferred:
        try:
            return write_report(study, origin, home, click.progress)
        except InputError as error:
            if error.code != "cannot_write":
                raise
    return write_report(study, origin, last, click.progress)


@button
def settings(click: Click) -> Reply:
    """Write the sheet afresh with its values kept, so that it has this release's settings and the data's columns."""
    old = sheet_named(click.book, settings_sheet.SHEET)
    try:
        current = click.sheet.settings()
    except InputError:
        assert old is not None
        old.visible = True
        old.activate()
        raise
    try:
        plain = replace(current, target="", ignore=(), as_number=(), as_category=(), as_text=(), as_date=())
        columns, source = inspect_table(click.source.records(), plain)["columns"], str(click.source)
    except InputError:  # the settings are of use without data too
        columns, source = [], click.book.sheets.active.name
    add_sheet(click.book, click.sheet.rewritten(columns), source, click.is_1904, click.say, old)
    return reply(OK)


@button
def inspect(click: Click) -> Reply:
    return _show(click, inspection_sheet(inspect_table(*click.data()), click.say))


@button
def predict(click: Click) -> Reply:
    predicted = predict_grid(click.latest_model(), click.source.grid())
    sheet = predicted.sheet(click.say("sheet.answers"), click.say, explained=True)
    add_sheet(click.book, sheet, str(click.source), click.is_1904, click.say)
    return _told_of(click, predicted)


@button
def scorecard(click: Click) -> Reply:
    return _add_scorecard(click)


def _add_scorecard(click: Click) -> Reply:
    model = click.latest_model()
    check_writable(model)
    predicted = predict_grid(model, click.source.grid())
    add_sheet(click.book, scorecard_sheet(predicted, click.say), str(click.source), click.is_1904, click.say)
    return _told_of(click, predicted)


def _told_of(click: Click, predicted: Predicted) -> Reply:
    told: list[Message] = [
        each for each in predicted.findings if each.severity == "warning" or each.code in _NOTES_TOLD
    ]
    if (typed := click.sheet.threshold) and typed != predicted.prediction.model.threshold:
        told.insert(0, Message("excel.threshold_not_stored", threshold=typed))
    return reply(OK, "\n\n".join(each.render(click.say.lang) for each in told[:5]))


@button
def insert_formula(click: Click) -> Reply:
    """Reply with where the formula goes, in the first free column beside the table, and its two forms.

    VBA enters it, because Excel calculates it at once, and must then find Python free.
    """
    if sys.platform == "darwin":
        if not click.answer:
            return reply(ASK, click.say("excel.mac_formula"))
        return _add_scorecard(click) if click.answer == YES else reply(OK)
    model, source = click.latest_model(), click.source
    records, _ = find_rows(model.layout, source.grid())
    columns = [records.column_numbers[place] for place in model.layout.places(records)]
    first, last = (
        (min(columns), max(columns)) if records.has_header else (records.column_numbers[0], records.column_numbers[-1])
    )
    top, bottom = records.first_row, int(records.row_numbers[-1])
    in_table = source.sheet.range((top, records.column_numbers[-1])).table is not None  # it would swallow a neighbour
    column = records.column_numbers[-1] + 1 + in_table
    while not is_empty(source.sheet.range((max(top - 1, 1), column), (bottom, column))):
        column += 1
    forms = [f"=NB_PREDICT({address(top, first)}:{address(row, last)})" for row in (bottom, top)]
    heading = click.say("column.predicted") * records.has_header
    return reply(
        INSERT, rows=[[source.sheet.name, f"{address(top, column)}:{address(bottom, column)}", heading, *forms]]
    )


@button
def threshold(click: Click) -> Reply:
    study = click.study(threshold_sheet=True, cv_predictions=False, learning_curve=False, compare=False)
    assert study.mistakes is not None
    return _show(click, threshold_sheet(study, study.mistakes, click.say))


@button
def compare(click: Click) -> Reply:
    study = click.study(compare=True, cv_predictions=False, learning_curve=False, threshold_sheet=False)
    sheet, chart = comparison_sheet(study, click.say), comparison_chart(study, click.say)
    sheet.add_picture(Picture(chart.file, chart.title), sheet.next_row + 1, 0, chart.size[1])
    with scratch_folder() as pictures:
        save_charts([chart], pictures)
        return _show(click, sheet, pictures)


@button
def open_folder(click: Click) -> Reply:
    """The folder is looked for by the run's time. A path that a workbook names is never opened."""
    run = latest_run(click.book)
    found = [path for home in click.result_homes() for path in home.glob(f"*_{run}") if path.is_dir()] if run else []
    if not found:
        raise InputError("no_result_folder")
    _open(found[0])
    return reply(OK)


def _open(path: Path) -> None:
    if sys.platform == "win32":
        os.startfile(path)
    else:
        subprocess.run(["open", path], check=True)


@button
def sample(click: Click) -> Reply:
    add_sheet(click.book, sample_sheet(click.say), None, click.is_1904, click.say)
    return reply(OK, click.say("cli.synthetic"))


@button
def guide(click: Click) -> Reply:
    sheet = guide_sheet([click.say], in_template=False)
    add_sheet(
        click.book, sheet, click.book.sheets.active.name, click.is_1904, click.say, untouched(click.book, sheet.name)
    )
    return reply(OK)


@button
def self_check(click: Click) -> Reply:
    """Reply with the checks' results and, on Windows, a workbook in which VBA is to try a formula."""
    say = click.say
    checks, trial = doctor.examine(), doctor.trial_workbook()
    text = "\n".join(check.render(say) for check in checks)
    if sys.platform == "darwin":
        return reply(OK, text)
    outcomes = [doctor.Check(passed, "formula").render(say) for passed in (True, False)]
    return reply(VERIFY, text, [[str(trial.path), trial.formula, trial.answer, *outcomes]])


def _show(click: Click, sheet: Sheet, pictures: Path = Path()) -> Reply:
    """Add a sheet, in place of the last of its kind unless the user has made something of that."""
    add_sheet(
        click.book, sheet, str(click.source), click.is_1904, click.say, untouched(click.book, sheet.name), pictures
    )
    return reply(OK)
