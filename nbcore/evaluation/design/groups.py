"""Finding the column that says which rows belong to one person or thing."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from nbcore.arrays import Integers
from nbcore.tables.schema import Role, names

_MOST_TRAITS_TRIED = _MOST_NUMBERS_TRIED = 40
_LEAST_REPEATED = 0.02  # of the rows
_MOSTLY_REPEATED = 0.4  # a measurement repeats a few of its values by chance
_SOME_LEVELS, _MANY_LEVELS = 10, 30
_FEWEST_MEASUREMENTS, _LIKENESS = 4, 0.4
_BARE_NAMES = ("id", "name", "nom", "nombre", "имя")
_FEWEST_CHANGES = 8  # expected by chance, below which their absence proves nothing


def find_group(
    frame: pd.DataFrame, roles: Mapping[str, Role], labels: Integers, sampled_share: float
) -> str | None:
    """Return the column that names individuals, given a share of the table's distinct rows.

    A name such as "Patient" comes first, then any identifier, then behaviour. Among equals the
    coarsest wins, since a customer holds their orders. Where no column names them, a measurement
    that recurs with another may still tell them apart.
    """
    others = [n for n, role in roles.items() if role.is_evidence and role is not Role.TEXT]
    traits = {name: pd.factorize(frame[name])[0] for name in others[:_MOST_TRAITS_TRIED]}
    measurements = frame[[name for name in traits if roles[name] is Role.NUMBER]]
    found = []
    for name in _candidates(frame, roles):
        codes = traits[name] if name in traits else pd.factorize(frame[name])[0]
        sizes = np.bincount(codes[codes >= 0], minlength=1)
        repeats = sizes.sum() - np.count_nonzero(sizes)
        if repeats < max(3, _LEAST_REPEATED * sampled_share * len(frame)):
            continue
        is_amount = roles[name].is_amount
        if _is_named_as_individual(name) and _may_be_individuals(sizes, roles[name]):
            found.append((0, len(sizes), name))
        elif roles[name] is Role.IDENTIFIER and names.is_named_as_id(name):
            found.append((1, len(sizes), name))
        elif len(sizes) >= (_MANY_LEVELS if is_amount else _SOME_LEVELS):
            if is_amount and repeats < _MOSTLY_REPEATED * sampled_share * len(frame):
                continue
            own = [values for other, values in traits.items() if other != name]
            is_measured = is_amount and not _numbers_blocks(frame[name], codes)
            steps = _next_larger(frame[name], codes) if is_measured else None
            if _behaves_as_individuals(codes, sizes, own, labels, steps) or (
                not is_amount and _has_a_signature(codes, measurements)
            ):
                found.append((2 + is_amount, len(sizes), name))
    if found:
        return min(found)[2]
    coded = {n: c for n, c in traits.items() if n in measurements and c.max() >= _MANY_LEVELS}
    finest_first = sorted(coded, key=lambda name: -coded[name].max())
    return next((n for n in finest_first if _is_a_fingerprint(frame[n], coded, labels)), None)


def is_trait(values: Integers, pairs: tuple[Integers, Integers]) -> bool:
    """Whether rows that are paired agree on these coded values, far more than any two rows do."""
    shares = np.bincount(values + 1) / len(values)
    by_chance = len(pairs[0]) * (1 - shares @ shares)
    changes = np.count_nonzero(values[pairs[0]] != values[pairs[1]])
    return bool(by_chance >= _FEWEST_CHANGES and changes <= 0.1 * by_chance)


def neighbours(codes: Integers) -> tuple[Integers, Integers]:
    """Pair each row with another of its level, picked at random as the file may be sorted."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(codes >= 0))
    rows = rows[np.argsort(codes[rows], kind="stable")]
    same = codes[rows[1:]] == codes[rows[:-1]]
    return rows[1:][same], rows[:-1][same]


def _candidates(frame: pd.DataFrame, roles: Mapping[str, Role]) -> list[str]:
    open_names = [name for name in roles if not names.mentions(name, names.LASTING)]
    labels = [n for n in open_names if roles[n] in (Role.IDENTIFIER, Role.CATEGORY, Role.FLAG)]
    amounts = [name for name in open_names if roles[name].is_amount]
    amounts.sort(key=lambda name: not _is_named_as_individual(name))
    return labels + [n for n in amounts[:_MOST_NUMBERS_TRIED] if not (frame[n] % 1).any()]


