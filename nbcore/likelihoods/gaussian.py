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

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import ndtr

from nbcore.arrays import Flags, Floats, Integers, Matrix
from nbcore.errors import InputError
from nbcore.likelihoods import fast
from nbcore.likelihoods.base import (
    NOTHING,
    Axis,
    Likelihood,
    Scorer,
    Smoothing,
    Weights,
    sums_of_blocks,
)

_LEAST_FLOOR = 1e-30  # keeps a class with no spread finite when var_smoothing is 0


def log_bell(x: Floats, mean: Floats, variance: Floats) -> Floats:
    return -0.5 * np.log(2 * np.pi * variance) - (x - mean) ** 2 * (0.5 / variance)


def _per(amount: Floats, count: Floats) -> Floats:
    """Divide by a count of rows, which may be none."""
    return amount / np.where(count > 0, count, np.inf)


@dataclass(frozen=True, eq=False)
class Gaussian(Likelihood):
    clip: bool = False  # a value beyond the training range counts as the nearest one seen
    pooling: float = 0.0  # rows' worth of the classes' common variance mixed into each one's
    count: Floats = field(default_factory=NOTHING.copy)
    mean: Floats = field(default_factory=NOTHING.copy)
    squares: Floats = field(default_factory=NOTHING.copy)  # summed squared distances from the mean
    low: Floats = field(default_factory=NOTHING.copy)  # per column, in real units
    high: Floats = field(default_factory=NOTHING.copy)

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
        mean = _per(by_class(x), count)
        squares = by_class(fast.squared_distances(x, mean, labels))
        return replace(self, count=count, mean=mean, squares=squares, low=low, high=high)

    def smooth(self, smoothing: Smoothing) -> "NormalDensities":
        return NormalDensities(self, *self._bell(self.count, self.mean, self.squares, smoothing))

    def _bell(
        self, count: Floats, mean: Floats, squares: Floats, smoothing: Smoothing
    ) -> tuple[Floats, Floats]:
        overall_mean, overall_variance, within = self.overall
        variance = _per(squares + self.pooling * within, count + self.pooling)
        # Each column has a floor of its own, so its units never change the answer.
        variance += max(smoothing.var_smoothing, _LEAST_FLOOR) * overall_variance
        if (seen := count > 0).all():
            return mean, variance
        return np.where(seen, mean, overall_mean), np.where(seen, variance, overall_variance)

    @cached_property
    def overall(self) -> tuple[Floats, Floats, Floats]:
        """Each column's mean and variance over all rows, and its variance within classes."""
        total = self.count.sum(axis=0)
        mean = _per((self.count * self.mean).sum(axis=0), total)
        within = _per(self.squares.sum(axis=0), total)
        between = _per((self.count * (self.mean - mean) ** 2).sum(axis=0), total)
        variance = np.where(self.varies, within + between, 1)
        if not ((variance > 1e-250) & (variance < np.inf)).all():
            raise InputError("A column's numbers are too large or too small to square. Rescale it.")
        return mean, variance, within

    @cached_property
    def varies(self) -> Flags:
        """Which columns can tell classes apart at all."""
        return self.high > self.low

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

    def merge(self, other: Self) -> Self:
        count = self.count + other.count
        gap, share = other.mean - self.mean, _per(other.count, count)
        return replace(
            self,
            count=count,
            mean=self.mean + gap * share,
            squares=self.squares + other.squares + gap * gap * self.count * share,
            low=np.minimum(self.low, other.low),
            high=np.maximum(self.high, other.high),
        )

    def regrouped(self, blocks: Floats) -> Self:
        count = sums_of_blocks(self.count, blocks)
        mean = _per(sums_of_blocks(self.count * self.mean, blocks), count)
        old = blocks.shape[1], len(count) // len(blocks), -1
        gaps = self.mean.reshape(old) - mean.reshape(len(blocks), 1, *old[1:])
        squares = self.squares.reshape(old) + self.count.reshape(old) * gaps**2
        squares = np.einsum("sb,sbcj->scj", blocks, squares).reshape(count.shape)
        # These rows may all hold one value, though the others do not.
        centre = _per((count * mean).sum(axis=0), count.sum(axis=0))
        scatter = _per((squares + count * (mean - centre) ** 2).sum(axis=0), count.sum(axis=0))
        high = np.where(scatter > 1e-24 * centre**2, self.high, self.low)
        return replace(self, count=count, mean=mean, squares=squares, high=high)

    def held_out(
        self, values: Matrix, labels: Integers, smoothing: Smoothing, own: Floats | float = 1.0
    ) -> Floats:
        x = self.prepare(values)[:, 0]
        if not self.varies[0]:
            return np.zeros((len(self.count), len(x)))
        scores = log_bell(x, *self._bell(self.count, self.mean, self.squares, smoothing))
        count, mean, squares = (a[:, 0].take(labels) for a in (self.count, self.mean, self.squares))
        rest = np.where(count - own > 1e-9, count - own, 0)
        step = _per(own * (x - mean), rest)  # how far the row has pulled its class's mean
        squares = np.maximum(squares - (x - mean) * step * count, 0)
        without = self._bell(rest, mean - step, squares, smoothing)
        scores[labels, np.arange(len(x))] = log_bell(x, *without)
        scores[:, np.isnan(x)] = 0
        return scores

    def guarded(self) -> Self:
        return replace(self, clip=True, pooling=2.0)

    def out_of_range(self, values: Matrix) -> Flags:
        return ((values < self.low) | (values > self.high))[:, 0]

    @property
    def n_values(self) -> float:
        return float(self.count.sum())

    def standing(self, x: Floats, n_rows: float) -> Floats:
        mean, variance, _ = self.overall
        return np.asarray(ndtr((self.prepare(x[:, None])[:, 0] - mean) / np.sqrt(variance)))

    @property
    def is_settled(self) -> bool:
        return bool(self.count.any(axis=0).all())  # an all-blank column may yet be anything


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

    def curve(self, axis: Axis) -> tuple[Floats, Floats]:
        return axis.points, self.density(axis.points)

    def bell(self) -> tuple[Floats, Floats]:
        return self.mean[:, 0], self.variance[:, 0] * self.source.varies

    def column(self, position: int) -> Self:
        one, statistics = [position], ("count", "mean", "squares", "low", "high")
        source = replace(self.source, **{s: getattr(self.source, s)[..., one] for s in statistics})
        return replace(self, source=source, mean=self.mean[:, one], variance=self.variance[:, one])
