"""The account of every row that was set aside and every cell that was changed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

import pandas as pd

from nbcore.tables.limits import MAX_LISTED_CHANGES
from nbcore.wording import counted, listing


class Effect(Enum):
    ROUTINE = auto()  # nobody would read it otherwise: an empty row, or n/a as missing
    NOTABLE = auto()  # a judgement that the user should hear of
    MISFIT = auto()  # a cell that does not fit its column, and is now missing
    SET_ASIDE = auto()  # a row that is no record, unless the user restores it


@dataclass(frozen=True)
class Change:
    """Rows, or cells of one column, that were treated alike. All are counted; some are listed."""

    why: str
    effect: Effect
    count: int
    rows: Sequence[int]
    was: Sequence[str]
    now: Sequence[str]
    column: str | None = None  # None for whole rows


def summarise(
    changes: Iterable[Change], most_columns: int = 4, with_examples: bool = False
) -> list[str]:
    """Return one line, with an exact count, for each kind of change."""
    groups: dict[str, list[Change]] = {}
    for change in changes:
        groups.setdefault(change.why, []).append(change)
    lines = []
    for why, (first, *others) in groups.items():
        count = first.count + sum(change.count for change in others)
        if first.column is None:
            what, rows = counted(count, "row"), [f"{row:,}" for row in first.rows]
            where = (
                f"row{'s' * (count > 1)} {listing(rows)}"
                if count <= 4
                else f"the first is row {rows[0]}"
            )
        else:
            names = [change.column or "" for change in (first, *others)]
            what, where = counted(count, "cell"), f"in {listing(names, most_columns)}"
        example = f' Row {first.rows[0]:,} has "{first.was[0][:80]}".' * with_examples
        lines.append(f"{what} {why} ({where}).{example}")
    return lines


def tabulate(changes: Iterable[Change]) -> pd.DataFrame:
    """List the changes in file order. The rarest kinds are the last to be left off the list."""
    records: list[tuple[int, str, str, str, str]] = []
    for change in sorted(changes, key=lambda change: change.count):
        cells = list(zip(change.rows, change.was, change.now, strict=True))
        records += [
            (row, change.column or "", was, now, change.why)
            for row, was, now in cells[: MAX_LISTED_CHANGES - len(records)]
        ]
    return pd.DataFrame(sorted(records), columns=["row", "column", "was", "now", "why"])
