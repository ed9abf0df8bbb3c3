"""Which columns tell most about the classes."""

from collections.abc import Collection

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


def worth_showing(telling: pd.Series, used: Collection[str]) -> list[str]:
    """Return the columns in use that tell something or, if none does, the best of them.

    >>> worth_showing(pd.Series({"a": 0.3, "b": 0.1, "c": 0.001}), {"b", "c"})
    ['b']
    """
    told = telling[telling.index.isin(used)]
    return list(told.index[told > _LEAST_TOLD]) or list(told.index[:1])
