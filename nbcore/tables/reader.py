"""Open a file as a typed table, in four stages: formats, layout, cells and schema."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, Any

import pandas as pd

from nbcore.errors import InputError
from nbcore.progress import part
from nbcore.tables import limits
from nbcore.tables.changes import Effect, summarise
from nbcore.tables.formats import frames, read_grid
from nbcore.tables.grid import Cells, Grid
from nbcore.tables.labels import match_names
from nbcore.tables.layout import cut_table
from nbcore.tables.options import ReadOptions
from nbcore.tables.schema import Role, Schema
from nbcore.tables.schema.columns import CHOSEN, DECLARED, RawColumn, type_columns
from nbcore.tables.table import Table
from nbcore.wording import counted, listing

__all__ = ["ReadOptions", "ReadingWarning", "Table", "open_table", "read_table", "table_from_frame"]

_NO_OPTIONS = ReadOptions()


class ReadingWarning(UserWarning):
    """The reader set a row aside, changed or blanked a value, or guessed an encoding."""


def read_table(
    source: str | os.PathLike[str] | IO[bytes],
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    day_first: bool | None = None,
    types: Mapping[str, Role | str] | None = None,
    restored_rows: Sequence[int] = (),
    schema: Schema | None = None,
) -> pd.DataFrame:
    """Read a CSV, Excel, ODS, Parquet, ARFF or Orange file into a typed DataFrame.

    The options overrule what is otherwise worked out from the file; docs/files.md describes them.
    Raises InputError where the file cannot be read, or can be read in two ways, and gives a
    ReadingWarning for each judgement that could be wrong.
    """
    chosen = tuple((name, _as_role(name, role)) for name, role in (types or {}).items())
    options = ReadOptions(
        sheet, header_row, separator, decimal, encoding, day_first, chosen, tuple(restored_rows)
    )
    table = open_table(_bytes_of(source), "the file", options, schema)
    if table.questions:
        raise InputError(" ".join(table.questions))
    for message in _warnings(table, encoding):
        warnings.warn(message, ReadingWarning, stacklevel=2)
    table.frame.attrs["roles"] = {
        column.name: column.role.value
        for column in table.schema.columns
        if column.role is Role.IDENTIFIER or column.reason == CHOSEN
    }
    if table.declared_weight:
        table.frame.attrs["weight"] = table.declared_weight
    return table.frame


def open_table(
    data: bytes, name: str, options: ReadOptions = _NO_OPTIONS, schema: Schema | None = None
) -> Table:
    """Read a file's bytes. With a schema, read its columns as the training data was read."""
    limits.check_file_size(len(data))
    if data.startswith(b"PAR1"):
        return _from_frame(frames.read_parquet(data), name, "Parquet", options, schema)
    known_names = tuple(schema.roles) if schema else ()
    with part(0.4):
        grid = read_grid(data, options, known_names)
    with part(0.1):
        grid = cut_table(grid, options, known_names)
    original = partial(_as_in_file, grid.names, grid.columns)
    with part(0.5):
        return _typed_table(name, grid, grid.columns, original, options, schema)


def table_from_frame(
    frame: Any, name: str, options: ReadOptions = _NO_OPTIONS, schema: Schema | None = None
) -> Table:
    """Give roles to the columns of a pandas, Polars or Arrow table."""
    frame = frames.as_pandas(frame)
    marked = frame.attrs.get("roles", {}).items()
    types = tuple((key, _as_role(key, role)) for key, role in marked if key in frame.columns)
    options = replace(options, types=(*types, *options.types))
    return _from_frame(frame, name, "a ready-made table", options, schema)


def _as_role(name: str, role: Role | str) -> Role:
    try:
        return Role(role)
    except ValueError:
        raise InputError(f'The type of "{name}" must be one of: {", ".join(Role)}.') from None


def _bytes_of(source: str | os.PathLike[str] | IO[bytes]) -> bytes:
    if not isinstance(source, str | os.PathLike):
        data = source.read(limits.MAX_FILE_BYTES + 1)
        return data.encode() if isinstance(data, str) else data
    try:
        path = Path(source).expanduser()
        limits.check_file_size(size := path.stat().st_size)
        with path.open("rb") as file:
            return file.read(size or limits.MAX_FILE_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"{source} cannot be opened: {error.strerror}. Check the path.") from error


