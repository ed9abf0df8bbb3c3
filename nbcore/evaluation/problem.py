"""A table turned into a question: which column to predict, from which others, on which rows."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from nbcore.arrays import Flags, Floats, Integers, sample_rows
from nbcore.errors import InputError
from nbcore.evaluation.design import choice, times, weights
from nbcore.evaluation.design.choice import AUTO, ROW_ORDER, Design
from nbcore.evaluation.design.copies import find_copies
from nbcore.evaluation.sampling import NO_SPLIT, Cases, divided, spread_over_classes
from nbcore.splits import Dependence, Split
from nbcore.tables.schema import Role
from nbcore.tables.table import Table
from nbcore.tables.targets import as_classes, cut_into_classes, suggest_class, suggest_cuts

MOST_SCORED_ROWS = 50_000
_MOST_COUNTED_CASES = 2_000_000  # that a frequency table is spelled out to, with `all_rows`
_ROWS_IN_A_GLIMPSE, _MOST_UNCUT_VALUES = 5_000, 10


@dataclass(frozen=True)
class Framing:
    target: str
    target_cuts: tuple[float, ...] = ()  # turn a number into classes
    left_out: frozenset[str] = frozenset()
    smallest_class: int = 1  # rows of a class with fewer are treated as having no target
    all_rows: bool = False  # score on every row, however many
    group: str | None = AUTO  # the column that names each row's customer, patient or machine
    time: str | None = AUTO  # the column that says when each row happened, or ROW_ORDER
    weight: str | None = AUTO  # the column that says how many cases each row stands for


@dataclass(frozen=True, eq=False)
class Problem:
    table: Table
    framing: Framing
    design: Design
    roles: dict[str, Role]  # of the columns in use
    classes: tuple[str, ...]
    usual_positive: int  # the class that most people would ask about
    labels: Integers  # per table row; -1 where it has no target
    folds: Integers  # per table row: the split whose model may score it, or NO_SPLIT
    labelled: Cases  # every row with a target and some weight, which the final model learns from
    cases: Cases  # what the splits divide: the same rows, or a sample of them
    splits: tuple[Split, ...]  # positions in `cases`

    @property
    def key(self) -> Hashable:
        """Tells apart the problems posed on one file."""
        return self.table.options, self.framing

    @cached_property
    def tested(self) -> Cases:
        """The cases that scores are measured on, in the table's order."""
        return self.cases.take(np.sort(np.concatenate([split.test for split in self.splits])))

    @cached_property
    def tested_in(self) -> Integers:
        """The split that tests each of the tested cases."""
        numbers = np.repeat(np.arange(len(self.splits)), [len(s.test) for s in self.splits])
        return numbers[np.argsort(np.concatenate([split.test for split in self.splits]))]

    @property
    def scored(self) -> Integers:
        """The table rows of the tested cases."""
        return self.tested.rows

    @cached_property
    def untested(self) -> Flags:
        """The table rows that have a target, but that no split tests, such as the earliest."""
        counts = True if self.weights is None else self.weights > 0
        return (self.labels >= 0) & (self.folds == NO_SPLIT) & counts

    @cached_property
    def weights(self) -> Floats | None:
        """What each table row counts for: 0 with no target. None where all count alike."""
        if self.labelled.weights is None:
            return None
        return np.bincount(self.labelled.rows, self.labelled.weights, len(self.labels))  # type: ignore[return-value]

    @cached_property
    def shares(self) -> Floats:
        return self._class_sizes / self._class_sizes.sum()

    @cached_property
    def class_count(self) -> Integers:
        return np.maximum(self._class_sizes.round(), 1).astype(np.intp)

    @property
    def n_labelled(self) -> int:
        """How many cases have a target. In a frequency table, that is more than its rows."""
        return round(self._class_sizes.sum())

    @property
    def n_unlabelled(self) -> int:
        return int(np.count_nonzero(self.labels < 0))

    @property
    def is_sampled(self) -> bool:
        return self.cases.class_scale is not None

    @property
    def is_lopsided(self) -> bool:
        """Whether some class is so rare that accuracy would flatter a model that ignores it."""
        return bool(self.shares.min() < 0.6 / len(self.classes))

    @cached_property
    def monthly_volume(self) -> int | None:
        """How many cases a month brings, if dates tell."""
        if self.design.time in (None, ROW_ORDER):
            return None
        months = times.months_covered(self.table.frame[self.design.time].take(self.labelled.rows))
        return months and max(1, round(self.n_labelled / months))  # type: ignore[return-value]

    @cached_property
    def may_be_in_order(self) -> bool:
        """Whether the order of the rows hints at time."""
        rows = self.labelled.rows[sample_rows(len(self.labelled), MOST_SCORED_ROWS)]
        return times.order_hints_at_time(self.features(rows), self.roles, self.labels[rows])

    @cached_property
    def glimpse(self) -> tuple[pd.DataFrame, Cases]:
        """A few thousand shuffled cases and their columns, with enough of each class to check."""
        some = spread_over_classes(self.cases.labels, head_start=100)[:_ROWS_IN_A_GLIMPSE]
        cases = self.cases.take(np.random.default_rng(0).permutation(some))
        return self.features(cases.rows), cases

    def priors_with(self, positive: int, share: float) -> tuple[float, ...]:
        """Give one class this prior; the others split the rest as they do in the data."""
        priors = self.shares * (1 - share) / (1 - self.shares[positive])
        priors[positive] = share
        return tuple(priors.tolist())

    def features(self, rows: Integers) -> pd.DataFrame:
        """Return the columns in use for some table rows."""
        return _take(self.table.frame[list(self.roles)], rows)

    @cached_property
    def _class_sizes(self) -> Floats:
        return np.bincount(self.labelled.labels, self.labelled.weights).astype(np.float64)


