"""What a column's cells are like, against which odd rows above and below are judged."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import compress

from nbcore.tables.cells.cell_types import CellType, type_of
from nbcore.tables.cells.missing import MARKERS
from nbcore.tables.labels import shape_of

Row = Sequence[str]

JUDGED_COLUMNS = 40
# Only a hint: a total is known by its numbers and its blanks, under any name.
TOTAL_WORD = re.compile(
    r"(?i)\b(?:(?:grand |sub)?tota+l\w{0,2}|summ?[ae]?|gesamt\w*|итого|всего)\b"
)
_YEAR = re.compile(r"(?:19|20)\d\d")


class Fit(IntEnum):
    BLANK = 0
    ALIEN = 1  # a word among numbers, a time among labels, or a code of another pattern
    NEW = 2  # a label that occurs nowhere else, where labels repeat
    POSSIBLE = 3  # a name among names
    KNOWN = 4  # a label that recurs, or a value or code like the others


@dataclass(frozen=True)
class Profile:
    cell_type: CellType
    counts: Counter[str]
    repeats: bool
    words: float
    shape: str | None  # such as A0, where nearly all cells share it
    asks: bool  # questions are common among them

    @classmethod
    def of(cls, cells: Sequence[str], typical: Iterable[str]) -> "Profile":
        filled = [cell for cell in cells if cell not in MARKERS]
        some = [cell for cell in typical if cell not in MARKERS] or filled
        some = some[len(some) // 3 :][-12:] or [""]  # clear of titles and the header
        cell_type, count = Counter(map(type_of, some)).most_common(1)[0]
        shape, alike = Counter(map(shape_of, some)).most_common(1)[0]
        counts = Counter(cell.casefold() for cell in filled)
        is_shaped = alike > max(1, 0.7 * len(some))
        return cls(
            cell_type if count > len(some) / 2 else CellType.WORD,
            counts,
            repeats=2 * sum(n for n in counts.values() if n > 1) >= len(filled),
            words=sum(len(cell.split()) for cell in some) / len(some),
            shape=shape if is_shaped else None,
            asks=sum(cell.endswith("?") for cell in filled[1:]) > len(filled) / 20,
        )

    @property
    def holds_values(self) -> bool:
        return self.cell_type in (CellType.NUMBER, CellType.DATE)

    def fit(self, cell: str) -> Fit:
        if (found := type_of(cell)) is CellType.BLANK:
            return Fit.BLANK
        if self.holds_values:
            is_lone_time = (
                found is CellType.NUMBER and ":" in cell and ":" not in (self.shape or ":")
            )
            return Fit.KNOWN if found is self.cell_type and not is_lone_time else Fit.ALIEN
        # A date or a number that recurs among words may only be the footer of each page.
        least = 1 if found is CellType.WORD else max(1, self.counts.total() / 10)
        if self.counts[cell.casefold()] > least or (self.words >= 3 and not self.repeats):
            return Fit.ALIEN if TOTAL_WORD.fullmatch(cell) and self.words >= 3 else Fit.KNOWN
        if self.shape and "0" in self.shape:
            has_digits = found is CellType.WORD and "0" in shape_of(cell) and len(cell.split()) < 3
            is_alike = shape_of(cell) == self.shape
            return Fit.KNOWN if is_alike else Fit.POSSIBLE if has_digits else Fit.ALIEN
        is_out_of_place = self.shape and (found is not CellType.WORD or cell[0].isdigit())
        if is_out_of_place or TOTAL_WORD.fullmatch(cell.rstrip(":")):
            return Fit.ALIEN
        return Fit.NEW if self.repeats else Fit.POSSIBLE

    def is_lone_year(self, cell: str) -> bool:
        """Whether a cell is a year, in a column that mostly holds other values."""
        years = sum(count for other, count in self.counts.items() if _YEAR.fullmatch(other))
        return bool(_YEAR.fullmatch(cell)) and 3 * years <= self.counts.total() + 1


def profiles_of(rows: Sequence[Row], is_typical: Iterable[bool]) -> dict[int, Profile]:
    """Describe the first and last columns that are not empty, by their places."""
    columns = [(place, cells) for place, cells in enumerate(zip(*rows, strict=True)) if any(cells)]
    half, flags = JUDGED_COLUMNS // 2, list(is_typical)
    judged = columns[:half] + columns[half:][-half:]
    return {place: Profile.of(cells, compress(cells, flags)) for place, cells in judged}
