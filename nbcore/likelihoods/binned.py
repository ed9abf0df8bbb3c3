"""A number cut into ranges of about equal size, each range then a level of a table.

    P(bin | class) = (the class's rows in that bin + alpha) / (the class's rows + alpha * bins)

>>> x, labels = np.array([1.0, 2, 3, 4, 5, 6]), np.array([0, 0, 0, 0, 1, 1])
>>> halves = Binned(quantile_edges(x, bins=2)).summarise(x[:, None], labels, n_classes=2)
>>> table = halves.smooth(Smoothing(alpha=1)).table(["x"])
>>> table.outcomes, np.exp(table.log_p).round(2).tolist()
(['below 3.5', '3.5 and up'], [[0.67, 0.33], [0.25, 0.75]])
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np

from nbcore.arrays import Flags, Floats, Integers, Matrix, sample_units
from nbcore.likelihoods import fast
from nbcore.likelihoods.base import (
    NOTHING,
    DrawnRange,
    Likelihood,
    OutcomeTable,
    Scorer,
    Smoothing,
    Weights,
    laplace,
    middle_ranks,
)
from nbcore.wording import number

_ROWS_TO_LEARN_FROM = 20_000


def quantile_edges(x: Floats, bins: int, weights: Weights = None) -> Floats:
    """Return the edges between bins. Equal values share a bin, so there may be fewer bins.

    >>> quantile_edges(np.array([1, 1, 1, 2, 2, 4.0]), bins=10).round(3)
    array([1.5, 3. ])
    """
    x = np.sort(x[sample_units(len(x), weights, _ROWS_TO_LEARN_FROM)])
    x = x[np.isfinite(x)].astype(np.float64, copy=False)
    steps = np.flatnonzero(x[1:] > x[:-1]) + 1
    if len(steps) >= bins:
        wanted = np.arange(1, bins) * len(x) / bins
        steps = np.unique(steps[np.searchsorted((steps[1:] + steps[:-1]) / 2, wanted)])
    # Just short of halfway, so that rounding never decides the side of a halfway value.
    return x[steps - 1] + (x[steps] - x[steps - 1]) * 0.499999


def ranges(edges: list[float]) -> list[str]:
    """Name the bins around these edges, with enough digits to tell them apart.

    >>> ranges([1.5, 20.0])
    ['below 1.5', '1.5 to 20', '20 and up']
    """
    if not edges:
        return ["any value"]
    spellings = ([number(edge, digits) for edge in edges] for digits in range(3, 18))
    names = next(names for names in spellings if len(set(names)) == len(names))
    inner = (f"{low} to {high}" for low, high in pairwise(names))
    return [f"below {names[0]}", *inner, f"{names[-1]} and up"]


@dataclass(frozen=True, eq=False)
class Binned(Likelihood):
    """One column. The outer bins are open, so a far value counts as the nearest one seen."""

    edges: Floats
    counts: Floats = field(default_factory=NOTHING.copy)
    low: float = np.inf
    high: float = -np.inf

    kind = "bins"
    is_curve = True
    is_stepped = True

    def summarise(
        self, values: Matrix, labels: Integers, n_classes: int, weights: Weights = None
    ) -> Self:
        slots = self.bins(values)[:, None] + np.ones(1, np.intp)  # the first slot takes the blanks
        counts = fast.slot_counts(slots, len(self.edges) + 2, labels, n_classes, weights)
        low, high, _ = fast.extremes(fast.as_floats(values))
        return replace(self, counts=counts[:, 1:], low=float(low[0]), high=float(high[0]))

    def smooth(self, smoothing: Smoothing) -> "BinProbabilities":
        return BinProbabilities(self, self.log_p(smoothing.alpha))

    def log_p(self, alpha: float) -> Floats:
        counts, _, k = self.spread()
        return laplace(counts, self.counts.sum(axis=1, keepdims=True), self.imagined(alpha), k)

    def spread(self) -> tuple[Floats, Floats, Floats]:
        """Return the counts behind the chances, what a row adds to its own bin, and Laplace's k."""
        each = np.ones(len(self.edges) + 1)
        return self.counts, each, each * len(each)

    def imagined(self, alpha: float) -> Floats:
        """Return the rows that alpha adds to each bin."""
        return np.full(len(self.edges) + 1, alpha)

    def bins(self, values: Matrix) -> Integers:
        """Return each value's bin, or -1 for a blank."""
        return fast.bin_of(values[:, 0], self.edges)

    def merge(self, other: Self) -> Self:
        low, high = min(self.low, other.low), max(self.high, other.high)
        return replace(self, counts=self.counts + other.counts, low=low, high=high)

    def held_out(
        self, values: Matrix, labels: Integers, smoothing: Smoothing, own: Floats | float = 1.0
    ) -> Floats:
        bins, (counts, kept, k) = self.bins(values).astype(np.intp), self.spread()
        totals, alpha = self.counts.sum(axis=1), self.imagined(smoothing.alpha)
        scores = laplace(counts, totals[:, None], alpha, k).take(bins, axis=1)
        without = counts[labels, bins] - own * kept[bins], totals[labels] - own
        scores[labels, np.arange(len(bins))] = laplace(*without, alpha[bins], k[bins])
        scores[:, bins < 0] = 0
        return scores

    def out_of_range(self, values: Matrix) -> Flags:
        return ((values < self.low) | (values > self.high))[:, 0]

    @property
    def n_values(self) -> float:
        return float(self.counts.sum())

    def standing(self, x: Floats, n_rows: float) -> Floats:
        return np.r_[middle_ranks(self.counts.sum(axis=0)), np.nan][self.bins(x[:, None])]

    def heights(self, bounds: Floats, chance: Floats, axis: DrawnRange) -> tuple[Floats, Floats]:
        """Return the density to draw: a step for each bin."""
        x = np.repeat(bounds.clip(axis.edges[0], axis.edges[-1]), 2)[1:-1]
        return x, np.repeat(chance / np.diff(bounds), 2, axis=1)


@dataclass(frozen=True, eq=False)
class BinProbabilities(Scorer):
    source: Binned
    log_p: Floats

    def score(self, values: Matrix) -> Floats:
        then_blank = np.hstack([self.log_p, np.zeros((len(self.log_p), 1))])
        return then_blank.take(self.source.bins(values).astype(np.intp), axis=1)

    def table(self, names: Sequence[Any]) -> OutcomeTable:
        outcomes, counts = ranges(self.source.edges.tolist()), self.source.spread()[0]
        return OutcomeTable(outcomes, self.log_p, counts, counts.sum(axis=1, keepdims=True))

    def curve(self, axis: DrawnRange) -> tuple[Floats, Floats]:
        bins, half = self.source, axis.grain / 2
        low, high = min(bins.low - half, axis.edges[0]), max(bins.high + half, axis.edges[-1])
        return bins.heights(np.r_[low, bins.edges, high], np.exp(self.log_p), axis)
