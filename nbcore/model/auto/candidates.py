"""The likelihoods that Auto tries on one column, judged on rows that they have not counted."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtr

from nbcore.arrays import Floats, Matrix, take_rows
from nbcore.likelihoods.base import Likelihood
from nbcore.likelihoods.binned import Binned, quantile_edges
from nbcore.likelihoods.gaussian import Gaussian
from nbcore.likelihoods.kernel import FINE_BINS, WIDTHS, Kernel
from nbcore.likelihoods.words import WEIGHTINGS, Words
from nbcore.likelihoods.yeo_johnson import YeoJohnson
from nbcore.model.auto.holdout import REFERENCE, Holdout
from nbcore.model.auto.loss import HeldOutLoss
from nbcore.model.why import Reason
from nbcore.progress import checkpoint

_ALPHA_SCALES = (1, 0.3, 0.1, 0.03, 0.01)
_MANY_CURVES, _FEWER_BINS = 20_000, 24  # columns times classes
_PLAIN_MISS = 0.08  # a share of the rows
_CLEAR_GAIN = 1.0  # standard errors by which a curve must beat a simpler one


def best_curve(x: Floats, holdout: Holdout, loss: HeldOutLoss) -> tuple[Likelihood, Reason]:
    """Return the counted curve that predicts the loss's rows best, and why it was chosen."""
    data, values = holdout.data, x[:, None]
    trial, histogram = values[loss.rows], best_histogram(x, holdout)
    if _is_crowded(holdout):
        return histogram, Reason.ANY_SHAPE
    bells = [Gaussian()]
    if (stretched := YeoJohnson.learn(x, data.labels, data.n_classes, data.weights)).exponent != 1:
        bells.append(stretched)
    counted = [bell.guarded().summarise(values, *holdout.counted_by) for bell in bells]
    curves: list[Likelihood] = [*counted, histogram]
    losses = [loss.by_row(holdout.evidence(curve, trial, loss)) for curve in curves]

    def misses(place: int) -> bool:
        return place < len(counted) and _misses(counted[place], histogram)

    best, reason = 0, Reason.UNBEATEN
    for rival in range(1, len(curves)):
        gains = losses[best] - losses[rival]
        luck = _CLEAR_GAIN * np.sqrt(loss.variance_of_sum(gains - gains.mean())) + 1e-6
        if gains.sum() > luck:
            best, reason = rival, Reason.PREDICTS_BETTER
        elif gains.sum() >= -luck and misses(best) and not misses(rival):
            best, reason = rival, Reason.FITS_BETTER
    return curves[best], reason


def best_histogram(x: Floats, holdout: Holdout) -> Binned:
    """Count fine bins once and blur them at the best width, or not at all if they are few."""
    data = holdout.data
    n_bins = _FEWER_BINS if _is_crowded(holdout) else FINE_BINS
    fine = Binned(quantile_edges(x, n_bins, data.weights))
    fine = fine.summarise(x[:, None], *holdout.counted_by)
    every_width = Kernel(fine.edges, fine.counts, fine.low, fine.high, WIDTHS)
    losses = holdout.table_loss(every_width)
    if len(fine.edges) < n_bins // 2 and holdout.table_loss(fine) <= losses.min():
        return fine
    return replace(every_width, width=float(WIDTHS[losses.argmin()]))


def best_words(
    counts: Matrix, holdout: Holdout, loss: HeldOutLoss, weighting: str | None
) -> tuple[Words, float]:
    """Return the counted weighting and smoothing that predict best, and the loss they reach."""
    vocabulary = Words.learn(counts, weights=holdout.data.weights)
    trial, best, least = take_rows(counts, loss.rows), vocabulary, np.inf
    for name in [weighting] if weighting else WEIGHTINGS:
        words = replace(vocabulary, weighting=name).summarise(counts, *holdout.counted_by)
        previous = np.inf
        for scale in _ALPHA_SCALES:
            checkpoint()
            candidate = words.with_alpha_times(scale)
            if (reached := loss.least(holdout.evidence(candidate, trial, loss)[None])) >= previous:
                break
            if (previous := reached) < least:
                best, least = candidate, reached
    return best, least


def _is_crowded(holdout: Holdout) -> bool:
    """Whether there are too many curves for a contest each, or to keep them all in fine bins."""
    return bool(holdout.data.rows.numbers.shape[1] * holdout.data.n_classes > _MANY_CURVES)


def _misses(curve: Gaussian, data: Binned) -> bool:
    """Whether bells put a plainly wrong share of the rows below some value (Kolmogorov's test)."""
    if not len(data.edges):
        return False
    sizes, bells = data.counts.sum(axis=1), curve.smooth(REFERENCE)
    edges = curve.prepare(data.edges[:, None])[:, 0]
    expected = sizes @ ndtr((edges - bells.mean) / np.sqrt(bells.variance))
    gap = np.abs(expected - data.counts.sum(axis=0).cumsum()[:-1]).max() / sizes.sum()
    return bool(gap > _PLAIN_MISS + 1 / np.sqrt(sizes.sum()))
