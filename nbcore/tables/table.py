"""A table that has been read, with the account of how."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from nbcore.tables.changes import Change, listing
from nbcore.tables.options import ReadOptions
from nbcore.tables.schema import Schema


@dataclass(frozen=True)
class Misfit:
    """The cells of one column that could not be read as its type, and are now missing."""

    column: str
    count: int
    example: str


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    frame: pd.DataFrame
    schema: Schema
    options: ReadOptions  # with every guess filled in
    sheets: tuple[str, ...]
    notes: tuple[str, ...]
    all_changes: tuple[Change, ...] = field(repr=False)
    ambiguous_dates: tuple[str, ...]  # out of the model until `day_first` is chosen
    ambiguous_numbers: tuple[str, ...]  # read with a decimal point until `decimal` is chosen
    questions: tuple[str, ...]  # one for each ambiguous column
    doubtful_cells: dict[str, str]  # for each ambiguous column, such a cell and its row
    declared_target: str | None
    declared_weight: str | None  # the column that says how many cases each row stands for
    load_original: Callable[[], pd.DataFrame] = field(repr=False)

    @cached_property
    def changes(self) -> pd.DataFrame:
        """The first of the changes, each with its row, column, was, now and why."""
        return listing(self.all_changes)

    @property
    def misfits(self) -> tuple[Misfit, ...]:
        lost = (c for c in self.all_changes if c.count and c.why.startswith(("not ", "neither ")))
        return tuple(Misfit(change.column or "", change.count, change.was[0]) for change in lost)

    @cached_property
    def original(self) -> pd.DataFrame:
        """The same rows and columns as `frame`, with the file's own names and cells."""
        return self.load_original()
