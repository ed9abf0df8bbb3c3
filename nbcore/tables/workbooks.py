"""Read the sheet that holds the table from an xlsx, xls or ods workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from nbcore.errors import InputError
from nbcore.tables import limits
from nbcore.tables.changes import Change, some_of
from nbcore.tables.grid import Cells, Grid
from nbcore.tables.labels import label_key, name_words, vocabulary
from nbcore.tables.options import ReadOptions

_PROTECTED = "The workbook is password-protected. Save a copy without the password, and use that."
_DAMAGED = "The workbook is cut off or damaged. Download or save it again."
_ABOUT_WORDS = vocabulary(
    "about codebook cover description dictionary glossary info instructions legend lookup "
    "metadata notes pivot readme summary variables"
)
_DECLARED_RANGE = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^>/]*>(?!</)')
_ODS_PART = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[ />])([^>]*)>")
_ODS_REPEAT = re.compile(rb'-repeated="(\d+)"')


def read_workbook(data: bytes, wanted: str | None, known_names: Collection[str]) -> Grid:
    try:
        if data.startswith(b"PK"):
            _check_archive(zipfile.ZipFile(io.BytesIO(data)))
        elif "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError(_PROTECTED)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet, names = _choose_sheet(book, wanted, known_names)
        limits.check_shape(0, sheet.width)
        rows = sheet.to_python(preserve_errors=True, empty_as_none=True)
        merges = sheet.merged_cell_ranges or []
    except PasswordError:
        raise InputError(_PROTECTED) from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError) as error:
        raise InputError(_DAMAGED) from error
    if not rows or sheet.start is None:
        raise InputError(f'The sheet "{sheet.name}" is empty. Choose a sheet that holds a table.')

    stored = np.array(rows, dtype=object)
    top, left = sheet.start
    merged_rows = _fill_merged(stored, [(a - top, b - left, c - top) for (a, b), (c, _) in merges])
    columns = [_as_cells(values) for values in stored.T]
    numbers = np.arange(top + 1, top + len(rows) + 1)
    listed = numbers[merged_rows][: limits.MAX_LISTED_CHANGES].tolist()
    blanks = [""] * len(listed)
    why = "given the value of a merged cell that starts above"
    others = [name for name in names if name != sheet.name]
    return Grid(
        columns,
        numbers,
        f'the sheet "{sheet.name}"' + (f" (not {some_of(others)})" if others else ""),
        ReadOptions(sheet=sheet.name),
        (Change(why, int(merged_rows.sum()), listed, blanks, blanks),),
        names,
    )


def _choose_sheet(
    book: CalamineWorkbook, wanted: str | None, known_names: Collection[str]
) -> tuple[CalamineSheet, tuple[str, ...]]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    if wanted is not None:
        for name in sorted(names, key=lambda name: name != wanted):
            if label_key(name) == label_key(wanted):
                return book.get_sheet_by_name(name), names
        raise InputError(f'There is no sheet "{wanted}". Choose one of: {", ".join(names)}.')
    shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or names
    if not shown:
        raise InputError("The workbook has no sheet with cells. Choose one that holds a table.")
    keys = {label_key(name) for name in known_names}
    return max(map(book.get_sheet_by_name, shown), key=lambda s: _promise(s, keys)), names


def _promise(sheet: CalamineSheet, known_keys: set[str]) -> tuple[bool, bool, bool, float]:
    """Rank a sheet: a table, with the expected columns, not a description, with many cells."""
    rows = [[cell for cell in row if cell != ""] for row in sheet.to_python(nrows=50)]
    full_rows = [row for row in rows if len(row) > 1]
    matches = max((len(known_keys & set(map(label_key, row))) for row in rows), default=0)
    # A description is sentences; data is numbers and short labels.
    weight = sum(1 if len(str(cell)) < 25 else 0.2 for row in full_rows for cell in row)
    return (
        2 * matches > len(known_keys),
        len(full_rows) > 1,
        _ABOUT_WORDS.isdisjoint(name_words(sheet.name)),
        (weight + 0.01 * sum(map(len, rows))) * sheet.height / max(len(rows), 1),
    )


def _fill_merged(stored: np.ndarray, merges: list[tuple[int, int, int]]) -> np.ndarray:
    """Copy each merged cell's value down the rows that it covers, and return those rows."""
    is_filled = np.zeros(len(stored), bool)
    for top, column, bottom in merges:
        if 0 <= top < len(stored) and 0 <= column < stored.shape[1]:
            stored[top + 1 : bottom + 1, column] = stored[top, column]
            is_filled[top + 1 : bottom + 1] = True
    return is_filled


def _as_cells(values: np.ndarray) -> Cells:
    stored, texts = values.copy(), []
    for place, value in enumerate(values):
        if type(value) is float and value.is_integer() and abs(value) < 1e18:
            stored[place] = value = int(value)
        elif type(value) is bool:
            value = "TRUE" if value else "FALSE"
        elif type(value).__name__ == "CellError":
            stored[place] = value = value.value
        texts.append(None if value is None else str(value) or None)
    return Cells(pa.chunked_array([pa.array(texts, pa.string())]), stored)


def _check_archive(archive: zipfile.ZipFile) -> None:
    """Refuse what would exhaust memory: a sheet is loaded as a full rectangle of cells."""
    parts = {part.filename: part for part in archive.infolist()}
    if any(part.flag_bits & 1 for part in parts.values()):
        raise InputError(_PROTECTED)
    if "xl/workbook.xml" not in parts and "content.xml" not in parts:
        raise InputError(
            "This is a zip archive or a document, not an xlsx or ods workbook. "
            "Unpack it, or save the table as xlsx or CSV."
        )
    limits.check_unpacked_size(sum(part.file_size for part in parts.values()))
    if "content.xml" in parts:
        _check_ods_range(archive)
    for name, part in parts.items():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            _check_xlsx_range(archive, part)


def _blocks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """Yield a part of the archive in blocks that end between two tags."""
    with archive.open(name) as file:
        rest = b""
        while block := file.read(2**21):
            whole, bracket, last = (rest + block).rpartition(b"<")
            rest = bracket + last[:1000]
            yield whole


def _check_xlsx_range(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> None:
    width = height = 0
    for block in _blocks(archive, part.filename):
        cells = _FILLED_CELL.findall(block)
        # Formatting stretches the declared range, so it is believed only of a very large sheet.
        if not height and part.file_size > 8 * limits.MAX_SHEET_CELLS:
            cells += _DECLARED_RANGE.findall(block[:2000])
        if cells:
            width = max(width, *map(_column_number, {letters for letters, _ in cells}))
            height = max(height, int(cells[-1][1]))
            _check_range(height, width)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _check_ods_range(archive: zipfile.ZipFile) -> None:
    row = column = width = 0
    for block in _blocks(archive, "content.xml"):
        for tag, attributes in _ODS_PART.findall(block):
            repeat = _ODS_REPEAT.search(attributes)
            count = int(repeat[1]) if repeat else 1
            if tag == b"table":
                row = width = 0
            elif tag == b"table-row":
                row, column = row + count, 0
            else:
                column += count
                if b"value-type" in attributes:
                    width = max(width, column)
                    _check_range(row, width)


def _check_range(height: int, width: int) -> None:
    if height * width > limits.MAX_SHEET_CELLS:
        raise InputError(
            f"A sheet's cells reach row {height:,} and column {width:,}, over the limit of "
            f"{limits.MAX_SHEET_CELLS:,} cells. Delete stray cells far from the table, "
            "or save the sheet as CSV."
        )
