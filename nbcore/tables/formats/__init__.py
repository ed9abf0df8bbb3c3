"""Stage 1: a file's bytes -> a grid of cells. The content decides the format."""

import csv
import re
from collections.abc import Sequence
from dataclasses import replace

from nbcore.errors import InputError
from nbcore.tables.formats.declared import is_arff, read_arff, with_orange_header
from nbcore.tables.formats.decoding import other_readings, to_utf8
from nbcore.tables.formats.delimited import NO_SEPARATOR, read_delimited, split_again
from nbcore.tables.grid import Grid
from nbcore.tables.labels import label_key
from nbcore.tables.options import ReadOptions

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")


def read_grid(data: bytes, options: ReadOptions, known_names: Sequence[str]) -> Grid:
    if data.startswith(_WORKBOOK_SIGNATURES):
        from nbcore.tables.formats.workbooks import read_workbook

        return split_again(read_workbook(data, options.sheet, known_names))
    text, encoding = to_utf8(data, options.encoding)
    if not re.search(rb"\S", text):
        raise InputError("The file is empty. Choose one that holds a table.")
    try:
        grid = read_arff(text) if is_arff(text) else _read_text(text, options, known_names)
    except csv.Error as error:
        raise InputError(
            f"The text cannot be split into cells ({error}). Save it as CSV."
        ) from None
    return replace(
        grid,
        description=f"{grid.description} ({encoding})",
        options=replace(grid.options, encoding=encoding),
        encodings=other_readings(data, encoding),
    )


def _read_text(text: bytes, options: ReadOptions, known_names: Sequence[str]) -> Grid:
    first_line = label_key(text[:500].decode(errors="ignore").partition("\n")[0].strip('"'))
    is_one_column = first_line in map(label_key, known_names)
    grid = read_delimited(text, options.separator or NO_SEPARATOR * is_one_column)
    if not options.separator and not is_one_column:
        grid = split_again(grid)
    return with_orange_header(grid) if options.header_row is None else grid
