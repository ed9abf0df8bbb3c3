"""Recognise rows that are no data: totals, statistics, notes, and formulas filled down too far."""

import re

import numpy as np
import pyarrow.compute as pc

from nbcore.tables.edges import is_blank
from nbcore.tables.grid import Grid, as_mask, cells_at
from nbcore.tables.header import RULED_LINE, Head, Row
from nbcore.tables.kinds import Kind, kind_of
from nbcore.tables.labels import shape_of
from nbcore.tables.numbers import read_numbers

_TOTAL_WORDS = (
    r"(?:grand |sub-? ?)?totals?|totale?s?|totaal|sum|summe|suma|gesamt(?:ergebnis|summe)?|"
    r"итого|всего"
)
_TOTAL_LABELS, _MEAN_WORDS = f"{_TOTAL_WORDS}|total general", "average|avg|mean"
_BARE_TOTAL = re.compile(rf"(?i)(?:{_TOTAL_LABELS}):?")
_TOTAL = re.compile(rf"(?i)^\s*(?:(?:{_TOTAL_WORDS})(?:[ :(].*)?|.* (?:sub)?total:?)\s*$")
_SUMMARY = re.compile(rf"(?i)(?:{_TOTAL_LABELS}|{_MEAN_WORDS}|median|count|overall):?")
_MEAN = re.compile(rf"(?i)(?:{_MEAN_WORDS}):?")
_STATISTIC = re.compile(r"(?i)(?:min|max|minimum|maximum|range|sd|std|st\.? ?dev\w*|all)[.:]?")
_REMARK = re.compile(
    r"(?i)[*#©†`]|-{3}|\(?\d+ (?:rows?|records?)\b|(?:sources?|notes?|fuente|quelle)\s*:|"
    r"(?:generated|exported|printed|end of|page \d|copyright|confidential|last updated)\b"
)
_TAIL_ROWS = 20
_FEWEST_FILLED_DOWN = 3


def footer_start(table: Grid, head: Head) -> int:
    """Return where the totals and notes below the data begin."""
    end, start = len(table), max(len(table) - _TAIL_ROWS, 1)
    rows = dict(enumerate(table.rows(start, end), start))
    numbers = table.row_numbers
    is_spaced_out = end > 1 and numbers[-1] - numbers[0] - end > max(5, end / 10)
    is_sure = True  # a row that merely looks odd goes only if a total or an empty row is above it
    for place, row in reversed(rows.items()):
        top = place
        while top > start and _label_of(rows[top - 1]) is not None:
            top -= 1
        gaps = np.diff(numbers[max(start, place - 4) - 1 : place + 1]) > 1
        if _is_total(row, table, place, top, head):
            is_sure = True
        elif not _is_note(row, head, bool(gaps.any())):
            in_a_list = top < place or _label_of(rows.get(place + 1, [""])) is not None
            if not ((in_a_list and _is_statistic(row, head)) or _is_unlike_data(row, head)):
                break
            is_sure = False
        is_sure |= gaps[-1] and not is_spaced_out
        end = place if is_sure else end
    return end


def filled_down_start(table: Grid) -> int:
    """Return where the rows begin that hold only a dragged formula's result, or a row number."""
    last = table.rows(len(table) - 1, len(table))[0] if len(table) else []
    empty = [cells for cells, cell in zip(table.columns, last, strict=False) if not cell]
    if len(empty) < max(2, len(last) / 2):
        return len(table)
    has_data = ~np.all([is_blank(cells.text) for cells in empty], axis=0)
    start = len(table) - int(has_data[::-1].argmax())
    if len(table) - start < _FEWEST_FILLED_DOWN or has_data[:start].mean() < 0.9:
        return len(table)
    filled = [(cells, cell) for cells, cell in zip(table.columns, last, strict=True) if cell]
    if len(filled) == 1 and (np.diff(read_numbers(filled[0][0][start - 1 :]).values) == 1).all():
        return start
    # A formula stands right of its inputs, and gives one of the words that it gives above.
    is_formula = filled[0][0] is not table.columns[0] and all(
        len(cells.text[start:].unique()) == 1
        and len(above := cells.text[:start].unique()) > 1
        and (kind_of(cell) is not Kind.WORD or cell in above.to_pylist())
        for cells, cell in filled
    )
    return start if is_formula else len(table)


def subtotals(table: Grid, head: Head) -> np.ndarray:
    """Mark rows such as "North Total" in mid-table, whose other labels are all blank."""
    labels = _label_columns(head)
    is_subtotal = np.zeros(len(table), bool)
    texts = [table.columns[column].text for column in labels]
    if sum(text.null_count > 0 for text in texts) < max(len(labels) - 1, 1):
        return is_subtotal
    filled = sum(as_mask(text.is_valid()).view(np.int8) for text in texts)
    sparse_rows = np.flatnonzero(np.less_equal(filled, 1))
    for column in {*labels, min(head.profiles)}:
        others, text = len(labels) - (column in labels), table.columns[column].text
        if head.profiles[column].words >= 3 or not others:
            continue
        suspects = sparse_rows[np.take(filled, sparse_rows) == (column in labels)]
        places = suspects[
            as_mask(pc.match_substring_regex(cells_at(text, suspects), _TOTAL.pattern))
        ]
        if not len(places):
            continue
        # A plan named Total also stands in full rows, and Colgate Total adds nothing up.
        in_full_rows = text.filter(np.greater(filled, column in labels)).unique()
        places = places[~as_mask(pc.is_in(cells_at(text, places), in_full_rows))]
        if len(places) and (others > 1 or _adds_up(table, places[0], places[0])):
            is_subtotal[places] = True
    return is_subtotal


