"""Judge whether a row's numbers are the sums, means or other statistics of the rows above it."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from nbcore.tables.cells.numbers import find_numbers
from nbcore.tables.grid import Cells

_MISS = 10  # each number that matches nothing makes a total this much less likely
_LOOKED_AT = 500
_STATISTICS = (np.nanmin, np.nanmax, np.nanmedian, lambda x, axis: np.nanstd(x, axis, ddof=1))


class Sums:
    """Some columns of numbers. They are parsed only if a row is asked about."""

    def __init__(self, columns: Sequence[Cells]) -> None:
        self._columns = columns

    @cached_property
    def _values(self) -> np.ndarray:
        found = [find_numbers(cells).ways for cells in self._columns]
        return np.array([ways.under(ways.verdict) for ways in found], float)

    def leave_out(self, row: int) -> None:
        if self._columns:
            self._values[:, row] = np.nan

    def could_be_sums(self) -> np.ndarray | bool:
        """Mark the rows in which most numbers are at least the sum of the two above."""
        if not self._columns:
            return False
        values = np.nan_to_num(self._values)
        above = np.roll(values, 1, axis=1) + np.roll(values, 2, axis=1)
        return np.asarray(((values > 0) & (values >= 0.999 * above)).mean(axis=0) > 0.5)

    def chance(
        self,
        row: int,
        starts: Collection[int],
        fewest: int,
        is_last: bool,
        is_set_off: bool,
        is_sparse: bool,
    ) -> float:
        """Return how likely a record is to match as well the rows since one of these starts.

        A sum needs `fewest` rows. The last rows may also hold means, counts and stale sums; a row
        that is set off, other statistics; and a sparse one, a closing balance.
        """
        columns = self._values[~np.isnan(self._values[:, row])]
        own, chances = columns[:, row], [np.inf]
        near = columns[:, max(row - _LOOKED_AT, 0) : row + 1]
        step, own_step = _last_digit(near), _last_digit(own[:, None])
        # Numbers with few digits often match by chance, and one that recurs shows nothing.
        luck = step / np.maximum(np.nanmax(near, axis=1) - np.nanmin(near, axis=1), step)
        luck[(near == own[:, None]).sum(axis=1) > 3] = 1

        def chance_of(expected: Any, slack: np.ndarray | float = 0) -> np.ndarray:
            return np.where(np.abs(own - expected) <= slack + 1e-9 * np.abs(own), luck, _MISS)

        for start in starts:
            above = columns[:, start:row]
            counts, total = (~np.isnan(above)).sum(axis=1), np.nansum(above, axis=1)
            if not counts.all() or ((above != 0) & ~np.isnan(above)).sum(1).max(initial=0) < fewest:
                continue
            rounding = np.where(step < 1, step * np.minimum(np.sqrt(counts), 3) / 2, 0)
            found = [chance_of(total, rounding), chance_of(total / counts, step / 2)]
            if is_last and not start:
                found += [chance_of(counts), _chance_of_stale(own, total, above)]
            # A mean is seldom rounded to a whole number, and a whole one is no surprise.
            found[1] = np.where((own_step < 1) | is_set_off | is_sparse, found[1], _MISS)
            chances.append(np.min(found, axis=0).prod())
            if is_last and is_set_off and not start and counts.min() > 1:
                chances += [chance_of(f(above, axis=1), step / 2).prod() for f in _STATISTICS]
        if is_last and is_sparse and row:
            chances.append(chance_of(columns[:, row - 1]).prod())
        return float(min(chances))


def _chance_of_stale(own: np.ndarray, total: np.ndarray, above: np.ndarray) -> np.ndarray:
    """A total that was typed before the last rows changed is still far above any record."""
    highest = np.nanmax(np.abs(above), axis=1)
    is_near = (own > 2 * highest) & (own > total / 2) & (own < 2 * total) & (highest > 0)
    is_near &= above.shape[1] > 3
    return np.where(is_near, (highest / np.where(is_near, own, 1)) ** 2 / 2, _MISS)


def _last_digit(columns: np.ndarray) -> np.ndarray:
    """Return, for each column, the place of the last digit that it uses: 0.01 for cents."""
    places = 10.0 ** np.arange(4, -7, -1)
    scaled = np.nan_to_num(columns[:, -40:, None]).clip(-1e15, 1e15) / places
    is_even = (np.abs(scaled - np.round(scaled)) <= 1e-11 * np.abs(scaled)).all(axis=1)
    return np.asarray(places[np.where(is_even.any(axis=1), is_even.argmax(axis=1), -1)])
