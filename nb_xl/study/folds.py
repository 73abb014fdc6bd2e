"""Stratified folds, and a model fitted and measured on each: cross-validation and the learning curve."""

import time
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import StratifiedKFold

from nb_xl.messages import Finding, InputError, Message
from nb_xl.model.fit import fit
from nb_xl.model.predict import Prediction, predict_table
from nb_xl.progress import Progress
from nb_xl.settings import Settings
from nb_xl.study.metrics import Metrics, evaluate
from nb_xl.table.cells import Ints, spelling
from nb_xl.table.columns import Categories
from nb_xl.table.table import Table

DEFAULT_FOLDS = 5
_CURVE_SHARES = (0.1, 0.2, 0.4, 0.6, 0.8, 1.0)


@dataclass(frozen=True)
class Fold:
    train: Ints
    test: Ints


@dataclass(frozen=True)
class Trial:
    """A model that was fitted on a fold, and its answers for the fold's test rows."""

    fold: Fold
    prediction: Prediction
    metrics: Metrics
    seconds: float


@dataclass(frozen=True)
class Spread:
    """A metric over the folds that define it. The variance divides by one less than their number."""

    values: list[float | None]

    @property
    def _defined(self) -> list[float]:
        return [value for value in self.values if value is not None]

    @property
    def mean(self) -> float | None:
        return float(np.mean(self._defined)) if self._defined else None

    @property
    def extremes(self) -> tuple[float, float]:
        return min(self._defined), max(self._defined)

    @property
    def variance(self) -> float | None:
        return float(np.var(self._defined, ddof=1)) if len(self._defined) > 1 else None

    @property
    def deviation(self) -> float | None:
        return None if self.variance is None else self.variance**0.5


def spreads(metrics: Sequence[Metrics]) -> dict[str, Spread]:
    return {name: Spread([each[name] for each in metrics]) for name in metrics[0]}


@dataclass(frozen=True)
class CurvePoint:
    rows: float
    """Trained on, as a mean over the folds."""
    train: dict[str, Spread]
    test: dict[str, Spread]


@dataclass(frozen=True)
class Contender:
    """One model of the comparison. One that does not apply has no metrics, and a remark that says why."""

    name: str
    metrics: dict[str, Spread] | None = None
    seconds: float | None = None
    """To fit and predict one fold."""
    remark: Message | None = None


def make_folds(target: Categories, rows: Ints, wanted: int, seed: int) -> tuple[list[Fold], list[Finding]]:
    """Fold `rows` as scikit-learn does. The one row of a class stays among the training rows throughout."""
    sizes = target.take(rows).counts()
    shared = rows[sizes[target.codes[rows]] > 1]
    count = min(wanted, int(sizes.max()))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        parts = list(StratifiedKFold(count, shuffle=True, random_state=seed).split(shared, target.codes[shared]))
    findings = [Finding("fewer_folds", wanted=wanted, count=count)] * (count < wanted)
    if rare := [spelling(target.labels[code]) for code in np.flatnonzero(sizes < count)]:
        findings.append(Finding("rare_in_folds", classes=rare, count=count))
    return [Fold(np.setdiff1d(rows, shared[test]), shared[test]) for _, test in parts], findings


def run_fold(table: Table, fold: Fold, settings: Settings) -> Trial:
    start = time.perf_counter()
    model = fit(table, table.target, fold.train, settings).model
    prediction = predict_table(model, table, fold.test)
    seconds = time.perf_counter() - start
    return Trial(fold, prediction, _measured(prediction, table.target.codes[fold.test]), seconds)


def _measured(prediction: Prediction, truth: Ints) -> Metrics:
    return evaluate(truth, prediction.codes, prediction.log_proba, prediction.model.positive).metrics


def stratified_sample(codes: Ints, rows: Ints, share: float, seed: int) -> Ints:
    """Take a share of each class's rows, two at least. With one seed, a larger share holds each smaller one."""
    shuffled = np.random.default_rng(seed).permutation(rows)
    by_class = [shuffled[codes[shuffled] == code] for code in np.unique(codes[rows])]
    return np.sort(np.concatenate([each[: max(2, round(share * len(each)))] for each in by_class]))


def learning_curve(table: Table, folds: list[Fold], settings: Settings, progress: Progress) -> list[CurvePoint]:
    codes = table.target.codes
    points: dict[float, CurvePoint] = {}
    for share in progress.through("learning_curve", _CURVE_SHARES):
        parts = [Fold(stratified_sample(codes, fold.train, share, settings.random_state), fold.test) for fold in folds]
        try:
            trials = [run_fold(table, part, settings) for part in parts]
        except InputError as error:
            if share == 1 or error.code not in ("no_features", "needs_numbers", "needs_one_hot", "variance_threshold"):
                raise
            continue  # so few rows that nothing varies among them
        on_train = [
            _measured(predict_table(each.prediction.model, table, each.fold.train), codes[each.fold.train])
            for each in trials
        ]
        rows = float(np.mean([len(part.train) for part in parts]))
        points[rows] = CurvePoint(rows, spreads(on_train), spreads([each.metrics for each in trials]))
    return list(points.values())