def _label_columns(head: Head) -> list[int]:
    """The columns that a row of data fills and a total leaves blank: all but the numbers."""
    return [place for place in head.usual_columns if head.profiles[place].kind is not Kind.NUMBER]


def _label_of(row: Row) -> int | None:
    """Return the column in which a row calls itself a total or a statistic."""
    for column, cell in enumerate(row):
        if _SUMMARY.fullmatch(cell) or _TOTAL.match(cell):
            return column
    return 0 if _STATISTIC.fullmatch(row[0]) else None


def _is_statistic(row: Row, head: Head) -> bool:
    """Whether a row holds only numbers and a name such as Max, which could also be a record's."""
    column = _label_of(row)
    if column is None or list(map(kind_of, row)).count(Kind.WORD) > 1:
        return False
    profile = head.profiles.get(column)
    return profile is None or (profile.counts[row[column].casefold()] <= 1 and profile.words < 3)


def _is_unlike_data(row: Row, head: Head) -> bool:
    """Whether a row fills few of the usual columns, and is not just a record left unfinished."""
    usual = head.usual_columns
    fitting = [column for column in usual if kind_of(row[column]) is head.profiles[column].kind]
    if 2 * len(fitting) >= len(usual):
        return False
    cell, first = row[usual[0]], head.profiles[usual[0]]
    starts_a_record = usual[0] in fitting and (
        len(fitting) > 1
        or first.holds_values
        or first.words >= 3
        or first.counts[cell.casefold()] > 1
        or ("0" in shape_of(cell) and shape_of(cell) in map(shape_of, list(first.counts)[:5]))
    )
    return not starts_a_record or len(fitting) < sum(map(bool, row))


def _is_note(row: Row, head: Head, follows_gap: bool) -> bool:
    filled = [place for place, cell in enumerate(row) if cell]
    if len(filled) == 1 and len(row[filled[0]]) > 3 and RULED_LINE.fullmatch(row[filled[0]]):
        return True
    if len(filled) > 2 or len(filled) >= head.width or filled[0] > min(head.profiles):
        return False
    cell, profile = row[filled[0]], head.profiles.get(filled[0])
    if profile is None or cell.startswith("```"):
        return True
    if profile.words >= 3:  # a message that has no label yet
        return follows_gap and bool(_REMARK.match(cell))
    if kind_of(cell) is not Kind.WORD or profile.counts[cell.casefold()] > 1:
        return False
    is_remark = bool(_REMARK.match(cell) and " " in cell) or cell.endswith(":")
    is_long = len(cell.split()) >= profile.words + 2 and (follows_gap or head.width > 2)
    return is_remark or (len(filled) == 1 and (profile.holds_values or is_long))


def _is_total(row: Row, table: Grid, place: int, top: int, head: Head) -> bool:
    """Whether a row sums up the data, which ends before `top`."""
    kinds, column = list(map(kind_of, row)), _label_of(row)
    labels = [other for other in _label_columns(head) if other != column]
    is_bare = all(kinds[other] is Kind.BLANK for other in labels)
    has_blanks = any(not row[other] for other in head.profiles)
    if column is None:
        # Without a label only the sums tell, and in a tiny table they can match by chance.
        sums, rows = (1, 4) if labels else (2, 5)
        is_possible = is_bare and has_blanks and Kind.WORD not in kinds and place >= rows
        return is_possible and _adds_up(table, place, place, sums, whole=True)
    label, profile = row[column], head.profiles.get(column)
    is_bare &= kinds.count(Kind.WORD) == 1
    if is_bare and (profile is None or profile.holds_values):
        return True
    if pc.any(pc.equal(table.columns[column].text[:top], label)).as_py():
        return False  # a label like any other, as Average is between Good and Poor
    if profile and profile.words >= 3 and not _SUMMARY.fullmatch(label):
        return False  # Total waste of money
    if _STATISTIC.fullmatch(label) or Kind.NUMBER not in kinds:
        return bool(_BARE_TOTAL.fullmatch(label)) and is_bare
    is_plainly_total = bool(_BARE_TOTAL.fullmatch(label)) and not (profile and profile.repeats)
    return (
        (is_bare and (len(labels) > 1 or (has_blanks and bool(_SUMMARY.fullmatch(label)))))
        or (is_plainly_total and Kind.WORD not in (kinds[other] for other in labels))
        or _adds_up(table, place, top, whole=not is_bare)
    )


def _adds_up(table: Grid, place: int, top: int, needed: int = 1, whole: bool = False) -> bool:
    """Whether a row has the sums or means of the rows before `top`; unless `whole`, of the last."""
    row = table.rows(place, place + 1)[0]
    columns = [column for column, cell in enumerate(row) if kind_of(cell) is Kind.NUMBER][:6]
    is_mean, matches = any(map(_MEAN.fullmatch, row)), 0
    for column in columns:
        reading = read_numbers(table.columns[column][: place + 1])
        values = reading.under(reading.verdict is not False)
        above = values[:top][~np.isnan(values[:top])]
        if np.count_nonzero(above) > 1:
            sums = np.cumsum(above[::-1])
            expected = sums[-1:] if whole else sums[1:]
            if is_mean:
                expected = np.array([above.mean()])
            matches += bool(np.isclose(expected, values[-1], rtol=1e-4).any())
    return matches >= max(needed, len(columns) / 2)
