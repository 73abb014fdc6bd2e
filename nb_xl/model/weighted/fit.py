"""Gather each column's evidence, weigh it, look for pairs, and fold the result into terms."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import ThreadpoolController

from nb_xl.model.terms import Term
from nb_xl.model.weighted.blend import Blend, blend, probabilities
from nb_xl.model.weighted.curves import CurveEvidence
from nb_xl.model.weighted.evidence import Evidence
from nb_xl.model.weighted.folds import Folds, Singles
from nb_xl.model.weighted.levels import LevelEvidence
from nb_xl.model.weighted.pairs import Misfit, find_pairs
from nb_xl.model.weighted.words import WordEvidence
from nb_xl.table.cells import Floats, Ints
from nb_xl.table.columns import Bags, Categories, Column, Numbers

_SAMPLE_ROWS = (1000, 20_000)
_SAMPLE_SCORES = 4_000_000
"""The most rows × columns × classes in the sample, within those bounds."""


@dataclass(frozen=True)
class Weighted:
    prior: Floats
    """On the log scale."""
    terms: list[Term]
    rows_weighed: int
    """The size of the sample."""


# The products are small and many. On a busy machine, BLAS's threads wait for each other and take fifty times as long.
@ThreadpoolController().wrap(limits=1, user_api="blas")
def fit_weighted(columns: Sequence[Column], y: Ints, weights: Floats, seed: int) -> Weighted:
    """Fit on numbers, categories and bags. `y` holds every class from 0 up, and some column has a value.

    `weights` say how much each class counts, so they move the prior and leave the evidence alone.
    """
    sizes = np.bincount(y)
    useful = [(index, column) for index, column in enumerate(columns) if not column.missing.all()]
    affordable = _SAMPLE_SCORES // (len(useful) * len(sizes))
    folds = Folds.draw(y, int(np.clip(affordable, *_SAMPLE_ROWS)), seed)
    evidence = [_evidence(index, column, folds) for index, column in useful]
    held_out, fitted = _weigh(evidence, folds)

    importance = [
        np.einsum("kt,ktr->kr", share.astype(np.float32), each.held_out()).std(axis=1).sum()
        for each, share in zip(evidence, _shares(evidence, fitted), strict=True)
    ]
    by_importance = [useful[place][0] for place in np.argsort(importance, kind="stable")[::-1]]
    if pairs := find_pairs(columns, by_importance, _misfit(fitted.scores(held_out), folds), folds):
        evidence += pairs
        _, fitted = _weigh(evidence, folds)

    terms = [
        term for each, share in zip(evidence, _shares(evidence, fitted), strict=True) for term in each.terms(share)
    ]
    prior = fitted.prior + np.log(np.bincount(y, weights) / sizes)
    return Weighted(prior - np.logaddexp.reduce(prior), terms, len(folds.sample))


def _evidence(index: int, column: Column, folds: Folds) -> Evidence:
    if isinstance(column, Numbers):
        return CurveEvidence(index, column, folds)
    if isinstance(column, Categories):
        return LevelEvidence(index, column, folds)
    assert isinstance(column, Bags)
    return WordEvidence(index, column, folds)


def _weigh(evidence: Sequence[Evidence], folds: Folds) -> tuple[Singles, Blend]:
    held_out = np.concatenate([each.held_out() for each in evidence], axis=1)
    return held_out, blend(held_out, [role for each in evidence for role in each.roles], folds)


def _shares(evidence: Sequence[Evidence], fitted: Blend) -> list[Floats]:
    return np.split(fitted.weights, np.cumsum([len(each.roles) for each in evidence])[:-1], axis=1)


def _misfit(scores: Singles, folds: Folds) -> Misfit:
    likely = probabilities(scores).astype(float)
    truth = folds.y[folds.sample] == np.arange(folds.classes)[:, None]
    return Misfit((truth - likely) * folds.sample_weights, likely * (1 - likely) * folds.sample_weights)
