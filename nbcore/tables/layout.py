"""Cut the table out of a grid: no titles, empty rows, repeated headers, totals or footnotes."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from nbcore.errors import InputError
from nbcore.tables.changes import Change, change_of_rows
from nbcore.tables.edges import is_blank, lengths
from nbcore.tables.footer import filled_down_start, footer_start, subtotals
from nbcore.tables.grid import Grid, as_mask, cells_at
from nbcore.tables.header import HEAD_ROWS, Head, Row, unique_names
from nbcore.tables.kinds import Kind, kind_of
from nbcore.tables.limits import MAX_LISTED_CHANGES

_TOTAL_OR_NOTE = "skipped as a total or a note"
_MOST_SIDE_ROWS = 60


def cut_table(grid: Grid, header_row: int | None, known_names: Collection[str]) -> Grid:
    """Return the table's own rows and columns, with their names."""
    if grid.names:
        named = replace(grid, names=tuple(unique_names(grid.names)))
        return _without(named, _empty_rows(named), "skipped as empty")
    grid = _without_side_table(grid, known_names)
    is_empty = _empty_rows(grid)
    if is_empty.all():
        raise InputError("The file is empty. Choose one that holds a table.")
    start = _place_of(header_row, grid) if header_row else int(is_empty.argmin())
    offset = max(start - 1, 0)
    head = Head(grid.rows(offset, start + HEAD_ROWS)) if not is_empty[start] else None
    if head is None:
        raise InputError(f"Row {header_row} is empty. Choose the row that names the columns.")
    if header_row:
        top, has_header = start - offset, True
    else:
        top, has_header = head.find(known_names if header_row is None else ())
        has_header = has_header and header_row is None

    names = head.names(top) if has_header else [""] * len(grid.columns)
    has_units = has_header and head.is_units(top + 1)
    units = head.rows[top + 1] if has_units else [""] * len(names)
    extra = head.extra_rows(top) if has_header else 0
    first = offset + top
    body = first + has_header + extra
    skipped = (
        _rows_changed(grid, np.arange(first), "skipped above the table"),
        _rows_changed(grid, np.arange(body - extra, body), "read as units or a second header row"),
    )
    number = int(grid.row_numbers[first]) if has_header else 0
    table = replace(
        grid.keep(slice(body, None)),
        options=replace(grid.options, header_row=number),
        changes=(*skipped, *grid.changes),
    )
    table = _without(table, is_empty[body:], "skipped as empty")
    if has_header:
        table = _without(table, _copies_of(grid, first, table), "skipped as a repeated header")
    table = _without(table, subtotals(table, head), _TOTAL_OR_NOTE)
    table = _ending_at(table, footer_start(table, head), _TOTAL_OR_NOTE)
    if not known_names:  # a file to be scored may well hold rows with nothing but an id
        table = _ending_at(table, filled_down_start(table), "skipped as filled down past the data")
    if table.short_rows:
        short = np.flatnonzero(np.isin(table.row_numbers, table.short_rows))
        ended = _rows_changed(table, short, "ended early, the last cells read as missing")
        table = replace(table, changes=(*table.changes, ended))
    return _with_names(table, names, units)


def _place_of(header_row: int, grid: Grid) -> int:
    if not grid.row_numbers[0] <= header_row <= grid.row_numbers[-1]:
        raise InputError(
            f"Row {header_row:,} cannot be the header: the cells run from row "
            f"{grid.row_numbers[0]:,} to row {grid.row_numbers[-1]:,}."
        )
    return header_row - int(grid.row_numbers[0])


def _with_names(table: Grid, names: Sequence[str], units: Row) -> Grid:
    """Name the columns, and drop those that have neither a name nor a value."""
    kept = [
        place
        for place, cells in enumerate(table.columns)
        if names[place] or not is_blank(cells.text).all()
    ]
    final = unique_names([names[place] for place in kept])
    return replace(
        table,
        columns=[table.columns[place] for place in kept],
        names=tuple(final),
        units={
            name: units[place].strip("()[]-:= ") for name, place in zip(final, kept, strict=True)
        },
    )


