"""Which columns tell most about the classes."""

import pandas as pd

from nbcore.evaluation.problem import Problem
from nbcore.evaluation.training import encode_cases
from nbcore.model import auto
from nbcore.model.recipe import Recipe

_ROWS_TO_RANK_COLUMNS = 5_000


def telling_columns(problem: Problem) -> pd.Series:
    """Return the share of the uncertainty that each column removes by itself, largest first.

    It is measured on unseen rows, as Auto's choices are, and depends on no variant or alpha.
    """
    cases, encoded = problem.cases, encode_cases(problem, Recipe("mixed"))
    removed = auto.telling_columns(
        *encoded, cases.labels, cases.weights, cases.dependence, _ROWS_TO_RANK_COLUMNS
    )
    return pd.Series(removed).sort_values(ascending=False, kind="stable").clip(lower=0)
