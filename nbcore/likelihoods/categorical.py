"""A table per column: P(level | class) is the level's smoothed share of the class's rows."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from nbcore.arrays import Flags, Floats, Integers, Matrix
from nbcore.likelihoods.base import NOTHING, Smoothing, laplace


@dataclass(frozen=True, eq=False)
class Categorical:
    """Takes codes from 0, with -1 for a blank.

    All the columns' tables stand side by side in `counts`, each led by a slot for its blanks.
    """

    sizes: Integers  # levels per column
    counts: Floats = field(default_factory=NOTHING.copy)

    @property
    def kind(self) -> str:
        return "table"

    def summarise(self, values: Matrix, labels: Integers, n_classes: int) -> Self:
        n_slots = int(self.sizes.sum()) + len(self.sizes)
        slots = np.add(values, self.starts + 1, dtype=np.intp)
        slots += labels.astype(np.intp)[:, None] * n_slots
        counts = np.bincount(slots.ravel(order="K"), minlength=n_classes * n_slots)
        return replace(self, counts=counts.reshape(n_classes, n_slots).astype(np.float64))

    def merge(self, other: Self) -> Self:
        return replace(self, counts=self.counts + other.counts)

    def smooth(self, smoothing: Smoothing) -> "Tables":
        return Tables(self, self._log_p(smoothing.alpha, without=0))

    def known(self, values: Matrix) -> Flags:
        return self.seen[values + (self.starts + 1)].any(axis=1)

    def column(self, position: int) -> Self:
        slots = slice(self.starts[position], self.starts[position] + self.sizes[position] + 1)
        return replace(
            self, sizes=self.sizes[position : position + 1], counts=self.counts[:, slots]
        )

    def widened(self, sizes: Integers) -> Self:
        """Return the same counts, with room for new levels at the end of each table."""
        ends = np.repeat(self.starts + self.sizes + 1, sizes - self.sizes)
        return replace(self, sizes=sizes, counts=np.insert(self.counts, ends, 0, axis=1))

    def held_out(self, values: Matrix, labels: Integers, smoothing: Smoothing) -> Floats:
        """Score one column's training rows, each as if it had not been counted."""
        shared = self.counts.sum(axis=0) > 1  # a level that one row holds is unseen without it
        others, own = (self._log_p(smoothing.alpha, without) * shared for without in (0, 1))
        return look_up_held_out(others, own, values[:, 0].astype(np.intp) + 1, labels)

    @cached_property
    def starts(self) -> Integers:
        return np.cumsum(self.sizes + 1) - (self.sizes + 1)

    @cached_property
    def seen(self) -> Flags:
        """Which slots are levels that some training row holds. The rest give no evidence."""
        seen = self.counts.sum(axis=0) > 0
        seen[self.starts] = False
        return seen

    def _log_p(self, alpha: float, without: int) -> Floats:
        totals = self._per_column(self.counts * self.seen)
        log_p = laplace(self.counts - without, totals - without, alpha, self._per_column(self.seen))
        return np.where(self.seen, log_p, 0)

    def _per_column(self, slots: Matrix) -> Floats:
        """Give each slot the sum over its own column."""
        sums = np.add.reduceat(slots, self.starts, axis=-1, dtype=np.float64)
        return np.repeat(sums, self.sizes + 1, axis=-1)


@dataclass(frozen=True, eq=False)
class Tables:
    source: Categorical
    log_p: Floats

    def score(self, values: Matrix) -> Floats:
        n_rows, n_columns = values.shape
        if n_columns == 1:
            return self.log_p.take(values[:, 0].astype(np.intp) + 1, axis=1)
        slots = np.add(values, self.source.starts + 1, dtype=np.int32, order="C").ravel()
        pointers = np.arange(0, len(slots) + 1, n_columns, dtype=np.int32)
        chosen = sparse.csr_array((np.ones(len(slots)), slots, pointers), (n_rows, len(self._rows)))
        return (chosen @ self._rows).T

    @cached_property
    def _rows(self) -> Floats:
        return np.ascontiguousarray(self.log_p.T)


def look_up_held_out(others: Floats, own: Floats, slots: Integers, labels: Integers) -> Floats:
    """Score each row's own class from the table without that row, and the rest from the whole."""
    n_classes, n_slots = others.shape
    if n_classes**2 * n_slots > len(slots):
        scores = others.take(slots, axis=1)
        scores[labels, np.arange(len(slots))] = own[labels, slots]
        return scores
    is_own = np.eye(n_classes, dtype=bool)[:, :, None]
    by_label = np.where(is_own, own[:, None], others[:, None]).reshape(n_classes, -1)
    return by_label.take(slots + labels.astype(np.intp) * n_slots, axis=1)
