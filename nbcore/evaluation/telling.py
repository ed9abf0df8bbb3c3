"""Which columns tell most about the classes."""

from collections.abc import Mapping

import pandas as pd

from nbcore.evaluation.problem import Problem
from nbcore.evaluation.training import encode_cases
from nbcore.model import auto
from nbcore.model.recipe import Recipe

_ROWS_TO_RANK_COLUMNS = 5_000
_LEAST_TOLD = 0.004  # of the uncertainty; chance alone gives about this much


def telling_columns(problem: Problem) -> pd.Series:
    """Return the share of the uncertainty that each column removes by itself, largest first.

    It is measured on unseen rows, as Auto's choices are, and depends on no variant or alpha.
    """
    cases, encoded = problem.cases, encode_cases(problem, Recipe("mixed"))
    removed = auto.telling_columns(
        *encoded, cases.labels, cases.weights, cases.dependence, _ROWS_TO_RANK_COLUMNS
    )
    return pd.Series(removed).sort_values(ascending=False, kind="stable").clip(lower=0)


def worth_showing(telling: pd.Series, weights: Mapping[str, float]) -> list[str]:
    """Return the columns that tell something and have a say or, if none does, the best in use.

    >>> worth_showing(pd.Series({"a": 0.3, "b": 0.1, "c": 0.1, "d": 0}), {"b": 1, "c": 0, "d": 1})
    ['b']
    """
    used = [name for name in telling.index if name in weights]
    return [name for name in used if telling[name] * weights[name] > _LEAST_TOLD] or used[:1]