def _rows_changed(grid: Grid, places: np.ndarray, why: str) -> Change:
    listed = places[:MAX_LISTED_CHANGES]
    columns = [cells_at(cells.text, listed).to_pylist() for cells in grid.columns[:12]]
    was = [" | ".join(filter(None, row))[:200] for row in zip(*columns, strict=True)]
    return change_of_rows(why, grid.row_numbers[places], was)


def _without(grid: Grid, unwanted: np.ndarray, why: str) -> Grid:
    places = np.flatnonzero(unwanted)
    if not len(places):
        return grid
    are_last = places[0] == len(grid) - len(places)
    kept = grid.keep(slice(0, int(places[0])) if are_last else ~unwanted)
    return replace(kept, changes=(*grid.changes, _rows_changed(grid, places, why)))


def _ending_at(grid: Grid, end: int, why: str) -> Grid:
    is_below = np.zeros(len(grid), bool)
    is_below[end:] = True
    return _without(grid, is_below, why)


def _without_side_table(grid: Grid, known_names: Collection[str]) -> Grid:
    """Leave out a small summary or remark that stands to the right, beyond an empty column."""
    counts = [len(grid) - cells.text.null_count for cells in grid.columns]
    for gap, count in enumerate(counts):
        if count:
            continue
        height, beside = max(counts[: gap + 1]), counts[gap + 1 :]
        if not 0 < max(beside, default=0) <= min(_MOST_SIDE_ROWS, height / 2):
            continue
        left, right = (replace(grid, columns=c) for c in (grid.columns[:gap], grid.columns[gap:]))
        side_rows = np.flatnonzero(~_empty_rows(right))
        if np.count_nonzero(counts[:gap]) < 2 or not len(side_rows):
            continue
        is_compact = side_rows[-1] - side_rows[0] < min(3 * len(side_rows), 0.75 * height)
        full = [cells for cells, n in zip(left.columns, counts, strict=False) if 2 * n >= height]
        top = max(as_mask(cells.text.is_valid()).argmax() for cells in full)
        if not set(known_names).isdisjoint(right.rows(side_rows[0], side_rows[0] + 1)[0]):
            continue
        # Columns named on the table's own header row belong to it, however few rows fill them.
        if is_compact and (side_rows[0] > top or _is_summary(right, side_rows)):
            why = "with cells beside the table, which were left out"
            return replace(left, changes=(*grid.changes, _rows_changed(right, side_rows, why)))
    return grid


def _is_summary(side: Grid, rows: np.ndarray) -> bool:
    """Whether some cells are one remark, or a list of different labels with figures after each."""
    body = [list(filter(None, side.rows(row, row + 1)[0])) for row in rows[1:]]
    are_figures = all(
        len(cells) > 1 and (kind_of(cells[0]), kind_of(cells[1])) == (Kind.WORD, Kind.NUMBER)
        for cells in body
    )
    return are_figures and len({cells[0] for cells in body}) == len(body)


def _empty_rows(grid: Grid) -> np.ndarray:
    first, *others = (cells.text for cells in grid.columns)
    is_empty = is_blank(first).copy()
    places = np.flatnonzero(is_empty)
    for text in others:
        if len(places):
            is_empty[places] = is_blank(cells_at(text, places))
            places = places[is_empty[places]]
    return is_empty


def _copies_of(grid: Grid, header: int, table: Grid) -> np.ndarray:
    """Mark repeats of the header. In joined files its first cell may carry a byte-order mark."""
    is_copy = np.full(len(table), len(grid.columns) > 1)
    names = [above.text[header].as_py() for above in grid.columns]
    for name, cells in zip(names[1:], table.columns[1:], strict=True):
        if name and is_copy.any():
            is_copy &= lengths(cells.text) == len(name.encode())
    for name, cells in zip(names, table.columns, strict=True):
        if name and is_copy.any():
            text = pc.utf8_ltrim(cells.text, "\ufeff") if cells is table.columns[0] else cells.text
            is_copy &= as_mask(pc.equal(text, name))
    return is_copy
