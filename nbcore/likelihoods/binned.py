"""A number cut into ranges of about equal size, each range then a level of a table."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from nbcore.arrays import Flags, Floats, Integers, Matrix, sample_rows
from nbcore.likelihoods.base import NOTHING, Smoothing, any_number, blank_cells, laplace
from nbcore.likelihoods.categorical import Categorical, look_up_held_out

_ROWS_TO_LEARN_FROM = 20_000
_SEARCH_BELOW = 2_000  # with more rows, a sweep per edge beats a binary search per row


def quantile_edges(x: Floats, bins: int) -> Floats:
    """Return the edges between bins. Equal values share a bin, so there may be fewer bins.

    >>> quantile_edges(np.array([1, 1, 1, 2, 2, 4.0]), bins=10).round(3)
    array([1.5, 3. ])
    """
    x = np.sort(x[sample_rows(len(x), _ROWS_TO_LEARN_FROM)]).astype(np.float64, copy=False)
    x = x[np.isfinite(x)]
    steps = np.flatnonzero(x[1:] > x[:-1]) + 1
    if len(steps) >= bins:
        wanted = np.arange(1, bins) * len(x) / bins
        steps = np.unique(steps[np.searchsorted((steps[1:] + steps[:-1]) / 2, wanted)])
    # Just short of halfway, so that rounding never decides the side of a halfway value.
    return x[steps - 1] + (x[steps] - x[steps - 1]) * 0.499999


@dataclass(frozen=True, eq=False)
class Binned:
    """One column. The outer bins are open, so a far value counts as the nearest one seen."""

    edges: Floats
    counts: Floats = field(default_factory=NOTHING.copy)
    low: float = np.inf
    high: float = -np.inf

    @property
    def kind(self) -> str:
        return "bins"

    def summarise(self, values: Matrix, labels: Integers, n_classes: int) -> Self:
        table = Categorical(np.array([len(self.edges) + 1]))
        counts = table.summarise(self.bins(values)[:, None], labels, n_classes).counts[:, 1:]
        x = values[:, 0].astype(np.float64, copy=False)
        low, high = np.fmin.reduce(x, initial=np.inf), np.fmax.reduce(x, initial=-np.inf)
        return replace(self, counts=counts, low=float(low), high=float(high))

    def merge(self, other: Self) -> Self:
        low, high = min(self.low, other.low), max(self.high, other.high)
        return replace(self, counts=self.counts + other.counts, low=low, high=high)

    def smooth(self, smoothing: Smoothing) -> "Steps":
        return Steps(self, self.log_p(smoothing.alpha, without=0))

    def known(self, values: Matrix) -> Flags:
        return any_number(values)

    def held_out(self, values: Matrix, labels: Integers, smoothing: Smoothing) -> Floats:
        """Score the training rows, each as if it had not been counted."""
        others, own = (_after_blank(self.log_p(smoothing.alpha, without)) for without in (0, 1))
        return look_up_held_out(others, own, self.bins(values).astype(np.intp) + 1, labels)

    def log_p(self, alpha: float, without: int) -> Floats:
        """Return log P(bin | class), with that many of the cell's own rows taken out."""
        totals = self.counts.sum(axis=1, keepdims=True)
        return laplace(self.counts - without, totals - without, alpha, k=self.counts.shape[1])

    def bins(self, values: Matrix) -> Integers:
        """Return each value's bin, or -1 for a blank."""
        x = np.ascontiguousarray(values[:, 0], np.float64)
        bins: Integers
        if len(x) < _SEARCH_BELOW or len(self.edges) > np.iinfo(np.int8).max:
            bins = np.searchsorted(self.edges, x, side="right")
        else:
            bins = np.zeros(len(x), np.int8)
            for edge in self.edges.tolist():
                bins += (x >= edge).view(np.int8)
        if (blank := blank_cells(x)) is not None:
            bins[blank] = -1
        return bins


@dataclass(frozen=True, eq=False)
class Steps:
    source: Binned
    log_p: Floats

    def score(self, values: Matrix) -> Floats:
        return _after_blank(self.log_p).take(self.source.bins(values).astype(np.intp) + 1, axis=1)


def _after_blank(log_p: Floats) -> Floats:
    return np.hstack([np.zeros((len(log_p), 1)), log_p])