def _warnings(table: Table, chosen_encoding: str | None) -> list[str]:
    header = table.options.header_row or 0
    changes = [c for c in table.all_changes if c.effect is not Effect.ROUTINE]
    lines = summarise((c for c in changes if c.rows[-1] > header), 20, with_examples=True)
    if table.encodings and not chosen_encoding:
        ours, *others = (
            f"{name}: {', '.join(words[:3])}" for name, words in table.encodings.items()
        )
        lines.append(
            f"The file is not Unicode, so its encoding is a guess ({ours}). "
            f"If those words are wrong, choose another with encoding= ({'; '.join(others[:5])})."
        )
    return lines


def _as_in_file(names: Sequence[str], columns: Sequence[Cells]) -> pd.DataFrame:
    return pd.DataFrame({n: cells.as_in_file() for n, cells in zip(names, columns, strict=True)})


def _from_frame(
    frame: pd.DataFrame, name: str, description: str, options: ReadOptions, schema: Schema | None
) -> Table:
    frame = frames.made_plain(frame)
    columns = [frames.cells_of(frame[key]) for key in frame]
    return _typed_table(
        name, frames.grid_of(frame, description), columns, frame.copy, options, schema
    )


def _raw_columns(
    grid: Grid, columns: Sequence[Cells | pd.Series], options: ReadOptions, schema: Schema | None
) -> list[RawColumn]:
    """Say what is decided about each column: by the user, else in training, else by the file."""
    trained = {column.name: column for column in schema.columns} if schema else {}
    types = dict(options.types)
    renamed, chosen = match_names(grid.names, list(trained)), match_names(grid.names, list(types))
    if unknown := [name for name in types if name not in chosen.values()]:
        raise InputError(
            f'There is no column "{unknown[0]}" to set the type of. '
            f"The columns are: {listing(grid.names)}."
        )
    found = []
    for name, cells in zip(grid.names, columns, strict=True):
        raw = RawColumn(renamed.get(name, name), cells, grid.row_numbers)
        raw = replace(
            raw, unit=grid.units.get(name, ""), has_exact_labels=name in grid.exact_labels
        )
        known = trained.get(raw.name)
        if name in chosen and not (known and known.role == types[chosen[name]]):
            raw = replace(raw, role=Role(types[chosen[name]]), reason=CHOSEN)
        elif known:
            raw = replace(raw, role=known.role, reason=known.reason, trained=known.reading)
        elif name in grid.roles:
            raw = replace(raw, role=grid.roles[name], reason=DECLARED)
        found.append(raw)
    return found


def _typed_table(
    name: str,
    grid: Grid,
    columns: Sequence[Cells | pd.Series],
    load_original: Callable[[], pd.DataFrame],
    options: ReadOptions,
    schema: Schema | None,
) -> Table:
    if not len(grid) or not columns:
        raise InputError(
            "The table has column names but no rows. Add rows, or say that it has no header."
        )
    limits.check_shape(len(grid), len(columns))
    decimal = options.decimal or grid.options.decimal
    day_first = grid.options.day_first if options.day_first is None else options.day_first
    raw = _raw_columns(grid, columns, options, schema)
    typed = type_columns(raw, replace(grid.options, decimal=decimal, day_first=day_first))

    marks = [one.decimal for one in typed if one.decimal]
    orders = [day_first, *(one.column.reading.day_first for one in typed)]
    guesses = replace(
        grid.options,
        decimal=decimal or max(marks, key=marks.count, default=None),
        day_first=next((order for order in orders if order is not None), None),
        types=options.types,
        restored_rows=options.restored_rows,
    )
    frame = pd.DataFrame({one.column.name: one.values.array for one in typed}, copy=False)
    frames.mark_exact_labels(frame, grid.exact_labels)
    changes = (*grid.changes, *(change for one in typed for change in one.changes))
    return Table(
        name=name,
        frame=frame,
        schema=Schema(tuple(one.column for one in typed)),
        options=guesses,
        sheets=grid.sheets,
        summary=_summary(grid, guesses),
        all_changes=tuple(change for change in changes if change.count),
        doubts=tuple(one.doubt for one in typed if one.doubt),
        encodings=grid.encodings,
        declared_target=grid.target,
        declared_weight=grid.weight,
        number_formats=tuple(c.number_format if isinstance(c, Cells) else "" for c in columns),
        load_original=load_original,
    )


def _summary(grid: Grid, options: ReadOptions) -> str:
    size = f"{counted(len(grid), 'row')} and {counted(len(grid.names), 'column')}"
    parts = [f"Read {size} from {grid.description}."]
    if (row := options.header_row) is not None:
        parts.append(f"Row {row} names the columns." if row else "There is no header row.")
    if options.decimal == ",":
        parts.append("Numbers have a decimal comma.")
    if options.day_first is not None:
        parts.append(f"Dates have the {'day' if options.day_first else 'month'} first.")
    return " ".join(parts)
