"""A file's cells as text, before anyone knows where the header is or what the columns hold."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.tables.changes import Change, Effect
from nbcore.tables.limits import MAX_LISTED_CHANGES
from nbcore.tables.options import ReadOptions
from nbcore.tables.schema import Role


@dataclass(frozen=True)
class Cells:
    """One column."""

    text: pa.ChunkedArray  # null where the cell is empty
    stored: np.ndarray | None = None  # a workbook's own values: numbers, dates and strings
    number_format: str = ""  # how the workbook shows its numbers, such as 0.0%

    def __getitem__(self, rows: slice | np.ndarray) -> "Cells":
        text = self.text[rows] if isinstance(rows, slice) else self.text.filter(rows)
        return replace(self, text=text, stored=None if self.stored is None else self.stored[rows])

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
    exact_labels: Collection[str] = ()  # the columns whose labels it lists, letter for letter
    target: str | None = None
    weight: str | None = None
    short_rows: Sequence[int] = ()  # lines that had fewer cells than the table
    encodings: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.row_numbers)

    def keep(self, rows: slice | np.ndarray) -> "Grid":
        """Return the grid with only a slice of its rows, or those marked True."""
        if isinstance(rows, np.ndarray) and len(rows):
            run = slice(start := int(rows.argmax()), start + np.count_nonzero(rows))
            rows = run if rows[run].all() else rows  # a slice copies nothing
        columns = [cells[rows] for cells in self.columns]
        return replace(self, columns=columns, row_numbers=self.row_numbers[rows])

    def rows(self, start: int, stop: int) -> list[list[str]]:
        """Return a few rows as lists of trimmed text."""
        return _trimmed([cells.text[start:stop] for cells in self.columns])

    def change(self, places: np.ndarray, why: str, effect: Effect) -> Change:
        """Account for the rows at some rising places."""
        listed = places[:MAX_LISTED_CHANGES]
        rows = _trimmed([cells_at(cells.text, listed) for cells in self.columns[:12]])
        was = [" | ".join(filter(None, row))[:200] for row in rows]
        numbers = self.row_numbers[listed].tolist()
        return Change(why, effect, len(places), numbers, was, [""] * len(was))


def cells_at(text: pa.ChunkedArray, places: np.ndarray) -> pa.ChunkedArray:
    """Return the cells at some rising places."""
    return text[: places.max(initial=-1) + 1].take(places)  # `take` copies all that it is given


def _trimmed(columns: Sequence[pa.ChunkedArray]) -> list[list[str]]:
    rows = zip(*(text.to_pylist() for text in columns), strict=True)
    return [[(cell or "").strip() for cell in row] for row in rows]


def text_columns(rows: Sequence[Sequence[str | None]], width: int) -> list[pa.Array]:
    """Turn rows of up to `width` cells into that many columns, with null for an empty cell."""
    columns = [
        pa.array([cell or None for cell in cells], pa.string()) for cells in zip_longest(*rows)
    ]
    return columns + [pa.nulls(len(rows), pa.string())] * (width - len(columns))


def distinct_cells(text: pa.ChunkedArray) -> tuple[pa.Array, np.ndarray]:
    """Return each different cell once, and every row's place among them (-1 for a blank)."""
    encoded = pc.dictionary_encode(text).combine_chunks()
    return encoded.dictionary, np.asarray(encoded.indices.fill_null(-1))


def at_places(values: np.ndarray, places: np.ndarray, blank: object) -> np.ndarray:
    """Spread a value for each distinct cell over the rows; `blank` where the place is -1."""
    return np.concatenate([values, np.array([blank], values.dtype)]).take(places)


def is_blank(text: pa.ChunkedArray) -> np.ndarray:
    """Whether each cell is null or holds only spaces."""
    return np.asarray(pc.utf8_is_space(text).fill_null(True))


def cast_or_none(text: pa.ChunkedArray, to: pa.DataType) -> np.ndarray | None:
    """Convert a column that is written the standard way throughout."""
    try:
        text[:200].cast(to)  # failing on a whole column is slow
        return np.asarray(text.cast(to))
    except pa.ArrowInvalid:
        return None


def as_mask(flags: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """Return Arrow booleans as a NumPy mask, with null as False."""
    return np.asarray(flags.fill_null(False))


def sample_of(text: pa.ChunkedArray, size: int = 48) -> list[str]:
    """Return the filled cells in a few short runs from all over a column."""
    if text.null_count > len(text) // 2:
        text = text.drop_null()
    run = size // 4
    starts = range(0, len(text), max(run, len(text) // 4 + 1))
    return [cell for start in starts for cell in text[start : start + run].to_pylist() if cell]
