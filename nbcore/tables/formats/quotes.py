"""Check a text file's quoting, and mend it where stray quotes would swallow rows."""

import csv
import io
import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbcore.errors import InputError
from nbcore.progress import checkpoint
from nbcore.tables.formats.dialect import SAMPLE_BYTES
from nbcore.tables.labels import shape_of

_JUDGED_LINES = 60
_BLOCK_BYTES = 2**18
_INSIDE = rb'(?:[^"]++|"")*+'


def survey(data: bytes, separator: str) -> tuple[int, bool]:
    """Count the line ends outside quotes, and say whether quotes only enclose one-line cells."""
    edges = np.isin(np.arange(256), [*f'"\n{separator}'.encode()])
    start, rows, seen, is_plain = 0, 0, 0, True
    while start < len(data):
        stop = data.find(b"\n", start + _BLOCK_BYTES) + 1 or len(data)
        block = np.frombuffer(data[start:stop].removesuffix(b"\n") + b"\n", np.uint8)
        quotes, ends = (np.flatnonzero(block == ord(sign)) for sign in '"\n')
        is_quoted = (seen + np.searchsorted(quotes, ends)) % 2
        beside = block[np.concatenate([quotes[::2] - 1, quotes[1::2] + 1])]
        is_plain = is_plain and not is_quoted.any() and bool(edges[beside].all())
        start, rows, seen = stop, rows + len(ends) - int(is_quoted.sum()), seen + len(quotes)
    return rows, is_plain


@dataclass
class _Rows:
    """Tells a cell with line breaks from rows that lie between two stray quotes."""

    data: bytes
    separator: str
    width: int

    def lines(self, first: int, last: int) -> list[bytes]:
        """Return the whole lines that this stretch of bytes touches."""
        start, stop = self.data.rfind(b"\n", 0, first) + 1, self.data.find(b"\n", last)
        return self.data[start : stop if stop >= 0 else None].split(b"\n")

    def are_joined_by(self, cell: re.Match[bytes]) -> bool:
        if b"\n" not in cell[1] or self.width == 1:
            return False
        # In prose a comma comes before a space or ends a line. Ditto marks enclose no prose.
        mark, is_ditto = re.escape(self.separator).encode(), cell[1].startswith(b"\n")
        if not re.search(mark if is_ditto or self.separator == "\t" else mark + rb"\S", cell[1]):
            return False
        quote = cell.start(1) - 1
        before = self.data[self.data.rfind(b"\n", 0, quote) + 1 : quote]
        column = re.sub(rb'"[^"]*"', b"", before).count(self.separator.encode())
        lines = list(filter(None, self.lines(*cell.span(1))))[:_JUDGED_LINES]
        return 3 * sum(self._is_row(line.decode(), column) for line in lines) > 2 * len(lines)

    def _is_row(self, line: str, quoted_column: int) -> bool:
        """Whether a line has a row's cells, and those beside the quoted one fit their columns."""
        cells = line.split(self.separator)
        if len(cells) < self.width:
            return False
        # The quoted cell may hold separators, so those after it are counted from the end.
        others = [*range(min(quoted_column, self.width)), *range(quoted_column + 1 - self.width, 0)]
        shapes = self._shapes
        fits = [shape_of(cells[column].strip('"')) in shapes[column] for column in others]
        return 2 * sum(fits) > len(fits)

    @cached_property
    def _shapes(self) -> list[set[str]]:
        """The patterns of letters and digits that each column's first cells have."""
        head = io.StringIO(self.data[:SAMPLE_BYTES].decode(errors="ignore"))
        rows = [row for row in csv.reader(head, delimiter=self.separator) if len(row) == self.width]
        no_sign = {""} if self.width == 2 else set()  # a blank alone shows nothing
        return [
            {shape_of(row[column]) for row in rows[1:] or rows} - no_sign
            for column in range(self.width)
        ]


def with_regular_quotes(data: bytes, separator: str, width: int) -> bytes:
    """Rewrite stray quotes as ordinary characters, so that they cannot swallow other rows."""
    table = _Rows(data, separator, width)
    if _is_written_properly(table):
        return data
    mark = re.escape(separator).encode()
    pad = b"" if separator == " " else b" *"
    start, end = rb"(?<![^\n%b])" % mark, rb"%b(?=[\n%b]|\Z)" % (pad, mark)
    opening = re.compile(start + pad + b'"')
    regular = re.compile(b'(%b)"%b' % (_INSIDE, end))
    loose = re.compile(rb'([^\n]*?)(?<!\\)"' + end)
    escaped = re.compile(rb'(?s)((?:[^"\\]++|\\.)*+)"' + end)
    bare = re.compile(rb"[^\n%b]*" % mark)

    pieces, done = [], 0
    while quote := opening.search(data, done):
        checkpoint()
        inside = quote.end()
        if (cell := regular.match(data, inside)) and not table.are_joined_by(cell):
            text, stop = cell[1], cell.end()
        elif (cell := escaped.match(data, inside)) and b'\\"' in cell[1]:
            text, stop = cell[1].replace(b'\\"', b'""'), cell.end()
        elif (cell := loose.match(data, inside)) and (
            b'\\"' in cell[1] or table.lines(inside, inside)[0].count(separator.encode()) >= width
        ):
            text, stop = cell[1].replace(b'\\"', b'"').replace(b'"', b'""'), cell.end()
        else:
            if separator != "\t" and data.find(b"\n", inside) < 0 and data.find(b'"', inside) < 0:
                raise InputError("The file is cut off inside a quoted cell. Export it again.")
            stop = next(bare.finditer(data, inside)).end()
            text = data[inside - 1 : stop].replace(b'"', b'""')
        pieces += [data[done : quote.start()], b'"', text, b'"']
        done = stop
    return b"".join([*pieces, data[done:]])


def _is_written_properly(table: _Rows) -> bool:
    """Whether every quoted cell is closed, and some show that the writer knew when to quote."""
    mark = re.escape(table.separator).encode()
    opens, closes = rb'"(?<![^\n%b]")' % mark, rb'"(?![^\n%b])' % mark
    in_mid_cell = rb'(?<=[^\n %b])"' % mark
    if not re.fullmatch(
        rb'(?:[^"]++|%b|%b)*+' % (opens + _INSIDE + closes, in_mid_cell), table.data
    ):
        return False
    needs_quotes = re.compile(rb'["\n%b]' % mark)
    cells = re.finditer(b"%b(%b)%b" % (opens, _INSIDE, closes), table.data)
    joins = (table.are_joined_by(cell) for cell in cells if needs_quotes.search(cell[1]))
    return not (next(joins, False) and all(joins))
