"""The few operations that all the likelihoods' time goes into, arranged for speed.

Each gives the same result as the plain formula in its first line, and is tested against it.
Nothing here is needed to understand Naive Bayes.
"""

from collections.abc import Callable
from functools import partial, reduce
from math import ceil
from operator import iadd

import numpy as np
from scipy import sparse

from nbcore.arrays import Flags, Floats, Integers, Matrix, with_cells
from nbcore.errors import InputError
from nbcore.likelihoods.base import NegativeCount, Weights

_LARGEST_BLOCKING_PRODUCT = 500
_WIDE = 256  # columns, from which rows stored whole multiply faster on the left
_NARROW = 24  # NumPy sweeps fewer columns than this faster when each is stored whole
_PIECE_CELLS = 2**18
_SEARCH_BELOW = 2_000  # with more rows, a sweep per edge beats a binary search per row
_SHARPEST = 1e4  # past this (mean / deviation) squared, expanding the square loses digits


def as_floats(values: Matrix) -> Floats:
    """Return values.astype(float)."""
    return np.asarray(values, np.float64, order="F" if values.shape[1] < _NARROW else "K")


def blank_cells(values: Matrix) -> Flags | None:
    """Return isnan(values), or None where no cell is blank. Infinity is refused."""
    if values.dtype.kind != "f":
        return None
    finite = np.isfinite(values)
    if finite.all():
        return None
    if np.isinf(values).any():
        raise InputError("The data holds infinity. Replace it with a number or a blank.")
    return ~finite


def extremes(values: Floats) -> tuple[Floats, Floats, Flags | None]:
    """Return each column's nanmin and nanmax, and the blank cells."""
    low, high = values.min(axis=0, initial=np.inf), values.max(axis=0, initial=-np.inf)
    if (blank := None if np.isfinite([low, high]).all() else blank_cells(values)) is not None:
        low = np.fmin.reduce(values, axis=0, initial=np.inf)
        high = np.fmax.reduce(values, axis=0, initial=-np.inf)
    return low, high, blank


def above(values: Matrix, cuts: Floats) -> tuple[Matrix, Matrix | None]:
    """Return values > cuts, and the blank cells."""
    cut: float | Floats = cuts
    if len(cuts) and (cuts == cuts[0]).all():  # one number, best a whole one, compares faster
        cut = int(cuts[0]) if abs(cuts[0]) < 2**31 and cuts[0] % 1 == 0 else float(cuts[0])
    if not sparse.issparse(values):
        return values > cut, blank_cells(values)
    yes = values.data > (cuts[values.indices] if np.ndim(cut) else cut)
    blank = blank_cells(values.data)
    return with_cells(values, yes * 1.0), None if blank is None else with_cells(values, blank)


def bin_of(x: Floats, edges: Floats) -> Integers:
    """Return searchsorted(edges, x, "right"), with -1 for a blank."""
    x = np.ascontiguousarray(x, np.float64)
    bins: Integers
    if len(x) < _SEARCH_BELOW or len(edges) > np.iinfo(np.int8).max:
        bins = np.searchsorted(edges, x, side="right")
    else:
        bins = np.zeros(len(x), np.int8)
        for edge in edges.tolist():
            bins += (x >= edge).view(np.int8)
    if (blank := blank_cells(x)) is not None:
        bins[blank] = -1
    return bins


