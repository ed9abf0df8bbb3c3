"""A kernel density on ranks: fine bins, where each row also lends weight to the bins nearby.

Distances are in ranks, so the kernel is narrow where values crowd and wide in a long tail,
and a spike of equal values keeps its own evidence.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbcore.arrays import Floats
from nbcore.likelihoods.base import laplace
from nbcore.likelihoods.binned import Binned

FINE_BINS = 64
_PSEUDO_ROWS = 2  # alpha adds as many imagined rows as it does to a yes-or-no column


@dataclass(frozen=True, eq=False)
class Kernel(Binned):
    # The kernel's standard deviation, as a share of all rows. An array tries several at once.
    width: float | Floats = 0.05

    @property
    def kind(self) -> str:
        return "kernel"

    def log_p(self, alpha: float, without: int) -> Floats:
        mass, blurred, kept = self._blur
        totals = self.counts.sum(axis=1, keepdims=True)
        pseudo = alpha * _PSEUDO_ROWS * mass
        return laplace(blurred - without * kept, totals - without, pseudo, k=1 / mass)

    @cached_property
    def _blur(self) -> tuple[Floats, Floats, Floats]:
        """Each bin's share of all rows, the blurred counts, and what a row leaves in its bin."""
        mass = np.maximum(self.counts.sum(axis=0), 1e-9)
        mass /= mass.sum()
        rank = np.cumsum(mass) - mass / 2
        distance = np.multiply.outer(1 / np.square(self.width), (rank[:, None] - rank) ** 2)
        lent = mass * np.exp(-0.5 * np.minimum(distance, 100))
        lent /= lent.sum(axis=-1, keepdims=True)
        return mass, self.counts @ lent, np.diagonal(lent, 0, -2, -1)[..., None, :]
