"""A bell per class and column: P(x | class) = Normal(x; the class's mean and variance)."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from nbcore.arrays import Flags, Floats, Integers, Matrix
from nbcore.errors import InputError
from nbcore.likelihoods.base import NOTHING, Smoothing, any_number, blank_cells, class_sums
from nbcore.likelihoods.power import Power

_LEAST_FLOOR = 1e-30  # keeps a class with no spread finite when var_smoothing is 0
_NARROW = 24  # NumPy sweeps fewer columns than this faster when each is stored whole
_SHARPEST = 1e4  # past this (mean / deviation) squared, expanding the square loses digits


def log_bell(x: Floats, mean: Floats, variance: Floats) -> Floats:
    """Return the logarithm of the normal density.

    >>> round(float(np.exp(log_bell(np.array(0.0), np.array(0.0), np.array(1.0)))), 4)
    0.3989
    """
    return -0.5 * np.log(2 * np.pi * variance) - (x - mean) ** 2 * (0.5 / variance)


@dataclass(frozen=True, eq=False)
class Gaussian:
    power: Power | None = None  # applied to the values first
    clip: bool = False  # a value beyond the training range counts as the nearest one seen
    pooling: float = 0.0  # rows' worth of the classes' common variance mixed into each one's
    count: Floats = field(default_factory=NOTHING.copy)
    mean: Floats = field(default_factory=NOTHING.copy)
    squares: Floats = field(default_factory=NOTHING.copy)  # summed squared distances from the mean
    low: Floats = field(default_factory=NOTHING.copy)  # per column, in real units
    high: Floats = field(default_factory=NOTHING.copy)

    @property
    def kind(self) -> str:
        return "bell" if self.power is None else "yeo-johnson"

    def summarise(self, values: Matrix, labels: Integers, n_classes: int) -> Self:
        values = _floats(values)
        low, high = values.min(axis=0, initial=np.inf), values.max(axis=0, initial=-np.inf)
        blank = None if np.isfinite([low, high]).all() else blank_cells(values)
        if blank is not None:
            low = np.fmin.reduce(values, axis=0, initial=np.inf)
            high = np.fmax.reduce(values, axis=0, initial=-np.inf)
        if self.power:
            values = self.power.transform(values)
        count = np.zeros((n_classes, values.shape[1]))
        count += np.bincount(labels, minlength=n_classes)[:, None]
        if blank is not None:
            count, values = count - class_sums(blank, labels, n_classes), np.where(blank, 0, values)
        mean = class_sums(values, labels, n_classes) / np.maximum(count, 1)
        # Each row's class mean, laid out in memory as the values are.
        distance = mean.take(labels, 0) if values.flags.c_contiguous else mean.T.take(labels, 1).T
        distance -= values
        if blank is not None:
            distance[blank] = 0
        squares = class_sums(np.square(distance, out=distance), labels, n_classes)
        return replace(self, count=count, mean=mean, squares=squares, low=low, high=high)

    def merge(self, other: Self) -> Self:
        count = self.count + other.count
        gap, share = other.mean - self.mean, other.count / np.maximum(count, 1)
        return replace(
            self,
            count=count,
            mean=self.mean + gap * share,
            squares=self.squares + other.squares + gap * gap * self.count * share,
            low=np.minimum(self.low, other.low),
            high=np.maximum(self.high, other.high),
        )

    def smooth(self, smoothing: Smoothing) -> "Bells":
        return Bells(self, *self._bell(self.count, self.mean, self.squares, smoothing))

    def known(self, values: Matrix) -> Flags:
        return any_number(values)

    def column(self, position: int) -> Self:
        one = slice(position, position + 1)
        return replace(
            self,
            count=self.count[:, one],
            mean=self.mean[:, one],
            squares=self.squares[:, one],
            low=self.low[one],
            high=self.high[one],
        )

    def held_out(self, values: Matrix, labels: Integers, smoothing: Smoothing) -> Floats:
        """Score one column's training rows, each as if it had not been counted."""
        x = self.prepare(values)[:, 0]
        if not self.varies[0]:
            return np.zeros((len(self.count), len(x)))
        scores = log_bell(x, *self._bell(self.count, self.mean, self.squares, smoothing))
        count, mean = self.count[:, 0].take(labels), self.mean[:, 0].take(labels)
        distance = x - mean
        step = distance / np.maximum(count - 1, 1)
        squares = np.maximum(self.squares[:, 0].take(labels) - distance * step * count, 0)
        own = log_bell(x, *self._bell(count - 1, mean - step, squares, smoothing))
        scores[labels, np.arange(len(x))] = own
        scores[:, np.isnan(x)] = 0
        return scores

    def prepare(self, values: Matrix) -> Floats:
        """Return the values on the scale where the bells stand."""
        values = _floats(values)
        if self.clip:
            blank_cells(values)  # refuses infinity, which clipping would hide
            values = np.clip(values, *np.where(self.varies, [self.low, self.high], 0))
        return self.power.transform(values) if self.power else values

    @cached_property
    def varies(self) -> Flags:
        """Which columns can tell classes apart at all."""
        return self.high > self.low

    @cached_property
    def overall(self) -> tuple[Floats, Floats, Floats]:
        """Each column's mean and variance over all rows, and its variance within classes."""
        total = np.maximum(self.count.sum(axis=0), 1)
        mean = (self.count * self.mean).sum(axis=0) / total
        within = self.squares.sum(axis=0) / total
        variance = within + (self.count * (self.mean - mean) ** 2).sum(axis=0) / total
        variance = np.where(self.varies, variance, 1)
        if not ((variance > 1e-250) & (variance < np.inf)).all():
            raise InputError("A column's numbers are too large or too small to square. Rescale it.")
        return mean, variance, within

    def _bell(
        self, count: Floats, mean: Floats, squares: Floats, smoothing: Smoothing
    ) -> tuple[Floats, Floats]:
        overall_mean, overall_variance, within = self.overall
        variance = (squares + self.pooling * within) / np.maximum(count + self.pooling, 1)
        # Each column has a floor of its own, so its units never change the answer.
        variance += max(smoothing.var_smoothing, _LEAST_FLOOR) * overall_variance
        seen = count > 0
        if seen.all():
            return mean, variance
        return np.where(seen, mean, overall_mean), np.where(seen, variance, overall_variance)


