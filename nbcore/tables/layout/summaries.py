"""Recognise totals and notes, in any language: by arithmetic, and by how a row fits its columns."""

import re
from dataclasses import dataclass

import numpy as np

from nbcore.tables.cells.cell_types import CellType, type_of
from nbcore.tables.cells.numbers import find_numbers
from nbcore.tables.grid import Grid, as_mask, is_blank
from nbcore.tables.layout.arithmetic import Sums
from nbcore.tables.layout.profiles import TOTAL_WORD, Fit, Profile, Row, profiles_of

_REMARK = re.compile(r"[*#©†`]+\s*\S+ |`{3}|[-=_+|]{4}|\(\d+ \w.*\)$|\w+( \w+)?\s*:( |$)|.*:$")
_MEAN_WORD = re.compile(r"(?i)(?:average|avg|mean|media|promedio|moyenne|mittelwert|среднее):?")
_TAIL_ROWS = 20
_MOST_SUMMED_COLUMNS = 8
_MOST_SUSPECTS = 5_000
_FEWEST_FILLED_DOWN = 3
_UNLIKELY = 1e-3  # a row whose numbers would match the sums this seldom by chance is a total
_ODDITY = 0.05  # how much each other sign that a row is no record lowers that chance


@dataclass(frozen=True)
class _Shape:
    """How one row sits in the table's columns."""

    fits: dict[int, Fit]  # for the columns that most rows fill
    labels: list[Fit]  # for those of them that hold no numbers
    aliens: int  # cells in any column that cannot be its values
    filled: int
    is_sparse: bool
    has_figures: bool
    is_named_as_total: bool
    is_sentence: bool  # one cell, which reads like a heading or a remark
    may_be_balance: bool  # among dated records, a sparse row with words that no other has

    @property
    def signs(self) -> int:
        """Count the signs in its labels that a row is no record."""
        is_new = self.aliens or (Fit.NEW in self.labels and Fit.POSSIBLE not in self.labels)
        return bool(is_new) + self.is_named_as_total


class _Records:
    """What the table's records are like, judged from its first and last rows."""

    def __init__(self, table: Grid) -> None:
        rows = table.rows(0, 60) + table.rows(max(60, len(table) - 100), len(table))
        counts = np.array([len(row) - row.count("") for row in rows])
        self.width = int(np.quantile(counts, 0.75, method="higher"))
        self.fewest = np.quantile(counts, 0.3, method="higher")
        self.profiles: dict[int, Profile] = profiles_of(rows, counts >= 0.7 * self.width)
        self.usual = [c for c, p in self.profiles.items() if 2 * p.counts.total() > len(rows)]
        self.usual = self.usual or list(self.profiles)
        self.numbers = [c for c, p in self.profiles.items() if p.cell_type is CellType.NUMBER]
        self.are_dated = any(p.cell_type is CellType.DATE for p in self.profiles.values())

    def filled(self, table: Grid) -> np.ndarray:
        """Count each row's cells in the columns that most rows fill."""
        counts = np.full(len(table), len(self.usual), np.int8)
        for text in (table.columns[column].text for column in self.usual):
            counts -= as_mask(text.is_null())
        return counts

    def shape(self, row: Row, follows_gap: bool) -> _Shape:
        fits = {column: profile.fit(row[column]) for column, profile in self.profiles.items()}
        filled = [column for column, cell in enumerate(row) if cell]
        is_sentence = False
        if len(filled) == 1 and self.width > 1 and type_of(cell := row[filled[0]]) is CellType.WORD:
            profile, is_remark = self.profiles.get(filled[0]), bool(_REMARK.match(cell))
            if profile and profile.words >= 3:  # it may be a message that has no label yet
                is_sentence = follows_gap and is_remark
            elif profile and profile.counts[cell.casefold()] <= 1:
                is_long = len(cell.split()) >= profile.words + 2 and (follows_gap or self.width > 2)
                is_closed = profile.holds_values or profile.repeats
                is_sentence = is_remark or is_long or (is_closed and self.width > 2)
            is_sentence |= profile is None and filled[0] < min(self.profiles)
        uses = [
            profile.counts[row[column].casefold()]
            for column, profile in self.profiles.items()
            if len(profile.counts) > 1 and type_of(row[column]) is CellType.WORD
        ]
        is_sparse = len(filled) < self.fewest
        return _Shape(
            {column: fits[column] for column in self.usual},
            [fits[column] for column in self.usual if column not in self.numbers],
            list(fits.values()).count(Fit.ALIEN),
            len(filled),
            is_sparse,
            any(fits[column] is Fit.KNOWN for column in self.numbers),
            any(TOTAL_WORD.search(cell) or _MEAN_WORD.fullmatch(cell) for cell in row[:40]),
            is_sentence,
            self.are_dated and is_sparse and max(uses, default=0) == 1,
        )


