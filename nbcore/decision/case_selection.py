"""Finding rows that are worth explaining, and naming them."""

import numpy as np
import pandas as pd

from nbcore.decision.plan import Plan
from nbcore.evaluation.problem import Problem
from nbcore.tables.schema import Role

GROUPS = ("Top of the list", "Closest calls", "Mistakes")
_MOST_OFFERED = 25


def offered(plan: Plan, group: str) -> list[int]:
    """Return some table rows of one of the GROUPS."""
    places = np.arange(len(plan.rows))
    if group == "Closest calls":
        places = places[max(0, plan.n_acted - _MOST_OFFERED // 2) :][:_MOST_OFFERED]
        places = places[np.argsort(np.abs(places - plan.n_acted + 0.5), kind="stable")]
    elif group == "Mistakes":
        alarms, missed = places[plan.outcomes == 1], places[plan.outcomes == 2][::-1]
        places = np.r_[alarms[: _MOST_OFFERED // 2], missed[: _MOST_OFFERED // 2]]
    return list(plan.rows[places[:_MOST_OFFERED]].tolist())


def identifier(problem: Problem) -> str | None:
    roles = problem.table.schema.roles
    return next((name for name, role in roles.items() if role is Role.IDENTIFIER), None)


def row_name(problem: Problem, row: int) -> str:
    column = identifier(problem)
    name = problem.table.frame[column].iloc[row] if column else None
    return f"Row {row + 1}" if pd.isna(name) else f"{str(name).removesuffix('.0')} (row {row + 1})"


def find(problem: Problem, wanted: str) -> int | None:
    """Return the first row with this id or, failing that, with this number."""
    frame, column, wanted = problem.table.frame, identifier(problem), wanted.strip().lower()
    if column:
        names = frame[column].astype("str").str.strip().str.lower().str.removesuffix(".0")
        if (matches := names == wanted).any():
            return int(matches.argmax())
    is_row = wanted.isdecimal() and len(wanted) < 10 and 1 <= int(wanted) <= len(frame)
    return int(wanted) - 1 if is_row else None
