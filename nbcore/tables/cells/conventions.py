"""Settle, for each column, whether 1.234 has decimals and whether 01/02 is in February."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class TwoWays:
    """A column's values under the usual convention (a point, or day first) and under its rival.

    A cell that fits only one of the two has that value in both, and is a vote for it.
    """

    values: np.ndarray
    rival_values: np.ndarray | None = None  # None where the two agree on every cell
    votes: int = 0
    rival_votes: int = 0

    @classmethod
    def of(cls, usual: np.ndarray, rival: np.ndarray) -> "TwoWays":
        """Join two attempts, each missing where a cell does not fit its convention."""
        no_usual, no_rival = pd.isna(usual), pd.isna(rival)
        differ = ((usual != rival) & ~no_usual & ~no_rival).any()
        return cls(
            np.where(no_usual, rival, usual),
            np.where(no_rival, usual, rival) if differ else None,
            votes=int((no_rival & ~no_usual).sum()),
            rival_votes=int((no_usual & ~no_rival).sum()),
        )

    @property
    def doubtful(self) -> np.ndarray:
        """Whether each cell's value depends on the convention."""
        if self.rival_values is None:
            return np.zeros(len(self.values), bool)
        return (self.values != self.rival_values) & ~pd.isna(self.values)

    @property
    def verdict(self) -> bool | None:
        """Whether the column itself shows the usual convention, its rival (False) or neither."""
        if self.votes > 10 * self.rival_votes:
            return True
        return False if self.rival_votes > 10 * self.votes else None

    def under(self, usual: bool | None) -> np.ndarray:
        is_rival = usual is False and self.rival_values is not None
        return np.asarray(self.rival_values if is_rival else self.values)

    def against(self, usual: bool | None) -> int:
        """Count the cells that speak against a convention, or against there being none."""
        return max(self.votes * (usual is not True), self.rival_votes * (usual is not False))


def settle(
    columns: Sequence[tuple[TwoWays, bool | None, int]], chosen: bool | None
) -> list[bool | None]:
    """Return each column's convention, or None where nothing tells.

    Each comes with its convention in training and the number of strays that it had there.
    Training decides, unless cells prove that this file was saved in another way.
    """
    differs = chosen is not None or any(
        ways.verdict not in (None, trained) and ways.against(trained) > strays
        for ways, trained, strays in columns
    )
    verdicts = {ways.verdict for ways, _, _ in columns} - {None}
    in_file = verdicts.pop() if len(verdicts) == 1 else None
    settled = []
    for ways, trained, _ in columns:
        # The user's choice outweighs a few stray cells, but not a column that plainly differs.
        is_plain = 20 * (ways.votes + ways.rival_votes) >= np.count_nonzero(ways.doubtful)
        clues = [None if differs else trained, ways.verdict if is_plain else None]
        clues += [chosen, ways.verdict]
        if not (ways.values.dtype.kind == "M" and ways.votes and ways.rival_votes):
            clues += [in_file, trained]
        settled.append(next((clue for clue in clues if clue is not None), None))
    return settled
