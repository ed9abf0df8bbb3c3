"""Finding the column that says how many cases each row stands for."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from nbcore.arrays import Floats, Integers
from nbcore.errors import InputError
from nbcore.evaluation.design import names
from nbcore.tables.schema import Role
from nbcore.tables.schema.names import is_only, words_of

_MOST_LEVELS = 30  # of a column in a frequency table
_FULL_GRID = 0.9


def find_weight(frame: pd.DataFrame, roles: Mapping[str, Role], labels: Integers) -> str | None:
    """Return a column named as a sampling weight, or the counts of a frequency table."""
    numbers = [name for name, role in roles.items() if role.is_amount]
    for name in numbers:
        if " ".join(words_of(name)) in names.SAMPLING_WEIGHTS:
            return name
    named = [name for name in numbers if is_only(name, names.FREQUENCIES)]
    for name in named or numbers[-1:]:
        cells = frame[[other for other in roles if roles[other].is_evidence and other != name]]
        if _are_counts(frame[name]) and _is_tabulated(cells, labels):
            grid = np.prod(cells.nunique().to_numpy(float)) * len(np.unique(labels))
            # Unlike a short list of cases, it has one combination under several classes.
            is_crossed = cells.duplicated().mean() >= 0.25
            if is_crossed and (name in named or len(frame) >= max(8, _FULL_GRID * grid)):
                return name
    return None


def holds_frequencies(frame: pd.DataFrame, weight: str, labels: Integers) -> bool:
    """Whether each row counts separate cases that happen to be alike, not one case many times."""
    return _are_counts(frame[weight]) and _is_tabulated(frame.drop(columns=weight), labels)


def weights_of(column: pd.Series) -> Floats:
    if column.dtype.kind not in "iuf":
        raise InputError(f"“{column.name}” does not hold numbers, so it cannot weigh the rows.")
    weights = column.to_numpy(np.float64, na_value=np.nan)
    if n_bad := np.count_nonzero(~(weights >= 0) | np.isinf(weights)):
        raise InputError(
            f"“{column.name}” is blank or negative in {n_bad:,} of the rows, so it cannot say how "
            "many cases each stands for. Fill it in, or choose no weight on the Data page."
        )
    return weights


def _are_counts(column: pd.Series) -> bool:
    return bool(((column >= 0) & (column % 1 == 0)).fillna(False).all())


def _is_tabulated(cells: pd.DataFrame, labels: Integers) -> bool:
    """Whether every row is its own combination of a few levels and a class."""
    if cells.empty or any(cells[name].nunique() > _MOST_LEVELS for name in cells):
        return False
    return not pd.MultiIndex.from_arrays([labels, *(cells[n] for n in cells)]).has_duplicates
