"""Rows that are copies of one another, and not just alike by chance."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from nbcore.arrays import Floats, Integers, Matrix
from nbcore.encoding.encoder import Encoded

UNLIKELY = 0.003  # expected twins, below which a twin is taken for a copy
_ENOUGH_TO_MATTER = 0.1  # of the rows
_WORD_MATCHES = 0.05  # about the chance that two texts agree on a word


def originals(rows: Encoded, labels: Integers) -> Integers | None:
    """Return the rows that remain once copies are dropped, or None if there are hardly any.

    A row that is left out to test the model would otherwise still be counted, through its copy.
    """
    twins, group = np.arange(len(labels)), labels.astype(np.int64)
    for column, _ in _columns(rows):
        codes = pd.factorize(column[twins], use_na_sentinel=False)[0]
        group = pd.factorize(group * len(twins) + codes)[0]
        shared = np.bincount(group)[group] > 1
        twins, group = twins[shared], group[shared]
        if len(twins) < 2 * _ENOUGH_TO_MATTER * len(labels):
            return None
    later = twins[pd.Series(group).duplicated().to_numpy()]
    expected = np.bincount(labels)[labels[later]].astype(np.float64)
    for column, n_words in _columns(rows):
        expected *= (
            match_chance(column, labels, later)
            if n_words is None
            else _WORD_MATCHES ** n_words[later]
        )
    copies = later[expected < UNLIKELY]
    is_copied = len(copies) >= max(_ENOUGH_TO_MATTER * len(labels), len(later) / 2)
    return np.delete(np.arange(len(labels)), later) if is_copied else None


def match_chance(column: Matrix, labels: Integers, some: Integers) -> Floats:
    """Return, for some rows, the chance that another row of their class has the same value."""
    sizes = np.bincount(labels)
    cells = (pd.factorize(column)[0] + 1) * len(sizes) + labels
    return (np.bincount(cells)[cells[some]] - 1) / sizes[labels[some]]


def _columns(rows: Encoded) -> Iterator[tuple[Matrix, Integers | None]]:
    """Yield each column. Words come as one fingerprint per row, with the row's number of words."""
    is_sparse = sparse.issparse(rows.numbers)
    for counts in (*rows.words, *[rows.numbers] * is_sparse):
        yield counts @ np.random.default_rng(0).random(counts.shape[1]), np.diff(counts.indptr)
    for column in (*(() if is_sparse else rows.numbers.T), *rows.codes.T):
        yield column, None
