"""Find the numbers in cells as people write them: 1.234,50 €, (300), 12%, 5 kg, 14:30."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.tables.cells.conventions import TwoWays
from nbcore.tables.cells.missing import without_markers
from nbcore.tables.cells.units import (
    LONG_TIME,
    SHORT_TIME,
    STORED_PERCENT,
    TIME,
    is_percent_format,
    seconds_of,
    unit_and_scale,
)
from nbcore.tables.grid import Cells, as_mask, at_places, cast_or_none, distinct_cells, sample_of
from nbcore.tables.languages import plain_sign

_WRITTEN = (
    r"^(?P<lead>[-+(]?) ?(?P<before>[A-Za-zа-я/]{1,4}\.|[^-+()0-9.,' ]{0,5}) ?(?P<sign>[-+(]?)"
    r"(?P<digits>[0-9][0-9.,' ]*?|[.,][0-9]+)(?:[.,]--?)?(?P<exponent>[eE][-+]?[0-9]+|)"
    r"(?P<close>\)?)(?P<after>| ?[^-+()0-9.,' ][^-+()]{0,14}?) ?(?P<trail>[-)]?)$"
)
_ACCOUNTING_ZERO = r"^(?:\p{Sc} *-|- *\p{Sc})$"
_GROUPED = r"[1-9][0-9]{0,2}(?:[MARK' ][0-9]{3})+"
_INDIAN = r"[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
_WITH_POINT = rf"^(?:[0-9]*|{_GROUPED.replace('MARK', ',')}|{_INDIAN})(?:\.[0-9]*)?$"
_WITH_COMMA = rf"^(?:[0-9]*|{_GROUPED.replace('MARK', '.')})(?:,[0-9]+)?$"
_COULD_BE_THOUSANDS = re.compile(r"^[-+]?[1-9][0-9]{0,2}\.[0-9]{3}$")
_PHONE = re.compile(r"\+[0-9][0-9 ]{8,}")


@dataclass(frozen=True)
class WrittenNumbers:
    """Each cell's number at face value, with a decimal point and with a comma, and its unit."""

    ways: TwoWays
    units: tuple[str, ...] = ("",)
    unit_places: np.ndarray | None = None  # for each cell, where its unit stands in `units`

    def have(self, *units: str) -> np.ndarray:
        """Whether each cell is a number in one of these units."""
        is_wanted = np.isin(self.units, units)
        places = 0 if self.unit_places is None else self.unit_places
        return is_wanted[places] & ~np.isnan(self.ways.values)


def looks_like_number(cell: str) -> bool:
    if len(cell) > 40 or not re.search(r"\d", cell):
        return False
    plain = " ".join((cell if cell.isascii() else "".join(map(plain_sign, cell))).split())
    if not (parts := re.match(_WRITTEN, plain)) or ":" in plain:
        return bool(re.fullmatch(TIME, plain))
    is_code = re.fullmatch(r"(?!EUR|USD|GBP|CHF)[A-Za-z]+-?\d+", plain)  # such as PEN001
    return not is_code and unit_and_scale(parts["before"], parts["after"])[1] > 0


def find_numbers(cells: Cells) -> WrittenNumbers:
    """Read a column's numbers. Other cells become NaN."""
    if cells.stored is None:
        return _in_text(cells.text)
    # What a workbook stores as a number is beyond doubt, whatever its text cells look like.
    is_stored = np.array([type(value) in (int, float) for value in cells.stored], dtype=bool)
    stored = np.where(is_stored, cells.stored, np.nan).astype(float)
    typed = _in_text(pc.if_else(is_stored, None, cells.text))
    usual, rival = (np.where(is_stored, stored, typed.ways.under(way)) for way in (True, False))
    ways = replace(
        typed.ways, values=usual, rival_values=rival if typed.ways.doubtful.any() else None
    )
    is_percent = is_percent_format(cells.number_format)
    places = np.where(
        is_stored, len(typed.units), 0 if typed.unit_places is None else typed.unit_places
    )
    return WrittenNumbers(ways, (*typed.units, STORED_PERCENT * is_percent), places)


