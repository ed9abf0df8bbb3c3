"""Counts that share one die: each counted item is a draw from the class's own shares."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self

import numpy as np
from scipy import sparse

from nbcore.arrays import Flags, Floats, Integers, Matrix, row_of_cells, with_cells
from nbcore.errors import InputError
from nbcore.likelihoods.base import NOTHING, LogTable, Smoothing, blank_cells, class_sums, laplace


class NegativeCount(InputError):  # noqa: N818
    """Raised with the column's position, for the caller to put a name to."""

    def __init__(self, position: int) -> None:
        super().__init__(position)
        self.position = position


@dataclass(frozen=True, eq=False)
class Multinomial:
    alpha_scale: float = 1.0  # multiplies alpha, where Auto finds that another strength suits
    limits: Floats | None = None  # under Auto, a count goes no higher than any seen
    counts: Floats = field(default_factory=NOTHING.copy)

    @property
    def kind(self) -> str:
        return "counts"

    def summarise(self, values: Matrix, labels: Integers, n_classes: int) -> Self:
        sums = partial(class_sums, labels=labels, n_classes=n_classes)
        return replace(self, counts=_then_checked(sums, values))

    def merge(self, other: Self) -> Self:
        return replace(self, counts=self.counts + other.counts)

    def smooth(self, smoothing: Smoothing) -> "Shares":
        totals = self.counts.sum(axis=1, keepdims=True)
        alpha = smoothing.alpha * self.alpha_scale
        log_p = laplace(self.counts, totals, alpha, k=self.counts.shape[1])
        if alpha == 0:
            log_p[:, ~self.counts.any(axis=0)] = 0  # an item never seen vetoes no class
        return Shares(log_p, self.limits)

    def known(self, values: Matrix) -> Flags:
        return np.asarray(_checked(values, self.limits).sum(axis=1)) > 0

    def held_out(
        self, values: Matrix, labels: Integers, smoothing: Smoothing, asked: Floats | None = None
    ) -> Floats:
        """Score training rows, each as if it had not been counted.

        `asked` replaces the stored cells of a sparse matrix as what is scored.
        """
        values = sparse.csr_array(_checked(values), dtype=np.float64)
        rows, items, own = row_of_cells(values), values.indices, values.data
        classes, length = labels[rows], values.sum(axis=1)
        kept = own if asked is None else asked
        scores = LogTable(self.smooth(smoothing).log_p).times(with_cells(values, kept))
        log_p = laplace(
            self.counts[classes, items] - own,
            (self.counts.sum(axis=1)[labels] - length)[rows],
            smoothing.alpha * self.alpha_scale,
            k=self.counts.shape[1],
        )
        scores[labels, np.arange(len(labels))] = np.bincount(rows, kept * log_p, len(labels))
        return scores


@dataclass(frozen=True, eq=False)
class Shares:
    log_p: Floats
    limits: Floats | None

    def score(self, values: Matrix) -> Floats:
        if self.limits is None:
            return _then_checked(self._table.times, values)
        return self._table.times(_checked(values, self.limits))

    def column(self, position: int) -> "Shares":
        one = slice(position, position + 1)
        return Shares(self.log_p[:, one], None if self.limits is None else self.limits[one])

    @cached_property
    def _table(self) -> LogTable:
        return LogTable(self.log_p)


def _then_checked(product: Callable[[Matrix], Floats], values: Matrix) -> Floats:
    """Multiply first, which hides the wait for memory; again if the check then mends a blank."""
    with np.errstate(invalid="ignore"):
        result = product(values)
    checked = _checked(values)
    return result if checked is values else product(checked)


def _checked(values: Matrix, limits: Floats | None = None) -> Matrix:
    """Return the counts with blanks as 0. Without limits to hold them in, none may be negative."""
    if limits is not None:
        blank_cells(values)  # refuses infinity, which clipping would hide
        values = np.clip(values, 0, limits)
    is_sparse = sparse.issparse(values)
    cells = values.data if is_sparse else values
    if cells.dtype == np.float64:
        # Read as whole numbers, negatives, blanks and infinity all come last: one pass finds them.
        bits = cells.view(np.uint64)
        if not bits.flags.forc:  # NumPy would copy a DataFrame's block to sweep it in one go
            bits = bits.max(axis=0, initial=0)
        plain = bits.max(initial=0) < np.float64(np.inf).view(np.uint64)
    else:
        plain = cells.dtype.kind != "f" and cells.min(initial=0) >= 0
    if plain:
        return values
    if (negative := cells < 0).any():
        first = values.indices[negative].min() if is_sparse else negative.any(axis=0).argmax()
        raise NegativeCount(int(first))
    if (blank := blank_cells(cells)) is None:
        return values
    cells = np.where(blank, 0, cells)
    return with_cells(values, cells) if is_sparse else cells
