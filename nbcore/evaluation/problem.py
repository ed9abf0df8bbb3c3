"""A table turned into a question: which column to predict, from which others, on which rows."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nbcore.arrays import Integers
from nbcore.errors import InputError
from nbcore.tables.schema import Role
from nbcore.tables.table import Table
from nbcore.tables.targets import as_classes, cut_into_classes, suggest_class

N_FOLDS = 5
MOST_SCORED_ROWS = 50_000
_FEWEST_SAMPLED_PER_CLASS = 2 * N_FOLDS


@dataclass(frozen=True)
class Framing:
    target: str
    target_cuts: tuple[float, ...] = ()  # turn a number into classes
    left_out: frozenset[str] = frozenset()
    smallest_class: int = 1  # rows of a class with fewer are treated as having no target
    repeats_together: bool = False  # identical rows share a fold
    all_rows: bool = False  # score on every row, however many


@dataclass(frozen=True, eq=False)
class Problem:
    table: Table
    framing: Framing
    roles: dict[str, Role]  # of the columns in use
    classes: tuple[str, ...]
    usual_positive: int  # the class that most people would ask about
    labels: Integers  # per table row; -1 where it has no target
    folds: Integers  # per table row; -1 where it has no target
    scored: Integers  # the table rows that scores are measured on, in order
    class_count: Integers

    @property
    def key(self) -> Hashable:
        """Tells apart the problems posed on one file."""
        return self.table.options, self.framing

    @property
    def n_labelled(self) -> int:
        return int(self.class_count.sum())

    @property
    def is_sampled(self) -> bool:
        return len(self.scored) < self.n_labelled

    @property
    def shares(self) -> np.ndarray:
        return self.class_count / self.n_labelled

    @property
    def is_lopsided(self) -> bool:
        """Whether some class is so rare that accuracy would flatter a model that ignores it."""
        return bool(self.shares.min() < 0.6 / len(self.classes))

    def priors_with(self, positive: int, share: float) -> tuple[float, ...]:
        """Give one class this prior; the others split the rest as they do in the data."""
        priors = self.shares * (1 - share) / (1 - self.shares[positive])
        priors[positive] = share
        return tuple(priors.tolist())

    def features(self, rows: Integers) -> pd.DataFrame:
        """Return the columns in use for some table rows, given in order."""
        frame = self.table.frame[list(self.roles)]
        return frame if len(rows) == len(frame) else frame.take(rows)


def pose(table: Table, framing: Framing) -> Problem:
    target = table.frame[framing.target]
    target = as_classes(
        cut_into_classes(target, framing.target_cuts) if framing.target_cuts else target
    )
    if framing.smallest_class > 1:
        sizes = target.value_counts()
        target = as_classes(target.mask(target.isin(sizes.index[sizes < framing.smallest_class])))
    unusable = {framing.target, *framing.left_out, *table.ambiguous_dates}
    roles = {
        n: role for n, role in table.schema.roles.items() if role.is_evidence and n not in unusable
    }
    if not roles:
        raise InputError(
            "There is no column to learn from: all but the target are identifiers, constant or "
            "switched off. On the Data page, switch one on or change its type."
        )
    classes, labels = tuple(target.cat.categories), target.cat.codes.to_numpy()
    class_count = np.bincount(labels[labels >= 0])
    if class_count.max() < 2:
        raise InputError(
            f"Every row has its own value of “{framing.target}”, so there is nothing to learn. "
            "Choose a target whose values repeat."
        )
    folds, scored = _deal(labels, class_count, framing.all_rows)
    if framing.repeats_together:
        folds = np.where(labels < 0, -1, folds[first_twin(table.frame[list(roles)], labels)])
        if len(np.unique(folds[scored])) < 2:
            raise InputError("Too few rows differ to keep repeated ones together.")
    positive = classes.index(suggest_class(target))
    return Problem(table, framing, roles, classes, positive, labels, folds, scored, class_count)


def first_twin(features: pd.DataFrame, labels: Integers) -> Integers:
    """Return, for each row, the first row with the same values and class."""
    prints = pd.util.hash_pandas_object(features, index=False).to_numpy() + labels.astype(np.uint64)
    _, first, group = np.unique(prints, return_index=True, return_inverse=True)
    return first[group]


def spread_over_classes(labels: Integers, head_start: int = 1) -> Integers:
    """Shuffle the rows so that any first few mirror the classes, after a head start for each."""
    shuffled = np.random.default_rng(0).permutation(len(labels))
    classes = labels[shuffled]
    place = pd.Series(classes).groupby(classes).cumcount().to_numpy()
    turn = np.where(place < head_start, place - head_start, place / np.bincount(classes)[classes])
    return shuffled[np.argsort(turn, kind="stable")]


def _deal(labels: Integers, class_count: Integers, all_rows: bool) -> tuple[Integers, Integers]:
    """Deal each class's shuffled rows to the folds like cards; score the first ones dealt."""
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(labels >= 0))
    order = shuffled[np.argsort(labels[shuffled], kind="stable")]
    folds = np.full(len(labels), -1, np.int8)
    folds[order] = np.arange(len(order)) % N_FOLDS
    share = 1 if all_rows else MOST_SCORED_ROWS / len(order)
    quota = np.maximum(np.round(class_count * share), _FEWEST_SAMPLED_PER_CLASS)
    place = np.arange(len(order)) - np.repeat(np.cumsum(class_count) - class_count, class_count)
    return folds, np.sort(order[place < np.repeat(quota, class_count)])
