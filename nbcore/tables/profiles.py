"""What a column's first cells are like, against which odd rows above and below are judged."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from nbcore.tables.kinds import Kind, kind_of
from nbcore.tables.labels import shape_of
from nbcore.tables.missing import MARKERS

_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(frozen=True)
class Profile:
    kind: Kind
    counts: Counter[str]
    repeats: bool
    words: float
    shape: str | None  # such as A000, where all cells share it
    asks: bool  # questions are common among them

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Profile":
        filled = [cell for cell in cells if cell not in MARKERS]
        lower = filled[len(filled) // 3 :][-12:] or [""]  # clear of titles and the header
        kind, count = Counter(map(kind_of, lower)).most_common(1)[0]
        counts = Counter(cell.casefold() for cell in filled)
        shapes = set(map(shape_of, lower)) if kind is Kind.WORD and len(lower) > 1 else set()
        return cls(
            kind if count > len(lower) / 2 else Kind.WORD,
            counts,
            repeats=2 * sum(n for n in counts.values() if n > 1) >= len(filled),
            words=sum(len(cell.split()) for cell in lower) / len(lower),
            shape=shapes.pop() if len(shapes) == 1 else None,
            asks=sum(cell.endswith("?") for cell in filled[1:]) > len(filled) / 20,
        )

    @property
    def holds_values(self) -> bool:
        return self.kind in (Kind.NUMBER, Kind.DATE)

    def is_lone_year(self, cell: str) -> bool:
        """Whether a cell is a year, in a column that mostly holds other values."""
        years = sum(count for other, count in self.counts.items() if _YEAR.fullmatch(other))
        return bool(_YEAR.fullmatch(cell)) and 3 * years <= self.counts.total() + 1