def _is_named_as_individual(name: str) -> bool:
    return names.is_only(name, names.INDIVIDUALS) or name.strip().casefold() in _BARE_NAMES


def _may_be_individuals(sizes: Integers, role: Role) -> bool:
    """Rule out "Student: yes or no" and "Family: 1 to 4", which only sound like individuals."""
    if role is Role.IDENTIFIER or len(sizes) >= _MANY_LEVELS:
        return True
    return bool(len(sizes) >= 5 and sizes.max() <= 3 * np.median(sizes))


def _behaves_as_individuals(
    codes: Integers,
    sizes: Integers,
    others: Sequence[Integers],
    labels: Integers,
    steps: tuple[Integers, Integers] | None,
) -> bool:
    """Whether each level carries fixed traits, or one outcome, as a person does.

    A measurement also gives its `steps`. What follows its size, as a default follows the days
    overdue, is no trait.
    """
    if sizes.max() > 0.25 * sizes.sum() or (codes < 0).mean() > 0.2:
        return False
    pairs = neighbours(codes)
    is_panel = np.ptp(sizes) <= 0.05 * sizes.max()  # each was measured equally often

    def is_own(values: Integers) -> bool:
        return is_trait(values, pairs) and (is_panel or not steps or _varies(values, steps))

    n_traits = sum(map(is_own, others))
    if len(sizes) < _MANY_LEVELS:
        return bool(is_panel and (n_traits or is_own(labels)))
    return is_own(labels) or n_traits >= (1 if is_panel else max(2, 0.25 * len(others)))


def _is_a_fingerprint(column: pd.Series, coded: Mapping[str, Integers], labels: Integers) -> bool:
    """Whether equal values mostly bring the same unrelated measurement, and then one outcome."""
    codes = coded[str(column.name)]
    sizes = np.bincount(codes + 1)
    if len(sizes) > (1 - _MOSTLY_REPEATED) * len(codes) or sizes.max() > 0.1 * len(codes):
        return False
    if _creeps(column):
        return False
    one, other = neighbours(codes)
    for values in coded.values():
        agree = (values[one] == values[other]) & (values[one] >= 0)
        if (
            values is not codes
            and agree.mean() > 0.5
            and is_trait(labels, (one[agree], other[agree]))
        ):
            return _varies(labels, _next_larger(column, codes))
    return False


def _creeps(column: pd.Series) -> bool:
    """Whether it goes up and down in small steps, as a sensor's readings do from row to row."""
    steps = np.diff(column.dropna().rank(pct=True))
    steps = steps[steps != 0]
    return bool(len(steps) and np.abs(steps).mean() < 0.1 < (steps > 0).mean() < 0.9)


def _numbers_blocks(column: pd.Series, codes: Integers) -> bool:
    """Whether the column counts 1, 2, 3 with few gaps, and each number's rows stand together."""
    n_levels, n_runs = codes.max() + 1, np.count_nonzero(np.diff(codes)) + 1
    return bool(n_runs <= 1.1 * n_levels and n_levels >= 0.8 * (column.max() - column.min()))


def _next_larger(column: pd.Series, codes: Integers) -> tuple[Integers, Integers]:
    """Pair a row of each value with one of the next larger value."""
    rows = np.flatnonzero(codes >= 0)[np.unique(column.dropna(), return_index=True)[1]]
    return rows[1:], rows[:-1]


def _varies(values: Integers, pairs: tuple[Integers, Integers]) -> bool:
    """Whether paired rows differ at least a third as often as any two of those rows do."""
    shares = np.bincount(values[pairs[0]] + 1) / len(pairs[0])
    return bool(np.mean(values[pairs[0]] != values[pairs[1]]) > (1 - shares @ shares) / 3)


def _has_a_signature(codes: Integers, measurements: pd.DataFrame) -> bool:
    """Whether one level's rows are alike in most measurements, as one voice's recordings are."""
    if (
        measurements.shape[1] < _FEWEST_MEASUREMENTS
        or np.bincount(codes + 1).max() > len(codes) / 4
    ):
        return False
    ranks, (one, other) = measurements.rank(pct=True).fillna(0.5).to_numpy(), neighbours(codes)
    apart = np.square(ranks[one] - ranks[other]).mean(axis=0)
    likeness = 1 - apart / np.maximum(2 * ranks.var(axis=0), 1e-9)  # the intraclass correlation
    return bool(np.median(likeness) > _LIKENESS + 2 / np.sqrt(len(one)))
