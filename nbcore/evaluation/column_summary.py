"""A table's columns, one row each, for people to check."""

import pandas as pd

from nbcore.tables.table import Table


def columns(table: Table) -> pd.DataFrame:
    frame, top = table.frame, table.frame.head(200)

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