@dataclass(frozen=True, eq=False)
class Bells:
    source: Gaussian
    mean: Floats
    variance: Floats

    def score(self, values: Matrix) -> Floats:
        x = self.source.prepare(values)
        centre, quadratic, linear, constant, direct = self._expansion
        with np.errstate(over="ignore", invalid="ignore"):
            centred = x - centre
            scores = linear @ centred.T
            blank = None if np.isfinite(scores[0].sum()) else blank_cells(x)
            if blank is None:
                scores += constant.sum(axis=1, keepdims=True)
            else:
                centred[blank] = 0
                scores = linear @ centred.T + constant @ ~blank.T
            scores += quadratic @ np.square(centred, out=centred).T
            for j in direct:
                exact = log_bell(x[:, j], self.mean[:, j, None], self.variance[:, j, None])
                scores += exact if blank is None else np.where(blank[:, j], 0, exact)
        return scores

    def density(self, x: Floats) -> Floats:
        """Return one column's curves in real units, classes by points."""
        power = self.source.power
        bell = log_bell(power.transform(x) if power else x, self.mean, self.variance)
        return np.exp(bell + (power.log_slope(x) if power else 0))

    @cached_property
    def _expansion(self) -> tuple[Floats, Floats, Floats, Floats, Integers]:
        """log_bell as a polynomial in x - centre, so two matrix products score all columns."""
        centre = self.source.overall[0]
        offset = self.mean - centre
        sharp = (offset**2 > _SHARPEST * self.variance).any(axis=0)
        expanded = self.source.varies & ~sharp
        return (
            centre,
            expanded * -0.5 / self.variance,
            expanded * offset / self.variance,
            np.where(expanded, log_bell(centre, self.mean, self.variance), 0),
            np.flatnonzero(self.source.varies & sharp),
        )


def _floats(values: Matrix) -> Floats:
    return np.asarray(values, np.float64, order="F" if values.shape[1] < _NARROW else "K")