def pose(table: Table, framing: Framing) -> Problem:
    table.check_settled(framing.left_out)
    known = {n: role for n, role in table.schema.roles.items() if n not in table.ambiguous_dates}
    _check_names(table, framing)
    known.pop(framing.target, None)
    target = _classes(table, framing)
    weight = _weight_column(table, framing, known, target.cat.codes.to_numpy())
    sizes = None
    if weight:
        sizes = weights.weights_of(table.frame[weight].where(target.notna(), 0))
        known.pop(weight, None)
    target = _without_small_classes(target, sizes, framing.smallest_class)
    classes, labels = tuple(target.cat.categories), target.cat.codes.to_numpy()

    design, labelled, is_tally = _labelled(table, framing, known, labels, weight, sizes)
    if np.bincount(labelled.labels, labelled.weights if is_tally else None).max() < 2:
        raise InputError(
            f"Every row has its own value of “{framing.target}”, so there is nothing to learn. "
            "Choose a target whose values repeat."
        )
    roles = _predictors(table, framing, design, known)
    most = _MOST_COUNTED_CASES if framing.all_rows else MOST_SCORED_ROWS
    every = labelled.one_by_one(most) if is_tally else labelled
    most = len(every) if is_tally or framing.all_rows else most
    cases, splits, folds = divided(every, most, len(labels))
    positive = classes.index(suggest_class(target.take(every.rows) if weight else target))
    return Problem(
        table, framing, design, roles, classes, positive, labels, folds, labelled, cases, splits
    )


def usual_cuts(table: Table, target: str) -> tuple[float, ...]:
    """Cut a number with many values in two, so that choosing it as the target simply works."""
    if target not in table.frame or not table.schema.roles[target].is_amount:
        return ()
    values = table.frame[target]
    is_cut = values.nunique() > _MOST_UNCUT_VALUES or needs_cuts(table, target)
    return suggest_cuts(values) if is_cut else ()


def needs_cuts(table: Table, target: str) -> bool:
    """Whether a number has too many values for each to be a class."""
    try:
        as_classes(table.frame[target])
    except InputError:
        return True
    return False


