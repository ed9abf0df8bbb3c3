"""Open a file as a typed table: bytes -> grid of cells -> the table in it -> typed columns."""

import csv
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from mmap import ACCESS_COPY, mmap
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from nbcore.errors import InputError
from nbcore.tables import limits
from nbcore.tables.changes import some_of, summarise
from nbcore.tables.columns import finish, scan
from nbcore.tables.conventions import Conventions
from nbcore.tables.declared import is_arff, read_arff, with_orange_header
from nbcore.tables.decoding import to_utf8
from nbcore.tables.delimited import NO_SEPARATOR, read_delimited, split_again
from nbcore.tables.frames import cells_of, read_parquet, with_plain_axes
from nbcore.tables.grid import Cells, Grid
from nbcore.tables.labels import label_key
from nbcore.tables.layout import cut_table
from nbcore.tables.options import ReadOptions
from nbcore.tables.readings import Reading
from nbcore.tables.schema import Role, Schema
from nbcore.tables.sources import DECLARED, Source, Typed
from nbcore.tables.table import Table
from nbcore.threads import on_spare_cores
from nbcore.wording import counted

__all__ = ["ReadOptions", "Table", "open_table", "read_table", "table_from_frame"]

_NO_OPTIONS = ReadOptions()
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")
_WORTH_MAPPING = 2**22  # bytes: copying a larger file takes a fifth of the time to read it
_ROWS_FOR_THREADS = 20_000
_CHOSEN = "You chose this type."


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
    schema: Schema | None = None,
) -> pd.DataFrame:
    """Read a CSV, Excel, ODS, Parquet, ARFF or Orange file into a typed DataFrame.

    The options overrule what is otherwise worked out from the file; docs/files.md describes them.
    Raises InputError where the file cannot be read, or can be read in two ways.
    """
    chosen = tuple((name, _as_role(name, role)) for name, role in (types or {}).items())
    options = ReadOptions(sheet, header_row, separator, decimal, encoding, day_first, chosen)
    table = open_table(_bytes_of(source), "the file", options, schema)
    if table.questions:
        raise InputError(" ".join(table.questions))
    table.frame.attrs["roles"] = {
        column.name: column.role.value
        for column in table.schema.columns
        if column.role is Role.IDENTIFIER or column.reason == _CHOSEN
    }
    if table.declared_weight:
        table.frame.attrs["weight"] = table.declared_weight
    return table.frame


def open_table(
    data: bytes | mmap, name: str, options: ReadOptions = _NO_OPTIONS, schema: Schema | None = None
) -> Table:
    """Read a file's bytes. With a schema, read its columns as the training data was read."""
    limits.check_file_size(len(data))
    if data[:4] == b"PAR1":
        return _from_frame(read_parquet(bytes(data)), name, "Parquet", options, schema)
    known_names = tuple(schema.roles) if schema else ()
    grid = cut_table(_read_grid(data, options, known_names), options.header_row, known_names)
    original = partial(_as_in_file, grid.names, grid.columns)
    return _typed_table(name, grid, grid.columns, original, options, schema)


def table_from_frame(
    frame: pd.DataFrame,
    name: str,
    options: ReadOptions = _NO_OPTIONS,
    schema: Schema | None = None,
) -> Table:
    """Give roles to the columns of a DataFrame."""
    marked = frame.attrs.get("roles", {}).items()
    types = tuple((key, _as_role(key, role)) for key, role in marked if key in frame.columns)
    options = replace(options, types=(*types, *options.types))
    return _from_frame(frame, name, "a ready-made table", options, schema)


def _as_role(name: str, role: Role | str) -> Role:
    try:
        return Role(role)
    except ValueError:
        raise InputError(f'The type of "{name}" must be one of: {", ".join(Role)}.') from None


def _bytes_of(source: str | os.PathLike[str] | IO[bytes]) -> bytes | mmap:
    if not isinstance(source, str | os.PathLike):
        data = source.read(limits.MAX_FILE_BYTES + 1)
        return data.encode() if isinstance(data, str) else data
    try:
        path = Path(source).expanduser()
        limits.check_file_size(size := path.stat().st_size)
        with path.open("rb") as file:
            if size < _WORTH_MAPPING:
                return file.read(size or limits.MAX_FILE_BYTES + 1)  # a pipe has no size
            return mmap(file.fileno(), 0, access=ACCESS_COPY)
    except OSError as error:
        raise InputError(f"{source} cannot be opened: {error.strerror}. Check the path.") from error


def _read_grid(data: bytes | mmap, options: ReadOptions, known_names: Sequence[str]) -> Grid:
    if data[:4] in _WORKBOOK_SIGNATURES:
        from nbcore.tables.workbooks import read_workbook

        return split_again(read_workbook(bytes(data), options.sheet, known_names))
    text, encoding = to_utf8(data, options.encoding)
    if not re.search(rb"\S", text.data):
        raise InputError("The file is empty. Choose one that holds a table.")
    if is_arff(text.data):
        return read_arff(bytes(text.data), encoding)
    first_line = label_key(str(text.data[:500], errors="ignore").partition("\n")[0].strip('"\r'))
    is_one_column = first_line in map(label_key, known_names)
    try:
        grid = read_delimited(text, encoding, options.separator or NO_SEPARATOR * is_one_column)
    except csv.Error as error:
        raise InputError(
            f"The text cannot be split into cells ({error}). Save it as CSV."
        ) from None
    if not options.separator and not is_one_column:
        grid = split_again(grid)
    return with_orange_header(grid) if options.header_row is None else grid


