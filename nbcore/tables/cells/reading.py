"""How a column's cells become values. It is guessed once, and applied to every later file."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from nbcore.tables.changes import Effect

MOST_CODE_DIGITS = 40


@dataclass(frozen=True)
class Reading:
    """Saved with a model under these field names. Of the data it quotes only respelled labels."""

    kind: Literal["", "number", "date", "labels", "ticks", "text", "serial"] = ""  # "": not known

    unit: str = ""
    decimal: Literal["", ".", ","] = ""  # "" where no cell showed it
    is_whole: bool = False  # whole hundreds and more, so that 1.506 is 1,506
    is_share: bool = False  # fractions of 1, so that 12% is 0.12
    largest_fraction: float = 0  # among percentages: up to this, a bare 0.58 is 58%
    has_minutes_first: bool = False  # 35:00 is minutes and seconds

    day_first: bool | None = None
    first_year: int = 1950  # of the hundred that a two-digit year can mean
    language: str = ""  # of the months' names
    strays: int = 0  # cells that had the other decimal mark or date order

    kept_markers: tuple[str, ...] = ()  # words such as NA that are labels here, not blanks
    spellings: tuple[tuple[str, str], ...] = ()  # each as written, and as read
    code_digits: int = 0  # codes have leading zeros up to this length, and no others

    def __post_init__(self) -> None:
        if not (0 <= self.code_digits <= MOST_CODE_DIGITS and 1500 <= self.first_year <= 2300):
            raise ValueError("a field is out of range")


class Remark(NamedTuple):
    """What reading did to some cells of a column."""

    cells: np.ndarray  # a mask
    why: str
    effect: Effect = Effect.NOTABLE
