"""A ranked list: our columns beside the user's, and the lines that a reader needs with it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nbcore.arrays import Integers
from nbcore.decision import advice
from nbcore.decision.costs import ACT, Policy
from nbcore.decision.grading import Grade, Promise
from nbcore.tables.labels import label_key
from nbcore.tables.schema import Role
from nbcore.tables.table import Table

TESTED, WARNING = "Tested", "Warning about the whole list"


class Tally(NamedTuple):
    """The counts of a whole list, of which a preview holds only the top."""

    rows: int
    paying: int  # they reach the threshold
    marked: int  # and fit in the capacity
    settled: int = 0
    settled_marked: int = 0  # counted apart only where they have a capacity of their own
    untested: int = 0
    cases: tuple[int, int] | None = None  # that a frequency table counts: all, and those marked


@dataclass(frozen=True, eq=False)
class Ranking:
    table: Table
    rows: Integers  # positions in the table, best first
    scores: pd.DataFrame  # our columns, in that order
    policy: Policy
    target: str
    tally: Tally
    notes: tuple[str, ...] = ()
    is_training: bool = False
    promise: Promise = field(default_factory=Promise)
    grade: Grade | None = None  # of a later file that has outcomes

    @property
    def n_acted(self) -> int:
        return self.tally.marked

    @property
    def verdict(self) -> str:
        words, tally = self.policy.words, self.tally
        said = "The list ranks {n:,} {things}, and marks {marked:,} to act on."
        if words.action:
            said = "The list ranks {n:,} {things}, and marks {marked:,} for {action}."
        if tally.cases:
            said = (
                "The list ranks the table's {n:,} rows, and marks {marked:,} to act on. They count "
                "{cases[1]:,} of the {cases[0]:,} {rows}."
            )
        if tally.marked < tally.paying:
            said += (
                " In all, {paying:,} reach the threshold; the capacity keeps the best {capacity:,}."
            )
        if tally.settled_marked:
            said += (
                " It applies to open and settled cases apart: {open:,} of those marked are open."
            )
        return words.say(
            said,
            n=tally.rows,
            things=words.row if tally.rows == 1 else words.rows,
            marked=tally.marked,
            cases=tally.cases,
            paying=tally.paying,
            capacity=self.policy.costs.capacity,
            open=tally.marked - tally.settled_marked,
        )

    @property
    def known_outcomes(self) -> str:
        """A warning if some of these rows are already settled."""
        tally = self.tally
        if not tally.settled:
            return ""
        said = (
            "The outcome of {settled:,} of these {rows} is already known: see “{column}”. They "
            "show how the model would have done. Act only on the other {open:,}."
        )
        if tally.settled == tally.rows:
            said = (
                "The outcome of these {rows} is already known: see “{column}”. They show how the "
                "model would have done, and are not a list to act on. For that, score a file of "
                "open cases."
            )
        slots = {"settled": tally.settled, "open": tally.rows - tally.settled}
        return self.policy.words.say(said, column=self.target, **slots)

    @property
    def testing(self) -> str:
        """Say whether the model that scored the training rows had seen them."""
        if not self.is_training:
            return ""
        if not self.tally.untested:
            return "Rows that were used in training are scored by a model that had not seen them."
        return (
            f"The model learned from the {self.tally.untested:,} rows with “No” under "
            f"“{self.names[TESTED]}”, so their scores may flatter. The rest are scored unseen."
        )

    @property
    def warnings(self) -> list[str]:
        """The reasons to doubt the whole list."""
        return [line for line in (self.promise.leak, *self.notes) if line]

    def about(self, name: str, *more: str) -> list[str]:
        """Return the lines that a reader needs beside the list of the file with this name."""
        policy = self.policy
        lines = [
            f"{name}. {self.verdict}",
            *self.warnings,
            self.known_outcomes,
            *(self.grade.lines(policy) if self.grade else ()),
            *more,
            self.promise.tested,
            policy.words.say("The probability is the chance that the {row} {outcome_of_one}."),
            f"{policy.rule} Such rows are marked “{ACT}”.",
            advice.assumptions(policy),
            advice.placeholders(policy),
            advice.two_numbers(policy),
            self.testing,
            "The reasons are the values that moved the probability most. They need not be causes.",
        ]
        return [line for line in lines if line]

    @cached_property
    def headers(self) -> list[Any]:
        """The headers of the user's columns: the file's own, unless given a display name."""
        shown, named = (
            dict(self.policy.words.columns),
            zip(self.table.original, self.table.frame, strict=True),
        )
        wished = [shown.get(str(name), header) for header, name in named]
        return wished if len(set(wished)) == len(wished) else list(self.table.original)

    @cached_property
    def names(self) -> dict[str, str]:
        """The headers of our columns, which give way where the user's have taken a name."""
        taken, names = {str(name).casefold() for name in self.headers}, {}
        for name in (*map(str, self.scores), WARNING):
            tried = (f"{name}{' (model)' * times}" for times in range(len(taken) + 1))
            names[name] = next(free for free in tried if free.casefold() not in taken)
        return names

    def frame(self, part: slice = slice(None)) -> pd.DataFrame:
        """Return our columns and then theirs, with an id second and the target by the decision."""
        theirs = self.table.original.take(self.rows[part]).reset_index(drop=True)
        theirs = theirs.set_axis(self.headers, axis=1)
        ours = self.scores.iloc[part].reset_index(drop=True).rename(columns=self.names)
        if self.warnings:  # a CSV has no second sheet, so they stand beside its first row
            is_first = np.arange(len(self.rows))[part] == 0
            ours[self.names[WARNING]] = pd.Series(" ".join(self.warnings), ours.index).where(
                is_first
            )
        columns = list(enumerate(self.table.schema.columns))
        target = [j for j, column in columns if column.name == self.target]
        ids = [j for j, column in columns if column.role is Role.IDENTIFIER and j not in target][:1]
        rest = [j for j, _ in columns if j not in ids + target]
        if target and (labels := {label_key(c): new for c, new in self.policy.words.classes}):
            read = self.table.frame[self.target].take(self.rows[part]).reset_index(drop=True)
            named = read.map(
                {value: labels.get(label_key(value)) for value in read.dropna().unique()}
            )
            header = self.headers[target[0]]
            theirs[header] = named.astype(object).fillna(theirs[header])
        cut = self.scores.columns.tolist().index("Decision") + 1
        pieces = [
            ours.iloc[:, :1],
            theirs.iloc[:, ids],
            ours.iloc[:, 1:cut],
            theirs.iloc[:, target],
        ]
        return pd.concat([*pieces, ours.iloc[:, cut:], theirs.iloc[:, rest]], axis=1)

    @property
    def figures(self) -> dict[str, bool]:
        """The headers of our columns of fractions, each with whether it is a probability."""
        fractions = map(str, self.scores.select_dtypes(float))
        return {self.names[name]: name != self.policy.costs.stake for name in fractions}
