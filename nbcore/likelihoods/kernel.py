"""A kernel density on ranks: fine bins, where each row also lends weight to the bins nearby.

    a row's share in a bin ∝ the bin's size * exp(-(difference in rank / width)² / 2)

Distances are in ranks, so the kernel is narrow where values crowd and wide in a long tail,
and a spike of equal values keeps its own evidence. Here each class fills one bin of three:

>>> kernel = Kernel(edges=np.array([1.0, 2]), counts=10 * np.eye(3), width=0.2)
>>> np.exp(kernel.log_p(alpha=0))[1].round(2)
array([0.17, 0.67, 0.17])
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from nbcore.arrays import Floats, Integers
from nbcore.likelihoods.base import DrawnRange, Smoothing, Weights, middle_ranks
from nbcore.likelihoods.binned import Binned, quantile_edges

FINE_BINS = 64
WIDTHS = np.array([0.3, 0.15, 0.08, 0.04, 0.015])
_IMAGINED_ROWS = 2  # alpha adds as many rows as it does to a yes-or-no column


@dataclass(frozen=True, eq=False)
class Kernel(Binned):
    # The kernel's standard deviation, as a share of all rows. An array tries several at once.
    width: float | Floats = 0.05

    kind = "kernel"
    is_stepped = False

    @classmethod
    def learn(cls, x: Floats, labels: Integers, n_classes: int, weights: Weights = None) -> Self:
        """Return the counted density whose width best predicts each row left out."""
        tried = cls(quantile_edges(x, FINE_BINS, weights), width=WIDTHS)
        tried = tried.summarise(x[:, None], labels, n_classes, weights)
        return replace(tried, width=float(WIDTHS[leave_one_out_loss(tried).argmin()]))

    def spread(self) -> tuple[Floats, Floats, Floats]:
        rank = middle_ranks(self._sizes)
        distance = np.multiply.outer(1 / np.square(self.width), (rank[:, None] - rank) ** 2)
        lent = self._sizes * np.exp(-0.5 * np.minimum(distance, 100))
        lent /= lent.sum(axis=-1, keepdims=True)
        kept = np.diagonal(lent, 0, -2, -1)
        return self.counts @ lent, kept if kept.ndim == 1 else kept[:, None], 1 / self._sizes

    def imagined(self, alpha: float) -> Floats:
        return alpha * _IMAGINED_ROWS * self._sizes

    @cached_property
    def _sizes(self) -> Floats:
        """Each bin's share of all rows."""
        sizes = np.maximum(self.counts.sum(axis=0), 1e-9)
        return sizes / sizes.sum()

    def heights(self, bounds: Floats, chance: Floats, axis: DrawnRange) -> tuple[Floats, Floats]:
        """The bins are finer than a histogram's bars, so their chance is gathered bar by bar."""
        below = [np.interp(axis.edges, bounds, np.r_[0, np.cumsum(row)]) for row in chance]
        return (axis.edges[1:] + axis.edges[:-1]) / 2, np.diff(below) / np.diff(axis.edges)


def leave_one_out_loss(table: Binned) -> Floats:
    """Return the log loss for each width. The rows of a cell share it, so the counts are enough."""
    (counts, kept, k), alpha = table.spread(), table.imagined(Smoothing().alpha)
    totals, filled = table.counts.sum(axis=1, keepdims=True), table.counts > 0
    joint = (counts + alpha) * (totals / (totals + alpha * k))  # prior times likelihood
    own = np.maximum(counts - kept, 0) + alpha
    own *= totals / (np.maximum(totals - 1, 0) + alpha * k)
    rivals = joint.sum(axis=-2, keepdims=True) - joint
    return np.log1p(rivals[..., filled] / own[..., filled]) @ table.counts[filled]
