"""Which rows a model may learn from, and which then test it, so that no row vouches for itself."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nbcore.arrays import Flags, Floats, Integers, Rows

N_FOLDS = 5
UNDATED = -1
_FIRST_TESTED_SHARE = 0.5  # with dates, the earlier half is only learned from
_PERIODS_WITH_GROUPS, _FOLDS_PER_PERIOD = 2, 3


@dataclass(frozen=True, eq=False)
class Split:
    """Row positions, each in rising order."""

    train: Integers
    test: Integers


@dataclass(frozen=True, eq=False)
class Dependence:
    """How rows depend on one another. With neither field, each is a case of its own."""

    groups: Integers | None = None  # rows with the same number belong to one person or thing
    times: Integers | None = None  # rising with time from 0, or UNDATED

    @property
    def is_independent(self) -> bool:
        return self.groups is None and self.times is None

    def take(self, rows: Rows) -> "Dependence":
        return Dependence(*(None if a is None else a[rows] for a in (self.groups, self.times)))

    def splits(self, labels: Integers) -> list[Split]:
        """Return splits that test no row twice. With times, the earliest rows are never tested.

        >>> months = Dependence(times=np.arange(4))
        >>> [(s.train.tolist(), s.test.tolist()) for s in months.splits(np.array([0, 1, 0, 1]))]
        [([0, 1], [2]), ([0, 1, 2], [3])]
        """
        if self.times is None:
            sides = [(~own, own) for own in _folds(labels, self.groups, N_FOLDS)]
        elif self.groups is None:
            sides = _periods(self.times, N_FOLDS)
        else:
            folds = _folds(labels, self.groups, _FOLDS_PER_PERIOD)
            periods = _periods(self.times, _PERIODS_WITH_GROUPS)
            sides = [(past & ~own, later & own) for past, later in periods for own in folds]
        return [
            Split(np.flatnonzero(train), np.flatnonzero(test))
            for train, test in sides
            if train.any() and test.any()
        ]


def _folds(labels: Integers, groups: Integers | None, n_folds: int) -> list[Flags]:
    """Deal each class's shuffled groups to the folds like cards, the largest first."""
    group = np.arange(len(labels)) if groups is None else pd.factorize(groups)[0]
    sizes = np.bincount(group)
    # A group counts under its rarest class, so that each fold gets its share of the rare rows.
    rarity = (len(labels) - np.bincount(labels))[labels] * len(labels) + np.arange(len(labels))
    rarest = np.zeros(len(sizes), np.int64)
    np.maximum.at(rarest, group, rarity)
    class_of_group = labels[rarest % len(labels)]
    shuffled = np.random.default_rng(0).permutation(len(sizes))
    order = shuffled[np.lexsort((-sizes[shuffled], class_of_group[shuffled]))]
    fold_of_group = np.empty(len(sizes), np.int8)
    fold_of_group[order] = np.arange(len(order)) % n_folds
    fold_of_row = fold_of_group[group]
    return [fold_of_row == fold for fold in range(n_folds)]


def _periods(times: Integers, n_periods: int) -> list[tuple[Flags, Flags]]:
    """Return the rows before each later period, and those in it. One moment is never cut in two."""
    dated = times != UNDATED
    moments, sizes = np.unique(times[dated], return_counts=True)
    if len(moments) < 2:
        return []
    before: Floats = (np.cumsum(sizes) / sizes.sum())[:-1]  # the share before each later moment
    wanted = np.linspace(_FIRST_TESTED_SHARE, 1, n_periods, endpoint=False)
    starts = np.unique(moments[1:][np.abs(before - wanted[:, None]).argmin(axis=1)])
    ends = [*starts[1:], moments[-1] + 1]
    return [
        (dated & (times < start), (times >= start) & (times < end))
        for start, end in zip(starts, ends, strict=True)
    ]
