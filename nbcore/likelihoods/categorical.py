"""A table per column, with a chance for each level in each class.

    P(level | class) = (the class's rows with that level + alpha) / (its rows + alpha * levels)

One class is red twice, and the other red once and blue once. Alpha gives blue a chance in both:

>>> red, blue = [0], [1]
>>> colours = Categorical(np.array([2])).summarise(
...     np.array([red, red, red, blue]), labels=np.array([0, 0, 1, 1]), n_classes=2)
>>> np.exp(colours.smooth(Smoothing(alpha=1)).score(np.array([blue]))).ravel()
array([0.25, 0.5 ])
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any, Self

import numpy as np

from nbcore.arrays import Flags, Floats, Integers, Matrix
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
class Categorical(Likelihood):
    """Takes codes from 0, with -1 for a blank.

    All the columns' tables stand side by side in `counts`, each led by a slot for its blanks.
    """

    sizes: Integers  # levels per column
    counts: Floats = field(default_factory=NOTHING.copy)

    kind = "table"

    def summarise(
        self, values: Matrix, labels: Integers, n_classes: int, weights: Weights = None
    ) -> Self:
        slots, n_slots = np.add(values, self.starts + 1, dtype=np.intp), (self.sizes + 1).sum()
        return replace(self, counts=fast.slot_counts(slots, n_slots, labels, n_classes, weights))

    def smooth(self, smoothing: Smoothing) -> "LevelProbabilities":
        totals, k = self._per_column(self.counts * self.seen), self._per_column(self.seen)
        log_p = laplace(self.counts, totals, smoothing.alpha, k)
        return LevelProbabilities(self, np.where(self.seen, log_p, 0))

    @cached_property
    def starts(self) -> Integers:
        return np.cumsum(self.sizes + 1) - (self.sizes + 1)

    @cached_property
    def seen(self) -> Flags:
        """Which slots are levels that some training row holds. The rest give no evidence."""
        seen = self.counts.sum(axis=0) > 0
        seen[self.starts] = False
        return seen

    def _per_column(self, slots: Matrix) -> Floats:
        """Give each slot the sum over its own column."""
        sums = np.add.reduceat(slots, self.starts, axis=-1, dtype=np.float64)
        return np.repeat(sums, self.sizes + 1, axis=-1)

    def held_out(
        self, values: Matrix, labels: Integers, smoothing: Smoothing, own: Floats | float = 1.0
    ) -> Floats:
        scores, slots = self.smooth(smoothing).score(values), values[:, 0].astype(np.intp) + 1
        counts, totals = self.counts[labels, slots], self.counts[:, 1:].sum(axis=1)[labels]
        without = laplace(counts - own, totals - own, smoothing.alpha, self.seen.sum())
        scores[labels, np.arange(len(labels))] = without
        # A level that only this row holds would be unseen without it.
        return np.where((self.counts.sum(axis=0) * self.seen)[slots] > own + 1e-9, scores, 0)

    def known(self, values: Matrix) -> Flags:
        return self.seen[values + (self.starts + 1)].any(axis=1)

    @property
    def n_values(self) -> float:
        return float(self.counts[:, 1:].sum())

    def widened(self, sizes: Integers) -> Self:
        ends = np.repeat(self.starts + self.sizes + 1, sizes - self.sizes)
        return replace(self, sizes=sizes, counts=np.insert(self.counts, ends, 0, axis=1))

    @property
    def is_settled(self) -> bool:
        return bool(self.sizes.all())  # an all-blank column may yet be anything


@dataclass(frozen=True, eq=False)
class LevelProbabilities(Scorer):
    source: Categorical
    log_p: Floats

    def score(self, values: Matrix) -> Floats:
        return fast.slot_sums(self.log_p, values, self.source.starts + 1)

    def table(self, names: Sequence[Any]) -> OutcomeTable:
        seen = self.source.seen
        levels, counts = list(compress(names, seen[1:])), self.source.counts[:, seen]
        return OutcomeTable(levels, self.log_p[:, seen], counts, counts.sum(axis=1, keepdims=True))

    def column(self, position: int) -> Self:
        start, size = self.source.starts[position], self.source.sizes[position]
        slots = slice(start, start + size + 1)
        source = Categorical(np.array([size]), self.source.counts[:, slots])
        return replace(self, source=source, log_p=self.log_p[:, slots])
