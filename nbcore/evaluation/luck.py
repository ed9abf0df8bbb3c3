"""How far chance could move a figure. Rows that belong together count as one draw, not many."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from nbcore.arrays import Floats, Integers
from nbcore.evaluation.metrics import METRICS, Metric, OutOfFold, log_odds
from nbcore.splits import N_FOLDS, Dependence

_STRETCHES = 20  # of time, within each of which rows may share their luck


def margin(
    values: Floats,
    weights: Floats | None,
    dependence: Dependence,
    strata: Integers | None = None,
    confidence: float = 0.95,
) -> float:
    """Return half the interval of the values' mean or, with strata, of the sum of their means.

    It is the widest of three: by rows, by groups and by stretches of time (cluster-robust errors).
    """
    weights = np.ones(len(values)) if weights is None else weights
    strata = np.zeros(len(values), np.intp) if strata is None else np.unique_inverse(strata)[1]
    sizes, shares = np.bincount(strata), weights / np.bincount(strata, weights)[strata]
    strays = shares * (values - np.bincount(strata, shares * values)[strata])
    strays *= np.sqrt(sizes / np.maximum(sizes - 1, 1))[strata]
    # A stratum of one row has no spread to measure, so it is given the largest possible.
    unmeasured = np.count_nonzero(sizes == 1)
    draws = [(strays @ strays, sizes.min() if len(sizes) == 2 else len(values))]
    sums = (np.bincount(cluster, strays) for cluster in _clusterings(dependence))
    draws += [(s @ s * len(s) / (len(s) - 1), len(s)) for s in sums if len(s) > 1]
    return max(
        float(np.sqrt(variance + unmeasured) * special.stdtrit(max(n - 1, 1), (1 + confidence) / 2))
        for variance, n in draws
    )


def score_margin(
    metric: Metric,
    earned: Floats,
    result: OutOfFold,
    dependence: Dependence,
    confidence: float = 0.95,
) -> float:
    """Return half the interval of a score from its `credit`, or of a gap from two's difference."""
    is_by_class = metric in (METRICS["auc"], METRICS["balanced"])
    strata = result.labels if is_by_class else None
    width = margin(earned, result.weights, dependence, strata, confidence)
    return width / len(np.unique(result.labels)) if metric is METRICS["balanced"] else width


def credit(result: OutOfFold, metric: Metric) -> Floats:
    """Return each row's part in accuracy, balanced accuracy, log loss or two classes' ROC AUC.

    For AUC that is the share of the other class that the row beats (DeLong's placements).
    """
    if metric is METRICS["log_loss"]:
        return result.losses()
    if metric is not METRICS["auc"]:
        return np.asarray(result.predicted == result.labels, float)
    odds, earned = log_odds(result.log_proba, 1), np.empty(len(result.labels))
    weights = np.ones(len(odds)) if result.weights is None else result.weights
    for label, sign in (0, -1), (1, 1):
        own = result.labels == label
        order = np.argsort(sign * odds[~own])
        others, mine = sign * odds[~own][order], sign * odds[own]
        below = np.r_[0, np.cumsum(weights[~own][order])]
        beaten = (
            below[others.searchsorted(mine, "left")] + below[others.searchsorted(mine, "right")]
        )
        earned[own] = beaten / (2 * below[-1])
    return earned


def stretches(times: Integers, most: int) -> Integers:
    """Number stretches of time that hold about equally many rows. One moment is never cut in two.

    >>> stretches(np.array([0, 0, 1, 2, 3, 3]), 2).tolist()
    [0, 0, 0, 1, 1, 1]
    """
    earlier_rows = np.searchsorted(np.sort(times), times)
    return np.unique_inverse(earlier_rows * most // len(times))[1]


def _clusterings(dependence: Dependence) -> Iterator[Integers]:
    if dependence.groups is not None:
        yield np.unique_inverse(dependence.groups)[1]
    if dependence.times is not None:
        stretch = stretches(dependence.times, _STRETCHES)
        if stretch.max() + 1 >= N_FOLDS:  # fewer say nothing about how periods differ
            yield stretch
