"""The likelihoods that Auto tries on one column, judged on rows that they have not counted."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtr

from nbcore.arrays import Floats, Integers, Matrix, Rows, take_rows
from nbcore.likelihoods.base import Smoothing
from nbcore.likelihoods.binned import Binned, quantile_edges
from nbcore.likelihoods.gaussian import Gaussian
from nbcore.likelihoods.kernel import FINE_BINS, Kernel
from nbcore.likelihoods.multinomial import Multinomial
from nbcore.likelihoods.power import Power
from nbcore.likelihoods.words import WEIGHTINGS, Words
from nbcore.model.recipe import Recipe
from nbcore.model.weights import Judge

# Choices and weights are learned at the default alpha, so moving alpha only smooths again.
REFERENCE = Smoothing()
_WIDTHS = (0.3, 0.15, 0.08, 0.04, 0.015)
_ALPHA_SCALES = (1, 0.3, 0.1, 0.03, 0.01)
_POOLING = 2.0
_PLAIN_MISS = 0.08  # a share of the rows
_CLEAR_GAIN = 1.0  # standard errors by which a curve must beat a simpler one


def best_kernel(x: Floats, labels: Integers, n_classes: int) -> Binned:
    """Return the counted kernel density whose width best predicts each row left out."""
    return _best_histogram(x, labels, n_classes, blurred=True)


def best_curve(
    x: Floats, labels: Integers, n_classes: int, rows: Rows, judge: Judge
) -> tuple[Gaussian | Binned, str]:
    """Return the counted curve that predicts the judge's rows best, and why it was chosen."""
    values = x[:, None]
    histogram = _best_histogram(x, labels, n_classes, blurred=False)
    trial, trial_labels = values[rows], labels[rows]

    def losses(candidate: Gaussian | Binned) -> Floats:
        return judge.losses(candidate.held_out(trial, trial_labels, REFERENCE))

    rivals: list[Gaussian | Binned] = [histogram]
    if (power := Power.learn(x, labels, n_classes)).exponent != 1:
        rivals.insert(0, _guarded_bell(power).summarise(values, labels, n_classes))
    best: Gaussian | Binned = _guarded_bell().summarise(values, labels, n_classes)
    least, reason = losses(best), "No other curve does clearly better on unseen rows."
    for rival in rivals:
        loss = losses(rival)
        if _clearly_lower(loss, least):
            best, least, reason = rival, loss, "It predicts unseen rows better than a plain bell."
        elif not _clearly_lower(least, loss) and _misses(best, histogram) > _misses(
            rival, histogram
        ):
            best, least, reason = (
                rival,
                loss,
                "It predicts as well as a plain bell, which misses the shape.",
            )
    return best, reason


def curve_of_kind(
    kind: str, x: Floats, labels: Integers, n_classes: int, recipe: Recipe
) -> Gaussian | Binned:
    """Return a likelihood of the named kind, shaped to one column's values."""
    if kind == "bins":
        return Binned(quantile_edges(x, recipe.bins))
    if kind == "kernel":
        return best_kernel(x, labels, n_classes)
    power = Power.learn(x, labels, n_classes) if kind == "yeo-johnson" else None
    return _guarded_bell(power) if recipe.variant == "auto" else Gaussian(power)


def _guarded_bell(power: Power | None = None) -> Gaussian:
    return Gaussian(power, clip=True, pooling=_POOLING)


def best_words(
    counts: Matrix,
    labels: Integers,
    n_classes: int,
    rows: Rows,
    judge: Judge,
    weighting: str | None,
) -> tuple[Words, str]:
    """Return the counted weighting and smoothing that predict the judge's rows best."""
    vocabulary, trial = Words.learn(counts), take_rows(counts, rows)
    tried: list[tuple[float, Words]] = []
    for name in [weighting] if weighting else WEIGHTINGS:
        words = replace(vocabulary, weighting=name).summarise(counts, labels, n_classes)
        assert isinstance(words.inner, Multinomial)
        previous = np.inf
        for scale in _ALPHA_SCALES:
            candidate = replace(words, inner=replace(words.inner, alpha_scale=scale))
            loss = judge.weighted_loss(candidate.held_out(trial, labels[rows], REFERENCE)[None])
            if loss >= previous:
                break
            tried.append((previous := loss, candidate))
    best = min(tried, key=lambda pair: pair[0])[1]
    assert isinstance(best.inner, Multinomial)
    how = f"{WEIGHTINGS[best.weighting]}, with alpha times {best.inner.alpha_scale:g}"
    return best, f"Unseen rows are predicted best by {how}."


def _misses(curve: Gaussian | Binned, data: Binned) -> bool:
    """Whether bells put a plainly wrong share of the rows below some value."""
    if isinstance(curve, Binned) or not len(data.edges):
        return False
    sizes, bells = data.counts.sum(axis=1), curve.smooth(REFERENCE)
    edges = curve.prepare(data.edges[:, None])[:, 0]
    expected = sizes @ ndtr((edges - bells.mean) / np.sqrt(bells.variance))
    gap = np.abs(expected - data.counts.sum(axis=0).cumsum()[:-1]).max() / sizes.sum()
    return bool(gap > _PLAIN_MISS + 1 / np.sqrt(sizes.sum()))


def _clearly_lower(losses: Floats, than: Floats) -> bool:
    gain = than - losses
    return bool(gain.sum() > _CLEAR_GAIN * gain.std() * np.sqrt(len(gain)) + 1e-6)


def _best_histogram(x: Floats, labels: Integers, n_classes: int, blurred: bool) -> Binned:
    """Count fine bins once and blur them at the best width, or not at all if that is allowed."""
    fine = Binned(quantile_edges(x, FINE_BINS)).summarise(x[:, None], labels, n_classes)
    every_width = Kernel(fine.edges, fine.counts, fine.low, fine.high, np.array(_WIDTHS))
    losses = _table_loss(every_width)
    if not blurred and len(fine.edges) < FINE_BINS // 2 and _table_loss(fine) <= losses.min():
        return fine
    return replace(every_width, width=_WIDTHS[losses.argmin()])


def _table_loss(table: Binned) -> Floats:
    """Return the leave-one-out log loss. The rows of a cell share it, so the counts are enough."""
    prior = table.counts.sum(axis=1, keepdims=True)
    others, own = (prior * np.exp(table.log_p(REFERENCE.alpha, without)) for without in (0, 1))
    filled = table.counts > 0
    chance = own[..., filled] / (others.sum(axis=-2, keepdims=True) - others + own)[..., filled]
    return -np.log(chance) @ table.counts[filled]
