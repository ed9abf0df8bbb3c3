"""Rows that are copies of one another, and not just alike by chance."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nbcore.arrays import Flags, Floats, Integers

_UNLIKELY = 0.003  # expected twins, below which a twin is taken for a copy
_RARE_VALUE = 0.05  # a share of the distinct rows
_SPARSE = 0.1  # distinct rows expected to have all of a row's rare values
_FEW_CROSSING = 0.2  # a share of the distinct rows outside the largest class
_WORD_MATCHES = 0.05  # about the chance that two texts agree on a word


class Compared(NamedTuple):
    """One column: a value per row and, for free text, each row's number of words."""

    values: Any  # a NumPy or pandas array
    n_words: Integers | None = None


def first_twins(columns: Sequence[Compared], labels: Integers) -> Integers:
    """Return, for each row, the first row that has the same values and class.

    >>> first_twins([Compared(np.array([7, 8, 7, 7]))], np.array([0, 0, 1, 0])).tolist()
    [0, 1, 2, 0]
    """
    first = np.arange(len(labels))
    twins, group = first.copy(), labels.astype(np.int64)
    for column in columns:  # most rows soon have no twin left, and are not looked at again
        codes = pd.factorize(column.values[twins], use_na_sentinel=False)[0]
        group = pd.factorize(group * len(twins) + codes)[0]
        shared = np.bincount(group)[group] > 1
        twins, group = twins[shared], group[shared]
        if not len(twins):
            return first
    leaders = np.empty(group.max() + 1, np.intp)
    leaders[group[::-1]] = twins[::-1]
    first[twins] = leaders[group]
    return first


def first_copies(columns: Sequence[Compared], labels: Integers, least_share: float) -> Integers:
    """Return `first_twins` if most twins are too detailed to be chance, and else each row itself.

    Under `least_share` of the rows, such twins are put down to chance as well.
    """
    own, first = np.arange(len(labels)), first_twins(columns, labels)
    later, enough = np.flatnonzero(first != own), max(3, least_share * len(labels))
    if len(later) < enough:
        return own
    # Chance makes twins in different classes too, even where columns go together. Copying does not.
    crossing = np.count_nonzero(first_twins(columns, 0 * labels) != own) - len(later)
    agreement = np.square(np.bincount(labels) / len(labels)).sum()
    if crossing * agreement > len(later) / 3 * (1 - agreement):
        return own
    expected = np.bincount(labels)[labels[later]].astype(np.float64)
    for column in columns:
        expected *= _match_chance(column, labels, later)
    are_copies, is_first = expected < _UNLIKELY, first == own
    # Many copies of a row make its values look common, so judge the distinct rows too.
    sizes = np.bincount(labels[is_first])
    if 2 * len(later) > sizes.sum() and crossing < _FEW_CROSSING * (sizes.sum() - sizes.max()):
        are_copies |= _stand_alone(columns, is_first)[first[later]]
    return first if are_copies.sum() >= max(enough, len(later) / 2) else own


def _stand_alone(columns: Sequence[Compared], is_first: Flags) -> Flags:
    """Mark the distinct rows whose rare values would seldom meet by chance.

    Chance that repeats such a combination also fills the others, as in a frequency table.
    """
    rows, found = np.flatnonzero(is_first), np.zeros(len(is_first), bool)
    expected = np.full(len(rows), float(len(rows)))
    for column in columns:
        codes = pd.factorize(column.values[rows], use_na_sentinel=False)[0]
        share = np.bincount(codes)[codes] / len(rows)
        expected *= np.where(share <= _RARE_VALUE, share, 1)
    found[rows] = expected < _SPARSE
    return found


def _match_chance(column: Compared, labels: Integers, some: Integers) -> Floats:
    """Return, for some rows, the chance that another row of their class has the same value."""
    if column.n_words is not None:
        return np.power(_WORD_MATCHES, column.n_words[some], dtype=np.float64)
    sizes = np.bincount(labels)
    cells = (pd.factorize(column.values)[0] + 1) * len(sizes) + labels
    return (np.bincount(cells)[cells[some]] - 1) / sizes[labels[some]]
