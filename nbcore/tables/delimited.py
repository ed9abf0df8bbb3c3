"""Split delimited text into a grid. Arrow reads the even rows; the odd ones are fitted in here."""

import csv
import re

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from nbcore.errors import InputError
from nbcore.tables import dialect, limits
from nbcore.tables.changes import change_of_rows
from nbcore.tables.grid import Cells, Grid, text_columns
from nbcore.tables.kinds import Kind, kind_of
from nbcore.tables.options import ReadOptions

NO_SEPARATOR = "\x1f"
_ROWS_AROUND_TABLE = 100


def read_delimited(data: bytes, encoding: str, separator: str | None) -> Grid:
    separator = separator or dialect.guess_separator(data) or NO_SEPARATOR
    if separator == " ":
        data = dialect.single_spaced(data)
    if data.startswith((b"sep=", b'"sep=')):
        data = b"sep=\n" + data.partition(b"\n")[2]
    _check_size(data, separator)
    has_plain_quotes = dialect.has_plain_quotes(data, separator)
    if not has_plain_quotes:
        widths = (
            dialect.usual_width(split(data, separator))
            for split in (dialect.first_rows, dialect.first_records)
        )
        data = dialect.with_regular_quotes(data, separator, max(widths))
    head = dialect.first_records(data, separator)
    usual = _table_width(head)
    table, odd_rows = _parse(data, separator, usual, has_line_breaks=not has_plain_quotes)
    count = table.num_rows + len(odd_rows)

    name = dialect.SEPARATOR_NAMES.get(separator, f'"{separator}"')
    layout = "one column of text" if separator == NO_SEPARATOR else f"text separated by {name}"
    options = ReadOptions(
        separator=None if separator == NO_SEPARATOR else separator, encoding=encoding
    )
    columns, changes = table.columns, []
    if odd_rows:
        _check_last_row(data, separator, odd_rows, count, usual)
        above = next(place for place, row in enumerate(head) if len(row) == usual or usual == 1)
        width = max(usual, *(len(row) for row in head[: above + 1]))
        limits.check_shape(max(count - _ROWS_AROUND_TABLE, 0), width)
        if 1 in odd_rows and _has_row_names(head):
            odd_rows[1] = ["", *odd_rows[1]]
        joined = [number for number, row in odd_rows.items() if any(map(str.strip, row[width:]))]
        for number in joined:
            odd_rows[number] = _rejoined(odd_rows[number], number, head, usual, separator)
        short = [n for n, row in odd_rows.items() if 1 < len(row) < usual and n > above + 1]
        changes = [
            change_of_rows("had an unquoted separator in a text, put together", np.array(joined)),
            change_of_rows("ended early, the last cells read as missing", np.array(short)),
        ]
        columns = _merged(table, odd_rows, width)
    cells = [Cells(column) for column in columns]
    return Grid(cells, np.arange(1, count + 1), f"{layout} ({encoding})", options, tuple(changes))


def _check_size(data: bytes, separator: str) -> None:
    first_line = data[: data.find(b"\n")]
    limits.check_shape(
        0,
        re.sub(rb'"[^"]*"', b"", first_line).strip(separator.encode()).count(separator.encode())
        + 1,
    )
    if len(data) > limits.MAX_ROWS:
        lines = data.count(b"\n")
        if lines > limits.MAX_ROWS + _ROWS_AROUND_TABLE:
            # A line break inside quotes has an odd number of quotes before it, and starts no row.
            raw = np.frombuffer(data, np.uint8)
            is_quoted = np.logical_xor.accumulate(raw == ord('"')) if b'"' in data else False
            lines -= np.count_nonzero(is_quoted & (raw == ord("\n")))
            if lines > limits.MAX_ROWS + _ROWS_AROUND_TABLE:
                limits.check_shape(lines - 1, 1)


def _table_width(head: list[list[str]]) -> int:
    """The first row's width if a fair share of rows agree with it, or else the commonest."""
    first = len(head[0])
    agreeing = sum(len(row) == first for row in head)
    is_even = len({len(row) for row in head[agreeing:]}) == 1  # export details, then the table
    if first > 1 and agreeing > max(1, len(head) / 5) and not is_even:
        return first
    return dialect.usual_width(head[::-1])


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
    odd_rows: dict[int, list[str]] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd_lines[row.number] = row.text
        return "skip"

    try:
        return arrow_csv.read_csv(pa.BufferReader(data), reading, parsing, as_text), odd_rows
    except pa.ArrowInvalid:
        odd_lines: dict[int, str] = {}
    reading.use_threads = False  # only then does Arrow number the rows
    reading.block_size = len(data) + 2
    parsing.invalid_row_handler = set_aside
    table = arrow_csv.read_csv(
        pa.BufferReader(data + b"\n"[data.endswith(b"\n") :]), reading, parsing, as_text
    )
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


def _has_row_names(head: list[list[str]]) -> bool:
    """Whether the header has no cell for a first column of row names, as R and pandas write."""
    header, *rows = head
    return (
        len(header) > 1
        and all(kind_of(name) is Kind.WORD for name in header)
        and all(len(row) == len(header) + 1 for row in rows)
        and any(row[-1].strip() for row in rows)
        and len({row[0] for row in rows}) == len(rows)
    )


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
    is_odd = np.zeros(table.num_rows + len(odd_rows), bool)
    is_odd[np.array(list(odd_rows)) - 1] = True
    order = np.where(is_odd, table.num_rows + is_odd.cumsum(), (~is_odd).cumsum()) - 1
    padding = pa.chunked_array([pa.nulls(table.num_rows, pa.string())])
    even_columns = table.columns + [padding] * (width - table.num_columns)
    odd_columns = text_columns([row[:width] for row in odd_rows.values()], width)
    return [
        pa.chunked_array([*even.chunks, odd]).take(order)
        for even, odd in zip(even_columns, odd_columns, strict=True)
    ]
