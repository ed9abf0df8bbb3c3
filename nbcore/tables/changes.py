"""The account of every row that was skipped and every cell that was changed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nbcore.tables.limits import MAX_LISTED_CHANGES
from nbcore.wording import counted


@dataclass(frozen=True)
class Change:
    """Rows, or cells of one column, that were treated alike. All are counted; some are listed."""

    why: str
    count: int
    rows: Sequence[int]
    was: Sequence[str]
    now: Sequence[str]
    column: str | None = None  # None for whole rows


def change_of_rows(why: str, rows: np.ndarray, was: Sequence[str] = (), now: str = "") -> Change:
    listed = rows[:MAX_LISTED_CHANGES].tolist()
    return Change(why, len(rows), listed, was or [""] * len(listed), [now] * len(listed))


def summarise(changes: Iterable[Change]) -> list[str]:
    """Return one line, with an exact count, for each kind of change."""
    groups: dict[str, list[Change]] = {}
    for change in changes:
        if change.count:
            groups.setdefault(change.why, []).append(change)
    lines = []
    for why, group in groups.items():
        count = sum(change.count for change in group)
        if group[0].column is None:
            rows = sorted(row for change in group for row in change.rows)
            what, where = counted(count, "row"), f"row {some_of(rows, count)}"
        else:
            what, where = counted(count, "cell"), f"in {some_of([c.column for c in group])}"
        lines.append(f"{what} {why} ({where}).")
    return lines


def listing(changes: Iterable[Change]) -> pd.DataFrame:
    """List the changes in file order. The rarest kinds are the last to be left off the list."""
    records: list[tuple[int, str, str, str, str]] = []
    for change in sorted(changes, key=lambda change: change.count):
        cells = list(zip(change.rows, change.was, change.now, strict=True))
        records += [
            (row, change.column or "", was, now, change.why)
            for row, was, now in cells[: MAX_LISTED_CHANGES - len(records)]
        ]
    return pd.DataFrame(sorted(records), columns=["row", "column", "was", "now", "why"])


def some_of(items: Sequence[object], total: int = 0) -> str:
    rest = (total or len(items)) - 4
    return ", ".join(map(str, items[:4])) + (f" and {rest:,} more" if rest > 0 else "")
