"""A yes-or-no question per column: is the value above the cut? A no is evidence too.

    P(yes | class) = (the class's rows with a yes + alpha) / (the class's rows + 2 alpha)

Of 20 frauds, 14 had a high amount. Of 980 other orders, 98 did:

>>> high = Bernoulli(np.zeros(1), yes=np.array([[14], [98]]), count=np.array([[20], [980]]))
>>> np.exp(high.smooth(Smoothing(alpha=0)).score(np.array([[1], [0]])))  # a yes, then a no
array([[0.7, 0.3],
       [0.1, 0.9]])
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from nbcore.arrays import Floats, Integers, Matrix, sample_units
from nbcore.likelihoods import fast
from nbcore.likelihoods.base import (
    NOTHING,
    Likelihood,
    OutcomeTable,
    Scorer,
    Smoothing,
    Weights,
    laplace,
    middle_ranks,
)
from nbcore.wording import number


def useful_cut(x: Floats, weights: Weights = None) -> float:
    """Return 0 for a flag or a count that is often 0; otherwise a cut near the median."""
    x = np.sort(x[sample_units(len(x), weights, 20_000)])
    x = x[~np.isnan(x)]
    if not len(x) or (x[0] == 0 and np.mean(x == 0) >= 0.2):
        return 0.0
    below_top = x[x < x[-1]]
    return float(min(x[(len(x) - 1) // 2], below_top[-1]) if len(below_top) else x[0])


@dataclass(frozen=True, eq=False)
class Bernoulli(Likelihood):
    cuts: Floats  # one per column
    yes: Floats = field(default_factory=NOTHING.copy)
    count: Floats = field(default_factory=NOTHING.copy)

    kind = "cut"
    sums = ("yes", "count")

    def summarise(
        self, values: Matrix, labels: Integers, n_classes: int, weights: Weights = None
    ) -> Self:
        above, blank = fast.above(values, self.cuts)
        yes = fast.class_sums(above, labels, n_classes, weights)
        count = np.bincount(labels, weights, n_classes)[:, None] + np.zeros_like(yes)
        if blank is not None:
            count -= fast.class_sums(blank, labels, n_classes, weights)
        return replace(self, yes=yes, count=count)

    def smooth(self, smoothing: Smoothing) -> "AnswerProbabilities":
        return AnswerProbabilities(
            self,
            log_yes=laplace(self.yes, self.count, smoothing.alpha, k=2),
            log_no=laplace(self.count - self.yes, self.count, smoothing.alpha, k=2),
        )

    @property
    def n_values(self) -> float:
        return float(self.count.sum())

    def standing(self, x: Floats, n_rows: float) -> Floats:
        ranks = middle_ranks(np.array([(self.count - self.yes).sum(), self.yes.sum()]))
        return np.where(np.isnan(x), np.nan, ranks[1 * (x > self.cut)])

    @property
    def cut(self) -> float:
        return float(self.cuts[0])

    @property
    def reads_sparse(self) -> bool:
        return bool(self.cuts.min(initial=0) >= 0)

    @property
    def is_settled(self) -> bool:
        return True


@dataclass(frozen=True, eq=False)
class AnswerProbabilities(Scorer):
    source: Bernoulli
    log_yes: Floats
    log_no: Floats

    def score(self, values: Matrix) -> Floats:
        above, blank = fast.above(values, self.source.cuts)
        # Start from a no to everything, then swap in each yes, so that sparse rows stay sparse.
        swap, no, always_yes = self._swaps
        scores = swap.times(above) + no.sum(axis=1, keepdims=True)
        if blank is not None:
            scores -= (blank @ no.T).T
        if always_yes.any():  # at alpha 0, a no rules out a class that never said one
            not_no = above if blank is None else above + blank
            scores[always_yes.sum(axis=1, keepdims=True) > (not_no @ always_yes.T).T] = -np.inf
        return scores

    @cached_property
    def _swaps(self) -> tuple[fast.LogTable, Floats, Floats]:
        always_yes = np.isneginf(self.log_no)
        no = np.where(always_yes, 0, self.log_no)
        return fast.LogTable(self.log_yes - no), no, always_yes.astype(np.float64)

    @property
    def per_unit(self) -> Floats:
        """What a yes in place of a no adds to each class's score."""
        return self.log_yes - self.log_no

    def items(self, names: Sequence[Any]) -> OutcomeTable:
        """Return the chance of a yes in every column."""
        return OutcomeTable(names, self.log_yes, self.source.yes, self.source.count)

    def table(self, names: Sequence[Any]) -> OutcomeTable:
        cut, yes, count = number(self.source.cut, digits=6), self.source.yes, self.source.count
        log_p, counts = np.hstack([self.log_no, self.log_yes]), np.hstack([count - yes, yes])
        return OutcomeTable([f"≤ {cut}", f"> {cut}"], log_p, counts, count)

    def column(self, position: int) -> Self:
        one, whole = [position], self.source
        source = Bernoulli(whole.cuts[one], whole.yes[:, one], whole.count[:, one])
        return replace(
            self, source=source, log_yes=self.log_yes[:, one], log_no=self.log_no[:, one]
        )
