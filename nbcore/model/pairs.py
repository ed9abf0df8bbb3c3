"""A pair: a small table of corrections, for two columns that matter together.

Naive Bayes adds up one push per column. Where the rows show more or fewer of a class than that
sum predicts, a pair adds the difference, so the log-odds are still an exact sum.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbcore.arrays import Floats, Integers
from nbcore.encoding.encoder import Encoded, Encoder, ValueKind
from nbcore.likelihoods import fast


@dataclass(frozen=True, eq=False)
class BinnedColumn:
    """One column of a pair, cut into a few bins."""

    source: ValueKind
    position: int
    edges: Floats | None = None  # between a number's bins
    levels: Integers | None = None  # a category's levels that have a bin, in rising order

    @property
    def n_bins(self) -> int:
        return len(np.asarray(self.levels)) if self.edges is None else len(self.edges) + 1

    def name(self, encoder: Encoder) -> str:
        return encoder.names[self.source][self.position]

    def bins(self, rows: Encoded) -> Integers:
        """Return each row's bin, or -1 for a blank or a level that has none."""
        if self.edges is not None:
            return fast.bin_of(rows.numbers[:, self.position], self.edges).astype(np.intp)
        assert self.levels is not None
        bin_of_level = np.full(self.levels[-1] + 2, -1)
        bin_of_level[self.levels] = np.arange(len(self.levels))
        codes = rows.codes[:, self.position].astype(np.intp)
        return bin_of_level[np.minimum(codes, len(bin_of_level) - 1)]


@dataclass(frozen=True, eq=False)
class Pair:
    sides: tuple[BinnedColumn, BinnedColumn]
    pushes: Floats  # classes by the first side's bins by the second's
    share: float = 1.0  # of what all the model's pairs gain on held-out rows

    def names(self, encoder: Encoder) -> tuple[str, str]:
        return self.sides[0].name(encoder), self.sides[1].name(encoder)

    def evidence(self, rows: Encoded) -> Floats:
        """Return what the pair adds to each class's score. A blank on either side adds nothing."""
        first, second = (side.bins(rows) for side in self.sides)
        width = self.pushes.shape[2] + 1
        return self._after_blanks.take((first + 1) * width + second + 1, axis=1)

    @cached_property
    def _after_blanks(self) -> Floats:
        return np.pad(self.pushes, [(0, 0), (1, 0), (1, 0)]).reshape(len(self.pushes), -1)
