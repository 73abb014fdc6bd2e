"""What each threshold would have cost on the training rows, each predicted by a model that had not seen it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from nb_xl.model.fit import fit
from nb_xl.model.predict import predict_table
from nb_xl.progress import Progress
from nb_xl.settings import Settings
from nb_xl.study.folds import DEFAULT_FOLDS, Fold, make_folds
from nb_xl.table.cells import Floats, Ints, Mask
from nb_xl.table.table import Table

THRESHOLDS = np.arange(1, 100) / 100
TIE_BREAK = 1e-7
"""Of equally cheap thresholds, it favours the one nearest to what the costs alone would give."""


@dataclass(frozen=True)
class Mistakes:
    """For each of THRESHOLDS."""

    false_alarms: Ints
    misses: Ints

    def costs(self, miss_cost: float) -> Floats:
        """In false alarms."""
        return self.false_alarms + miss_cost * self.misses + TIE_BREAK * np.abs(THRESHOLDS - 1 / (1 + miss_cost))

    def cheapest(self, miss_cost: float) -> float:
        return float(THRESHOLDS[self.costs(miss_cost).argmin()])


@dataclass(frozen=True)
class Costs:
    """The test rows' total cost, in false alarms, under four rules."""

    ours: float
    likeliest: float
    never: float
    always: float

    @classmethod
    def of(cls, truth: Ints, predicted: Ints, log_proba: Floats, positive: int, miss_cost: float) -> Self:
        def total(called: Mask | bool) -> float:
            return float(np.where(truth == positive, miss_cost * np.logical_not(called), called).sum())

        return cls(total(predicted == positive), total(log_proba.argmax(axis=1) == positive), total(False), total(True))


def training_mistakes(table: Table, train: Ints, settings: Settings, positive: int, progress: Progress) -> Mistakes:
    target = table.target
    folds: list[Fold] = []
    if target.take(train).counts().max() > 1:
        folds, _ = make_folds(target, train, settings.cv_folds or DEFAULT_FOLDS, settings.random_state)
    false_alarms, misses = np.zeros((2, len(THRESHOLDS)), dtype=np.intp)
    for fold in progress.through("threshold", folds):
        model = fit(table, target, fold.train, settings).model
        proba: Floats = np.exp(predict_table(model, table, fold.test).log_proba[:, positive])
        is_positive = target.codes[fold.test] == positive
        misses += np.sort(proba[is_positive]).searchsorted(THRESHOLDS)
        false_alarms += np.count_nonzero(~is_positive) - np.sort(proba[~is_positive]).searchsorted(THRESHOLDS)
    return Mistakes(false_alarms, misses)
