"""A yes-or-no question per column: is the value above the cut? A no is evidence too."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from nbcore.arrays import Flags, Floats, Integers, Matrix, sample_rows, with_cells
from nbcore.likelihoods.base import (
    NOTHING,
    LogTable,
    Smoothing,
    any_number,
    blank_cells,
    class_sums,
    laplace,
)


def useful_cut(x: Floats) -> float:
    """Return 0 for a flag or a count that is often 0; otherwise a cut near the median."""
    x = np.sort(x[sample_rows(len(x), 20_000)])
    x = x[~np.isnan(x)]
    if not len(x) or (x[0] == 0 and np.mean(x == 0) >= 0.2):
        return 0.0
    below_top = x[x < x[-1]]
    return float(min(x[(len(x) - 1) // 2], below_top[-1]) if len(below_top) else x[0])


@dataclass(frozen=True, eq=False)
class Bernoulli:
    cuts: Floats  # one per column
    yes: Floats = field(default_factory=NOTHING.copy)
    count: Floats = field(default_factory=NOTHING.copy)

    @property
    def kind(self) -> str:
        return "cut"

    def summarise(self, values: Matrix, labels: Integers, n_classes: int) -> Self:
        above, blank = self.answers(values)
        yes = class_sums(above, labels, n_classes)
        count = np.bincount(labels, minlength=n_classes)[:, None] + np.zeros_like(yes)
        if blank is not None:
            count -= class_sums(blank, labels, n_classes)
        return replace(self, yes=yes, count=count)

    def merge(self, other: Self) -> Self:
        return replace(self, yes=self.yes + other.yes, count=self.count + other.count)

    def smooth(self, smoothing: Smoothing) -> "Chances":
        return Chances(
            self,
            log_yes=laplace(self.yes, self.count, smoothing.alpha, k=2),
            log_no=laplace(self.count - self.yes, self.count, smoothing.alpha, k=2),
        )

    def known(self, values: Matrix) -> Flags:
        return any_number(values)

    def column(self, position: int) -> Self:
        one = slice(position, position + 1)
        return replace(self, cuts=self.cuts[one], yes=self.yes[:, one], count=self.count[:, one])

    def answers(self, values: Matrix) -> tuple[Matrix, Matrix | None]:
        """Return where the answer is yes, and where it is blank (None if nowhere)."""
        if not sparse.issparse(values):
            return values > self._cut, blank_cells(values)
        cuts = self._cut if np.ndim(self._cut) == 0 else self.cuts[values.indices]
        above, blank = (values.data > cuts).astype(np.float64), blank_cells(values.data)
        return with_cells(values, above), None if blank is None else with_cells(values, blank)

    @cached_property
    def _cut(self) -> float | Floats:
        """The cuts as one number where they agree, which NumPy compares much faster."""
        if not len(self.cuts) or (self.cuts != self.cuts[0]).any():
            return self.cuts
        cut = float(self.cuts[0])
        return int(cut) if cut.is_integer() and abs(cut) < 2**31 else cut


@dataclass(frozen=True, eq=False)
class Chances:
    source: Bernoulli
    log_yes: Floats
    log_no: Floats

    def score(self, values: Matrix) -> Floats:
        above, blank = self.source.answers(values)
        # Start from a no to everything, then correct it, so that sparse rows stay sparse.
        swap, no, always_yes = self._corrections
        scores = swap.times(above) + no.sum(axis=1, keepdims=True)
        if blank is not None:
            scores -= (blank @ no.T).T
        if always_yes.any():
            not_no = above if blank is None else above + blank
            scores[always_yes.sum(axis=1, keepdims=True) > (not_no @ always_yes.T).T] = -np.inf
        return scores

    @cached_property
    def _corrections(self) -> tuple[LogTable, Floats, Floats]:
        always_yes = np.isneginf(self.log_no)
        no = np.where(always_yes, 0, self.log_no)
        return LogTable(self.log_yes - no), no, always_yes.astype(np.float64)