def _as_in_file(names: Sequence[str], columns: Sequence[Cells]) -> pd.DataFrame:
    return pd.DataFrame({n: cells.as_in_file() for n, cells in zip(names, columns, strict=True)})


def _from_frame(
    frame: pd.DataFrame, name: str, description: str, options: ReadOptions, schema: Schema | None
) -> Table:
    frame = with_plain_axes(frame)
    roles = {
        str(key): Role.CATEGORY
        for key, dtype in frame.dtypes.items()
        if isinstance(dtype, pd.CategoricalDtype) and 1 < frame[key].nunique() < len(frame)
    }
    numbers, weight = np.arange(1, len(frame) + 1), frame.attrs.get("weight")
    weight = weight if weight in tuple(frame.columns) else None
    grid = Grid((), numbers, description, names=tuple(frame.columns), roles=roles, weight=weight)
    columns = [cells_of(frame[key]) for key in frame]
    return _typed_table(name, grid, columns, frame.copy, options, schema)


def _matches(names: Sequence[str], wanted: Sequence[str]) -> dict[str, str]:
    """Pair a file's column names with wanted ones: exactly, or else ignoring case and spaces."""

    def loosely(name: str) -> str:
        return label_key(name).replace(" ", "").replace("_", "")

    pairs = {name: name for name in set(names).intersection(wanted)}
    free = {loosely(name): name for name in wanted if name not in pairs}
    for name in names:
        if free and name not in pairs and loosely(name) in free:
            pairs[name] = free.pop(loosely(name))
    return pairs


def _sources(
    grid: Grid, columns: Sequence[Cells | pd.Series], options: ReadOptions, schema: Schema | None
) -> list[Source]:
    trained = {column.name: column for column in schema.columns} if schema else {}
    renamed = _matches(grid.names, list(trained))
    types = dict(options.types)
    chosen = _matches(grid.names, list(types))
    if unknown := [name for name in types if name not in chosen.values()]:
        raise InputError(
            f'There is no column "{unknown[0]}" to set the type of. '
            f"The columns are: {some_of(grid.names)}."
        )
    sources = []
    for name, cells in zip(grid.names, columns, strict=True):
        source = Source(
            renamed.get(name, name), cells, grid.row_numbers, unit=grid.units.get(name, "")
        )
        if name in chosen:
            source = replace(source, role=Role(types[chosen[name]]), reason=_CHOSEN)
        elif name in renamed:
            known = trained[source.name]
            source = replace(source, role=known.role, reason=known.reason, known=known)
        elif name in grid.roles:
            source = replace(source, role=grid.roles[name], reason=DECLARED)
        sources.append(source)
    return sources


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
    sources = _sources(grid, columns, options, schema)
    each = on_spare_cores if len(grid) > _ROWS_FOR_THREADS else map
    scanned = list(each(scan, sources))
    readings = [one for one in scanned if isinstance(one, Reading)]
    conventions = Conventions.of(readings, options, grid.options.separator)
    typed = [
        finish(source, one, conventions) if isinstance(one, Reading) else one
        for source, one in zip(sources, scanned, strict=True)
    ]

    changes = [*grid.changes, *(change for one in typed for change in one.changes)]
    found = Schema(tuple(one.column for one in typed))
    guesses = _with_conventions(grid.options, options, found, is_text=bool(grid.columns))
    doubtful = [one for one in typed if one.doubt]
    questions = tuple(map(_question, doubtful))
    return Table(
        name=name,
        frame=pd.DataFrame({one.column.name: one.values.array for one in typed}, copy=False),
        schema=found,
        options=replace(guesses, decimal=None)
        if any(not one.has_dates for one in doubtful)
        else guesses,
        sheets=grid.sheets,
        notes=(_how_it_was_read(grid, guesses), *summarise(changes), *questions),
        all_changes=tuple(changes),
        ambiguous_dates=tuple(one.column.name for one in doubtful if one.has_dates),
        ambiguous_numbers=tuple(one.column.name for one in doubtful if not one.has_dates),
        questions=questions,
        doubtful_cells={one.column.name: one.doubt for one in doubtful},
        declared_target=grid.target,
        declared_weight=grid.weight,
        load_original=load_original,
    )


def _with_conventions(
    guesses: ReadOptions, chosen: ReadOptions, schema: Schema, is_text: bool
) -> ReadOptions:
    has_comma = any(column.decimal == "," for column in schema.columns)
    decimal = ("," if has_comma else ".") if is_text else None
    orders = (column.day_first for column in schema.columns if column.day_first is not None)
    day_first = next(orders, None) if chosen.day_first is None else chosen.day_first
    return replace(
        guesses, decimal=chosen.decimal or decimal, day_first=day_first, types=chosen.types
    )


def _how_it_was_read(grid: Grid, options: ReadOptions) -> str:
    size = f"{counted(len(grid), 'row')} and {counted(len(grid.names), 'column')}"
    parts = [f"Read {size} from {grid.description}."]
    if (row := options.header_row) is not None:
        parts.append(f"Row {row} names the columns." if row else "There is no header row.")
    if options.decimal == ",":
        parts.append("Numbers have a decimal comma.")
    if options.day_first is not None:
        parts.append(f"Dates have the {'day' if options.day_first else 'month'} first.")
    return " ".join(parts)


def _question(typed: Typed) -> str:
    start = f'In column "{typed.column.name}", {typed.doubt} can be read in two ways.'
    if typed.has_dates:
        return f"{start} Say whether the day or the month comes first (day_first=True or False)."
    return f'{start} Say which decimal mark the file uses (decimal="." or ",").'
