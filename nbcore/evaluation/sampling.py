"""The rows that models are trained and tested on: all of them, or a sample that stands for all."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from nbcore.arrays import Floats, Integers
from nbcore.evaluation.design.choice import usable_splits
from nbcore.splits import Dependence, Split

NO_SPLIT = -1


@dataclass(frozen=True, eq=False)
class Cases:
    rows: Integers  # positions in the table; a row that counts several cases comes as often
    labels: Integers
    dependence: Dependence
    weights: Floats | None = None  # what each row counts for, by the table's own word
    class_scale: Floats | None = None  # in a sample: how many cases one of each class stands for

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, some: Integers) -> "Cases":
        weights = None if self.weights is None else self.weights[some]
        taken = self.rows[some], self.labels[some], self.dependence.take(some)
        return Cases(*taken, weights, self.class_scale)

    @property
    def stands_for(self) -> Floats | None:
        """What each case counts for in a score; None where all count alike."""
        if self.class_scale is None:
            return self.weights
        return self.class_scale[self.labels] * (1 if self.weights is None else self.weights)

    def one_by_one(self, most: int) -> "Cases":
        """Return the cases that whole-number weights count, or a sample of `most` of them."""
        assert self.weights is not None
        sizes = np.bincount(self.labels, self.weights)
        quotas, counts = _quotas(sizes, most), self.weights.astype(np.int64)
        for label in np.flatnonzero(quotas < sizes):
            own = self.labels == label
            counts[own] = np.random.default_rng(0).multinomial(
                quotas[label], self.weights[own] / sizes[label]
            )
        repeated = self.take(np.repeat(np.arange(len(self)), counts))
        return replace(repeated, weights=None, class_scale=_scale(sizes, quotas))

    def sample(self, most: int) -> Integers:
        """Return the positions of about `most` cases, among them every one of a rare class."""
        sizes = np.bincount(self.labels)
        if len(self) <= most:
            return np.arange(len(self))
        shuffled = np.random.default_rng(0).permutation(len(self))
        order = shuffled[np.argsort(self.labels[shuffled], kind="stable")]
        place = np.arange(len(self)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        return np.sort(order[place < np.repeat(_quotas(sizes, most), sizes)])

    def standing_for_all(self, some: Integers) -> "Cases":
        """Return some cases, scaled so that each class keeps its size."""
        if len(some) == len(self):
            return self
        sizes = np.bincount(self.labels, self.stands_for)
        taken = replace(self.take(some), class_scale=None)
        kept = np.bincount(taken.labels, taken.weights, len(sizes))
        return replace(taken, class_scale=_scale(sizes, kept))


def spread_over_classes(labels: Integers, head_start: int = 1) -> Integers:
    """Shuffle the rows so that any first few mirror the classes, after a head start for each."""
    shuffled = np.random.default_rng(0).permutation(len(labels))
    classes = labels[shuffled]
    place = pd.Series(classes).groupby(classes).cumcount().to_numpy()
    turn = np.where(place < head_start, place - head_start, place / np.bincount(classes)[classes])
    return shuffled[np.argsort(turn, kind="stable")]


def divided(labelled: Cases, most: int, n_rows: int) -> tuple[Cases, tuple[Split, ...], Integers]:
    """Return about `most` cases, the splits that divide them, and each table row's split."""
    whole = usable_splits(labelled.dependence, labelled.labels)
    sampled = labelled.sample(most)
    place = np.full(len(labelled), -1)
    place[sampled] = np.arange(len(sampled))
    folds, splits = np.full(n_rows, NO_SPLIT, np.int8), list[Split]()
    for split in whole:
        train, test = (side[side >= 0] for side in (place[split.train], place[split.test]))
        if len(train) and len(test):
            folds[labelled.rows[split.test]] = len(splits)
            splits.append(Split(train, test))
    return labelled.standing_for_all(sampled), tuple(splits), folds


def _quotas(sizes: Floats | Integers, most: int) -> Integers:
    """Share `most` rows out by class size, after half of them have been offered equally.

    >>> _quotas(np.array([499_980, 20]), 50_000).tolist()
    [49980, 20]
    """
    if sizes.sum() <= most:
        return sizes.astype(np.intp)
    floor = np.minimum(sizes, most // (2 * len(sizes)))
    is_rare = sizes * most / sizes.sum() <= floor
    share = (most - floor[is_rare].sum()) / sizes[~is_rare].sum()
    return np.asarray(np.where(is_rare, floor, np.maximum(floor, sizes * share)).round(), np.intp)


def _scale(sizes: Floats | Integers, kept: Floats | Integers) -> Floats | None:
    return None if np.array_equal(sizes, kept) else sizes / np.where(kept > 0, kept, 1)
