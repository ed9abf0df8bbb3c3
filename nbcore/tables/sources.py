"""A column on its way from the file to the table, and the record of each cell that changed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from nbcore.tables.changes import Change
from nbcore.tables.grid import Cells, cells_at
from nbcore.tables.limits import MAX_LISTED_CHANGES
from nbcore.tables.schema import Column, Role
from nbcore.tables.schema.roles import role_of

MARKED_MISSING = "marked as having no value, read as missing"
DECLARED = "The file says so."


@dataclass(frozen=True)
class Source:
    """A column as the file has it, with whatever is already decided about it."""

    name: str
    cells: Cells | pd.Series  # a Series where the format itself says: numbers, or dates
    row_numbers: np.ndarray
    role: Role | None = None
    reason: str = ""
    known: Column | None = None  # the same column in the training data
    unit: str = ""


@dataclass(frozen=True)
class Typed:
    values: pd.Series
    column: Column
    changes: tuple[Change, ...] = ()
    doubt: str = ""  # a cell that can be read two ways, and its row
    has_dates: bool = False


def column_of(source: Source, values: pd.Series) -> Column:
    role, reason = (source.role, source.reason) if source.role else role_of(values)
    return Column(source.name, role, reason)


def text_of(source: Source) -> pa.ChunkedArray:
    if isinstance(source.cells, Cells):
        return source.cells.text
    values = pa.chunked_array([pa.array(source.cells, from_pandas=True)])
    if source.cells.dtype.kind == "f" and are_whole(source.cells.dropna().to_numpy()):
        values = values.cast(pa.int64())
    return values.cast(pa.string())


def are_whole(values: np.ndarray) -> bool:
    return all(
        ((part == np.floor(part)) & (np.abs(part) < 2**53)).all() for part in (values[:50], values)
    )


def change_of_cells(
    source: Source, changed: np.ndarray, why: str, now: pd.Series | None = None
) -> Change:
    listed = np.flatnonzero(changed)[:MAX_LISTED_CHANGES]
    was = [cell or "" for cell in cells_at(text_of(source), listed).to_pylist()]
    became = [""] * len(listed) if now is None else now.iloc[listed].tolist()
    rows = source.row_numbers[listed].tolist()
    return Change(why, int(changed.sum()), rows, was, became, source.name)
