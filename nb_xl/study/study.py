"""One whole analysis of a Table. Everything that a report shows comes from its Study."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from nb_xl.messages import Finding, InputError, Message, Speaker
from nb_xl.model.decision import threshold_findings
from nb_xl.model.fit import fit
from nb_xl.model.model import Model
from nb_xl.model.predict import Prediction, predict_table
from nb_xl.model.steps import Projection
from nb_xl.progress import Progress
from nb_xl.settings import Settings
from nb_xl.study.checks import check_against_weighted, check_calibration, check_result
from nb_xl.study.evidence import FactorEvidence, evidence
from nb_xl.study.folds import (
    DEFAULT_FOLDS,
    Contender,
    CurvePoint,
    Fold,
    Spread,
    Trial,
    learning_curve,
    make_folds,
    run_fold,
    spreads,
    stratified_sample,
)
from nb_xl.study.intervals import Interval, intervals
from nb_xl.study.leaks import check_leaks
from nb_xl.study.metrics import Evaluation, evaluate, majority_guess
from nb_xl.study.split import Split, split_rows
from nb_xl.study.table_checks import check_table
from nb_xl.study.threshold import Costs, Mistakes, training_mistakes
from nb_xl.study.words import TellingWord, telling_words
from nb_xl.table.cells import spelling
from nb_xl.table.table import Table

TIE = 1e-12
"""Means that differ by no more differ by rounding."""
_ROWS_FOR_EVIDENCE = 20_000


class Standing(NamedTuple):
    """Where the report's variant comes by mean accuracy, beside the best of the other models."""

    place: int
    ours: Spread
    others: list[Message]
    """The names of all that share the best mean."""
    theirs: Spread


