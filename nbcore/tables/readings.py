"""Cells that can be read in two ways, such as 1.234 and 01/02/2024."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa


@dataclass(frozen=True)
class Reading:
    """A column's values under a convention (decimal point, or day first) and under its rival.

    A cell that fits only one of the two has that value in both, and is a vote for it.
    """

    values: np.ndarray
    rival_values: np.ndarray | None = None  # None where the two agree on every cell
    votes: int = 0
    rival_votes: int = 0
    unit: str = ""
    swapped: np.ndarray | None = None  # the dates whose day and month were put right

    @classmethod
    def of(cls, usual: np.ndarray, rival: np.ndarray, unit: str = "") -> "Reading":
        """Join two attempts, each missing where a cell does not fit its convention."""
        no_usual, no_rival = pd.isna(usual), pd.isna(rival)
        differ = ((usual != rival) & ~no_usual & ~no_rival).any()
        return cls(
            np.where(no_usual, rival, usual),
            np.where(no_rival, usual, rival) if differ else None,
            votes=int((no_rival & ~no_usual).sum()),
            rival_votes=int((no_usual & ~no_rival).sum()),
            unit=unit,
        )

    @property
    def is_dates(self) -> bool:
        return self.values.dtype.kind == "M"

    @property
    def doubtful(self) -> np.ndarray:
        """The positions of the cells whose value depends on the convention."""
        if self.rival_values is None:
            return np.empty(0, np.intp)
        return np.flatnonzero((self.values != self.rival_values) & ~pd.isna(self.values))

    @property
    def verdict(self) -> bool | None:
        """Whether the column itself shows the usual convention, its rival (False) or neither."""
        if self.votes > 10 * self.rival_votes:
            return True
        return False if self.rival_votes > 10 * self.votes else None

    def under(self, usual: bool) -> np.ndarray:
        return self.values if usual or self.rival_values is None else self.rival_values


def cast_or_none(text: pa.ChunkedArray, sample: list[str], to: pa.DataType) -> np.ndarray | None:
    """Convert a column that is written the standard way throughout."""
    try:
        if len(text) > 5_000:  # failing on a whole column is slow
            pa.array(sample, pa.string()).cast(to)
        return np.asarray(text.cast(to))
    except pa.ArrowInvalid:
        return None
