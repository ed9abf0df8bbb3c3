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
        return np.array([ways.under(ways.verdict) for ways in found], float).clip(-1e18, 1e18)

    @cached_property
    def _running(self) -> np.ndarray:
        return np.nancumsum(np.pad(self._values, ((0, 0), (1, 0))), axis=1)

    def upside_down(self) -> "Sums":
        turned = Sums(self._columns)
        turned._values = self._values[:, ::-1]
        return turned

    def leave_out(self, row: int) -> None:
        if self._columns:
            self._values[:, row] = np.nan

    def is_near(self, row: int, starts: Collection[int]) -> bool:
        """Whether half of a row's numbers are about the sum or mean since a start: a quick test."""
        for start in (start for start in starts if start < row and self._columns):
            own, total = self._values[:, row], self._running[:, row] - self._running[:, start]
            off = np.minimum(np.abs(own - total), np.abs(own - total / (row - start)))
            if 2 * (off < 0.005 * np.abs(own)).sum() >= max((np.abs(own) > 0).sum(), 1):
                return True
        return False

    def towers(self, row: int) -> bool:
        """Whether a row has a number far above those just before it; or after it, at the top."""
        near = slice(max(row - 200, 0), row + 1) if row else slice(200)
        found = (np.abs(find_numbers(cells[near]).ways.values) for cells in self._columns)
        sizes = (values if row else values[::-1] for values in found)
        return any(v[-1] > 20 * np.nanmax(v[:-1], initial=1) for v in sizes)

    def could_be_sums(self) -> np.ndarray | bool:
        """Mark the rows in which most numbers are at least the sum of the two above."""
        if not self._columns:
            return False
        values = np.nan_to_num(self._values)
        above = np.roll(values, 1, axis=1) + np.roll(values, 2, axis=1)
        return np.asarray(((values > 0) & (values >= 0.999 * above)).mean(axis=0) > 0.5)

    def as_total(self, row: int, start: int, fewest: int, is_marked: bool, is_last: bool) -> float:
        """Return how likely a record is to match the sums or means since `start` as well as this.

        The last rows may also hold counts, and sums that have gone stale.
        """
        figures = _Figures(self._values, row)
        own, above, step = figures.own, figures.above[:, start:], figures.step
        counts, total = (~np.isnan(above)).sum(axis=1), np.nansum(above, axis=1)
        if not counts.all() or (np.abs(above) > 0).sum(axis=1).max(initial=0) < fewest:
            return np.inf
        rounding = np.where(step < 1, step * np.minimum(np.sqrt(counts), 3) / 2, 0)
        shown = np.maximum(step, _last_digit(own[:, None]).clip(max=1)) if is_marked else step
        mean = figures.chance(total / counts, shown / 2)  # perhaps rounded
        # A whole number near the mean is no surprise in a row that looks like a record.
        found = [figures.chance(total, rounding), mean.clip((own % 1 == 0) * (not is_marked))]
        if is_last and not start and row > 3:
            times = own / np.nanmax(np.abs(above), axis=1).clip(1e-9)
            is_stale = (times > (2 if is_marked else 6)) & (own > total / 2) & (own < 2 * total)
            found += [figures.chance(counts), np.where(is_stale, 0.5 / times.clip(1) ** 2, _MISS)]
        return float(np.min(found, axis=0).prod())

    def as_statistic(self, row: int) -> float:
        """The same for the lowest, highest or middle values, or their spread."""
        figures = _Figures(self._values, row)
        if (~np.isnan(figures.above)).sum(axis=1).min(initial=2) < 2:
            return np.inf
        expected = (statistic(figures.above, axis=1) for statistic in _STATISTICS)
        return float(min(figures.chance(values, figures.step / 2).prod() for values in expected))

    def as_balance(self, row: int) -> float:
        """The same for a closing balance, which repeats the last figure of a running sum."""
        figures = _Figures(self._values, row)
        return 5 * float(figures.chance(figures.above[:, -1]).prod())

    def is_opening_balance(self, row: int) -> bool:
        """Whether a row has one figure, from which a running sum starts in the rows above it."""
        values = self._values[:, max(row - 20, 0) : row + 1]
        has_figure = ~np.isnan(values[:, -1])
        if has_figure.sum() != 1 or row < 4:
            return False
        steps, moves = np.abs(np.diff(values[has_figure])), np.abs(values[~has_figure, :-1])
        follows = np.isclose(steps, moves, rtol=1e-9).any(axis=0)
        return bool(follows[-1] and follows.mean() > 0.8)


class _Figures:
    """A row's numbers, and those above them."""

    def __init__(self, values: np.ndarray, row: int) -> None:
        columns = values[~np.isnan(values[:, row]), : row + 1]
        self.own, self.above, near = columns[:, row], columns[:, :row], columns[:, -_LOOKED_AT:]
        self.step = _last_digit(near)
        # Numbers with few digits often match by chance, and one that recurs shows nothing.
        self.luck = self.step / (np.nanmax(near, axis=1) - np.nanmin(near, axis=1)).clip(self.step)
        self.luck[(near == self.own[:, None]).sum(axis=1) > 3] = 1

    def chance(self, expected: Any, slack: np.ndarray | float = 0) -> np.ndarray:
        is_match = np.abs(self.own - expected) <= slack + 1e-9 * np.abs(self.own)
        return np.where(
            is_match, (self.luck * np.maximum(2 * slack / self.step, 1)).clip(max=1), _MISS
        )


def _last_digit(columns: np.ndarray) -> np.ndarray:
    """Return, for each column, the place of the last digit that it uses: 0.01 for cents."""
    places = 10.0 ** np.arange(4, -7, -1)
    scaled = np.nan_to_num(columns[:, -40:, None]).clip(-1e15, 1e15) / places
    is_even = (np.abs(scaled - np.round(scaled)) <= 1e-11 * np.abs(scaled)).all(axis=1)
    return np.asarray(places[np.where(is_even.any(axis=1), is_even.argmax(axis=1), -1)])