@dataclass(frozen=True)
class Study:
    table: Table
    settings: Settings
    split: Split
    model: Model
    why: Message
    """Why this variant."""
    prediction: Prediction
    """Of every row of the table."""
    result: Evaluation
    baseline: Evaluation
    """Both on the test rows; the baseline always guesses the commonest class."""
    intervals: dict[str, Interval]
    findings: list[Finding]
    evidence: list[FactorEvidence]
    words: list[TellingWord]
    auc_by_delong: bool
    """Whether the AUC's interval rests on DeLong's variance, which a perfect ranking does not have."""
    rows_weighed: int | None
    mistakes: Mistakes | None = None
    costs: Costs | None = None
    folds: Sequence[Fold] = ()
    trials: Sequence[Trial] = ()
    """Those of cross-validation."""
    curve: Sequence[CurvePoint] = ()
    contenders: Sequence[Contender] = ()

    @property
    def validation(self) -> dict[str, Spread]:
        return spreads([trial.metrics for trial in self.trials]) if self.trials else {}

    @property
    def ranking(self) -> list[tuple[str, Spread]]:
        """The accuracy of each model that the comparison ran, the highest first."""
        ran = [(each.name, each.metrics["accuracy"]) for each in self.contenders if each.metrics]
        return sorted(ran, key=lambda each: -(each[1].mean or 0))

    @property
    def standing(self) -> Standing | None:
        """None if the comparison did not run the report's variant."""
        accuracies, variant = dict(self.ranking), self.model.variant
        if variant not in accuracies:
            return None
        ours = accuracies[variant]
        place = 1 + sum((each.mean or 0) > (ours.mean or 0) + TIE for each in accuracies.values())
        rest = {name: each for name, each in accuracies.items() if name != variant} or accuracies
        theirs = next(iter(rest.values()))
        best = [name for name, each in rest.items() if (each.mean or 0) >= (theirs.mean or 0) - TIE]
        return Standing(place, ours, [Message(f"contender.{name}") for name in best], theirs)

    @property
    def inputs_by_kind(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for reading in self.model.inputs:
            names.setdefault(reading.kind, []).append(reading.name)
        return names

    @property
    def unused_columns(self) -> list[str]:
        used = {self.model.target, *(reading.name for reading in self.model.inputs)}
        return [name for name in self.table.records.names if name not in used]

    @property
    def commonest_class(self) -> str:
        """Among the training rows."""
        return self.class_names[int(self.baseline.confusion.sum(axis=0).argmax())]

    @property
    def projection(self) -> Projection | None:
        return next((step for step in self.model.steps if isinstance(step, Projection)), None)

    @property
    def class_names(self) -> list[str]:
        return [spelling(label) for label in self.model.classes]


def run_study(table: Table, settings: Settings, progress: Progress) -> Study:
    progress.stage("fit")
    target = table.target
    split = split_rows(table, settings)
    weighing = [name for name in ("threshold_sheet", "miss_cost") if getattr(settings, name)]
    if weighing and len(target.keys) > 2:
        raise InputError("needs_two_classes", setting=weighing, count=len(target.keys))
    fitted = fit(table, target, split.train, settings)
    model, mistakes = fitted.model, None
    findings = [*table.findings, *check_table(table, settings), *split.findings, *fitted.findings]
    if weighing:
        mistakes = training_mistakes(table, split.train, _as_for(model, settings), model.positive or 0, progress)
        if settings.chooses_threshold:
            model.threshold = mistakes.cheapest(settings.miss_cost)
            chosen = Finding("threshold_by_cost", cost=settings.miss_cost, threshold=model.threshold)
            findings += [chosen, *threshold_findings(model)]
    prediction = predict_table(model, table, np.arange(len(table.records)))

    progress.stage("measure")
    truth, predicted = target.codes[split.test], prediction.codes[split.test]
    log_proba = prediction.log_proba[split.test]
    result = evaluate(truth, predicted, log_proba, model.positive)
    baseline = majority_guess(target.codes[split.train], truth, model.positive)
    model.metrics = result.metrics

    findings += [
        *check_leaks(table, split),
        *check_result(split, result, baseline, model.threshold),
        *check_calibration(truth, log_proba),
    ]
    if settings.nb_variant == "auto" and settings.matrix_steps:
        findings += check_against_weighted(table, split, predicted, _as_for(model, settings))
    if model.variant == "aode":
        findings.append(Finding("no_explanations"))
    shown = stratified_sample(target.codes, split.train, _ROWS_FOR_EVIDENCE / len(split.train), settings.random_state)
    found, auc_by_delong = intervals(result, truth, log_proba, settings.random_state)
    study = Study(
        table,
        settings,
        split,
        model,
        fitted.why,
        prediction,
        result,
        baseline,
        found,
        findings,
        []
        if model.variant == "aode"
        else evidence(prediction.take(shown), target.codes[shown], Speaker(settings.lang)),
        telling_words(prediction.inputs, target, split.train, settings),
        auc_by_delong,
        fitted.rows_weighed,
        mistakes,
        Costs.of(truth, predicted, log_proba, model.positive or 0, settings.miss_cost) if settings.miss_cost else None,
    )
    return _with_folds(study, progress)


def _as_for(model: Model, settings: Settings) -> Settings:
    """Return settings under which a fit on other rows has the model's variant, positive class and threshold."""
    return replace(
        settings, nb_variant=model.variant, positive_class=model.positive_name, threshold=model.threshold or 0
    )


def _with_folds(study: Study, progress: Progress) -> Study:
    """Add what the settings ask for that needs further fits."""
    table, settings, model = study.table, study.settings, study.model
    same = _as_for(model, settings)
    validates = settings.cv_folds or settings.cv_predictions
    if not (validates or settings.learning_curve or settings.compare):
        return study
    labelled = np.flatnonzero(~table.target.missing)
    folds, findings = make_folds(table.target, labelled, settings.cv_folds or DEFAULT_FOLDS, settings.random_state)
    study = replace(study, folds=folds, findings=study.findings + findings)
    if validates:
        trials = [run_fold(table, fold, same) for fold in progress.through("validate", folds)]
        study = replace(study, trials=trials)
    if settings.learning_curve:
        study = replace(study, curve=learning_curve(table, folds, same, progress))
    if settings.compare:
        from nb_xl.study.compare import compare  # the rivals take a while to import

        study = replace(study, contenders=compare(table, folds, replace(same, threshold=0), model.positive, progress))
    return study
