"""Checks for a test score that is better than new data will bear out."""

import numpy as np
from sklearn.metrics import euclidean_distances

from nb_xl.messages import Finding
from nb_xl.study.split import Split
from nb_xl.table.cells import Ints
from nb_xl.table.columns import Categories, Column, Numbers, Texts
from nb_xl.table.table import Table

_ROWS_JUDGED = 5000
_FEWEST_TEST_ROWS = 10
_ROWS_MATCHED, _NEIGHBOUR, _TWIN_DISTANCE = 100, 10, 0.2
_FEWEST_MEASURES, _MOST_MEASURES = 4, 30
_SLIGHT_VARIANCE = 0.1 / 12  # a tenth of that of ranks from 0 to 1


def check_leaks(table: Table, split: Split) -> list[Finding]:
    return [*_giveaways(table, split), *(_duplicates(table, split) or _near_duplicates(table, split))]


def _giveaways(table: Table, split: Split) -> list[Finding]:
    """A column that alone makes a twentieth of the majority guess's mistakes was probably filled in afterwards."""
    train, test = (rows[:: len(rows) // _ROWS_JUDGED + 1] for rows in (split.train, split.test))
    y, truth = table.target.codes[train], table.target.codes[test]
    guessed_wrong = np.count_nonzero(truth != np.bincount(y).argmax())
    findings = []
    for field in table.features if len(test) >= _FEWEST_TEST_ROWS and guessed_wrong > 2 else ():
        if not isinstance(field.column, Texts):
            wrong = np.count_nonzero(_alone(field.column.take(train), y, field.column.take(test)) != truth)
            if wrong <= guessed_wrong / 20:
                findings.append(Finding("giveaway", column=field.column.name, accuracy=1 - wrong / len(test)))
    return findings


def _alone(train: Column, y: Ints, test: Column) -> Ints:
    """Predict the commonest class among the training rows with the nearest value, or the same level."""
    known, new = (
        each.codes if isinstance(each, Categories) else np.nan_to_num(each.shown(), nan=-1e200)
        for each in (train, test)
    )
    values, places = np.unique(np.asarray(known, dtype=float), return_inverse=True)
    counts = np.zeros((len(values), y.max() + 1), dtype=np.int32)
    np.add.at(counts, (places, y), 1)
    guesses = counts.argmax(axis=1)[((values[1:] + values[:-1]) / 2).searchsorted(new)]
    return (
        np.where(np.isin(new, values), guesses, counts.sum(axis=0).argmax())
        if isinstance(test, Categories)
        else guesses
    )


def _duplicates(table: Table, split: Split) -> list[Finding]:
    """Among a few categories equal rows are natural, so they count only where chance would give far fewer."""
    identity = np.zeros(len(table.records), dtype=np.uint64)
    chance = 1.0
    for field in table.features:
        column = field.column
        values: np.ndarray
        if isinstance(column, Numbers):
            values = (column.values + 0.0).view(np.uint64)
        else:
            values = column.codes if isinstance(column, Categories) else np.array(list(map(hash, column.shown())))
        values = values.astype(np.uint64)
        identity = (identity ^ values ^ (values >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
        identity ^= identity >> np.uint64(32)
        counts = np.unique(values[split.train[:: len(split.train) // _ROWS_JUDGED + 1]], return_counts=True)[1]
        chance *= float(counts @ (counts - 1)) / (counts.sum() * max(counts.sum() - 1, 1))
    repeated = split.test[np.isin(identity[split.test], identity[split.train])]
    expected = len(split.test) * (1 - (1 - chance) ** len(split.train))
    if len(repeated) <= max(2 * expected + 2 * expected**0.5, len(split.test) / 100):
        return []
    return [Finding("duplicates", count=len(repeated), rows=table.records.row_numbers[repeated].tolist())]


def _near_duplicates(table: Table, split: Split) -> list[Finding]:
    """Jittered or oversampled copies: a test row's nearest training row is then far nearer than its tenth."""
    test, train = split.test[:: len(split.test) // _ROWS_MATCHED + 1], split.train[:_ROWS_JUDGED]
    numbers = [field.column.values for field in table.features if isinstance(field.column, Numbers)]
    measures = [values for values in numbers if len(np.unique(values[train[:200]])) > 20][:_MOST_MEASURES]
    if len(measures) < _FEWEST_MEASURES or len(test) < _FEWEST_TEST_ROWS or len(train) <= 10 * _NEIGHBOUR:
        return []
    # Ranks, so that neither a column's unit nor its outliers decide.
    ranks = np.column_stack([np.sort(each[train]).searchsorted(each[np.r_[test, train]]) for each in measures])
    # Rows that vary in only a few ways lie close together of themselves.
    if np.count_nonzero(np.linalg.eigvalsh(np.cov(ranks[:500].T / len(train))) > _SLIGHT_VARIANCE) < _FEWEST_MEASURES:
        return []
    squares = np.partition(euclidean_distances(ranks[: len(test)], ranks[len(test) :], squared=True), [0, _NEIGHBOUR])
    share = float(np.mean(squares[:, 0] < _TWIN_DISTANCE**2 * squares[:, _NEIGHBOUR]))
    return [Finding("near_duplicates", share=share)] if share > 1 / 3 else []
