"""Array types, and the blocked loop that keeps large inputs in the processor's cache."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache, lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import ThreadpoolController

from nbcore.threads import Item, Result, on_spare_cores
from nbcore.whole_numbers import are_whole

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]
Matrix: TypeAlias = Any  # rows by columns: a NumPy array or a SciPy CSR array
Rows: TypeAlias = slice | Integers

BLOCK_CELLS = 2**17
_WIDE_BLOCK_ROWS, _WIDE_BLOCK_CELLS = 8_192, 2**20  # products need some height to run fast
_FEWEST_BLOCKS_TO_SHARE = 4
_limiting = threading.Lock()


def width(values: Matrix) -> int:
    """Return how many cells a row costs. Sparse blocks are larger, as each has a set-up cost."""
    if sparse.issparse(values):
        return int(values.nnz // (8 * max(1, values.shape[0])))
    return int(values.shape[1])


def over_blocks(
    work: Callable[[slice], Result], n_rows: int, row_width: int, fewest_rows: int = 0
) -> Iterator[Result]:
    """Yield the work's result for each block of rows, in order, using spare cores if it pays."""
    usual, wide = (cells // max(1, row_width) for cells in (BLOCK_CELLS, _WIDE_BLOCK_CELLS))
    wide = 2 ** wide.bit_length() // 2  # rounded down to a power of two
    step = max(1, fewest_rows, usual, min(wide, _WIDE_BLOCK_ROWS))
    blocks = [slice(start, min(start + step, n_rows)) for start in range(0, n_rows or 1, step)]
    if len(blocks) >= _FEWEST_BLOCKS_TO_SHARE:
        yield from in_threads(work, blocks)
        return
    with one_blas_thread() if n_rows * row_width > BLOCK_CELLS // 4 else nullcontext():
        yield from map(work, blocks)


def fill_by_blocks(
    fill: Callable[[slice, Floats], None], n_rows: int, n_classes: int, row_width: int
) -> Floats:
    """Return a rows-by-classes array. `fill` writes each block's part, classes by rows."""
    result = np.empty((n_classes, n_rows))
    for _ in over_blocks(lambda b: fill(b, result[:, b]), n_rows, row_width + n_classes):
        pass
    return result.T


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Map over items on the spare cores, which BLAS then leaves alone."""
    with one_blas_thread():
        yield from on_spare_cores(work, items)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep BLAS from threading small products, which stalls them whenever a core is busy."""
    # The limit is process-wide, so only the first caller sets it and puts it back.
    if not _limiting.acquire(blocking=False):
        yield
        return
    try:
        with _libraries().limit(limits=1):
            yield
    finally:
        _limiting.release()


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def take_rows(values: Matrix, rows: Rows) -> Matrix:
    """Return some rows; a slice of them shares its memory, sparse or not."""
    if not isinstance(rows, slice):
        by_column = isinstance(values, np.ndarray) and values.flags.f_contiguous
        return values.T.take(rows, axis=1).T if by_column else values[rows]
    if not sparse.issparse(values):
        return values[rows]
    start, stop, _ = rows.indices(values.shape[0])
    if stop - start == values.shape[0]:
        return values
    pointers = values.indptr[start : stop + 1]
    cells = slice(pointers[0], pointers[-1])
    block = sparse.csr_array((stop - start, values.shape[1]))
    block.data, block.indices = values.data[cells], values.indices[cells]
    block.indptr = pointers - pointers[0]
    return block


def with_cells(values: Matrix, cells: NDArray[Any]) -> Matrix:
    """Return a sparse matrix of the same pattern that holds other cells."""
    return sparse.csr_array((cells, values.indices, values.indptr), shape=values.shape)


def row_of_cells(values: Matrix) -> Integers:
    """Return the row of each stored cell of a sparse matrix."""
    return np.repeat(np.arange(values.shape[0]), np.diff(values.indptr))


@lru_cache(maxsize=32)
def sample_rows(n_rows: int, most: int) -> Rows:
    """Return every row, or a repeatable random sample of them in order. Do not change it."""
    if n_rows <= most:
        return slice(None)
    return np.sort(np.random.default_rng(0).choice(n_rows, most, replace=False, shuffle=False))


def sample_units(n_rows: int, weights: Floats | None, most: int) -> Rows:
    """Return the rows that `sample_rows` would take if each were repeated as often as its weight.

    >>> sample_units(3, np.array([2.0, 0, 1]), most=10)
    array([0, 0, 2])
    """
    if weights is None or not n_rows:
        return sample_rows(n_rows, most)
    ends = np.cumsum(weights)
    if not could_count_rows(weights):  # then take evenly spaced points along the total
        n_units = min(most, 16 * n_rows)
        return np.searchsorted(ends, (np.arange(n_units) + 0.5) * (ends[-1] / n_units))
    total = int(ends[-1])
    units = np.arange(total) if total <= most else np.asarray(sample_rows(total, most))
    return np.searchsorted(ends, units, side="right")


def could_count_rows(weights: Floats) -> bool:
    return are_whole(weights) and bool(weights.sum() < 2**53)


def largest_column(values: Floats) -> Integers:
    """Return argmax(axis=1), by sweeps that are much quicker where each column is stored whole."""
    last = values.shape[1] - 1
    from_the_end = np.arange(last, -1, -1, dtype=smallest_integers(last))
    return last - ((values == values.max(axis=1, keepdims=True)) * from_the_end).max(axis=1).astype(
        np.intp
    )


def smallest_integers(largest: int) -> np.dtype[Any]:
    """Return the smallest signed type that holds -1 and a little more than this number."""
    return np.min_scalar_type(-largest - 2)
