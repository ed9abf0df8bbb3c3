"""A table's columns, one row each, for people to check."""

import pandas as pd

from nbcore.evaluation.problem import Problem
from nbcore.evaluation.training import layout_of
from nbcore.model.recipe import Recipe
from nbcore.tables.table import Table

_ROWS_FOR_EXAMPLES = 500  # from all through the file, which may be sorted


def columns(table: Table) -> pd.DataFrame:
    frame = table.frame
    some = with_plain_days(frame.iloc[:: max(1, len(frame) // _ROWS_FOR_EXAMPLES)])

    def examples(name: str) -> str:
        return ", ".join(str(value)[:40] for value in some[name].dropna().drop_duplicates().head(3))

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


def with_plain_days(frame: pd.DataFrame) -> pd.DataFrame:
    """Return rows to show, where dates that have no time of day show none."""
    shown = frame.copy(deep=False)
    for name, moments in frame.select_dtypes("datetime").items():
        if moments.equals(moments.dt.normalize()):
            shown[name] = moments.dt.date
    return shown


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