def class_sums(values: Matrix, labels: Integers, n_classes: int, weights: Weights = None) -> Floats:
    """Return (weights * values)[labels == c].sum(axis=0) for each class c."""
    n_rows, n_columns = values.shape
    if sparse.issparse(values):
        # Move each class's cells into columns of their own; one pass then sums them all.
        lengths, cells = np.diff(values.indptr), values.data.astype(np.float64, copy=False)
        shifted = np.repeat(labels.astype(values.indices.dtype) * n_columns, lengths)
        shifted += values.indices
        cells = cells if weights is None else cells * np.repeat(weights, lengths)
        one_row = sparse.csr_array((cells, shifted, [0, len(cells)]), (1, n_classes * n_columns))
        return one_row.toarray().reshape(n_classes, n_columns)
    if n_columns == 1 and n_classes > 4:
        cells = values[:, 0] if weights is None else values[:, 0] * weights
        return np.bincount(labels, cells, n_classes)[:, None].astype(np.float64, copy=False)
    if values.flags.c_contiguous and values.dtype == np.float64 and n_classes * n_columns >= 200:
        member = np.ones(n_rows) if weights is None else weights, labels, np.arange(n_rows + 1)
        return sparse.csc_array(member, (n_classes, n_rows)) @ values
    dtype = np.float32 if values.dtype == np.bool_ and weights is None else np.float64
    # `@` blocks other threads if its result is small. `dot` never does, but copies a DataFrame's
    # block; where that is wide, a few empty classes make the result large enough instead.
    height = max(n_classes, _LARGEST_BLOCKING_PRODUCT // max(1, n_columns) + 1)
    product, height = (np.dot, n_classes) if height > n_classes + 4 else (np.matmul, height)
    members = (labels == np.arange(height, dtype=labels.dtype)[:, None]).astype(dtype)
    members = members if weights is None else members * weights
    return np.asarray(product(members, values.astype(dtype, copy=False))[:n_classes], np.float64)


def squared_distances(values: Floats, mean: Floats, labels: Integers) -> Floats:
    """Return (values - mean[labels]) ** 2."""
    distance = mean.take(labels, 0) if values.flags.c_contiguous else mean.T.take(labels, 1).T
    distance -= values
    return np.square(distance, out=distance)


def slot_counts(
    slots: Integers, n_slots: int, labels: Integers, n_classes: int, weights: Weights = None
) -> Floats:
    """Return how often each class's rows hold each slot. `slots`, rows by columns, is used up."""
    slots += labels.astype(np.intp)[:, None] * n_slots
    if weights is None:
        counts = np.bincount(slots.ravel(order="K"), minlength=n_classes * n_slots)
    else:
        counts = np.bincount(slots.ravel(), weights.repeat(slots.shape[1]), n_classes * n_slots)
    return counts.reshape(n_classes, n_slots).astype(np.float64)


def slot_sums(log_p: Floats, codes: Integers, firsts: Integers) -> Floats:
    """Return log_p[:, codes + firsts].sum(axis=-1), classes by rows."""
    n_rows, n_columns = codes.shape
    if n_columns == 1:
        return log_p.take(codes[:, 0] + firsts.astype(np.intp), axis=1)
    slots = np.add(codes, firsts, dtype=np.int32, order="C").ravel()
    pointers = np.arange(0, len(slots) + 1, n_columns, dtype=np.int32)
    chosen = sparse.csr_array((np.ones(len(slots)), slots, pointers), (n_rows, log_p.shape[1]))
    return (chosen @ log_p.T).T


class LogTable:
    """Log-probabilities, classes by outcomes, ready to be multiplied by counts of outcomes."""

    def __init__(self, log_p: Floats) -> None:
        impossible = np.isneginf(log_p)
        self._vetoes = impossible.T.astype(np.float64) if impossible.any() else None
        self._finite = np.ascontiguousarray(np.where(impossible, 0, log_p).T)

    def times(self, counts: Matrix, outcomes: slice = slice(None)) -> Floats:
        """Return log_p @ counts.T, where 0 * log 0 is 0."""
        finite = self._finite[outcomes]
        if sparse.issparse(counts):
            few = finite.shape[1] <= 3  # SciPy's product with one vector is much quicker
            total = np.stack([counts @ p for p in finite.T]) if few else (counts @ finite).T
        elif counts.flags.c_contiguous and len(finite) >= _WIDE:
            total = (counts.astype(np.float64, copy=False) @ finite).T
        else:
            total = finite.T @ counts.astype(np.float64, copy=False).T
        if self._vetoes is not None:
            total[(counts @ self._vetoes[outcomes]).T > 0] = -np.inf
        return total

    def times_checked(self, values: Matrix) -> Floats:
        """Return times(as_counts(values))."""
        if not _is_large(values):
            return _then_checked(self.times, values)
        if values.flags.c_contiguous:
            return np.hstack([_then_checked(self.times, values[r]) for r in _pieces(values, 0)])
        pieces = (
            _then_checked(partial(self.times, outcomes=piece), values[:, piece], piece)
            for piece in _pieces(values, axis=1)
        )
        return reduce(iadd, pieces)


class LogBellSum:
    """The sum over some columns of log_bell(x, mean, variance), classes by rows. Blanks add 0.

    As a polynomial in x - centre, it takes two matrix products for all the columns.
    """

    def __init__(
        self, log_bell: Callable[..., Floats], mean: Floats, variance: Floats, used: Flags
    ) -> None:
        self._exact = lambda x, j: log_bell(x[:, j], mean[:, j, None], variance[:, j, None])
        self._centre = mean.mean(axis=0)
        offset = mean - self._centre
        sharp = (offset**2 > _SHARPEST * variance).any(axis=0)
        self._direct, expanded = np.flatnonzero(used & sharp), used & ~sharp
        self._quadratic, self._linear = expanded * -0.5 / variance, expanded * offset / variance
        self._constant = np.where(expanded, log_bell(self._centre, mean, variance), 0)

    def of(self, x: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            centred = x - self._centre
            scores = self._linear @ centred.T
            blank = None if np.isfinite(scores[0].sum()) else blank_cells(x)
            if blank is None:
                scores += self._constant.sum(axis=1, keepdims=True)
            else:
                centred[blank] = 0
                scores = self._linear @ centred.T + self._constant @ ~blank.T
            scores += self._quadratic @ np.square(centred, out=centred).T
            for j in self._direct:
                exact = self._exact(x, j)
                scores += exact if blank is None else np.where(blank[:, j], 0, exact)
        return scores


def as_counts(values: Matrix) -> Matrix:
    """Return nan_to_num(values). A negative count is refused."""
    is_sparse = sparse.issparse(values)
    cells = values.data if is_sparse else values
    if cells.dtype == np.float64:
        # Read as whole numbers, negatives, blanks and infinity all come last: one pass finds them.
        bits = cells.view(np.uint64)
        if not bits.flags.forc:  # NumPy would copy a DataFrame's block to sweep it in one go
            bits = bits.max(axis=0, initial=0)
        plain = bits.max(initial=0) < np.float64(np.inf).view(np.uint64)
    else:
        plain = cells.dtype.kind != "f" and cells.min(initial=0) >= 0
    if plain:
        return values
    if (negative := cells < 0).any():
        first = values.indices[negative].min() if is_sparse else negative.any(axis=0).argmax()
        raise NegativeCount(int(first))
    if (blank := blank_cells(cells)) is None:
        return values
    cells = np.where(blank, 0, cells)
    return with_cells(values, cells) if is_sparse else cells


def class_sums_checked(
    values: Matrix, labels: Integers, n_classes: int, weights: Weights = None
) -> Floats:
    """Return class_sums(as_counts(values))."""
    sums = partial(class_sums, labels=labels, n_classes=n_classes, weights=weights)
    if not _is_large(values) or values.flags.c_contiguous or n_classes < 5:
        return _then_checked(sums, values)
    # With many classes, storing a DataFrame's rows whole costs less than a product with them.
    stored = np.ascontiguousarray if n_classes >= 12 else np.asarray
    return np.hstack([_then_checked(sums, stored(values[:, p]), p) for p in _pieces(values, 1)])


def _is_large(values: Matrix) -> bool:
    """Whether a dense block would leave the cache between its product and its check."""
    is_wide = isinstance(values, np.ndarray) and values.shape[1] >= _WIDE
    return is_wide and bool(values.size > 2 * _PIECE_CELLS)


def _pieces(values: Matrix, axis: int) -> list[slice]:
    """Cut a large block into even runs of rows or of columns, whichever are stored whole."""
    length = values.shape[axis]
    step = ceil(length / ceil(values.size / _PIECE_CELLS))
    return [slice(start, start + step) for start in range(0, length, step)]


def _then_checked(
    product: Callable[[Matrix], Floats], values: Matrix, columns: slice = slice(0, None)
) -> Floats:
    """Multiply first, which hides the wait for memory; again if the check then mends a blank."""
    with np.errstate(invalid="ignore"):
        result = product(values)
    try:
        checked = as_counts(values)
    except NegativeCount as error:
        raise NegativeCount(columns.start + error.position) from None
    return result if checked is values else product(checked)
