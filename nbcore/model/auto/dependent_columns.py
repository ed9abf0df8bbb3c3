"""Which pairs of columns break the naive assumption: they go together even within one class."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import chdtrc

from nbcore.arrays import Flags, Floats, Integers
from nbcore.encoding.encoder import Encoded, ValueKind
from nbcore.likelihoods.base import middle_ranks
from nbcore.likelihoods.binned import quantile_edges
from nbcore.model.pairs import BinnedColumn

_BINS = 20
_QUARTERS = 4
_FALSE_DISCOVERIES = 0.02  # the share of the pairs found that may be luck
_CLEARLY_TELLING = 1e-3  # a p-value


@dataclass(frozen=True, eq=False)
class BinnedSample:
    """Some columns of a sample of rows, each cut into bins."""

    sides: list[BinnedColumn]
    bins: Integers  # columns by rows, with -1 for a blank
    labels: Integers

    @classmethod
    def of(
        cls, rows: Encoded, columns: list[tuple[ValueKind, int]], labels: Integers
    ) -> "BinnedSample":
        sides = [side for column in columns if (side := _side(rows, *column)).n_bins > 1]
        return cls(sides, np.array([side.bins(rows) for side in sides]), labels)

    @cached_property
    def ranks(self) -> list[Floats]:
        """Each bin's middle, as a share of the rows."""
        return [middle_ranks(np.bincount(bins + 1)[1:].astype(np.float64)) for bins in self.bins]

    def dependent_pairs(self) -> tuple[Integers, Integers]:
        """Return the pairs that pass a test of independence within the classes, earliest first.

        Pearson's test on quarters sees any shape, and Spearman's sees a trend in few rows.
        With so many tests, the bar is Benjamini and Hochberg's.
        """
        second, first = np.tril_indices(len(self.sides), -1)
        if not len(first):
            return first, second
        ranks = np.array([np.r_[r, 0.5][b] for r, b in zip(self.ranks, self.bins, strict=True)])
        shape = len(self.sides), _QUARTERS
        pearson, freedom, spearman = np.zeros((3, len(first)))
        for label in range(n_classes := self.labels.max() + 1):
            own = np.flatnonzero(self.labels == label)
            marks = self._quarters.take(own, axis=1)
            tables = (marks @ marks.T).reshape(*shape, *shape)[first, :, second]
            statistic, cells = _chi_square(tables)
            pearson, freedom = pearson + statistic, freedom + cells
            centred = ranks.take(own, axis=1)
            centred -= centred.mean(axis=1, keepdims=True)
            products = centred @ centred.T
            sizes = products.diagonal() + 1e-9
            spearman += products[first, second] ** 2 / sizes[first] / sizes[second] * (len(own) - 1)
        p = 2 * np.minimum(chdtrc(np.maximum(freedom, 1), pearson), chdtrc(n_classes, spearman))
        rising = np.sort(p)
        passed = rising[rising <= _FALSE_DISCOVERIES * np.arange(1, len(p) + 1) / len(p)]
        found = p <= passed.max(initial=-1)
        return first[found], second[found]

    @cached_property
    def is_telling(self) -> Flags:
        """Which columns clearly differ between the classes by themselves."""
        members = self.labels[:, None] == np.arange(self.labels.max() + 1)
        tables = (self._quarters @ members).reshape(len(self.sides), _QUARTERS, -1)
        statistic, freedom = _chi_square(tables)
        return np.asarray(chdtrc(np.maximum(freedom, 1), statistic) < _CLEARLY_TELLING)

    @cached_property
    def _quarters(self) -> Floats:
        """Four lines per column, which mark the rows in each quarter of it."""
        marks = np.empty((len(self.sides), _QUARTERS, len(self.labels)), np.float32)
        for own, ranks, bins in zip(marks, self.ranks, self.bins, strict=True):
            quarter = np.arange(len(ranks)) if len(ranks) <= _QUARTERS else ranks * _QUARTERS // 1
            own[:] = np.r_[quarter, -1].astype(np.int8)[bins] == np.arange(_QUARTERS)[:, None]
        return marks.reshape(-1, len(self.labels))  # type: ignore[return-value]


def _side(rows: Encoded, source: ValueKind, position: int) -> BinnedColumn:
    if source == "numbers":
        return BinnedColumn(
            source, position, edges=quantile_edges(rows.numbers[:, position], _BINS)
        )
    sizes = np.bincount(rows.codes[:, position].astype(np.intp) + 1)[1:]
    commonest = np.argsort(-sizes, kind="stable")[: min(_BINS, np.count_nonzero(sizes))]
    return BinnedColumn(source, position, levels=np.sort(commonest))


def _chi_square(tables: Floats) -> tuple[Floats, Floats]:
    """Return Pearson's statistic and its degrees of freedom for each table of counts."""
    down, across = tables.sum(axis=2, keepdims=True), tables.sum(axis=1, keepdims=True)
    expected = down * across / np.maximum(down.sum(axis=1, keepdims=True), 1)
    statistic = ((tables - expected) ** 2 / np.maximum(expected, 1)).sum(axis=(1, 2))
    free = [np.maximum((sums > 0).sum(axis=(1, 2)) - 1, 0) for sums in (down, across)]
    return statistic.astype(np.float64), 1.0 * free[0] * free[1]
