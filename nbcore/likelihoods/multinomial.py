"""Counts that share one die: each counted item is a draw from the class's own shares."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce
from math import ceil
from operator import iadd
from typing import Self

import numpy as np
from scipy import sparse

from nbcore.arrays import Flags, Floats, Integers, Matrix, row_of_cells, with_cells
from nbcore.errors import InputError
from nbcore.likelihoods.base import (
    NOTHING,
    WIDE,
    LogTable,
    Smoothing,
    blank_cells,
    class_sums,
    laplace,
)

_PART_CELLS = 2**18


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
        if not _is_large(values) or values.flags.c_contiguous or n_classes < 5:
            return replace(self, counts=_then_checked(sums, values))
        # With many classes, storing a DataFrame's rows whole costs less than a product with them.
        stored = np.ascontiguousarray if n_classes >= 12 else np.asarray
        parts = [_then_checked(sums, stored(values[:, part]), part) for part in _parts(values, 1)]
        return replace(self, counts=np.hstack(parts))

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
        times = self._table.times
        if self.limits is not None:
            return times(_checked(values, self.limits))
        if not _is_large(values):
            return _then_checked(times, values)
        if values.flags.c_contiguous:
            return np.hstack([_then_checked(times, values[rows]) for rows in _parts(values, 0)])
        parts = (
            _then_checked(partial(times, outcomes=part), values[:, part], part)
            for part in _parts(values, axis=1)
        )
        return reduce(iadd, parts)

    def column(self, position: int) -> "Shares":
        one = slice(position, position + 1)
        return Shares(self.log_p[:, one], None if self.limits is None else self.limits[one])

    @cached_property
    def _table(self) -> LogTable:
        return LogTable(self.log_p)


def _is_large(values: Matrix) -> bool:
    """Whether a dense block would leave the cache between its product and its check."""
    is_wide = isinstance(values, np.ndarray) and values.shape[1] >= WIDE
    return is_wide and bool(values.size > 2 * _PART_CELLS)


def _parts(values: Matrix, axis: int) -> list[slice]:
    """Cut a large block into even runs of rows or of columns, whichever are stored whole."""
    length = values.shape[axis]
    step = ceil(length / ceil(values.size / _PART_CELLS))
    return [slice(start, start + step) for start in range(0, length, step)]


def _then_checked(
    product: Callable[[Matrix], Floats], values: Matrix, columns: slice = slice(0, None)
) -> Floats:
    """Multiply first, which hides the wait for memory; again if the check then mends a blank."""
    with np.errstate(invalid="ignore"):
        result = product(values)
    try:
        checked = _checked(values)
    except NegativeCount as error:
        raise NegativeCount(columns.start + error.position) from None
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