def are_codes(text: pa.ChunkedArray, values: np.ndarray) -> bool:
    """Whether reading these whole numbers as amounts would lose leading zeros or last digits."""
    if all(_PHONE.fullmatch(cell) for cell in sample_of(text, 12)):
        return True
    if np.nanmax(values) >= 1e15:
        return bool(pc.any(pc.match_substring_regex(text, r"^\s*[0-9]{16,}\s*$")).as_py())
    text = pc.ascii_ltrim_whitespace(text) if values.dtype.kind == "f" else text
    suspects = as_mask(pc.starts_with(text, "0")) & (values != 0)
    padded = pc.unique(text.filter(suspects))
    if pc.any(pc.match_substring_regex(padded, r"^0[0-9x][0-9]+\s*$")).as_py():
        return True
    # A lone 05 among ages is a slip of the hand; 01 to 12 are codes.
    are_pairs = pc.all(pc.match_substring_regex(padded, r"^0[0-9]\s*$")).as_py()
    return bool(are_pairs and suspects.sum() >= 0.05 * (len(text) - text.null_count))


def _in_text(text: pa.ChunkedArray) -> WrittenNumbers:
    plain = _plain(text) or _plain(text := without_markers(text))
    return WrittenNumbers(plain) if plain else _written(text)


def _plain(text: pa.ChunkedArray) -> TwoWays | None:
    """The fast way, for whole numbers and for decimals whose point cannot mark thousands."""
    sample = sample_of(text)
    if not any("." in cell for cell in sample):
        whole = cast_or_none(text, pa.int64())
        return None if whole is None else TwoWays(whole)
    if all("." not in cell or _COULD_BE_THOUSANDS.match(cell) for cell in sample):
        return None
    values = cast_or_none(text, pa.float64())
    if values is None or np.isinf(values).any():
        return None
    small = text.filter(np.abs(values) < np.median([abs(float(cell)) / 50 for cell in sample]))
    is_suspect = pc.any(pc.match_substring_regex(small, _COULD_BE_THOUSANDS.pattern)).as_py()
    return None if is_suspect else TwoWays(values, votes=len(values))


def _written(text: pa.ChunkedArray) -> WrittenNumbers:
    distinct, places = distinct_cells(text)
    distinct = _with_plain_signs(distinct)
    parts = pc.extract_regex(distinct, _WRITTEN)

    def joined(*names: str, between: str = "") -> pa.Array:
        return pc.binary_join_element_wise(*(pc.struct_field(parts, n) for n in names), between)

    signs = joined("lead", "sign", "close", "trail")
    is_signed = [as_mask(pc.is_in(signs, pa.array(marks))) for marks in (["", "+"], ["-", "()"])]
    arounds, which = distinct_cells(pa.chunked_array([joined("before", "after", between="0")]))
    meant = [unit_and_scale(*around.split("0", 1)) for around in arounds.to_pylist()]
    units = [*(unit for unit, _ in meant), SHORT_TIME, LONG_TIME, ""]
    scales = np.array([*(scale for _, scale in meant), np.nan])
    factors = np.select(is_signed, [1.0, -1.0], np.nan) * scales[which]

    digits, number, attempts = pc.struct_field(parts, "digits"), joined("digits", "exponent"), []
    for pattern, decimal, thousands in ((_WITH_POINT, ".", ","), (_WITH_COMMA, ",", ".")):
        fitting = pc.if_else(pc.match_substring_regex(digits, pattern), number, None)
        for mark in (thousands, "'", " "):
            fitting = pc.replace_substring(fitting, mark, "")
        values = np.asarray(pc.replace_substring(fitting, decimal, ".").cast(pa.float64()))
        attempts.append(np.where(np.isinf(values), np.nan, values) * factors)
    if pc.any(pc.match_substring(distinct, ":")).as_py():
        times = pc.extract_regex(distinct, f"^{TIME}$")
        is_time, hours = as_mask(times.is_valid()), seconds_of(times) / 3600
        is_long = as_mask(pc.match_substring_regex(distinct, ":.*[:mM]"))
        attempts = [np.where(is_time, hours, values) for values in attempts]
        which = np.where(is_time, len(meant) + is_long, which)
    ways = TwoWays.of(*(at_places(values, places, np.nan) for values in attempts))
    return WrittenNumbers(ways, tuple(units), at_places(which, places, -1))


def _with_plain_signs(cells: pa.Array) -> pa.Array:
    if not pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        odd = pc.unique(pc.replace_substring_regex(cells, "[ -~]+", "")).to_pylist()
        for sign in set("".join(odd)):
            if plain_sign(sign) != sign:
                cells = pc.replace_substring(cells, sign, plain_sign(sign))
    cells = pc.replace_substring_regex(cells, "  +", " ")  # accounting formats pad the sign
    return pc.replace_substring_regex(cells, _ACCOUNTING_ZERO, "0")