def summaries_and_notes(table: Grid) -> np.ndarray:
    """Mark the rows that are no records: totals and headings anywhere, and notes below the data."""
    is_aside, end = np.zeros(len(table), bool), len(table)
    if end < 2 or not (records := _Records(table)).profiles:
        return is_aside
    follows_gap = np.diff(table.row_numbers, prepend=table.row_numbers[0]) > 1
    follows_gap &= follows_gap.sum() <= max(5, end / 4)  # or else every record is spaced out
    sums = Sums([table.columns[column] for column in records.numbers[:_MOST_SUMMED_COLUMNS]])
    filled = records.filled(table)
    is_sparse = filled < min(records.fewest, len(records.usual), len(records.numbers) + 2)
    is_suspect = is_sparse & (is_sparse.sum() <= _MOST_SUSPECTS)
    ends_page = np.roll(follows_gap, -1) & (follows_gap.sum() <= _MOST_SUSPECTS / 10)
    is_suspect |= ends_page
    if end <= _MOST_SUSPECTS:
        is_suspect |= sums.could_be_sums()

    tail = max(end - _TAIL_ROWS, 1)
    last_rows, shapes = table.rows(tail, end), {}
    starts = dict.fromkeys(("table", "group", "sparse row"), 0)  # where a sum may begin
    for place in [*np.flatnonzero(is_suspect[:tail]).tolist(), *range(tail, end)]:
        is_judged = place >= tail or filled[place] <= 1 or ends_page[place]
        if is_judged or sums.is_near(place, {*starts.values()}):
            row = last_rows[place - tail] if place >= tail else table.rows(place, place + 1)[0]
            is_set_off = bool(follows_gap[place] or is_aside[place - 1])
            shape = shapes[place] = records.shape(row, follows_gap[place])
            is_aside[place] = (
                shape.is_sentence
                or _is_foreign(shape)
                or (
                    (is_set_off or _is_worth_adding_up(shape, sums, place, end))
                    and _is_total(shape, sums, place, end, starts, is_set_off)
                )
            )
        if is_aside[place]:
            sums.leave_out(place)
            starts["group"] = place + 1
        starts["sparse row"] = place + 1 if is_sparse[place] else starts["sparse row"]

    # A row that merely looks odd goes only with all below it, and after a total or an empty row.
    for place in range(end - 1, tail - 1, -1):
        if not (is_aside[place] or _is_unlike_records(shapes[place])):
            break
        if is_aside[place] or follows_gap[place] or _is_plainly_no_record(shapes[place]):
            is_aside[place:] = True
    first = records.shape(table.rows(0, 1)[0], follows_gap=False)
    is_aside[0] = (is_aside[0] and not first.has_figures) or _sums_up_all_below(first, sums, end)
    return is_aside & ~is_aside.all()


def _sums_up_all_below(first: _Shape, sums: Sums, end: int) -> bool:
    """Whether the first row is a statement's balance, or a total as statistics offices put it."""
    may_be_total = Fit.KNOWN not in first.labels
    is_possible = end > 5 and (may_be_total or first.may_be_balance)
    if not (is_possible and _is_worth_adding_up(first, sums, 0, end)):
        return False
    turned, place = sums.upside_down(), end - 1
    if first.may_be_balance and (
        turned.is_opening_balance(place) or _ODDITY * turned.as_balance(place) < _UNLIKELY
    ):
        return True
    return may_be_total and _is_total(first, turned, place, end + 2, {"group": 0}, False)


