"""Settle, for each column, whether 1.234 has decimals and whether 01/02 is in February."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from nbcore.tables.options import ReadOptions
from nbcore.tables.readings import Reading
from nbcore.tables.schema import Column


@dataclass(frozen=True)
class Conventions:
    """What the user chose and what the file as a whole shows. True is a point, or day first."""

    options: ReadOptions
    separator: str | None
    point: bool | None
    day_first: bool | None

    @classmethod
    def of(
        cls, readings: Iterable[Reading], options: ReadOptions, separator: str | None
    ) -> "Conventions":
        verdicts: dict[bool, set[bool]] = {True: set(), False: set()}
        for reading in readings:
            if reading.verdict is not None:
                verdicts[reading.is_dates].add(reading.verdict)
        point, day_first = (
            found.pop() if len(found) == 1 else None for found in (verdicts[False], verdicts[True])
        )
        return cls(options, separator, point, day_first)

    def settle(self, reading: Reading, known: Column | None) -> bool | None:
        """Return the convention that a column follows, or None where nothing tells."""
        if reading.is_dates:
            chosen, in_file = self.options.day_first, self.day_first
            trained = known.day_first if known else None
        else:
            chosen, in_file = _is_point(self.options.decimal), self.point
            trained = _is_point(known.decimal) if known else None
        votes = reading.votes + reading.rival_votes
        # The user's choice outweighs a few stray cells, but not a column that plainly differs.
        plain = reading.verdict if 20 * votes >= len(reading.doubtful) else None
        clues = [plain, chosen, reading.verdict]
        if not (reading.is_dates and reading.votes and reading.rival_votes):
            clues += [in_file, trained]
        settled = next((clue for clue in clues if clue is not None), None)
        return self._likely_point(reading) if settled is None and not reading.is_dates else settled

    def _likely_point(self, reading: Reading) -> bool | None:
        """Judge a column whose every mark has exactly three digits after it."""
        doubtful = reading.doubtful
        if not len(doubtful) or reading.unit in ("$", "£"):
            return True
        with_point, with_comma = reading.under(True), reading.under(False)
        mark_is_point = bool(abs(with_point[doubtful[0]]) < abs(with_comma[doubtful[0]]))
        is_euros = reading.unit in ("€", "EUR")
        if self.separator == "," and not (is_euros and mark_is_point):
            return True
        # Decimals would show as 1.5 or as 950.000; only thousands give 950 beside 1.500.
        has_bare_hundreds = (np.abs(with_point[with_point == with_comma]) >= 100).any()
        as_thousands = (with_comma if mark_is_point else with_point)[doubtful]
        if has_bare_hundreds and ((as_thousands % 10 == 0).any() or len(doubtful) >= 20):
            return not mark_is_point
        if self.separator == ";":  # the separator of places that write a decimal comma
            return None if mark_is_point else False
        # Prices have no third decimal, and measurements seldom all end in 0.
        are_round = len(doubtful) >= 3 and (as_thousands % 10 == 0).mean() > 0.8
        is_pasted = self.separator == "\t"
        return True if mark_is_point and not (is_euros or (are_round and is_pasted)) else None


def _is_point(mark: str | None) -> bool | None:
    return mark == "." if mark else None
