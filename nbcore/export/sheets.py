"""A ranking as an Excel workbook or as CSV, in which no text can act as a formula."""

import io
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from pyarrow import csv

from nbcore.export.ranking import Progress, Ranking, unwatched
from nbcore.tables.schema import Column

MOST_EXCEL_CELLS = 4_000_000  # keeps a workbook within memory, and within one sheet's rows
_BLOCK_CELLS = 200_000
_FORMULA = r"^[\s\p{Z}\p{C}]*[-=+@＝＋－＠]|^[\t\r]"
_SIGNED_NUMBER = r"^ *[-+] ?\p{Sc}?[\d.,]*([eE][-+]?\d+)? ?[%\p{Sc}]? *$"


def to_csv(ranking: Ranking, progress: Progress = unwatched) -> bytes:
    """Write UTF-8 that Excel recognises, with semicolons where the file had decimal commas."""
    frame, has_commas = ranking.frame(), ranking.table.options.decimal == ","
    columns = []
    for place, (name, cells) in enumerate(frame.items()):
        if cells.dtype.kind in "iuf":
            text = pa.array(cells.round(10) if name in ranking.figures else cells).cast(pa.string())
            columns.append(pc.replace_substring(text, ".", ",") if has_commas else text)
        else:
            spelled = cells.map(_spelled, na_action="ignore") if cells.dtype == object else cells
            columns.append(_defused(pa.array(spelled.astype("str")).cast(pa.string())))
        progress((place + 1) / frame.shape[1])
    names = _defused(pa.array(map(str, frame.columns), pa.string())).to_pylist()
    file = io.BytesIO()
    file.write("\ufeff".encode())
    options = csv.WriteOptions(delimiter=";" if has_commas else ",")
    csv.write_csv(pa.table(columns, names=names), file, options)
    return file.getvalue()


def to_excel(ranking: Ranking, about: Sequence[str], progress: Progress = unwatched) -> bytes:
    """Write the list, and then a sheet of notes."""
    file, rows, table = io.BytesIO(), ranking.frame(), ranking.table
    described = dict(zip(table.original, table.schema.columns, strict=True))
    units = {}
    for name, column in described.items():
        read = table.frame[column.name]
        if column.role.is_amount and read.dtype.kind in "iuf" and rows[name].dtype.kind == "O":
            rows[name] = _as_read(rows[name], read.take(ranking.rows), column)
            units[str(name)] = "" if column.is_share else column.unit.replace('"', "")
    step = max(1, _BLOCK_CELLS // rows.shape[1])
    # In any other mode, XlsxWriter puts the user's rows in temporary files.
    with xlsxwriter.Workbook(
        file, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}
    ) as book:
        sheet = _sheet(book, "Ranked list", rows, ranking, units)
        for start in range(0, len(rows), step):
            block = rows.iloc[start : start + step]
            columns = [_cells(cells, described.get(name)) for name, cells in block.items()]
            for row, cells in enumerate(zip(*columns, strict=True), start + 1):
                sheet.write_row(row, 0, cells)
            progress(0.3 * (start + len(block)) / len(rows))  # closing the book takes the rest
        notes = book.add_worksheet("About")
        notes.set_column(0, 0, 110, book.add_format({"text_wrap": True, "valign": "top"}))
        for row, line in enumerate(about):
            _write_text(notes, row, 0, line)
    return file.getvalue()


def _sheet(
    book: Any, title: str, rows: pd.DataFrame, ranking: Ranking, units: dict[str, str]
) -> Any:
    sheet = book.add_worksheet(title)
    # Left to itself, `write` makes formulas and links of text that looks like them.
    sheet.add_write_handler(str, _write_text)
    timed = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
    for kind in pd.Timestamp, datetime:
        sheet.add_write_handler(
            kind,
            lambda sheet, row, column, moment, *_: sheet.write_datetime(
                row, column, moment, timed if moment.hour or moment.minute else None
            ),
        )
    bold = {"bold": True, "bottom": 1}
    headers = book.add_format(bold | {"bg_color": "#DDEFE4"}), book.add_format(bold)
    for j, (name, cells) in enumerate(rows.head(200).items()):
        style, longest = None, cells.astype("str").str.len().fillna(0).max()
        if name in ranking.figures:
            spelling = "0.0%" if ranking.figures[str(name)] else "#,##0.00"
            style, longest = book.add_format({"num_format": spelling}), 8
        elif unit := units.get(str(name)):  # the cell holds a number, and still shows its unit
            style, longest = book.add_format({"num_format": f'General" {unit}"'}), longest + 4
        sheet.set_column(j, j, min(50, max(longest + 2, len(str(name)) + 4)), style)
        _write_text(sheet, 0, j, str(name), headers[name not in ranking.names.values()])
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(rows), rows.shape[1] - 1)
    return sheet


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> Any:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would pass this on as XML
        return sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    return sheet.write_string(row, column, text, *style)


def _as_read(written: pd.Series, read: pd.Series, column: Column) -> pd.Series:
    """Return the amounts that were read, however spelled. Any other cell stays as it was."""
    amounts = read.to_numpy(np.float64, na_value=np.nan)
    cells, unread = amounts.astype(object), np.isnan(amounts)
    cells[unread] = _cells(written[unread], column)
    return pd.Series(cells, dtype=object)


def _cells(cells: pd.Series, column: Column | None) -> list[Any]:
    """Return a column's cells, with text that is a plain number as that number."""
    values = cells.to_numpy(object, copy=True)
    values[cells.isna().to_numpy()] = None
    if column and isinstance(cells.dtype, pd.StringDtype):
        mark = column.decimal or "."
        fraction = f"([{mark}][0-9]+)?" if column.role.is_amount else ""
        plain = cells.str.fullmatch(f"-?(0|[1-9][0-9]{{0,14}}){fraction}").to_numpy(bool)
        values[plain] = cells[plain].str.replace(mark, ".").to_numpy(np.float64)
    elif cells.dtype.kind in "iuf":  # Excel has no infinity, and would round a long id
        limit = np.inf if cells.dtype.kind == "f" else 10**15
        too_long = (cells.abs() >= limit).to_numpy(bool, na_value=False)
        values[too_long] = cells[too_long].astype("str").to_numpy()
    elif cells.dtype.kind == "m":
        return _cells(cells.astype("str"), column)
    elif cells.dtype == object:
        return [str(v) if isinstance(v, bytes | dict | list | np.ndarray) else v for v in values]
    elif cells.dtype.kind == "M" and cells.dt.tz:
        return _cells(cells.dt.tz_localize(None), column)
    return list(values)


def _spelled(value: object) -> str:
    """Write a workbook's cell as the workbook shows it: 7, and not 7.0."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _defused(text: pa.Array) -> pa.Array:
    """Put an apostrophe before text that a spreadsheet would run. A signed number is safe."""
    risky = pc.match_substring_regex(text, _FORMULA)
    if not pc.any(risky).as_py():
        return text
    risky = pc.and_not(risky, pc.match_substring_regex(text, _SIGNED_NUMBER))
    return pc.if_else(risky, pc.binary_join_element_wise("'", text, ""), text)
