"""What counts as one case for Auto, when rows are copies of one another or carry weights."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from nbcore.arrays import Floats, Integers, Rows, could_count_rows, sample_units
from nbcore.duplicates import Compared, first_copies, first_twins
from nbcore.encoding.encoder import Encoded
from nbcore.likelihoods.base import Weights
from nbcore.splits import Dependence

_ENOUGH_COPIES = 0.1  # of the rows
_FEWEST_UNITS_COMPARED = 20_000


@dataclass(frozen=True, eq=False)
class TrainingRows:
    rows: Encoded
    labels: Integers
    class_count: Floats  # as given, which the priors follow
    weights: Weights
    dependence: Dependence
    is_tally: bool = True  # a weight counts separate cases. If not, each row is one case

    @classmethod
    def of(
        cls,
        rows: Encoded,
        labels: Integers,
        class_count: Floats,
        weights: Weights,
        dependence: Dependence,
    ) -> "TrainingRows":
        """Take the rows as a tally, unless they repeat in more detail than chance would give.

        A case that is left out to test the model would then still be counted, through its copies.
        So copies become one weighted row, which leaves whole and carries one row's certainty.
        """
        given = cls(rows, labels, class_count, weights, dependence)
        if weights is None and dependence.groups is not None:
            return given
        is_whole = weights is None or could_count_rows(weights)
        most = max(_FEWEST_UNITS_COMPARED, 4 * len(labels))
        units = sample_units(len(labels), weights if is_whole else None, most)
        first = first_copies(_columns(rows.take(units)), labels[units], _ENOUGH_COPIES)
        if (first == np.arange(len(first))).all():
            return given if is_whole else given._as_single_cases()
        if dependence.groups is None:
            given = given._merged(first if weights is None else first_twins(_columns(rows), labels))
        return given._as_single_cases()

    @property
    def n_classes(self) -> int:
        return len(self.class_count)

    def _merged(self, first: Integers) -> "TrainingRows":
        kept: Rows = np.unique(first)
        weights = np.bincount(first, self.weights)[kept].astype(np.float64)
        rows, dependence = self.rows.take(kept), self.dependence.take(kept)
        return TrainingRows(rows, self.labels[kept], self.class_count, weights, dependence)

    def _as_single_cases(self) -> "TrainingRows":
        """Scale each class's weights to add up to its effective number of rows (Kish's)."""
        assert self.weights is not None
        weights = self.weights / self.weights.max()
        sums, squares = (np.bincount(self.labels, weights**power)[self.labels] for power in (1, 2))
        weights = weights * sums / squares
        return replace(self, weights=None if np.allclose(weights, 1) else weights, is_tally=False)


def _columns(rows: Encoded) -> list[Compared]:
    """Return each column. Words come as one fingerprint per row."""
    is_sparse = sparse.issparse(rows.numbers)
    texts = [
        Compared(counts @ np.random.default_rng(0).random(counts.shape[1]), np.diff(counts.indptr))
        for counts in (*rows.words, *[rows.numbers] * is_sparse)
    ]
    return [*texts, *map(Compared, (*(() if is_sparse else rows.numbers.T), *rows.codes.T))]
