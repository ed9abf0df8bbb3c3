"""Finding the column that says when each row happened, and whether the rows' order does."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import special

from nbcore.arrays import Integers
from nbcore.evaluation.design import names
from nbcore.evaluation.design.groups import is_trait, neighbours
from nbcore.tables.schema import Role
from nbcore.tables.schema.names import is_only, mentions

_MOST_UNDATED = 0.2
_LIFETIME = pd.Timedelta(days=30 * 365)  # dates strewn over longer are births, not a business's
_DAYS_A_MONTH = 365.25 / 12
_BLOCKS, _FEWEST_ROWS, _MOST_COLUMNS_TRIED = 10, 200, 40


def find_time(frame: pd.DataFrame, roles: Mapping[str, Role], group: str | None) -> str | None:
    """Return the date of each row's event: by preference, one that the file is sorted by."""
    pairs = neighbours(pd.factorize(frame[group])[0]) if group else None
    found = []
    for place, (name, role) in enumerate(roles.items()):
        counts_periods = bool(group) and role.is_amount and is_only(name, names.PERIODS)
        if not (role is Role.DATE or counts_periods) or mentions(name, names.BIRTH):
            continue
        values = frame[name].dropna()
        if len(values) < (1 - _MOST_UNDATED) * len(frame):
            continue
        if pairs and is_trait(pd.factorize(frame[name])[0], pairs):
            continue
        is_sorted = _is_sorted(values)
        if counts_periods:
            is_event = frame.duplicated([str(group), name]).mean() < 0.01
        else:
            span = values.quantile(0.99) - values.quantile(0.01)
            is_event = is_sorted or not (span > _LIFETIME or mentions(name, names.ATTRIBUTE_DATES))
        if is_event:
            found.append((counts_periods, not is_sorted, place, name))
    return min(found)[3] if found else None


def year_columns(frame: pd.DataFrame, time: str) -> set[str]:
    """Return the columns that only repeat the year of this date."""
    if frame[time].dtype.kind != "M":
        return set()
    years = frame[time].dt.year
    named = (str(name) for name in frame if name != time and mentions(str(name), names.YEARS))
    return {
        name
        for name in named
        if (pd.to_numeric(frame[name].astype(object), errors="coerce") == years).mean() > 0.9
    }


def months_covered(dates: pd.Series) -> float | None:
    """Return how many months the dates span, counting the last one's own period.

    >>> round(months_covered(pd.Series(pd.date_range("2025-01-01", periods=18, freq="MS"))))
    18
    """
    moments = pd.Series(dates.dropna().unique()).sort_values()
    if dates.dtype.kind != "M" or len(moments) < 2:
        return None
    days = np.diff(moments.to_numpy("datetime64[us]")) / np.timedelta64(1, "D")
    return float((days.sum() + np.median(days)) / _DAYS_A_MONTH)


def order_hints_at_time(frame: pd.DataFrame, roles: Mapping[str, Role], labels: Integers) -> bool:
    """Whether the rows change down the file, and not because someone sorted them."""
    runs = np.count_nonzero(np.diff(labels)) + 1
    if len(labels) < _FEWEST_ROWS or runs <= 3 * len(np.unique(labels)):
        return False
    plain = [n for n, role in roles.items() if role is not Role.TEXT][:_MOST_COLUMNS_TRIED]
    if any(_is_sort_key(frame[name]) for name in plain if not mentions(name, names.PERIODS)):
        return False
    columns = (_bands(frame[name], roles[name]) for name in plain)
    return _drifts(labels) or any(map(_drifts, columns))


def _is_sorted(values: pd.Series) -> bool:
    later, earlier = values.to_numpy()[1:], values.to_numpy()[:-1]
    rising, falling = np.count_nonzero(later > earlier), np.count_nonzero(later < earlier)
    return bool(min(rising, falling) <= 0.05 * max(rising, falling))


def _is_sort_key(column: pd.Series) -> bool:
    values = column.dropna()
    values = values.astype("str") if values.dtype.kind not in "iufM" else values
    is_monotonic = values.is_monotonic_increasing or values.is_monotonic_decreasing
    return bool(is_monotonic and values.nunique() > 1)


def _bands(column: pd.Series, role: Role) -> Integers:
    if role.is_amount:
        return np.asarray((column > column.median()).fillna(False), np.intp)
    return pd.factorize(column)[0] + 1


def _drifts(codes: Integers) -> bool:
    """Pearson's test of the levels against ten stretches of the file."""
    stretch = np.arange(len(codes)) * _BLOCKS // len(codes)
    size = (int(codes.max()) + 1) * _BLOCKS
    table = np.bincount(codes * np.intp(_BLOCKS) + stretch, minlength=size)
    table = table.reshape(-1, _BLOCKS)
    table = table[table.sum(axis=1) >= 5 * _BLOCKS]
    if len(table) < 2:
        return False
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    statistic = (np.square(table - expected) / np.maximum(expected, 1e-9)).sum()
    return bool(special.chdtrc((len(table) - 1) * (_BLOCKS - 1), statistic) < 1e-6)
