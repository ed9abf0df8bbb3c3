"""Split delimited text into a grid. Arrow reads the even rows; the odd ones are fitted in here."""

import csv
import re
from dataclasses import replace
from itertools import pairwise, takewhile

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from nbcore.errors import InputError
from nbcore.tables import limits
from nbcore.tables.cells.cell_types import CellType, type_of
from nbcore.tables.changes import Effect
from nbcore.tables.formats import dialect, quotes
from nbcore.tables.grid import Cells, Grid, text_columns
from nbcore.tables.options import ReadOptions
from nbcore.tables.schema.names import is_named_as_serial

NO_SEPARATOR = "\x1f"
_ROWS_AROUND_TABLE = 100


def read_delimited(data: bytes, separator: str | None) -> Grid:
    start = data[: dialect.SAMPLE_BYTES]
    separator = separator or dialect.guess_separator(start)
    if separator in (None, " ") and dialect.is_lined_up(start):
        grid, separator = _split(dialect.with_tabs(data), "\t"), " "
    else:
        data = dialect.single_spaced(data) if separator == " " else data
        grid = _split(data, separator := separator or NO_SEPARATOR)
    if separator == NO_SEPARATOR:
        return replace(grid, description="one column of text")
    name = dialect.SEPARATOR_NAMES.get(separator, f'"{separator}"')
    options = ReadOptions(separator=separator)
    return replace(grid, description=f"text separated by {name}", options=options)


def _split(data: bytes, separator: str) -> Grid:
    if re.match(rb'"?sep=', data):
        data = b"sep=\n" + data.partition(b"\n")[2]
    rows, has_plain_quotes = quotes.survey(data, separator)
    _check_size(data, separator, rows)
    if not has_plain_quotes:
        splits = dialect.first_rows, dialect.first_records
        width = max(dialect.usual_width(split(data, separator)) for split in splits)
        data = quotes.with_regular_quotes(data, separator, width)
    start, head = data[: dialect.SAMPLE_BYTES], dialect.first_records(data, separator)
    exact = dialect.width_without_prose_commas(start) if separator == "," else 0
    has_row_names = not exact and _has_row_names(head, start, separator)
    usual = exact or _table_width(head, separator, has_row_names)
    table, odd_rows = _parse(data, separator, usual, has_line_breaks=not has_plain_quotes)
    count = table.num_rows + len(odd_rows)

    columns, joined, short = table.columns, [], []
    if odd_rows:
        _check_last_row(data, separator, odd_rows, count, usual)
        above = takewhile(lambda row: len(row) != usual, [] if exact else head)
        width = max([usual, *map(len, above)])
        limits.check_shape(max(count - _ROWS_AROUND_TABLE, 0), width)
        if 1 in odd_rows and has_row_names:
            odd_rows[1] = ["", *odd_rows[1]]
        odd_rows = {number: _unwrapped(row, separator, usual) for number, row in odd_rows.items()}
        joined = [number for number, row in odd_rows.items() if any(map(str.strip, row[width:]))]
        for number in joined:
            odd_rows[number] = _rejoined(odd_rows[number], number, head, usual, separator)
        short = [number for number, row in odd_rows.items() if len(row) < usual]
        columns = _merged(table, odd_rows, width)
    grid = Grid([Cells(text) for text in columns], np.arange(1, count + 1), "", short_rows=short)
    why = "had a separator inside a text, which was kept"
    return replace(grid, changes=(grid.change(np.array(joined, int) - 1, why, Effect.NOTABLE),))


def split_again(grid: Grid) -> Grid:
    """Split a table that Excel left in one column, as it does with a CSV of another separator."""
    if any(cells.text.null_count < len(grid) for cells in grid.columns[1:]):
        return grid
    text = grid.columns[0].text.fill_null("")
    head = "\n".join(text[:60].to_pylist()).encode() + b"\n"
    separator = dialect.guess_separator(head)
    if separator is None or separator == " ":
        return grid
    rows = dialect.first_records(head, separator)
    if len({len(row) for row in rows}) > 1 or any(
        cell != cell.lstrip() for cell in re.sub('"[^"]*"', "x", head.decode()).split(separator)
    ):
        return grid
    above = "\n" * int(grid.row_numbers[0] - 1)
    lines = (above + "\n".join(text.to_pylist()) + "\n").encode()
    split = read_delimited(lines, separator)
    description = f"{grid.description}, split at {dialect.SEPARATOR_NAMES.get(separator)}"
    return replace(split, description=description, options=grid.options, sheets=grid.sheets)


def _check_size(data: bytes, separator: str, rows: int) -> None:
    line_end, mark = data.find(b"\n"), separator.encode()
    first_line = re.sub(rb'"[^"]*"', b"", data[:line_end] if line_end >= 0 else data)
    limits.check_shape(0, first_line.strip(mark).count(mark) + 1)
    if rows > limits.MAX_ROWS + _ROWS_AROUND_TABLE:
        limits.check_shape(rows - 1, 1)


def _table_width(head: list[list[str]], separator: str, has_row_names: bool) -> int:
    """Return how many cells a row of the table should have: as a rule, the commonest number."""
    widths = [len(row) for row in head]
    first, last = widths[0], widths[-1]
    start = widths.index(last)
    is_even = widths[start:] == [last] * (len(head) - start)
    names = [cell for cell in head[start] if not re.fullmatch(r"20\d\d", cell)]
    if is_even and start < len(head) - 2 and last > first and _are_names(names):
        return last  # export details, then a short table
    usual = dialect.usual_width(head[::-1])
    if first < 2 or first >= usual or has_row_names or not _are_names(head[0]):
        return usual
    # Unquoted commas in texts or numbers can make most rows longer than their header.
    is_header = widths.count(first) > max(1, len(head) / 5) and not is_even
    is_header |= (
        separator == "," and not any(map(_are_names, head[1:])) and all(row[-1] for row in head[:5])
    )
    return first if is_header else usual


