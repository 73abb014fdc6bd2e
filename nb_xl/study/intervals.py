"""95% intervals for the headline metrics: how far they could move on another sample of test rows."""

import numpy as np

from nb_xl.study.metrics import LEAST_PROBABILITY, Evaluation, log_odds
from nb_xl.table.cells import Floats, Ints

Interval = tuple[float, float]

Z = 1.959964
_DRAWS = 1000


def intervals(result: Evaluation, truth: Ints, log_proba: Floats, seed: int) -> tuple[dict[str, Interval], bool]:
    """Return them, and whether that of the AUC is DeLong's. Failing that, it counts as a share of the rarest class."""
    metrics = {name: value for name, value in result.metrics.items() if value is not None}
    losses = -np.maximum(log_proba[np.arange(len(truth)), truth], np.log(LEAST_PROBABILITY))
    found = {
        "accuracy": wilson(metrics["accuracy"], len(truth)),
        "macro_f1": _macro_f1(result.confusion, seed),
        "log_loss": _positive_mean(losses),
    }
    delong = None
    if "auc" in metrics:
        delong = _delong(metrics["auc"], list(result.curves), truth, log_proba)
        found["auc"] = delong or wilson(min(metrics["auc"], 1), int(result.support[list(result.curves)].min()))
    widened = {name: (min(low, metrics[name]), max(high, metrics[name])) for name, (low, high) in found.items()}
    return widened, delong is not None


def wilson(share: float, rows: int) -> Interval:
    """SciPy's takes only a whole number of successes, which an AUC is not."""
    centre, spread = share + Z**2 / (2 * rows), Z * (share * (1 - share) / rows + Z**2 / (4 * rows**2)) ** 0.5
    return max((centre - spread) / (1 + Z**2 / rows), 0), min((centre + spread) / (1 + Z**2 / rows), 1)


def _positive_mean(values: Floats) -> Interval:
    """A normal interval on the log scale, since a few large losses skew the mean."""
    mean = float(values.mean())
    factor = float(np.exp(Z * values.std() / max(len(values) - 1, 1) ** 0.5 / mean)) if mean > 0 else 1.0
    return mean / factor, mean * factor


def _macro_f1(confusion: Ints, seed: int) -> Interval:
    """A Bayesian bootstrap of the confusion matrix. One more row, half right, keeps a perfect score honest."""
    occurs = np.flatnonzero(confusion.sum(axis=0) + confusion.sum(axis=1))
    identity = np.eye(len(occurs))
    counts = confusion[np.ix_(occurs, occurs)] + (identity + np.roll(identity, 1, axis=1)) / (2 * len(occurs))
    true, predicted = np.nonzero(counts)
    draws = np.random.default_rng(seed).gamma(counts[true, predicted], size=(_DRAWS, len(true)))
    involved = draws @ (identity[true] + identity[predicted])
    low, high = np.quantile(
        (2 * draws[:, true == predicted] / np.maximum(involved, 1e-300)).mean(axis=1), [0.025, 0.975]
    )
    return float(low), float(high)


def _delong(auc: float, classes: list[int], truth: Ints, log_proba: Floats) -> Interval | None:
    """On the logit scale. None where the variance is zero, as that of a perfect ranking is."""
    influence = np.zeros(len(truth))
    for code in classes:
        scores = log_odds(log_proba, code)
        for side, sign in ((truth == code, 1), (truth != code, -1)):
            others = np.sort(scores[~side])
            beaten = (others.searchsorted(scores[side]) + others.searchsorted(scores[side], "right")) / (
                2 * len(others)
            )
            influence[side] += sign * (beaten - beaten.mean()) / len(beaten) / len(classes)
    error = float(np.sqrt(influence @ influence))
    if error < 1e-12 or not 0 < auc < 1:
        return None
    odds = auc / (1 - auc) * np.exp(np.array([-Z, Z]) * error / (auc * (1 - auc)))
    low, high = (odds / (1 + odds)).tolist()
    return low, high
