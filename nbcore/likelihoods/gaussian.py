"""A bell per class and column.

    P(x | class) = exp(-(x - mean)² / (2 variance)) / sqrt(2π variance)

One class holds 1 and 3, and the other 10 and 20. Under the first, a 2 is far likelier:

>>> x, labels = np.array([[1.0], [3], [10], [20]]), np.array([0, 0, 1, 1])
>>> bells = Gaussian().summarise(x, labels, n_classes=2).smooth(Smoothing())
>>> bells.mean.ravel(), bells.variance.ravel().round(3)
(array([ 2., 15.]), array([ 1., 25.]))
>>> np.exp(bells.score(np.array([[2.0]]))).ravel().round(4)
array([0.3989, 0.0027])
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import ndtr

from nbcore.arrays import Floats, Integers, Matrix
from nbcore.likelihoods import fast
from nbcore.likelihoods.base import (
    DrawnRange,
    Scorer,
    Smoothing,
    Weights,
)
from nbcore.likelihoods.moments import Moments, per_row

_LEAST_FLOOR = 1e-30  # keeps a class with no spread finite when var_smoothing is 0


def log_bell(x: Floats, mean: Floats, variance: Floats) -> Floats:
    return -0.5 * np.log(2 * np.pi * variance) - (x - mean) ** 2 * (0.5 / variance)


@dataclass(frozen=True, eq=False)
class Gaussian(Moments):
    clip: bool = False  # a value beyond the training range counts as the nearest one seen
    pooling: float = 0.0  # rows' worth of the classes' common variance mixed into each one's

    kind = "bell"
    uses_alpha = False
    is_curve = True
    is_plain_bell = True

    def summarise(
        self, values: Matrix, labels: Integers, n_classes: int, weights: Weights = None
    ) -> Self:
        def by_class(cells: Matrix) -> Floats:
            filled = cells if blank is None else np.where(blank, 0, cells)
            return fast.class_sums(filled, labels, n_classes, weights)

        values = fast.as_floats(values)
        low, high, blank = fast.extremes(values)
        x = self.transform(values)
        sizes = np.outer(np.bincount(labels, weights, n_classes), np.ones(x.shape[1]))
        count = sizes if blank is None else by_class(np.ones(1))
        mean = per_row(by_class(x), count)
        squares = by_class(fast.squared_distances(x, mean, labels))
        return replace(self, count=count, mean=mean, squares=squares, low=low, high=high)

    def smooth(self, smoothing: Smoothing) -> "NormalDensities":
        return NormalDensities(self, *self._bell(self.count, self.mean, self.squares, smoothing))

    def _bell(
        self, count: Floats, mean: Floats, squares: Floats, smoothing: Smoothing
    ) -> tuple[Floats, Floats]:
        overall_mean, overall_variance, within = self.overall
        variance = per_row(squares + self.pooling * within, count + self.pooling)
        # Each column has a floor of its own, so its units never change the answer.
        variance += max(smoothing.var_smoothing, _LEAST_FLOOR) * overall_variance
        if (seen := count > 0).all():
            return mean, variance
        return np.where(seen, mean, overall_mean), np.where(seen, variance, overall_variance)

    def transform(self, x: Floats) -> Floats:
        """Return the values on the scale where the bells stand."""
        return x

    def log_slope(self, x: Floats) -> Floats | float:
        """Return the log of the transform's slope, which turns a density back into real units."""
        return 0.0

    def prepare(self, values: Matrix) -> Floats:
        values = fast.as_floats(values)
        if self.clip:
            fast.blank_cells(values)  # refuses infinity, which clipping would hide
            values = np.clip(values, *np.where(self.varies, [self.low, self.high], 0))
        return self.transform(values)

    def held_out(
        self, values: Matrix, labels: Integers, smoothing: Smoothing, own: Floats | float = 1.0
    ) -> Floats:
        x = self.prepare(values)[:, 0]
        if not self.varies[0]:
            return np.zeros((len(self.count), len(x)))
        scores = log_bell(x, *self._bell(self.count, self.mean, self.squares, smoothing))
        without = self._bell(*self.without(x, labels, own), smoothing)
        scores[labels, np.arange(len(x))] = log_bell(x, *without)
        scores[:, np.isnan(x)] = 0
        return scores

    def guarded(self) -> Self:
        return replace(self, clip=True, pooling=2.0)

    def standing(self, x: Floats, n_rows: float) -> Floats:
        mean, variance, _ = self.overall
        return np.asarray(ndtr((self.prepare(x[:, None])[:, 0] - mean) / np.sqrt(variance)))


@dataclass(frozen=True, eq=False)
class NormalDensities(Scorer):
    source: Gaussian
    mean: Floats
    variance: Floats

    def score(self, values: Matrix) -> Floats:
        return self._log_bells.of(self.source.prepare(values))

    @cached_property
    def _log_bells(self) -> fast.LogBellSum:
        return fast.LogBellSum(log_bell, self.mean, self.variance, self.source.varies)

    def density(self, x: Floats) -> Floats:
        """Return one column's curves in real units, classes by points."""
        bell = log_bell(self.source.transform(x), self.mean, self.variance)
        return np.exp(bell + self.source.log_slope(x))

    def curve(self, axis: DrawnRange) -> tuple[Floats, Floats]:
        return axis.points, self.density(axis.points)

    def bell(self) -> tuple[Floats, Floats]:
        return self.mean[:, 0], self.variance[:, 0] * self.source.varies

    def column(self, position: int) -> Self:
        one, statistics = [position], ("count", "mean", "squares", "low", "high")
        source = replace(self.source, **{s: getattr(self.source, s)[..., one] for s in statistics})
        return replace(self, source=source, mean=self.mean[:, one], variance=self.variance[:, one])
