"""What the model will be used for, found from the table or chosen, and the test that fits it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from nbcore.arrays import Integers, sample_rows
from nbcore.errors import InputError
from nbcore.evaluation.design.groups import find_group
from nbcore.evaluation.design.times import find_time
from nbcore.splits import N_FOLDS, Dependence, Split
from nbcore.tables.schema import Role

AUTO = "auto"
ROW_ORDER = "(row order)"  # stands where a date column's name would
_ROWS_TO_LOOK_AT = 20_000


class Snag(StrEnum):
    """Why a group or a date gives no test, or only a poor one."""

    ONE_GROUP = "one group"
    FEW_GROUPS = "few groups"
    CLASS_IN_ONE_GROUP = "class in one group"
    ONE_MOMENT = "one moment"
    CLASSES_APART_IN_TIME = "classes apart in time"
    NOT_BOTH = "not both"


@dataclass(frozen=True)
class Design:
    """The columns that the test follows. With none, it shuffles the rows."""

    group: str | None = None
    time: str | None = None
    weight: str | None = None
    n_copies: int = 0  # rows that repeat another, and stay on its side of each split
    wished_group: str | None = None  # as found or chosen, whether or not it gives a test
    wished_time: str | None = None
    snags: tuple[Snag, ...] = ()

    @property
    def is_shuffled(self) -> bool:
        return self.group is None and self.time is None


def wishes(
    frame: pd.DataFrame,
    roles: Mapping[str, Role],
    labels: Integers,
    originals: Integers,
    group: str | None,
    time: str | None,
    is_tally: bool,
) -> tuple[str | None, str | None]:
    """Return the group and the date, finding each that is AUTO among the original rows."""
    rows = originals[sample_rows(len(originals), _ROWS_TO_LOOK_AT)]
    some = frame[list(roles)].take(rows)
    if group == AUTO:
        others = {name: role for name, role in roles.items() if name != time}
        share = len(rows) / len(originals)
        group = None if is_tally else find_group(some, others, labels[rows], share)
    if time == AUTO:
        time = find_time(some, {name: roles[name] for name in roles if name != group}, group)
    elif time in roles and frame[str(time)].dtype.kind not in "iufM":
        raise InputError(f"“{time}” holds neither dates nor numbers, so it cannot order the rows.")
    return group, time


def nearest_honest_test(
    frame: pd.DataFrame, labels: Integers, copied: Integers, group: str | None, time: str | None
) -> tuple[str | None, str | None, Dependence, tuple[Snag, ...]]:
    """Follow the group and the date as far as they give a test, and say where they do not."""
    has_copies = bool((copied != np.arange(len(copied))).any())
    groups = _joined(pd.factorize(frame[group])[0], copied) if group else None
    times = None if time is None else _times(frame, time)
    if times is not None and has_copies:
        times = times[copied]
    snags = list(_group_snags(groups, labels)) if groups is not None else []
    if groups is not None and not _gives_a_test(Dependence(groups), labels):
        group, groups = None, None
        snags = [snag for snag in snags if snag is not Snag.FEW_GROUPS] or [Snag.CLASS_IN_ONE_GROUP]
    if times is not None and not _gives_a_test(Dependence(times=times), labels):
        snags.append(Snag.CLASSES_APART_IN_TIME if times.max() > 0 else Snag.ONE_MOMENT)
        time, times = None, None
    if group and time and not _gives_a_test(Dependence(groups, times), labels):
        snags.append(Snag.NOT_BOTH)
        time, times = None, None
    if not (group or time) and has_copies and _gives_a_test(Dependence(copied), labels):
        groups = copied
    return group, time, Dependence(groups, times), tuple(snags)


def usable_splits(dependence: Dependence, labels: Integers) -> list[Split]:
    """Return the splits, without those whose past or other groups hold a single class."""
    splits = dependence.splits(labels)
    return splits if dependence.is_independent else [s for s in splits if np.ptp(labels[s.train])]


def _gives_a_test(dependence: Dependence, labels: Integers) -> bool:
    tested = [labels[split.test] for split in usable_splits(dependence, labels)]
    return bool(tested and np.ptp(np.concatenate(tested)))


def _group_snags(groups: Integers, labels: Integers) -> Iterator[Snag]:
    if not groups.max():
        yield Snag.ONE_GROUP
        return
    if groups.max() + 1 < N_FOLDS:
        yield Snag.FEW_GROUPS
    by_class = pd.Series(groups).groupby(labels)
    if ((by_class.min() == by_class.max()) & (by_class.size() > 1)).any():
        yield Snag.CLASS_IN_ONE_GROUP


def _times(frame: pd.DataFrame, time: str) -> Integers:
    return np.arange(len(frame)) if time == ROW_ORDER else pd.factorize(frame[time], sort=True)[0]


def _joined(codes: Integers, copied: Integers) -> Integers:
    """Number the groups from 0. A blank stands alone, and a copy joins its original's group."""
    blanks = np.flatnonzero(codes < 0)
    codes[blanks] = codes.max() + 1 + np.arange(len(blanks))
    size = int(codes.max()) + 1
    links = sparse.coo_array((np.ones(len(codes), bool), (codes, codes[copied])), (size, size))
    return np.asarray(connected_components(links, directed=False)[1][codes])
