"""Give each column its Reading, its values and its role. A trained Reading is only applied."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from nbcore.errors import InputError
from nbcore.progress import part, steps
from nbcore.tables.cells import amounts, words
from nbcore.tables.cells.cell_types import find_values
from nbcore.tables.cells.conventions import TwoWays, settle
from nbcore.tables.cells.dates import (
    WrittenDates,
    find_dates,
    guess_dates,
    monthly_order,
    read_dates,
)
from nbcore.tables.cells.missing import (
    MARKERS,
    MAYBE_MISSING,
    markers_that_are_labels,
    without_markers,
)
from nbcore.tables.cells.numbers import WrittenNumbers, find_numbers
from nbcore.tables.cells.reading import Reading, Remark
from nbcore.tables.cells.units import is_unit
from nbcore.tables.changes import Change, Effect
from nbcore.tables.grid import Cells, as_mask, cells_at, sample_of
from nbcore.tables.limits import MAX_LISTED_CHANGES
from nbcore.tables.options import ReadOptions
from nbcore.tables.schema import Column, Role
from nbcore.tables.schema.names import is_named_as_code
from nbcore.tables.schema.roles import role_of
from nbcore.tables.table import Doubt
from nbcore.threads import Result, on_spare_cores
from nbcore.whole_numbers import are_whole

CHOSEN, DECLARED = "You chose this type.", "The file says so."
_TICKED = "It is ticked for yes and left blank for no."
_UNSETTLED = "Day and month cannot be told apart until you choose."
_LEAST_READ = 0.2  # the share of its values that a chosen type must keep
_ROWS_FOR_THREADS = 20_000
_IS_POINT = {".": True, ",": False}

Written: TypeAlias = WrittenNumbers | WrittenDates


@dataclass(frozen=True)
class RawColumn:
    """A column as the file has it, with whatever is already decided about it."""

    name: str
    cells: Cells | pd.Series  # a Series where the format itself says: numbers, or dates
    row_numbers: np.ndarray
    role: Role | None = None
    reason: str = ""
    unit: str = ""
    trained: Reading = field(default_factory=Reading)
    has_exact_labels: bool = False

    @property
    def text(self) -> pa.ChunkedArray:
        if isinstance(self.cells, Cells):
            return self.cells.text
        values = pa.chunked_array([pa.array(self.cells, from_pandas=True)])
        if self.cells.dtype.kind == "f" and are_whole(self.cells.dropna().to_numpy()):
            values = values.cast(pa.int64())
        return values.cast(pa.string())


@dataclass(frozen=True)
class TypedColumn:
    values: pd.Series
    column: Column
    changes: tuple[Change, ...] = ()
    doubt: Doubt | None = None
    decimal: str = ""  # the mark that this file's own cells have


def type_columns(columns: Sequence[RawColumn], options: ReadOptions) -> list[TypedColumn]:
    def each(work: Callable[[int], Result]) -> list[Result]:
        run = on_spare_cores if len(columns[0].row_numbers) > _ROWS_FOR_THREADS else map
        results = run(work, range(len(columns)))
        with part(0.5):
            return [result for _, result in zip(steps(columns), results, strict=True)]

    found = each(lambda j: _find(columns[j]))
    numbers = {j: w for j, w in enumerate(found) if isinstance(w, WrittenNumbers)}
    dates = {j: w for j, w in enumerate(found) if isinstance(w, WrittenDates)}
    trained = [raw.trained for raw in columns]
    marks = [
        (w.ways, _IS_POINT.get(trained[j].decimal), trained[j].strays) for j, w in numbers.items()
    ]
    orders = [(w.ways, trained[j].day_first, trained[j].strays) for j, w in dates.items()]
    settled = settle(marks, _IS_POINT.get(options.decimal or "")) + settle(
        orders, options.day_first
    )
    usual = dict(zip([*numbers, *dates], settled, strict=True))

    def finish(j: int) -> TypedColumn:
        if j in numbers:
            return _as_numbers(columns[j], numbers[j], usual[j], options)
        return _as_dates(columns[j], dates[j], usual[j]) if j in dates else _as_words(columns[j])

    return each(finish)


def _find(raw: RawColumn) -> Written | None:
    """Find the column's numbers or dates, if that is what it holds or is meant to hold."""
    kind, cells = raw.trained.kind, raw.cells
    if not kind and raw.role not in (None, Role.FLAG, Role.CONSTANT):
        kind = "date" if raw.role is Role.DATE else "number" if raw.role.is_amount else "labels"
    if kind not in ("", "number", "date"):
        return None
    if isinstance(cells, pd.Series):
        is_dates, ways = cells.dtype.kind == "M", TwoWays(cells.to_numpy())
        if not kind or is_dates == (kind == "date"):
            return WrittenDates(ways) if is_dates else WrittenNumbers(ways)
        cells = Cells(raw.text)
    if kind == "date":
        return find_dates(cells, raw.trained.language or None)
    return find_numbers(cells) if kind else find_values(cells, raw.name, is_named_as_code(raw.name))


