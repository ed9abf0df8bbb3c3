"""Finding rows that are worth explaining, and naming them."""

import re

import numpy as np
import pandas as pd

from nbcore.arrays import Floats
from nbcore.decision.plan import Plan
from nbcore.evaluation.problem import Problem
from nbcore.tables.schema import Role

GROUPS = {"top": "Top of the list", "closest": "Closest calls", "mistakes": "Mistakes"}
_MOST_OFFERED = 25


def offered(plan: Plan, group: str) -> list[int]:
    """Return some table rows of one of the GROUPS."""
    places, marked = np.arange(len(plan.rows)), plan.policy().acts(plan.priority)
    if group == "closest":
        places = places[max(0, marked.sum() - _MOST_OFFERED // 2) :][:_MOST_OFFERED]
        places = places[np.argsort(np.abs(places - marked.sum() + 0.5), kind="stable")]
    elif group == "mistakes":
        alarms, missed = places[marked & ~plan.real], places[~marked & plan.real][::-1]
        places = np.r_[alarms[: _MOST_OFFERED // 2], missed[: _MOST_OFFERED // 2]]
    return list(pd.unique(plan.rows[places])[:_MOST_OFFERED].tolist())


def best_open(problem: Problem, priority: Floats) -> list[int]:
    """Return the top rows among those with no outcome yet, given every table row's priority."""
    rows = np.flatnonzero(problem.labels < 0)
    return list(rows[np.argsort(-priority[rows], kind="stable")[:_MOST_OFFERED]].tolist())


def typical(plan: Plan) -> int:
    """Return a real case that the model ranks well, but not the one that flatters it most."""
    real = plan.rows[plan.real][np.argsort(-plan.chance[plan.real], kind="stable")]
    return int(real[len(real) // 4])


def identifiers(problem: Problem) -> list[str]:
    return [name for name, role in problem.table.schema.roles.items() if role is Role.IDENTIFIER]


def row_name(problem: Problem, row: int, wanted: str = "") -> str:
    """Name a row by its first id, and by the one that it was looked for by."""
    ids = [_spelled(problem, name, slice(row, row + 1)).iloc[0] for name in identifiers(problem)]
    ids = [name for name in ids if pd.notna(name)]
    names = dict.fromkeys([*ids[:1], *(n for n in ids if n.lower() == wanted.strip().lower())])
    return f"{', '.join(names)[:80]} (row {row + 1})" if names else f"Row {row + 1}"


def find(problem: Problem, wanted: str) -> list[int]:
    """Return the rows with this id in any identifier column.

    A bare number is a row number only where the table has no ids. "row 12" always is.
    """
    wanted, columns = wanted.strip(), identifiers(problem)
    ids = [_spelled(problem, name, slice(None)) for name in columns]
    exact = (column == wanted for column in ids)
    loose = (column.str.lower() == wanted.lower() for column in ids)
    for matches in exact, loose:
        if rows := [row for match in matches for row in np.flatnonzero(match).tolist()]:
            return list(dict.fromkeys(rows))[: 4 * _MOST_OFFERED]
    found = re.fullmatch(rf"(?:row *){'' if columns else '?'}([0-9]{{1,9}})", wanted.lower())
    return [int(found[1]) - 1] if found and 1 <= int(found[1]) <= len(problem.labels) else []


def _spelled(problem: Problem, name: str, rows: slice) -> pd.Series:
    """Return ids as the file writes them, so that 007 is not 7."""
    cells = problem.table.original.iloc[rows, list(problem.table.schema.roles).index(name)]
    text = cells.astype("str").str.strip()
    return text if isinstance(cells.dtype, pd.StringDtype) else text.str.removesuffix(".0")