def _are_names(row: list[str]) -> bool:
    return all(type_of(cell.strip()) is CellType.WORD for cell in row if cell)


def _parse(
    data: bytes, separator: str, width: int, has_line_breaks: bool
) -> tuple[pa.Table, dict[int, list[str]]]:
    """Return the rows that have this width, and the others by their number."""
    limits.check_shape(0, width - 1)
    names = [str(place) for place in range(width)]
    as_text = arrow_csv.ConvertOptions(
        column_types=dict.fromkeys(names, pa.string()),
        null_values=[""],
        strings_can_be_null=True,
        check_utf8=False,
    )
    reading = arrow_csv.ReadOptions(column_names=names, block_size=max(2**21, width * 2**14))
    parsing = arrow_csv.ParseOptions(
        delimiter=separator, newlines_in_values=has_line_breaks, ignore_empty_lines=False
    )
    odd_lines: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd_lines[row.number] = row.text
        return "skip"

    try:
        table = arrow_csv.read_csv(pa.BufferReader(data), reading, parsing, as_text)
    except pa.ArrowInvalid:
        reading.use_threads = False  # only then does Arrow number the rows
        reading.block_size = len(data) + 1
        parsing.invalid_row_handler = set_aside
        table = arrow_csv.read_csv(pa.BufferReader(data), reading, parsing, as_text)
    rows = csv.reader(odd_lines.values(), delimiter=separator)
    return table, dict(zip(odd_lines, rows, strict=True))


def _check_last_row(
    data: bytes, separator: str, odd_rows: dict[int, list[str]], count: int, width: int
) -> None:
    last = odd_rows.get(count)
    # Pasted text often loses its last tabs, and a footnote or total is short on purpose.
    if not last or len(last) >= width or data.endswith(b"\n") or separator in "\t ":
        return
    is_remark = re.match(r"(?i)\W|\s*$|total|sum", last[0]) or (len(last) == 1 and " " in last[0])
    if not is_remark and not any(count / 2 < number < count for number in odd_rows):
        raise InputError(
            f"The file looks cut off: it stops in row {count:,} after {len(last)} of {width} "
            "cells. Export it again, or complete or delete that row."
        )


def _has_row_names(head: list[list[str]], data: bytes, separator: str) -> bool:
    """Whether the header has no cell for a first column of row names, as R and pandas write."""
    header, *rows = head
    if not (
        len(header) > 1
        and all(len(row) == len(header) + 1 for row in rows)
        and any(row[-1].strip() for row in rows)
        and len({row[0] for row in rows}) == len(rows)
        and _are_names(header)
    ):
        return False
    if separator != "," or data.startswith(b'"', data.find(b"\n") + 1):
        return True
    # Otherwise the extra cell may be the decimals of 2,5, or the end of a sentence.
    are_digits = [
        all(re.fullmatch(r"-?\d+", c) for c in cells) for cells in zip(*rows, strict=True)
    ]
    is_counted = len(rows) > 4 and [row[0] for row in rows] == [*map(str, range(1, len(rows) + 1))]
    may_be_split = any(map(all, pairwise(are_digits))) and not re.search(rb"\d\.\d", data)
    is_sure = is_counted and not is_named_as_serial(header[0])
    return is_sure or not (may_be_split or b", " in data)


def _unwrapped(row: list[str], separator: str, width: int) -> list[str]:
    """Split a row that Excel took for one cell, and saved in quotes as it had quotes of its own."""
    if len(row) != 1 or '"' not in row[0] or "\n" in row[0]:
        return row
    cells = next(csv.reader(row, delimiter=separator))
    return cells if len(cells) == width else row


def _rejoined(
    row: list[str], number: int, head: list[list[str]], width: int, separator: str
) -> list[str]:
    """Put together a text that an unquoted separator split, where only one way fits."""
    cells = re.split(f"{NO_SEPARATOR}(?! )", NO_SEPARATOR.join(row))
    if len(cells) == width:  # each extra piece starts with a space, as after a comma in prose
        return [cell.replace(NO_SEPARATOR, separator) for cell in cells]
    columns = zip(*(other for other in head if len(other) == width), strict=True)
    prose = [
        place
        for place, cells_above in enumerate(columns)
        if sum(len(cell.split()) for cell in cells_above) > 2.5 * len(cells_above)
    ]
    if len(prose) == 1 and (width == 2 or prose[0] == width - 1):
        start, stop = prose[0], prose[0] + len(row) - width + 1
        return [*row[:start], separator.join(row[start:stop]), *row[stop:]]
    raise InputError(
        f"Row {number:,} has {len(row)} cells where the table has {width}: "
        f"{separator.join(row)[:80]}. Put quotes around a value that holds the separator, "
        "remove the extra cell, or choose another separator."
    )


def _merged(table: pa.Table, odd_rows: dict[int, list[str]], width: int) -> list[pa.ChunkedArray]:
    """Return all rows in file order, padded to one width."""
    padding = pa.chunked_array([pa.nulls(table.num_rows, pa.string())])
    even_columns = table.columns + [padding] * (width - table.num_columns)
    odd_columns = text_columns([row[:width] for row in odd_rows.values()], width)
    pairs = zip(even_columns, odd_columns, strict=True)
    is_odd = np.zeros(table.num_rows + len(odd_rows), bool)
    is_odd[np.array(list(odd_rows)) - 1] = True
    order = np.where(is_odd, table.num_rows + is_odd.cumsum(), (~is_odd).cumsum()) - 1
    return [pa.chunked_array([*even.chunks, odd]).take(order) for even, odd in pairs]
