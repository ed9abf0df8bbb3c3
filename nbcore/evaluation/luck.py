"""How far chance could move a figure. Rows that belong together count as one draw, not many."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from nbcore.arrays import Floats, Integers
from nbcore.evaluation.metrics import METRICS, Metric, OutOfFold, log_odds
from nbcore.splits import N_FOLDS, Dependence

_STRETCHES = 20  # of time, within each of which rows may share their luck
FEWEST_ROWS, FEWEST_OF_A_KIND = 20, 4  # in all; groups, or rows of the second-largest class
_SHARE_OF_REAL = {METRICS["recall"]: 1.0, METRICS["f1"]: 0.5, METRICS["precision"]: 0.0}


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
    is_binary_auc = metric is METRICS["auc"] and result.log_proba.shape[1] == 2
    is_by_class = is_binary_auc or metric is METRICS["balanced"]
    strata = result.labels if is_by_class else None
    width = margin(earned, result.weights, dependence, strata, confidence)
    return width / len(np.unique(result.labels)) if metric is METRICS["balanced"] else width


def gap_margin(
    metric: Metric, earned: Floats, result: OutOfFold, dependence: Dependence, confidence: float
) -> float:
    """Return `score_margin`, but never less than the rule of three.

    Rows on which two models never differ show no spread, yet up to 3 in as many new rows might.
    """
    width = score_margin(metric, earned, result, dependence, confidence)
    return width if metric is METRICS["log_loss"] else min(max(width, 3 / len(earned)), 1)


def too_few(result: OutOfFold, dependence: Dependence) -> bool:
    """Whether the tested rows are too few for an interval to mean anything."""
    sizes = np.sort(np.bincount(result.labels, minlength=2))
    groups = sizes.sum() if dependence.groups is None else len(np.unique(dependence.groups))
    return bool(sizes.sum() < FEWEST_ROWS or min(sizes[-2], groups) < FEWEST_OF_A_KIND)


def credit(result: OutOfFold, metric: Metric, positive: int = 1) -> Floats:
    """Return each row's part in a score, from which `score_margin` finds the score's interval.

    For a score that is no plain mean, that is the row's influence on it (the delta method).
    """
    if metric is METRICS["log_loss"]:
        return result.losses()
    if metric in (METRICS["accuracy"], METRICS["balanced"]):
        return np.asarray(result.predicted == result.labels, float)
    is_binary = result.log_proba.shape[1] == 2
    classes = np.array([positive]) if is_binary else np.unique(result.labels)
    if metric is not METRICS["auc"]:
        return _influence_on_ratio(result, classes, _SHARE_OF_REAL[metric])
    if is_binary:
        return _placements(result, 1)
    return np.asarray(sum(_influence_on_auc(result, c) for c in classes) / len(classes))


def _placements(result: OutOfFold, label: int) -> Floats:
    """Return the share of the other side that each row beats (DeLong's placements)."""
    odds, earned = log_odds(result.log_proba, label), np.empty(len(result.labels))
    weights = np.ones(len(odds)) if result.weights is None else result.weights
    for own, sign in (result.labels != label, -1), (result.labels == label, 1):
        order = np.argsort(sign * odds[~own])
        others, mine = sign * odds[~own][order], sign * odds[own]
        below = np.r_[0, np.cumsum(weights[~own][order])]
        beaten = (
            below[others.searchsorted(mine, "left")] + below[others.searchsorted(mine, "right")]
        )
        earned[own] = beaten / (2 * below[-1] or 1)
    return earned


def _influence_on_auc(result: OutOfFold, label: int) -> Floats:
    placements, own = _placements(result, label), result.labels == label
    share = result.mean(own)
    return (placements - result.mean(placements)) / np.where(own, share, 1 - share)


def _influence_on_ratio(result: OutOfFold, classes: Integers, of_real: float) -> Floats:
    """Recall, precision and F1 divide a class's hits by a blend of its real and called rows."""
    real, called, k = result.labels, result.predicted, result.log_proba.shape[1]
    weights = np.ones(len(real)) if result.weights is None else result.weights
    shares, is_hit = weights / weights.sum(), real == called
    bases = of_real * np.bincount(real, shares, k) + (1 - of_real) * np.bincount(called, shares, k)
    pull = np.isin(np.arange(k), classes) / np.where(bases > 0, bases, np.inf) / len(classes)
    drag = pull * np.bincount(real, shares * is_hit, k) / np.where(bases > 0, bases, 1)
    return is_hit * pull[real] - of_real * drag[real] - (1 - of_real) * drag[called]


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
