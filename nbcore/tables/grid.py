"""A file's cells as text, before anyone knows where the header is or what the columns hold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

import numpy as np
import pandas as pd
import pyarrow as pa

from nbcore.tables.changes import Change
from nbcore.tables.options import ReadOptions
from nbcore.tables.schema import Role


@dataclass(frozen=True)
class Cells:
    """One column."""

    text: pa.ChunkedArray  # null where the cell is empty
    stored: np.ndarray | None = None  # a workbook's own values: numbers, dates and strings

    def __getitem__(self, rows: slice | np.ndarray) -> "Cells":
        text = self.text[rows] if isinstance(rows, slice) else self.text.filter(rows)
        return Cells(text, None if self.stored is None else self.stored[rows])

    def as_in_file(self) -> pd.Series:
        if self.stored is None:
            return pd.Series(self.text, dtype="str")
        return pd.Series(self.stored, dtype=object)


@dataclass(frozen=True)
class Grid:
    columns: Sequence[Cells]
    row_numbers: np.ndarray  # as the user sees them in the file
    description: str
    options: ReadOptions = field(default_factory=ReadOptions)  # the guesses made so far
    changes: tuple[Change, ...] = ()
    sheets: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    units: Mapping[str, str] = field(default_factory=dict)
    roles: Mapping[str, Role] = field(default_factory=dict)  # where the format declares them
    target: str | None = None
    weight: str | None = None
    short_rows: Sequence[int] = ()  # lines that had fewer cells than the table

    def __len__(self) -> int:
        return len(self.row_numbers)

    def keep(self, rows: slice | np.ndarray) -> "Grid":
        """Return the grid with only a slice of its rows, or those marked True."""
        columns = [cells[rows] for cells in self.columns]
        return replace(self, columns=columns, row_numbers=self.row_numbers[rows])

    def rows(self, start: int, stop: int) -> list[list[str]]:
        """Return a few rows as lists of trimmed text."""
        columns = [cells.text[start:stop].to_pylist() for cells in self.columns]
        return [[(cell or "").strip() for cell in row] for row in zip(*columns, strict=True)]


def text_columns(rows: Sequence[Sequence[str | None]], width: int) -> list[pa.Array]:
    """Turn rows of up to `width` cells into that many columns, with null for an empty cell."""
    columns = [
        pa.array([cell or None for cell in cells], pa.string()) for cells in zip_longest(*rows)
    ]
    return columns + [pa.nulls(len(rows), pa.string())] * (width - len(columns))


def cells_at(text: pa.ChunkedArray, rows: np.ndarray) -> pa.ChunkedArray:
    """Return the cells in these ascending rows. Arrow's own `take` would first copy them all."""
    taken, start, done = [], 0, 0
    for chunk in text.chunks if len(rows) else ():
        stop = int(rows.searchsorted(start + len(chunk)))
        if stop > done:
            taken.append(chunk.take(rows[done:stop] - start))
        start, done = start + len(chunk), stop
    return pa.chunked_array(taken, text.type)


def as_mask(flags: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """Return Arrow booleans as a NumPy mask, with null as False."""
    return np.asarray(flags.fill_null(False) if flags.null_count else flags)


def sample_of(text: pa.ChunkedArray, size: int = 48) -> list[str]:
    """Return the filled cells in a few short runs from all over a column."""
    if text.null_count > len(text) // 2:
        text = text.drop_null()
    run = size // 4
    starts = range(0, len(text), max(run, len(text) // 4 + 1))
    return [cell for start in starts for cell in text[start : start + run].to_pylist() if cell]
