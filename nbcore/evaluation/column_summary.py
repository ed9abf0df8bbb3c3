"""A table's columns, one row each, for people to check."""

import pandas as pd

from nbcore.evaluation.problem import Problem
from nbcore.evaluation.training import layout_of
from nbcore.model.recipe import Recipe
from nbcore.tables.table import Table


def columns(table: Table) -> pd.DataFrame:
    frame, top = table.frame, first_rows(table, 200)

    def examples(name: str) -> str:
        return ", ".join(str(value)[:40] for value in top[name].dropna().drop_duplicates().head(3))

    return pd.DataFrame(
        {
            "Column": column.name,
            "Type": column.role.value,
            "Blanks": int(frame[column.name].isna().sum()),
            "Examples": examples(column.name),
            "Why this type": column.reason,
        }
        for column in table.schema.columns
    )


def first_rows(table: Table, n_rows: int) -> pd.DataFrame:
    """Return the top of the table, where dates that have no time of day show none."""
    top = table.frame.head(n_rows)
    for name in top.select_dtypes("datetime"):
        if (moments := top[name].dropna()).equals(moments.dt.normalize()):
            top[name] = top[name].dt.date
    return top


def unusable(problem: Problem, recipe: Recipe) -> dict[str, str]:
    """Return the columns that a tick cannot bring into the model, each with the reason."""
    design, left_out = problem.design, layout_of(problem, recipe).left_out
    tested_by = {
        design.wished_group: "It keeps rows together in the test, so it is no predictor.",
        design.time: "It puts the rows in order for the test, so it is no predictor.",
        design.weight: "It says how many cases each row stands for.",
    }
    return {
        name: why
        for name, why in tested_by.items()
        if name and name in problem.table.frame and name not in problem.roles
    } | {name: f"Left out by this variant. {why}" for name, why in left_out.items()}
