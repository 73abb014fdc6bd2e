"""Predict a CSV file of any length into another, with one block of rows in memory at a time."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from nb_xl.messages import Finding, Speaker
from nb_xl.model.decision import threshold_findings
from nb_xl.model.model import Model
from nb_xl.model.predict import predict_records
from nb_xl.reporting.csv_out import write_csv_blocks
from nb_xl.reporting.output import whole_file
from nb_xl.reporting.predictions import Outcome, Predicted, rows_among
from nb_xl.reporting.sheet import Series
from nb_xl.table.body import Body
from nb_xl.table.cells import Ints
from nb_xl.table.delimited import read_blocks
from nb_xl.table.habits import Habits
from nb_xl.table.intake import Intake, all_rows


def predict_csv(model: Model, data: Path, out: Path, say: Speaker, explained: bool) -> tuple[int, list[Finding]]:
    """Return how many rows were answered, and the findings.

    The file is read twice, because its last row may be the one that shows how its first is to be read.
    """
    habits = Habits()
    survey, bodies = _bodies(model, data, 0)
    dates = [int(place) + 1 for place, each in zip(survey.inputs, model.inputs, strict=True) if each.kind == "date"]
    for body, rows in bodies:
        habits.add(body.records(rows, survey.used, survey.heading, []), dates)
    findings, outcome = survey.findings(), Outcome()

    def blocks() -> Iterator[list[Series]]:
        for body, rows in _bodies(model, data, len(survey.used))[1]:
            records = body.records(rows, survey.used, survey.heading, [])
            given = all_rows(body, records, survey.used)
            # A block of notes has no record, but its rows still need their blank answers.
            blank = replace(records, columns=[[None]] * len(records.names), row_numbers=given.row_numbers[:1])
            prediction = predict_records(model, records if len(records) else blank, habits)
            outcome.add(prediction, records, habits.decimal_comma())
            yield Predicted(given, rows_among(given, records), prediction, []).csv_columns(say, explained)

    with whole_file(out) as draft:
        write_csv_blocks(blocks(), draft)
    return outcome.answered, [*findings, *outcome.findings(), *threshold_findings(model)]


def _bodies(model: Model, data: Path, width: int) -> tuple[Intake, Iterator[tuple[Body, Ints]]]:
    blocks = read_blocks(data, width)
    first = next(blocks)
    intake = Intake(model.layout, first)
    return intake, ((body, intake.take(body)) for body in map(intake.body, chain([first], blocks)))
