"""Numbers that are no measurements: codes for "no answer", such as an age of 999999."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nbcore.arrays import Floats
from nbcore.evaluation.problem import Problem

_CODE = re.compile(r"-?(9+[6-9]|8{2,}|7{2,})(\.9+)?|-[1789]")
_MOST_CODES = 3  # at either end, such as 997, 998 and 999
_FEWEST_ORDINARY = 4  # different values, without which there is no range to stand outside
_FAR_FOR_A_CODE, _FAR_FOR_ANY = 0.4, 20  # times the range of the ordinary values


@dataclass(frozen=True)
class OddValues:
    column: str
    values: tuple[float, ...]
    n_rows: int
    low: float  # of the ordinary values
    high: float


def odd_values(problem: Problem) -> list[OddValues]:
    """Look through every row of every number column, as a single code can ruin a bell."""
    frame = problem.features(problem.labelled.rows)
    found = (_odd_in(frame[name]) for name, role in problem.roles.items() if role.is_amount)
    return sorted(filter(None, found), key=lambda odd: -odd.n_rows)


def _odd_in(column: pd.Series) -> OddValues | None:
    x = column.to_numpy(np.float64, na_value=np.nan)
    values, counts = np.unique_counts(x[np.isfinite(x)])
    order = np.argsort(values)
    values, counts = values[order], counts[order]
    end = len(values) - _n_beyond(values, 1)
    start = _n_beyond(-values[:end][::-1], -1) or _is_lone_negative(values[:end], counts)
    odd = np.r_[:start, end : len(values)]
    if not len(odd):
        return None
    ordinary = float(values[start]), float(values[end - 1])
    return OddValues(
        str(column.name), tuple(values[odd].tolist()), int(counts[odd].sum()), *ordinary
    )


def _n_beyond(rising: Floats, sign: int) -> int:
    """Return how many of the last values stand apart from all the rest."""
    for n in range(min(_MOST_CODES, len(rising) - _FEWEST_ORDINARY), 0, -1):
        gap = (rising[-n] - rising[-n - 1]) / (rising[-n - 1] - rising[0])
        are_codes = all(_CODE.fullmatch(f"{sign * value:.15g}") for value in rising[-n:])
        # Among few values, a wide gap is only a long tail.
        if gap > (_FAR_FOR_A_CODE if are_codes else _FAR_FOR_ANY if len(rising) > 20 else np.inf):
            return n
    return 0


def _is_lone_negative(values: Floats, counts: np.ndarray) -> int:
    """Whether a code such as -1 keeps recurring below a wide range with no other negative value."""
    if len(values) < 20 or not values[0] < 0 <= values[1]:
        return 0
    is_common = counts[0] >= max(3, 0.01 * counts.sum(), 2 * counts[1] * (values[1] == 0))
    return int(is_common and bool(_CODE.fullmatch(f"{values[0]:.15g}")))
