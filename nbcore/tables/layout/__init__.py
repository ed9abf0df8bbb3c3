"""Stage 2: cut the table out of a grid, and set aside its titles, totals and notes."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from nbcore.errors import InputError
from nbcore.tables.cells.cell_types import CellType, type_of
from nbcore.tables.changes import Effect
from nbcore.tables.grid import Grid, as_mask, is_blank
from nbcore.tables.labels import unique_names
from nbcore.tables.layout.header import HEAD_ROWS, Head
from nbcore.tables.layout.summaries import filled_down, summaries_and_notes
from nbcore.tables.options import ReadOptions

_MOST_SIDE_ROWS = 60


def cut_table(grid: Grid, options: ReadOptions, known_names: Collection[str]) -> Grid:
    """Return the table's own rows and columns, with their names."""
    if grid.names:
        named = replace(grid, names=tuple(unique_names(grid.names)))
        is_empty = _empty_rows(named)
        skipped = named.change(np.flatnonzero(is_empty), "skipped as empty", Effect.ROUTINE)
        return replace(named.keep(~is_empty), changes=(*grid.changes, skipped))
    grid, header_row = _without_side_table(grid, known_names), options.header_row
    is_empty = _empty_rows(grid)
    if is_empty.all():
        raise InputError("The file is empty. Choose one that holds a table.")
    start = _place_of(header_row, grid) if header_row else int(is_empty.argmin())
    if is_empty[start]:
        raise InputError(f"Row {header_row} is empty. Choose the row that names the columns.")
    offset = max(start - 1, 0)
    head = Head(grid.rows(offset, start + HEAD_ROWS))
    top, has_header = start - offset, True
    if not header_row:
        top, has_header = head.find(known_names if header_row is None else ())
        has_header = has_header and header_row is None

    names = head.names(top) if has_header else [""] * len(grid.columns)
    units = head.rows[top + 1] if has_header and head.is_units(top + 1) else [""] * len(names)
    first = offset + top
    body = first + (1 + head.extra_rows(top) if has_header else 0)
    places = np.arange(len(grid))
    is_header = (places == first) & has_header
    aside = {
        "skipped above the table": places < first,
        "read as units or a second header row": (places > first) & (places < body),
        "skipped as a repeated header": _copies_of(grid, first) & (places >= body) & has_header,
    }
    is_out = is_header | is_empty | np.any(list(aside.values()), axis=0)
    judges = {"skipped as a total or a note": summaries_and_notes}
    # A file to be scored may well hold rows with nothing but an id.
    judges |= {} if known_names else {"skipped as filled down past the data": filled_down}
    for why, judge in judges.items():
        aside[why] = np.zeros(len(grid), bool)
        aside[why][~is_out] = judge(grid.keep(~is_out))
        is_out |= aside[why]

    is_restored = np.isin(grid.row_numbers, options.restored_rows) & ~is_header & ~is_empty
    is_out &= ~is_restored
    changes = [grid.change(np.flatnonzero(is_empty), "skipped as empty", Effect.ROUTINE)]
    for why, rows in aside.items():
        changes.append(
            grid.change(np.flatnonzero(rows & is_out & ~is_empty), why, Effect.SET_ASIDE)
        )
    if grid.short_rows:
        short = np.flatnonzero(np.isin(grid.row_numbers, grid.short_rows) & ~is_out)
        why = "ended early, the last cells read as missing"
        changes.append(grid.change(short, why, Effect.NOTABLE))
    table = replace(
        grid.keep(~is_out),
        options=replace(grid.options, header_row=int(grid.row_numbers[first]) if has_header else 0),
        changes=(*changes, *grid.changes),
    )
    return _with_names(table, names, units)


def _place_of(header_row: int, grid: Grid) -> int:
    if not grid.row_numbers[0] <= header_row <= grid.row_numbers[-1]:
        raise InputError(
            f"Row {header_row:,} cannot be the header: the cells run from row "
            f"{grid.row_numbers[0]:,} to row {grid.row_numbers[-1]:,}."
        )
    return header_row - int(grid.row_numbers[0])


def _with_names(table: Grid, names: Sequence[str], units: Sequence[str]) -> Grid:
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
            skipped = right.change(side_rows, why, Effect.NOTABLE)
            return replace(left, changes=(*grid.changes, skipped))
    return grid


def _is_summary(side: Grid, rows: np.ndarray) -> bool:
    """Whether some cells are one remark, or a list of different labels with figures after each."""
    body = [list(filter(None, side.rows(row, row + 1)[0])) for row in rows[1:]]
    are_figures = all(
        len(cells) > 1
        and (type_of(cells[0]), type_of(cells[1])) == (CellType.WORD, CellType.NUMBER)
        for cells in body
    )
    return are_figures and len({cells[0] for cells in body}) == len(body)


def _empty_rows(grid: Grid) -> np.ndarray:
    is_empty = np.ones(len(grid), bool)
    for cells in grid.columns:
        if is_empty.any():
            is_empty &= is_blank(cells.text)
    return is_empty


def _copies_of(grid: Grid, header: int) -> np.ndarray:
    """Mark repeats of the header, or of all but its last name, as above a case to classify."""
    named = [cells.text for cells in grid.columns if cells.text[header].is_valid]
    is_copy = (np.arange(len(grid)) > header) & (len(named) > 1)
    for place, text in reversed(list(enumerate(named))):
        if is_copy.any():
            # In joined files the first cell may carry a byte-order mark.
            cells = pc.utf8_ltrim(text, "\ufeff") if not place else text
            is_alike = pc.equal(cells, text[header])
            is_copy &= as_mask(is_alike.fill_null(place == len(named) - 1 > 1))
    return is_copy