def _as_numbers(
    raw: RawColumn, written: WrittenNumbers, point: bool | None, options: ReadOptions
) -> TypedColumn:
    ways, remarks = written.ways, []
    shown = raw.cells.number_format if isinstance(raw.cells, Cells) else ""
    reading = raw.trained if raw.trained.kind else amounts.guess_amounts(written, shown)
    if not reading.unit and raw.trained.kind:
        reading = amounts.guess_unit(written, reading, shown)
        why = "with a unit that the training data did not have, read as written"
        remarks += [Remark(written.have(reading.unit), why)] if reading.unit else []
    elif not reading.unit and (unit := _declared_unit(raw, shown)):
        reading = replace(reading, unit=unit)
    if ways.rival_values is not None and options.decimal:
        reading = replace(reading, is_whole=False)
    is_open = point is None and ways.rival_values is not None and not reading.is_whole
    if is_open:
        point = amounts.likely_point(ways, reading.unit, options.separator)
    decimal: Literal["", ".", ","] = "" if point is None else "." if point else ","
    reading = replace(reading, decimal=decimal, strays=ways.against(point))
    if isinstance(raw.cells, pd.Series):  # it has been read already
        values = ways.values
    else:
        values, more = amounts.read_amounts(written, reading)
        remarks += more
    typed = _typed(
        raw, values.astype(np.int64, copy=False) if are_whole(values) else values, reading, remarks
    )
    if not raw.trained.kind and _are_labels(raw, typed):
        is_guess = typed.column.role not in (Role.IDENTIFIER, Role.CATEGORY)
        return _as_words(
            raw if is_guess else replace(raw, role=typed.column.role, reason=typed.column.reason)
        )
    if is_open and point is None:
        return replace(typed, doubt=_doubt(raw, ways, "decimal"))
    return replace(typed, decimal=decimal if ways.against(None) or ways.doubtful.any() else "")


def _declared_unit(raw: RawColumn, number_format: str) -> str:
    """Return the unit in a row of units, in a name such as "Mass (kg)" or in a cell's format."""
    in_name = re.findall(r"[(\[]([^()\[\]]+)[)\]]$", raw.name)
    in_format = re.findall(r'(?<=\[\$)[^\]-]+|(?<=")[^"]+(?=")|[€£¥₽]', number_format)
    units = map(str.strip, (raw.unit, *in_name, *in_format))
    return next((unit for unit in units if unit not in ("", "%") and is_unit(unit)), "")


def _are_labels(raw: RawColumn, typed: TypedColumn) -> bool:
    """Whether numbers turn out to be codes, ticks with a 1, or a flag's two labels."""
    role, values = typed.column.role, typed.values
    if role is Role.CONSTANT:
        return values.max() == 1 and words.has_many_blanks(raw.text)
    if raw.role is Role.FLAG:
        return not values.dropna().isin([0, 1]).all()
    return role in (Role.IDENTIFIER, Role.CATEGORY)


def _as_dates(raw: RawColumn, written: WrittenDates, day_first: bool | None) -> TypedColumn:
    ways = written.ways
    day_first = monthly_order(ways, raw.name) if day_first is None else day_first
    doubt = _doubt(raw, ways, "day_first") if day_first is None and ways.doubtful.any() else None
    if doubt and raw.reason in ("", CHOSEN, DECLARED) and not raw.trained.kind:
        return replace(
            _as_words(replace(raw, role=Role.IDENTIFIER, reason=_UNSETTLED)), doubt=doubt
        )
    reading = raw.trained if raw.trained.kind else guess_dates(written)
    reading = replace(reading, day_first=day_first, strays=ways.against(day_first))
    values, remarks = read_dates(written, reading)
    return replace(_typed(raw, values, reading, remarks), doubt=doubt)


def _as_words(raw: RawColumn) -> TypedColumn:
    text, reading, own_roles = raw.text, raw.trained, (Role.TEXT, Role.IDENTIFIER)
    if reading.kind in ("text", "serial"):
        return _typed(raw, words.read_text(text, reading), reading)
    sample = sample_of(text)
    # Labels are cleaned one by one, which would be slow for text and identifiers.
    is_wordy = len(set(sample)) > 0.9 * len(sample) or len("".join(sample)) > 25 * len(sample)
    if raw.role in own_roles or (is_wordy and not raw.role):
        reading = words.guess_text(text, raw.name)
        typed = _typed(raw, words.read_text(text, reading), reading)
        if typed.column.role is Role.IDENTIFIER and "".join(sample).replace(".", "").isdigit():
            reading = replace(reading, kind="serial")
            if (values := words.read_text(text, reading)).dtype.kind == "i":
                return TypedColumn(values, replace(typed.column, reading=reading))
        if typed.column.role in own_roles:
            return typed
    typed = _as_labels(raw, text)
    if typed.column.role in own_roles:
        return _as_words(replace(raw, role=typed.column.role, reason=typed.column.reason))
    return typed


