"""Read the sheet that holds the table from an xlsx, xls or ods workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Collection
from datetime import timedelta
from functools import partial

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from nbcore.errors import InputError
from nbcore.tables import limits
from nbcore.tables.archives import PROTECTED, check_archive
from nbcore.tables.changes import Change, some_of
from nbcore.tables.grid import Cells, Grid
from nbcore.tables.labels import label_key, name_words, vocabulary
from nbcore.tables.options import ReadOptions

_DAMAGED = "The workbook is cut off or damaged. Download or save it again."
_ABOUT_WORDS = vocabulary(
    "about codebook cover description dictionary glossary info instructions legend lookup "
    "metadata notes pivot readme summary variables"
)
_ODS_DURATION = re.compile(r"^PT(\d+)H(\d\d)M(\d\d)S$")
_LOOKUP_NAMES = vocabulary("lists lookups ref")


def read_workbook(data: bytes, wanted: str | None, known_names: Collection[str]) -> Grid:
    is_ods = False
    try:
        if data.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            check_archive(archive)
            is_ods = "content.xml" in archive.namelist()
        elif "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError(PROTECTED)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        load = partial(book.get_sheet_by_name, load_merged_cells=not is_ods)
        sheet, names = _choose_sheet(book, load, wanted, known_names)
        limits.check_shape(0, sheet.width)
        rows = sheet.to_python(preserve_errors=True, empty_as_none=True)
    except PasswordError:
        raise InputError(PROTECTED) from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError) as error:
        raise InputError(_DAMAGED) from error
    if not rows or sheet.start is None:
        raise InputError(f'The sheet "{sheet.name}" is empty. Choose a sheet that holds a table.')

    stored = np.array(rows, dtype=object)
    top = sheet.start[0]
    merges = np.array([] if is_ods else sheet.merged_cell_ranges, int).reshape(-1, 2, 2)
    merged_rows = _fill_merged(stored, merges - sheet.start)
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
    book: CalamineWorkbook,
    load: Callable[[str], CalamineSheet],
    wanted: str | None,
    known_names: Collection[str],
) -> tuple[CalamineSheet, tuple[str, ...]]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    if wanted is not None:
        for name in sorted(names, key=lambda name: name != wanted):
            if label_key(name) == label_key(wanted):
                return load(name), names
        raise InputError(f'There is no sheet "{wanted}". Choose one of: {", ".join(names)}.')
    shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or names
    if not shown:
        raise InputError("The workbook has no sheet with cells. Choose one that holds a table.")
    keys = {label_key(name) for name in known_names}
    return max(map(load, shown), key=lambda s: _promise(s, keys)), names


def _promise(sheet: CalamineSheet, known_keys: set[str]) -> tuple[bool, bool, float]:
    """Rank a sheet: a table, with the expected columns, and with many cells for its name."""
    rows = [[cell for cell in row if cell != ""] for row in sheet.to_python(nrows=50)]
    full_rows = [row for row in rows if len(row) > 1]
    matches = max((len(known_keys & set(map(label_key, row))) for row in rows), default=0)
    # A description is sentences; data is numbers and short labels.
    weight = sum(1 if len(str(cell)) < 25 else 0.2 for row in full_rows for cell in row)
    words = name_words(sheet.name)
    is_aside = not _ABOUT_WORDS.isdisjoint(words) or " ".join(words) in _LOOKUP_NAMES
    standing = 0.03 if is_aside else 1
    return (
        2 * matches > len(known_keys),
        len(full_rows) > 1,
        (weight + 0.01 * sum(map(len, rows))) * sheet.height / max(len(rows), 1) * standing,
    )


def _fill_merged(stored: np.ndarray, merges: np.ndarray) -> np.ndarray:
    """Copy each merged cell's value down the rows that it covers, and return those rows."""
    is_filled = np.zeros(len(stored), bool)
    for (top, column), (bottom, _) in merges:
        if 0 <= top < len(stored) and 0 <= column < stored.shape[1]:
            stored[top + 1 : bottom + 1, column] = stored[top, column]
            is_filled[top + 1 : bottom + 1] = True
    return is_filled


def _as_cells(values: np.ndarray) -> Cells:
    stored = np.array([_plain(value) for value in values], dtype=object)
    return Cells(pa.chunked_array([pa.array(map(_as_text, stored), pa.string())]), stored)


def _as_text(value: object) -> str | None:
    if isinstance(value, timedelta) and value >= timedelta():
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, str):  # an ods duration of a day or more comes as PT26H30M00S
        return _ODS_DURATION.sub(r"\1:\2:\3", value) if value[:2] == "PT" else value or None
    return None if value is None else str(value).upper() if type(value) is bool else str(value)


def _plain(value: object) -> object:
    if type(value) is float:
        return int(value) if value.is_integer() and abs(value) < 1e18 else value
    return value.value if isinstance(value, CellError) else value
