"""The one loop that trains a model per split, and the pooling of their answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from nbcore.arrays import Floats, Integers
from nbcore.encoding.encoder import Encoded
from nbcore.evaluation.design.choice import usable_splits
from nbcore.evaluation.metrics import OutOfFold
from nbcore.evaluation.sampling import Cases
from nbcore.likelihoods.base import Smoothing
from nbcore.model.model import Model
from nbcore.model.terms import Counted
from nbcore.progress import steps
from nbcore.splits import Split

Learned = TypeVar("Learned")


@dataclass(frozen=True, eq=False)
class Fold(Generic[Learned]):
    learned: Learned  # from the split's training cases alone
    split: Split
    rows: Encoded  # of its test cases


@dataclass(frozen=True, eq=False)
class Folded(Generic[Learned]):
    """A model per split. Naive Bayes keeps its counts, and so answers for any smoothing."""

    cases: Cases
    rows: Encoded  # of all the cases
    learn: Callable[[Encoded, Cases], Learned] = field(repr=False)
    folds: tuple[Fold[Learned], ...]

    @cached_property
    def tested(self) -> Integers:
        """The positions, among the cases, of a pooled result's rows."""
        return np.sort(self._end_to_end)

    def answers(self, ask: Callable[[Learned, Encoded], Floats]) -> list[OutOfFold]:
        """Return each split's result. `ask` gives log-probabilities, rows by classes."""
        weights = self.cases.stands_for
        return [
            OutOfFold(
                self.cases.labels[fold.split.test],
                ask(fold.learned, fold.rows),
                np.full(len(fold.rows), number, np.int8),
                None if weights is None else weights[fold.split.test],
            )
            for number, fold in enumerate(self.folds)
        ]

    def pooled(self, answers: list[OutOfFold]) -> OutOfFold:
        """Put the splits' results together, in the cases' order."""
        return OutOfFold.joined(answers).take(self._places)

    def by_fold(self: "Folded[Counted]", smoothing: Smoothing) -> list[OutOfFold]:
        return self.answers(lambda counted, rows: Model(counted, smoothing).log_proba(rows))

    def out_of_fold(self: "Folded[Counted]", smoothing: Smoothing) -> OutOfFold:
        return self.pooled(self.by_fold(smoothing))

    @cached_property
    def warm_up(self) -> "Folded[Learned] | None":
        """The same test within the earliest cases, which no split tests, if they allow one."""
        early = np.setdiff1d(np.concatenate([f.split.train for f in self.folds]), self.tested)
        if not len(early):
            return None
        inner = usable_splits(self.cases.dependence.take(early), self.cases.labels[early])
        splits = [Split(early[split.train], early[split.test]) for split in inner]
        return train_on_splits(self.cases, self.rows, splits, self.learn) if splits else None

    @cached_property
    def _end_to_end(self) -> Integers:
        return np.concatenate([fold.split.test for fold in self.folds])

    @cached_property
    def _places(self) -> Integers:
        return np.argsort(self._end_to_end)


def train_on_splits(
    cases: Cases,
    rows: Encoded,
    splits: Sequence[Split],
    learn: Callable[[Encoded, Cases], Learned],
) -> Folded[Learned]:
    """Train a model on each split's training side. Every score in the app comes through here."""
    folds = [
        Fold(learn(rows.take(split.train), cases.take(split.train)), split, rows.take(split.test))
        for split in steps(splits)
    ]
    return Folded(cases, rows, learn, tuple(folds))