def _as_labels(raw: RawColumn, text: pa.ChunkedArray) -> TypedColumn:
    written, reading = words.WrittenLabels.of(text), raw.trained
    if not reading.kind:
        reading = _guess_labels(raw, written, text)
    if reading.kind == "ticks":
        values, remarks = words.read_ticks(written, raw.name)
        raw = replace(raw, role=Role.FLAG, reason=raw.reason or _TICKED)
    else:
        values, remarks = words.read_labels(written, reading)
    if raw.reason == DECLARED and len(values.categories) == 2 and not raw.trained.kind:
        raw = replace(raw, role=Role.FLAG)
    is_empty = not len(values.categories) and not raw.role  # nothing is learned from it
    return _typed(raw, values, Reading() if is_empty else reading, remarks)


def _guess_labels(raw: RawColumn, written: words.WrittenLabels, text: pa.ChunkedArray) -> Reading:
    if raw.has_exact_labels:
        return Reading(
            "labels", kept_markers=tuple(sorted(MARKERS & {*written.labels} - {"", "?"}))
        )
    if raw.reason == DECLARED:
        return words.guess_labels(
            written, tuple(sorted(MAYBE_MISSING.intersection(written.labels)))
        )
    if raw.role in (None, Role.FLAG) and words.are_ticks(written, text, raw.name):
        return Reading("ticks")
    return words.guess_labels(written, markers_that_are_labels(written.labels, raw.name))


def _typed(
    raw: RawColumn,
    values: np.ndarray | pd.Series | pd.Categorical,
    reading: Reading,
    remarks: Sequence[Remark] = (),
) -> TypedColumn:
    series = pd.Series(values, name=raw.name, copy=False)
    role, reason = (raw.role, raw.reason) if raw.role else role_of(series)
    remarks = [*remarks, *_lost_cells(raw, series, reading)]
    changes = tuple(_change(raw, remark, series) for remark in remarks if remark.cells.any())
    lost, read = sum(c.count for c in changes if c.effect is Effect.MISFIT), series.count()
    if raw.reason == CHOSEN and not raw.trained.kind and read < _LEAST_READ * (read + lost):
        raise InputError(
            f'"{raw.name}" cannot have the type {role}: {lost:,} of its {read + lost:,} values '
            f"cannot be read as a {reading.kind}. Choose another type."
        )
    return TypedColumn(
        series, Column(raw.name, role, reason, reading.unit or raw.unit, reading), changes
    )


def _lost_cells(raw: RawColumn, values: pd.Series, reading: Reading) -> list[Remark]:
    """Account for the cells that held something and are now missing."""
    is_missing = values.isna().to_numpy()
    had = raw.cells.text.null_count if isinstance(raw.cells, Cells) else raw.cells.isna().sum()
    if not is_missing.any() or (is_missing.sum() == had and reading.kind != "ticks"):
        return []
    is_lost = is_missing & as_mask(raw.text.is_valid())
    is_misfit = np.zeros_like(is_lost)
    if reading.kind in ("number", "date", "ticks"):
        is_misfit[is_lost] = as_mask(without_markers(raw.text.filter(is_lost)).is_valid())
    what = {"ticks": "a tick", "date": "a date"}.get(reading.kind, "a number")
    what += f" in {reading.unit}" * bool(reading.unit)
    return [
        Remark(is_misfit, f"not readable as {what}, read as missing", Effect.MISFIT),
        Remark(is_lost & ~is_misfit, "marked as having no value, read as missing", Effect.ROUTINE),
    ]


def _change(raw: RawColumn, remark: Remark, values: pd.Series) -> Change:
    listed = np.flatnonzero(remark.cells)[:MAX_LISTED_CHANGES]
    was = cells_at(raw.text, listed).fill_null("").to_pylist()
    now = values.iloc[listed].astype("str").fillna("").tolist()
    rows, count = raw.row_numbers[listed].tolist(), int(remark.cells.sum())
    return Change(remark.why, remark.effect, count, rows, was, now, raw.name)


def _doubt(raw: RawColumn, ways: TwoWays, option: Literal["decimal", "day_first"]) -> Doubt:
    place = int(ways.doubtful.argmax())
    return Doubt(raw.name, option, raw.text[place].as_py().strip(), int(raw.row_numbers[place]))