def _is_worth_adding_up(shape: _Shape, sums: Sums, place: int, end: int) -> bool:
    """Spare a large file from being parsed twice for a row that looks like any other."""
    is_bare = shape.is_sparse and Fit.KNOWN not in shape.labels
    is_odd = shape.signs > 0 or is_bare or shape.may_be_balance
    return shape.has_figures and (end <= _MOST_SUSPECTS or is_odd or sums.towers(place))


def _is_total(
    shape: _Shape, sums: Sums, place: int, end: int, starts: dict[str, int], is_set_off: bool
) -> bool:
    """Weigh how well a row's numbers sum up those above against how much it is like a record."""
    if not shape.has_figures:
        return False
    marks = shape.signs + is_set_off
    is_last = place >= end - (_TAIL_ROWS if marks else 2)
    odds = _ODDITY ** (marks + shape.is_sparse) * (1 if is_last else 10)
    if all(fit is Fit.KNOWN for fit in shape.labels) and not shape.is_sparse:
        odds *= 1_000
    is_marked = bool(marks or starts["group"])
    fewest = 3 - is_marked - (is_marked and shape.is_sparse)
    chances = [
        sums.as_total(place, start, fewest, is_marked, is_last) for start in {*starts.values()}
    ]
    chances += [sums.as_statistic(place)] if is_last and is_set_off else []
    chances += [sums.as_balance(place)] if is_last and shape.is_sparse else []
    is_opening = is_last and shape.may_be_balance and sums.is_opening_balance(place)
    return is_opening or odds * min(chances) < _UNLIKELY


def _is_unlike_records(shape: _Shape) -> bool:
    """Whether few of a row's cells fit, and it is not just a record that is unfinished or dirty."""
    fits = list(shape.fits.values())
    fitting = sum(fit >= Fit.NEW for fit in fits)
    is_whole, is_clean = Fit.BLANK not in fits, not shape.aliens and fitting > 1
    starts_a_record = fits[0] is Fit.KNOWN or (fits[0] >= Fit.NEW and (is_whole or is_clean))
    return (_is_bare(shape) or 2 * fitting < len(fits)) and not starts_a_record


def _is_foreign(shape: _Shape) -> bool:
    """Whether a row has cells of another kind throughout, as a printed page's footer has."""
    starts_oddly = next(iter(shape.fits.values())) is Fit.ALIEN
    return starts_oddly and shape.aliens > 1 and max(shape.labels, default=Fit.KNOWN) <= Fit.NEW


def _is_bare(shape: _Shape) -> bool:
    """Whether a row has a word or two in place of the labels that a record has."""
    return shape.labels.count(Fit.BLANK) >= 2 and Fit.KNOWN not in shape.labels


def _is_plainly_no_record(shape: _Shape) -> bool:
    starts_oddly = next(iter(shape.fits.values())) in (Fit.BLANK, Fit.ALIEN)
    has_word = any(fit is not Fit.BLANK for fit in shape.labels)
    is_closing = _is_bare(shape) and starts_oddly and has_word and shape.filled > 1
    return shape.is_sparse and (shape.aliens > 0 or is_closing)


def filled_down(table: Grid) -> np.ndarray:
    """Mark the last rows if they hold only a dragged formula's result, or a row number."""
    end = len(table)
    last = table.rows(end - 1, end)[0] if end else []
    empty = [cells for cells, cell in zip(table.columns, last, strict=False) if not cell]
    if len(empty) < max(2, len(last) / 2):
        return np.zeros(end, bool)
    has_data = ~np.all([is_blank(cells.text) for cells in empty], axis=0)
    start = end - int(has_data[::-1].argmax())
    if end - start < _FEWEST_FILLED_DOWN or has_data[:start].mean() < 0.9:
        return np.zeros(end, bool)
    filled = [(cells, cell) for cells, cell in zip(table.columns, last, strict=True) if cell]
    steps = np.diff(find_numbers(filled[0][0][start - 1 :]).ways.values)
    # A formula stands right of its inputs, and gives one of the words that it gives above.
    is_formula = filled[0][0] is not table.columns[0] and all(
        len(cells.text[start:].unique()) == 1
        and len(above := cells.text[:start].unique()) > 1
        and (type_of(cell) is not CellType.WORD or cell in above.to_pylist())
        for cells, cell in filled
    )
    return (np.arange(end) >= start) & (is_formula or (len(filled) == 1 and (steps == 1).all()))
