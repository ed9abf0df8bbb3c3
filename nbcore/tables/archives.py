"""Measure an xlsx or ods workbook before it is loaded, and refuse one that would not fit."""

import re
import zipfile
from collections.abc import Iterator

from nbcore.errors import InputError
from nbcore.tables import limits

PROTECTED = "The workbook is password-protected. Save a copy without the password, and use that."
_DECLARED_RANGE = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^>/]*>(?!</)')
_ODS_PART = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[ />])([^>]*)>")
_ODS_REPEAT = re.compile(rb'-repeated="(\d+)"')


def check_archive(archive: zipfile.ZipFile) -> None:
    """Refuse what would exhaust memory: a sheet is loaded as a full rectangle of cells."""
    parts = {part.filename: part for part in archive.infolist()}
    if any(part.flag_bits & 1 for part in parts.values()):
        raise InputError(PROTECTED)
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
