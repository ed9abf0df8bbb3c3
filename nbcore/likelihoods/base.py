"""What every likelihood can do, and the arithmetic that several of them share."""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
from scipy import sparse

from nbcore.arrays import Flags, Floats, Integers, Matrix
from nbcore.errors import InputError

NOTHING: Floats = np.zeros((0, 0))  # the statistics of a likelihood that has seen no rows
_LARGEST_BLOCKING_PRODUCT = 500
WIDE = 256  # columns, from which rows stored whole multiply faster on the left


@dataclass(frozen=True)
class Smoothing:
    """The settings that act after counting, so changing them never reads the data again."""

    alpha: float = 1.0
    var_smoothing: float = 1e-9
    priors: tuple[float, ...] | None = None

    def __post_init__(self) -> None:
        for name, value in ("alpha", self.alpha), ("var_smoothing", self.var_smoothing):
            if not (isinstance(value, int | float | np.number) and 0 <= value < np.inf):
                raise InputError(f"{name} must be a number, 0 or more, not {value!r}.")
        if self.priors is not None and not (
            min(self.priors, default=-1) >= 0 and np.isclose(sum(self.priors), 1)
        ):
            raise InputError("The priors must be 0 or more, and sum to 1.")


class Scorer(Protocol):
    def score(self, values: Matrix) -> Floats:
        """Return log P(row's values | class), classes by rows. A blank adds nothing."""


class Likelihood(Protocol):
    """Settings and statistics for some columns. Statistics have one row per class."""

    @property
    def kind(self) -> str:
        """The name under which users see and choose this likelihood."""

    def summarise(self, values: Matrix, labels: Integers, n_classes: int) -> Self:
        """Return the same settings with the statistics of these rows."""

    def merge(self, other: Self) -> Self:
        """Return the statistics of both sets of rows."""

    def smooth(self, smoothing: Smoothing) -> Scorer:
        """Turn the statistics into probabilities."""

    def known(self, values: Matrix) -> Flags:
        """Return whether each row has a value that gives evidence."""


def laplace(counts: Floats, totals: Floats, alpha: float | Floats, k: float | Floats) -> Floats:
    """Return log((count + alpha) / (total + alpha * k)), where k is the number of outcomes.

    >>> round(float(np.exp(laplace(np.array(0), np.array(20), alpha=1, k=2))) * 22, 9)
    1.0
    """
    # With no rows at all, every alpha gives 1 / k, and so does its limit at 0.
    alpha = np.where(totals > 0, alpha, np.where(np.equal(alpha, 0), 1.0, alpha))
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log(np.maximum(counts, 0) + alpha) - np.log(np.maximum(totals, 0) + alpha * k)


def class_indicator(labels: Integers, n_classes: int, dtype: type = np.float64) -> Floats:
    """Return a classes-by-rows matrix of 0 and 1; times a block, it sums each class's rows."""
    return (labels == np.arange(n_classes, dtype=labels.dtype)[:, None]).astype(dtype)


def _adds_by_row(values: Matrix, n_classes: int) -> bool:
    """Whether handling whole rows one at a time beats a product with the class indicator."""
    is_by_row = isinstance(values, np.ndarray) and values.flags.c_contiguous
    return is_by_row and values.dtype == np.float64 and n_classes * values.shape[1] >= 200


def _sums_by_product(values: Matrix, labels: Integers, n_classes: int) -> Floats:
    dtype = np.float32 if values.dtype == np.bool_ else np.float64  # a block's flags fit 32 bits
    values = values.astype(dtype, copy=False)
    # `@` blocks other threads if its result is small. `dot` never does, but copies a DataFrame's
    # block; where that is wide, a few empty classes make the result large enough instead.
    height = max(n_classes, _LARGEST_BLOCKING_PRODUCT // max(1, values.shape[1]) + 1)
    if height > n_classes + 4:
        return np.asarray(np.dot(class_indicator(labels, n_classes, dtype), values), np.float64)
    return np.asarray((class_indicator(labels, height, dtype) @ values)[:n_classes], np.float64)


def class_sums(values: Matrix, labels: Integers, n_classes: int) -> Floats:
    """Return each column's sum within each class."""
    if _adds_by_row(values, n_classes):
        member = np.ones(len(labels)), labels, np.arange(len(labels) + 1)
        return sparse.csc_array(member, (n_classes, len(labels))) @ values
    if not sparse.issparse(values):
        return _sums_by_product(values, labels, n_classes)
    n_columns = values.shape[1]
    # Move each class's cells into columns of their own; one pass then sums them all.
    shifted = np.repeat(labels.astype(values.indices.dtype) * n_columns, np.diff(values.indptr))
    shifted += values.indices
    cells = values.data.astype(np.float64, copy=False)
    one_row = sparse.csr_array((cells, shifted, [0, len(cells)]), (1, n_classes * n_columns))
    return one_row.toarray().reshape(n_classes, n_columns)


class LogTable:
    """Log-probabilities, classes by outcomes, ready to be multiplied by counts of outcomes."""

    def __init__(self, log_p: Floats) -> None:
        impossible = np.isneginf(log_p)
        self._vetoes = impossible.T.astype(np.float64) if impossible.any() else None
        self._finite = np.ascontiguousarray(np.where(impossible, 0, log_p).T)

    def times(self, counts: Matrix, outcomes: slice = slice(None)) -> Floats:
        """Return the sum of count * log p for each class and row, where 0 * log 0 is 0."""
        finite = self._finite[outcomes]
        if sparse.issparse(counts):
            few = finite.shape[1] <= 3  # SciPy's product with one vector is much quicker
            total = np.stack([counts @ p for p in finite.T]) if few else (counts @ finite).T
        elif counts.flags.c_contiguous and len(finite) >= WIDE:
            total = (counts.astype(np.float64, copy=False) @ finite).T
        else:
            total = finite.T @ counts.astype(np.float64, copy=False).T
        if self._vetoes is not None:
            total[(counts @ self._vetoes[outcomes]).T > 0] = -np.inf
        return total


def blank_cells(values: Matrix) -> Flags | None:
    """Return where a dense block is blank, or None where it is full."""
    if values.dtype.kind != "f":
        return None
    finite = np.isfinite(values)
    if finite.all():
        return None
    if np.isinf(values).any():
        raise InputError("The data holds infinity. Replace it with a number or a blank.")
    return ~finite


def any_number(values: Matrix) -> Flags:
    """Return whether each row has a number that is not blank."""
    if sparse.issparse(values):
        return np.ones(values.shape[0], dtype=bool)
    return ~np.isnan(values).all(axis=1)
