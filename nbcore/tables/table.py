"""A table that has been read, with the account of how."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import pandas as pd

from nbcore.errors import InputError
from nbcore.tables.changes import Change, Effect, summarise, tabulate
from nbcore.tables.options import ReadOptions
from nbcore.tables.schema import Schema


@dataclass(frozen=True)
class Doubt:
    """A column that can be read in two ways, until the user sets this option."""

    column: str
    option: Literal["decimal", "day_first"]
    cell: str
    row: int

    @property
    def question(self) -> str:
        start = f'In column "{self.column}", {self.cell} in row {self.row} can be read in two ways.'
        if self.option == "decimal":
            return f'{start} Say which decimal mark the file uses (decimal="." or ",").'
        return f"{start} Say whether the day or the month comes first (day_first=True or False)."


class OpenQuestionError(InputError):
    """Figures would rest on numbers a thousand times off, or on rows in the wrong order."""

    def __init__(self, doubts: Sequence[Doubt]) -> None:
        column = f"“{doubts[0].column}”"
        question = {
            "decimal": f"which decimal mark {column} uses",
            "day_first": f"whether the day or the month comes first in {column}",
        }[doubts[0].option]
        super().__init__(f"The figures wait for one answer: {question}.")
        self.add_note(f"Convert the column, or use read_table(..., {doubts[0].option}=...).")
        self.doubts = doubts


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
    summary: str
    all_changes: tuple[Change, ...] = field(repr=False)
    doubts: tuple[Doubt, ...]
    encodings: Mapping[str, Sequence[str]]  # if it is not Unicode: some words in each, ours first
    declared_target: str | None
    declared_weight: str | None  # the column that says how many cases each row stands for
    number_formats: tuple[str, ...]  # how a workbook shows each column
    load_original: Callable[[], pd.DataFrame] = field(repr=False)

    @property
    def notes(self) -> tuple[str, ...]:
        return self.summary, *summarise(self.all_changes), *self.questions

    @property
    def questions(self) -> tuple[str, ...]:
        return tuple(doubt.question for doubt in self.doubts)

    @property
    def ambiguous_dates(self) -> tuple[str, ...]:
        return tuple(doubt.column for doubt in self.doubts if doubt.option == "day_first")

    @property
    def ambiguous_numbers(self) -> tuple[str, ...]:
        return tuple(doubt.column for doubt in self.doubts if doubt.option == "decimal")

    def check_settled(self, left_out: Collection[str] = ()) -> None:
        """Refuse to go on with a doubtful column. Even a date counts: it decides the test."""
        if doubts := [doubt for doubt in self.doubts if doubt.column not in left_out]:
            raise OpenQuestionError(doubts)

    @property
    def misfits(self) -> tuple[Misfit, ...]:
        lost = (change for change in self.all_changes if change.effect is Effect.MISFIT)
        return tuple(Misfit(change.column or "", change.count, change.was[0]) for change in lost)

    @cached_property
    def changes(self) -> pd.DataFrame:
        """The first of the changes, each with its row, column, was, now and why."""
        return tabulate(self.all_changes)

    @cached_property
    def set_aside(self) -> pd.DataFrame:
        """The changes that `restored_rows` can undo."""
        return tabulate(c for c in self.all_changes if c.effect is Effect.SET_ASIDE)

    @cached_property
    def original(self) -> pd.DataFrame:
        """The same rows and columns as `frame`, with the file's own names and cells."""
        return self.load_original()
