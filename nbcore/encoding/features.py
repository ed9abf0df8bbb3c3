"""Named columns over a DataFrame, an array or a sparse matrix, read without needless copies."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from nbcore.arrays import Integers, Matrix, smallest_integers
from nbcore.errors import InputError
from nbcore.tables.labels import label_key

_MOST_DENSE_CELLS = 50_000_000
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()  # noqa: SIM905
_WEEKDAYS = "Mon Tue Wed Thu Fri Sat Sun".split()  # noqa: SIM905


@dataclass(frozen=True, eq=False)
class Columns:
    data: pd.DataFrame | Matrix
    names: tuple[str, ...]

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "Columns":
        return cls(frame, tuple(map(str, frame.columns.tolist())))

    def __len__(self) -> int:
        return int(self.data.shape[0])

    @cached_property
    def position(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.names)}

    @cached_property
    def numeric(self) -> frozenset[str]:
        """The columns that are stored as numbers or booleans."""
        if not isinstance(self.data, pd.DataFrame):
            return frozenset(self.names)
        return frozenset(compress(self.names, [dtype.kind in "biuf" for dtype in self._dtypes]))

    @cached_property
    def _dtypes(self) -> list[Any]:
        return list(self.data.dtypes.tolist())

    @cached_property
    def _labels(self) -> list[Any]:
        return list(self.data.columns.tolist())

    def series(self, name: str) -> pd.Series:
        if isinstance(self.data, pd.DataFrame):
            return self.data[self._labels[self.position[name]]]  # much quicker than iloc
        return pd.Series(self.data[:, self.position[name]], name=name, copy=False)

    def dense(self) -> "Columns":
        if not sparse.issparse(self.data):
            return self
        if len(self) * len(self.names) > _MOST_DENSE_CELLS:
            raise InputError(
                "This sparse matrix is too large for this variant. "
                "Use the multinomial or the Bernoulli, which keep it sparse."
            )
        return replace(self, data=sparse.csr_array(self.data).toarray())

    def numbers(self, names: tuple[str, ...]) -> Matrix:
        """Return these columns as one matrix, with NaN for blanks."""
        if not names:
            return np.empty((len(self), 0))
        wanted = None if names == self.names else [self.position[name] for name in names]
        if not isinstance(self.data, pd.DataFrame):
            return self.data if wanted is None else self.data[:, wanted]
        if not self.numeric.issuperset(names):
            return np.array([_as_numbers(self.series(name)) for name in names]).T
        frame: Any = self.data if wanted is None else self.data.iloc[:, wanted]
        dtypes = set(self._dtypes if wanted is None else (self._dtypes[p] for p in wanted))
        if all(isinstance(dtype, np.dtype) for dtype in dtypes):
            return np.asarray(frame, np.result_type(*dtypes))
        return frame.to_numpy(np.float64, na_value=np.nan)


@dataclass(frozen=True)
class Category:
    """A column of levels, or one part (month, weekday ...) of a date column."""

    name: str
    column: str
    levels: tuple[Any, ...] = ()
    part: str = ""

    def learn(self, column: pd.Series) -> tuple["Category", Integers]:
        """Return this category with the column's new levels added, and the column's codes."""
        codes, found = self._factorize(column)
        known = self._positions(found)
        new = [level for level, position in zip(found, known, strict=True) if position < 0]
        if not (self.part or isinstance(column.dtype, pd.CategoricalDtype)):
            new.sort(key=lambda level: (isinstance(level, str), level))
        grown = replace(self, levels=(*self.levels, *new))
        return grown, grown._recode(codes, found)

    def encode(self, column: pd.Series) -> Integers:
        """Return each row's level number: -1 for a blank or a level that is not known."""
        return self._recode(*self._factorize(column))

    def _recode(self, codes: Integers, found: list[Any]) -> Integers:
        return np.array([*self._positions(found), -1], smallest_integers(len(self.levels))).take(
            codes
        )

    def _positions(self, found: list[Any]) -> list[int]:
        exact = {level: position for position, level in enumerate(self.levels)}
        if not exact or all(level in exact for level in found):
            return [exact.get(level, -1) for level in found]
        loose = {label_key(level): position for level, position in exact.items()}
        return [exact[v] if v in exact else loose.get(label_key(v), -1) for v in found]

    def _factorize(self, column: pd.Series) -> tuple[Integers, list[Any]]:
        if self.part:
            return _date_part(column, self.part)
        if isinstance(column.dtype, pd.CategoricalDtype):
            codes, found = column.cat.codes.to_numpy(), column.cat.categories
        else:
            try:
                codes, found = pd.factorize(column)
            except TypeError as error:
                raise InputError(f"“{column.name}” must hold one value per cell.") from error
        levels = [v.item() if isinstance(v, np.number | np.bool_) else v for v in found.tolist()]
        return codes, [v if isinstance(v, str | int | float) else str(v) for v in levels]


def date_parts(name: str, column: pd.Series, taken: Sequence[str]) -> list[Category]:
    """Return the parts of a date that the model sees."""
    parts = ["year", "month", "weekday", *["hour"] * bool(_as_dates(column).dt.hour.any())]
    named = {f"{name} ({part})": part for part in parts}
    return [Category(n, name, part=part) for n, part in named.items() if n not in taken]


def _date_part(column: pd.Series, part: str) -> tuple[Integers, list[Any]]:
    codes, found = pd.factorize(
        getattr(_as_dates(column).dt, part.replace("weekday", "day_of_week")), sort=True
    )
    names = {"month": dict(enumerate(_MONTHS, 1)), "weekday": dict(enumerate(_WEEKDAYS))}
    return codes, [names.get(part, {}).get(int(value), int(value)) for value in found]


def _as_dates(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.start_time
    try:
        return pd.to_datetime(column, format="ISO8601")
    except (ValueError, TypeError) as error:
        raise InputError(f"“{column.name}” must hold dates, such as 2026-12-31.") from error


def _as_numbers(column: pd.Series) -> Matrix:
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    numbers = pd.to_numeric(column.astype(object), errors="coerce")
    lost = column[numbers.isna() & column.notna()]
    if len(lost := lost[lost.astype("str").str.strip() != ""]):
        raise InputError(f"“{column.name}” must hold numbers, but holds {lost.iloc[0]!r}.")
    return numbers.to_numpy(np.float64, na_value=np.nan)
