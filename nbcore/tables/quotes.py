"""Check a text file's quoting, and mend it where stray quotes would swallow rows."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.errors import InputError
from nbcore.tables.sweeps import LINE_FEED, QUOTE, RETURN, Text, over_lines


def has_plain_quotes(text: Text, separator: str) -> bool:
    """Whether all quotes come in pairs around cells, each pair on one line."""
    may_adjoin = np.zeros(256, bool)
    may_adjoin[[ord(separator), LINE_FEED, RETURN, QUOTE]] = True  # "" is a quote inside a cell

    def in_block(block: np.ndarray) -> bool:
        is_quote = block == QUOTE
        marks = np.flatnonzero(is_quote | (block == LINE_FEED))
        order = np.flatnonzero(is_quote.take(marks))
        opening, closing = order[::2], order[1::2]
        return bool(
            np.array_equal(opening + 1, closing)
            and may_adjoin.take(block.take(marks.take(opening) - 1, mode="clip")).all()
            and may_adjoin.take(block.take(marks.take(closing) + 1, mode="clip")).all()
        )

    return not text.has_quotes or all(over_lines(in_block, text.data))


def _has_harmless_quotes(data: bytes, separator: str) -> bool:
    """Whether each quote that opens a cell closes it, with nothing like a row in between."""
    mark = f"\\x{ord(separator):02x}"
    in_prose = "" if separator in "\t " else f"|{mark} "
    quoted = rf'"(?:[^"\n]|"")*"|"(?:[^"{mark}]|""{in_prose})*"'
    bare = rf'{"" if separator == " " else " *"}(?:[^" \n{mark}][^\n{mark}]*)?'
    cell = f"(?:{quoted}|{bare})"
    ends = pa.py_buffer(np.array([0, len(data)], np.int64))
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, ends, pa.py_buffer(data)])
    return bool(pc.match_substring_regex(whole, rf"\A{cell}(?:[\n{mark}]{cell})*\z")[0].as_py())


def with_regular_quotes(data: bytes, separator: str, width: int) -> bytes:
    """Rewrite stray quotes as ordinary characters, so that they cannot swallow other rows."""
    if _has_harmless_quotes(data, separator):
        return data
    mark = re.escape(separator).encode()
    pad = b"" if separator == " " else b" *"
    start, end = rb"(?<![^\n%b])" % mark, rb"%b(?=[\n%b]|\Z)" % (pad, mark)
    opening = re.compile(start + pad + b'"')
    regular = re.compile(rb'((?:[^"]++|"")*+)"' + end)
    loose = re.compile(rb'([^\n]*?)(?<!\\)"' + end)
    bare = re.compile(rb"[^\n%b]*" % mark)
    between_cells = re.compile(mark + (b"" if separator == "\t" else b"(?! )"))

    def lines_around(first: int, last: int) -> list[bytes]:
        stop = data.find(b"\n", last)
        return data[data.rfind(b"\n", 0, first) + 1 : stop if stop >= 0 else None].split(b"\n")

    def joins_whole_rows(cell: re.Match[bytes]) -> bool:
        if b"\n" not in cell[1] or width == 1 or not between_cells.search(cell[1]):
            return False
        rows = [between_cells.split(line) for line in lines_around(*cell.span()) if line]
        starts = {row[0].lstrip(b'"')[:1].isdigit() for row in rows}
        return len(starts) == 1 and all(len(row) >= width for row in rows)

    pieces, done = [], 0
    while quote := opening.search(data, done):
        inside = quote.end()
        if (cell := regular.match(data, inside)) and not joins_whole_rows(cell):
            text, stop = cell[1], cell.end()
        elif (cell := loose.match(data, inside)) and (
            b'\\"' in cell[1] or lines_around(inside, inside)[0].count(separator.encode()) >= width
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