def _take(frame: pd.DataFrame, rows: Integers) -> pd.DataFrame:
    return frame if np.array_equal(rows, np.arange(len(frame))) else frame.take(rows)


def _check_names(table: Table, framing: Framing) -> None:
    given = {"group": framing.group, "time": framing.time, "weight": framing.weight}
    given = {use: name for use, name in given.items() if name not in (None, AUTO)}
    if framing.time == ROW_ORDER:
        del given["time"]
    for use, name in ({"target": framing.target} | given).items():
        if name not in table.frame:
            raise InputError(f"There is no column “{name}” to be the {use}.")
    if len({framing.target, *given.values()}) <= len(given):
        raise InputError(
            "The target, the group, the date and the weight must be different columns."
        )


def _classes(table: Table, framing: Framing) -> pd.Series:
    target, cuts = table.frame[framing.target], framing.target_cuts
    return as_classes(cut_into_classes(target, cuts) if cuts else target)


def _without_small_classes(target: pd.Series, sizes: Floats | None, smallest: int) -> pd.Series:
    """Take the target from the rows of a class that has too few cases, or no weight at all."""
    codes = target.cat.codes.to_numpy() + 1
    counts = np.bincount(codes, sizes)
    is_small = (counts == 0) | ((counts < smallest) & (smallest > 1))
    return as_classes(target.mask(is_small[codes])) if is_small[1:].any() else target


def _weight_column(
    table: Table, framing: Framing, known: dict[str, Role], labels: Integers
) -> str | None:
    if framing.weight != AUTO:
        return framing.weight
    if table.declared_weight in known:
        return table.declared_weight
    rows = np.flatnonzero(labels >= 0)
    free = {n: role for n, role in known.items() if n not in (framing.group, framing.time)}
    return weights.find_weight(_take(table.frame, rows), free, labels[rows])


def _labelled(
    table: Table,
    framing: Framing,
    known: dict[str, Role],
    labels: Integers,
    weight: str | None,
    sizes: Floats | None,
) -> tuple[Design, Cases, bool]:
    """Return the test that fits, the rows that count, and whether they are a frequency table."""
    rows, is_tally = np.flatnonzero(labels >= 0), False
    if weight and sizes is not None:
        columns = [*(name for name, role in known.items() if role.is_evidence), weight]
        is_tally = weights.holds_frequencies(
            _take(table.frame[columns], rows), weight, labels[rows]
        )
        rows = rows[sizes[rows] > 0]  # a row of no weight neither teaches nor tests
    frame, labels = _take(table.frame, rows), labels[rows]
    copied = find_copies(frame, known, labels)
    originals = np.flatnonzero(copied == np.arange(len(rows)))
    wished = choice.wishes(frame, known, labels, originals, framing.group, framing.time, is_tally)
    group, time, dependence, snags = choice.nearest_honest_test(frame, labels, copied, *wished)
    if sizes is not None:
        sizes = sizes[rows] if is_tally else sizes[rows] / sizes[rows].mean()
        has_two_classes_to_test = np.count_nonzero(np.bincount(labels) > 1) > 1
        if not is_tally and dependence.is_independent and has_two_classes_to_test:
            dependence = Dependence(np.arange(len(rows)))  # a heavy row must not vouch for itself
    design = Design(group, time, weight, len(rows) - len(originals), *wished, snags)
    return design, Cases(rows, labels, dependence, sizes), is_tally


def _predictors(
    table: Table, framing: Framing, design: Design, known: dict[str, Role]
) -> dict[str, Role]:
    unusable = {*framing.left_out, design.wished_group}
    if design.time in known:  # later periods have numbers and years of their own
        unusable |= times.year_columns(table.frame, str(design.time))
        unusable |= {design.time} if known[str(design.time)] is not Role.DATE else set()
    roles = {
        name: role for name, role in known.items() if role.is_evidence and name not in unusable
    }
    if not roles:
        raise InputError(
            "There is no column to learn from: all but the target are identifiers, constant or "
            "switched off. On the Data page, switch one on or change its type."
        )
    return roles
