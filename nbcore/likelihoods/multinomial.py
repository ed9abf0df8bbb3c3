"""Counts that share one die: each counted item is a draw from the class's own shares.

    P(item | class) = (the item's total in the class + alpha) / (the class's total + alpha * items)
    P(row | class) ∝ the product, over the items, of P(item | class) ** the row's count

One class bought 3 apples and 1 beer, and the other 4 beers. A basket holds 2 apples:

>>> baskets = Multinomial().summarise(np.array([[3, 1], [0, 4]]), np.array([0, 1]), n_classes=2)
>>> np.exp(baskets.smooth(Smoothing(alpha=1)).score(np.array([[2, 0]]))).ravel() * 6**2
array([16.,  1.])
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import pdtr

from nbcore.arrays import Flags, Floats, Integers, Matrix, row_of_cells, with_cells
from nbcore.likelihoods import fast
from nbcore.likelihoods.base import (
    NOTHING,
    Likelihood,
    OutcomeTable,
    Scorer,
    Smoothing,
    Weights,
    laplace,
)


@dataclass(frozen=True, eq=False)
class Multinomial(Likelihood):
    alpha_scale: float = 1.0  # multiplies alpha, where Auto finds that another strength suits
    limits: Floats | None = None  # under Auto, a count goes no higher than any seen
    counts: Floats = field(default_factory=NOTHING.copy)

    kind = "counts"
    shares_one_table = True

    def summarise(
        self, values: Matrix, labels: Integers, n_classes: int, weights: Weights = None
    ) -> Self:
        return replace(self, counts=fast.class_sums_checked(values, labels, n_classes, weights))

    def smooth(self, smoothing: Smoothing) -> "ItemProbabilities":
        totals, alpha = self.counts.sum(axis=1, keepdims=True), smoothing.alpha * self.alpha_scale
        log_p = laplace(self.counts, totals, alpha, k=self.counts.shape[1])
        if alpha == 0:
            log_p[:, ~self.counts.any(axis=0)] = 0  # an item never seen vetoes no class
        return ItemProbabilities(self, log_p, totals)

    def within_limits(self, values: Matrix) -> Matrix:
        if self.limits is None:
            return values
        fast.blank_cells(values)  # refuses infinity, which clipping would hide
        return np.clip(values, 0, self.limits)

    def held_out(
        self,
        values: Matrix,
        labels: Integers,
        smoothing: Smoothing,
        own: Floats | float = 1.0,
        asked: Floats | None = None,  # what to score in place of a sparse matrix's stored cells
    ) -> Floats:
        values = sparse.csr_array(fast.as_counts(values), dtype=np.float64)
        own = np.broadcast_to(own, len(labels))
        rows, asked = row_of_cells(values), values.data if asked is None else asked
        totals, alpha = self.counts.sum(axis=1), smoothing.alpha * self.alpha_scale
        held, k = np.flatnonzero(np.bincount(values.indices)), self.counts.shape[1]
        log_p = laplace(self.counts[:, held], totals[:, None], alpha, k)
        scores = fast.LogTable(log_p).times(with_cells(values, asked)[:, held])
        counts = self.counts[labels[rows], values.indices] - own[rows] * values.data
        without = laplace(counts, (totals[labels] - own * values.sum(axis=1))[rows], alpha, k)
        scores[labels, np.arange(len(labels))] = np.bincount(rows, asked * without, len(labels))
        return scores

    def known(self, values: Matrix) -> Flags:
        return np.asarray(fast.as_counts(self.within_limits(values)).sum(axis=1)) > 0

    def out_of_range(self, values: Matrix) -> Flags:
        return np.abs(self.within_limits(values) - values * 1.0)[:, 0] > 0

    def standing(self, x: Floats, n_rows: float) -> Floats:
        usual = self.counts.sum() / n_rows  # the mean of a Poisson count
        return np.asarray(pdtr(x, usual) + np.where(x >= 1, pdtr(x - 1, usual), 0)) / 2

    @property
    def reads_sparse(self) -> bool:
        return self.limits is None

    @property
    def is_settled(self) -> bool:
        return True


@dataclass(frozen=True, eq=False)
class ItemProbabilities(Scorer):
    source: Multinomial
    log_p: Floats
    totals: Floats  # of all the items, also when narrowed to one

    def score(self, values: Matrix) -> Floats:
        return self._log_table.times_checked(self.source.within_limits(values))

    @cached_property
    def _log_table(self) -> fast.LogTable:
        return fast.LogTable(self.log_p)

    @property
    def per_unit(self) -> Floats:
        """What one more of each item adds to each class's score."""
        return self.log_p

    def items(self, names: Sequence[Any]) -> OutcomeTable:
        """Return every item's share."""
        return OutcomeTable(names, self.log_p, self.source.counts, self.totals)

    def table(self, names: Sequence[Any]) -> OutcomeTable:
        return self.items(names)

    def column(self, position: int) -> Self:
        one, whole = [position], self.source
        limits = None if whole.limits is None else whole.limits[one]
        source = replace(whole, limits=limits, counts=whole.counts[:, one])
        return replace(self, source=source, log_p=self.log_p[:, one])
