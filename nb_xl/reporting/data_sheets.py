"""The sheets with a row per record: the data as read, as the model saw it, and its predictions."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np

from nb_xl.messages import Speaker
from nb_xl.model.explain import REASONS_SHOWN, reasons
from nb_xl.model.predict import Prediction
from nb_xl.reporting import style
from nb_xl.reporting.sheet import Series, Sheet, table_sheet
from nb_xl.study.study import Study
from nb_xl.table.cells import Cell, Cells, Ints, Mask, as_typed, spelling
from nb_xl.table.columns import Bags, Column, Numbers, Texts
from nb_xl.table.numbers import parse_number, plain_numbers
from nb_xl.table.records import Records

_BARE_NUMBER = re.compile(r"[\d.,eE +-]+")  # with a sign such as % or ¥ it stays as it was typed


def raw_sheet(study: Study, say: Speaker) -> Sheet:
    numeric = [field.reading.name for field in study.table.fields if field.reading.kind == "number"]
    return table_sheet(say("sheet.raw"), raw_columns(study.table.records, numeric))


def raw_columns(records: Records, numeric: Collection[str]) -> list[Series]:
    """Return the cells as they were read. A CSV file's numbers become numbers, and its codes stay text."""
    columns: list[Any] = records.columns
    if records.from_text:
        columns = [
            _typed(cells, name in numeric, bool(records.decimal_comma))
            for name, cells in zip(records.names, columns, strict=True)
        ]
    return [Series(name, cells) for name, cells in zip(records.names, columns, strict=True)]


def _typed(cells: Any, numeric: bool, decimal_comma: bool) -> Cells:
    if numeric and (plain := plain_numbers(cells, decimal_comma)) is not None:
        return plain
    typed: dict[str, Cell] = {}
    for text in set(cells) - {None}:
        number = parse_number(text, decimal_comma) if numeric and _BARE_NUMBER.fullmatch(text) else None
        typed[text] = as_typed(text) if number is None else number
    return list(map(typed.get, cells))


def processed_sheet(study: Study, say: Speaker) -> Sheet:
    part = np.full(len(study.table.records), say("word.unlabelled"), dtype=object)
    part[study.split.train], part[study.split.test] = say("word.train"), say("word.test")
    part[study.table.dropped] = say("word.dropped")
    seen: dict[object, Column] = {}
    for place, column in enumerate(study.prediction.prepared):
        seen.setdefault(column.name if isinstance(column, Bags) else place, column)  # one list of tokens to a text
    columns = [
        Series(say("column.row"), study.table.records.row_numbers, style.CENTRED),
        Series(say("column.part"), part, style.CENTRED),
        *(Series(column.name, column.shown(), _look(column)) for column in seen.values()),
        Series(study.model.target, study.table.target.shown()),
    ]
    return table_sheet(say("sheet.processed"), columns, frozen_columns=2)


def _look(column: Column) -> style.Style | None:
    """Computed numbers would show all their digits."""
    sample = column.values[:50] if isinstance(column, Numbers) else np.zeros(1)
    is_computed = (np.abs(sample - sample.round(8)) > 0).any() and (np.abs(sample) > 0.01).any()
    return style.BODY | {"num_format": "0.0000"} if is_computed else None


def predictions_sheet(study: Study, say: Speaker) -> Sheet:
    """The test rows, and after them any rows that have no class yet."""
    rows = np.r_[study.split.test, study.split.unlabelled]
    prediction = study.prediction.take(rows)
    columns = answer_columns(study, rows, prediction, say)
    if study.evidence:
        columns.append(Series(say("column.reasons"), reasons(prediction, REASONS_SHOWN, say), style.LEFT))
    texts = [Series(each.name, each.shown(), style.LEFT) for each in prediction.inputs if isinstance(each, Texts)]
    sheet = table_sheet(say("sheet.predictions"), columns + texts, frozen_columns=1)
    if study.evidence:
        sheet.widths[len(columns) - 1] = 60 if texts else 90
    return sheet


def answer_columns(study: Study, rows: Ints, prediction: Prediction, say: Speaker) -> list[Series]:
    """`prediction` is that of the table's `rows`."""
    truth = study.table.target.take(rows)
    return [
        Series(say("column.row"), study.table.records.row_numbers[rows], style.CENTRED),
        Series(say("column.true"), truth.shown(), style.CENTRED),
        *prediction_columns(prediction, np.arange(len(rows)), say, counted=~truth.missing),
    ]


def prediction_columns(prediction: Prediction, rows: Ints, say: Speaker, counted: Mask | bool = False) -> list[Series]:
    """Return the class and each probability of `rows`; -1 stands for a row that is no record.

    A row without an answer stays blank, unless the metrics have `counted` it.
    """
    answered = prediction.answered[rows] & (rows >= 0) | counted
    classes = prediction.model.classes
    labels = np.array([*classes, None], dtype=object)[np.where(answered, prediction.codes[rows], -1)]
    proba = np.where(answered[:, None], np.exp(prediction.log_proba[rows]), np.nan)
    return [
        Series(say("column.predicted"), labels, style.CENTRED),
        *(Series(f"P({spelling(label)})", proba[:, code], style.SCORE) for code, label in enumerate(classes)),
    ]
