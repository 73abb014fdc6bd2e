"""Checks on the result. Each gives Findings, and changes nothing."""

from dataclasses import replace

import numpy as np

from nb_xl.messages import Finding
from nb_xl.model.fit import fit
from nb_xl.model.predict import predict_table
from nb_xl.settings import Settings
from nb_xl.study.metrics import Evaluation, top_calibration
from nb_xl.study.split import Split
from nb_xl.table.cells import Floats, Ints
from nb_xl.table.table import Table

SMALL_TEST_SET = 30
USEFUL_AUC = 0.6
CALIBRATION_GAP = 0.05


def check_result(split: Split, result: Evaluation, baseline: Evaluation, threshold: float | None) -> list[Finding]:
    findings = []
    if len(split.test) < SMALL_TEST_SET:
        findings.append(Finding("small_test_set", rows=len(split.test), step=1 / len(split.test)))
    # A threshold gives up accuracy on purpose, so the model is then judged by how it ranks the rows.
    ranks_well = threshold and (result.metrics["auc"] or 0) > USEFUL_AUC
    if result.right <= baseline.right and not ranks_well:
        findings.append(
            Finding("no_better_than_majority", ours=result.metrics["accuracy"], theirs=baseline.metrics["accuracy"])
        )
    return findings


def check_calibration(truth: Ints, log_proba: Floats) -> list[Finding]:
    """Compare the likeliest class's probability with how often it is right, beyond what chance explains."""
    stated, observed, sizes = top_calibration(truth, log_proba)
    gaps, noise = np.abs(stated - observed), np.sqrt(np.maximum(stated * (1 - stated), 1 / sizes) / sizes)
    if np.average(gaps - noise, weights=sizes) <= CALIBRATION_GAP:
        return []
    worst = np.argmax((gaps - noise) * sizes)
    return [Finding("poor_calibration", rows=sizes[worst], stated=stated[worst], observed=observed[worst])]


def check_against_weighted(table: Table, split: Split, predicted: Ints, settings: Settings) -> list[Finding]:
    """Where `auto` has taken the four-step rule: would `weighted`, without the preprocessing, be clearly better?"""
    plain = replace(settings, nb_variant="weighted", one_hot="auto", scaling="none", poly_features=1, dim_reduce="none")
    model = fit(table, table.target, split.train, replace(plain, feature_select="none")).model
    truth = table.target.codes[split.test]
    ours, theirs = predicted == truth, predict_table(model, table, split.test).codes == truth
    gained, lost = np.count_nonzero(theirs & ~ours), np.count_nonzero(ours & ~theirs)
    if gained - lost <= max(2 * (gained + lost) ** 0.5, 0.1 * np.count_nonzero(~ours)):  # McNemar's test, and a tenth
        return []
    return [Finding("weighted_is_better", ours=ours.mean(), theirs=theirs.mean())]
