"""Cut the table out of a grid: no titles, empty rows, repeated headers, totals or footnotes."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.errors import InputError
from nbcore.tables.changes import Change, change_of_rows
from nbcore.tables.edges import first_bytes, is_ink, lengths
from nbcore.tables.grid import Grid, as_mask, cells_at
from nbcore.tables.header import HEAD_ROWS, Head, Row, unique_names
from nbcore.tables.kinds import Kind, kind_of
from nbcore.tables.limits import MAX_LISTED_CHANGES
from nbcore.tables.numbers import read_numbers

_TOTAL_WORDS = (
    r"(?:grand |sub-? ?)?totals?|totale?s?|sum|summe|suma|gesamt(?:ergebnis|summe)?|итого|всего"
)
_TOTAL = rf"(?i)^\s*(?:(?:{_TOTAL_WORDS})(?:[ :(].*)?|.* total)\s*$"
_SUMMARY = re.compile(rf"(?i)(?:{_TOTAL_WORDS}|total general|average|mean|count):?")
_REMARK = re.compile(
    r"(?i)[*#©†`]|-{3}|\(?\d+ (?:rows?|records?)\b|(?:sources?|notes?|fuente|quelle)\s*:|"
    r"(?:generated|exported|printed|end of|page \d)\b"
)
_TAIL_ROWS = 20


def cut_table(grid: Grid, header_row: int | None, known_names: Collection[str]) -> Grid:
    """Return the table's own rows and columns, with their names."""
    if grid.names:
        named = replace(grid, names=tuple(unique_names(grid.names)))
        return _without(named, _empty_rows(named), "skipped as empty")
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
    extra = has_units or (has_header and head.is_second_header(top + 1))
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
    table = _without(table, _footer(table, head), "skipped as a total or a note")
    table = _without(table, _subtotals(table, head), "skipped as a total or a note")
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
        if names[place] or not _is_blank(cells.text).all()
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


def _is_blank(text: pa.ChunkedArray) -> np.ndarray:
    is_null = as_mask(text.is_null())
    if (is_null | is_ink(first_bytes(text))).all():
        return is_null
    return is_null | as_mask(pc.utf8_is_space(text))


def _empty_rows(grid: Grid) -> np.ndarray:
    is_empty = np.ones(len(grid), bool)
    for cells in grid.columns:
        is_empty &= _is_blank(cells.text)
        if not is_empty.any():
            break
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


def _footer(table: Grid, head: Head) -> np.ndarray:
    """Mark the totals and notes that follow the last row of data."""
    end = len(table)
    start = max(end - _TAIL_ROWS, 1)
    for row in reversed(table.rows(start, end)):
        follows_gap = bool((np.diff(table.row_numbers[max(start, end - 5) - 1 : end]) > 1).any())
        if not (
            _is_note(row, head, follows_gap) or _is_total(row, table.keep(slice(0, end)), head)
        ):
            break
        end -= 1
    is_footer = np.zeros(len(table), bool)
    is_footer[end:] = True
    return is_footer


def _is_note(row: Row, head: Head, follows_gap: bool) -> bool:
    filled = [place for place, cell in enumerate(row) if cell]
    if len(filled) > 2 or len(filled) >= head.width or filled[0] > min(head.profiles):
        return False
    cell, profile = row[filled[0]], head.profiles.get(filled[0])
    if profile is None or cell.startswith("```"):
        return True
    if profile.words >= 3:  # a message that has no label yet
        return follows_gap and bool(_REMARK.match(cell))
    if kind_of(cell) is not Kind.WORD or profile.counts[cell.casefold()] > 1:
        return False
    is_remark = bool(_REMARK.match(cell) and " " in cell) or cell.endswith(":")
    is_unlike = profile.holds_values or len(cell.split()) >= profile.words + 2
    return is_remark or (len(filled) == 1 and is_unlike)


def _label_columns(head: Head) -> list[int]:
    """The columns that a row of data fills and a total leaves blank: all but the numbers."""
    return [
        place
        for place, profile in head.profiles.items()
        if profile.kind in (Kind.WORD, Kind.DATE) and 2 * profile.counts.total() > len(head.used)
    ]


def _is_total(row: Row, table: Grid, head: Head) -> bool:
    words = [place for place, cell in enumerate(row) if kind_of(cell) is Kind.WORD]
    labels = [place for place in _label_columns(head) if place not in words]
    if len(words) > 1 or any(kind_of(row[place]) is not Kind.BLANK for place in labels):
        return False
    has_blanks = any(not row[place] for place in head.profiles)
    if not words:
        # Without a label only the sums tell, and in a tiny table they can match by chance.
        sums, rows = (1, 5) if labels else (2, 6)
        return has_blanks and len(table) >= rows and _adds_up(row, table, sums)
    label, profile = row[words[0]], head.profiles.get(words[0])
    is_summary = bool(_SUMMARY.fullmatch(label))
    if not (is_summary or re.match(_TOTAL, label)):
        return False
    if profile is None or profile.holds_values:
        return True
    if pc.sum(pc.equal(table.columns[words[0]].text, label)).as_py() not in (0, 1):
        return False  # a label like any other, as Average is between Good and Poor
    return (
        (has_blanks and (is_summary or bool(labels)))
        or _adds_up(row, table, 1)
        or (is_summary and not profile.repeats and bool(re.match(_TOTAL, label)))
    )


def _adds_up(row: Row, table: Grid, needed: int) -> bool:
    """Whether the last row's numbers are the sums of the columns above them."""
    places = [place for place, cell in enumerate(row) if kind_of(cell) is Kind.NUMBER][:6]
    sums = 0
    for place in places:
        reading = read_numbers(table.columns[place])
        values = reading.under(reading.verdict is not False)
        above = np.nan_to_num(values[:-1])
        sums += bool(np.count_nonzero(above) > 1 and np.isclose(above.sum(), values[-1], rtol=1e-4))
    return bool(sums >= max(needed, len(places) / 2))


def _subtotals(table: Grid, head: Head) -> np.ndarray:
    """Mark rows such as "North Total" in mid-table, whose other labels are all blank."""
    labels = [table.columns[place].text for place in _label_columns(head)]
    is_subtotal = np.zeros(len(table), bool)
    if sum(text.null_count > 0 for text in labels) < max(len(labels) - 1, 1):
        return is_subtotal
    filled = sum(as_mask(text.is_valid()).astype(np.int8) for text in labels)
    for place, profile in list(head.profiles.items())[:2]:
        own = place in _label_columns(head)
        if profile.words < 3 and len(labels) > own:
            suspects = np.asarray(filled == own)
            text = table.columns[place].text.filter(suspects)
            pattern = rf"(?i)^\s*(?:{_TOTAL_WORDS}|subtotal .*|.* (?:sub)?total):?\s*$"
            is_subtotal[suspects] |= as_mask(pc.match_substring_regex(text, pattern))
    return is_subtotal
