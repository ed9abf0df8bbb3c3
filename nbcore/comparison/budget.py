"""One budget of work for a whole comparison. Past it, every model gets the same sample of rows."""

from collections.abc import Hashable
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import numpy as np

from nbcore.comparison import rivals
from nbcore.evaluation.problem import Problem
from nbcore.splits import Split

# Rough seconds of a laptop's core, for all splits and all tuning. They are constants and not a
# clock, so that the same file always gets the same sample and the same verdict.
_BUDGET = 10.0
_PER_CELL, _PER_CELL_AND_CLASS = 4e-6, 4e-7  # mostly the tree, and logistic regression
_PER_WORD, _PER_WORD_AND_CLASS = 6e-6, 1.5e-7
_PER_PAIR, _PER_PAIR_AND_CELL = 5e-9, 1e-10  # KNN measures between every two rows
_PER_PAIR_OF_TEXTS = 4e-8
_PER_WEIGHT, _USUAL_VOCABULARY = 4e-7, 30_000  # each split learns one per known word and class
_CELLS_IN_A_CATEGORY, _CELLS_OF_OVERHEAD = 2, 8
_FEWEST_ROWS, _FEWEST_PER_CLASS, _ROWS_TO_COUNT_WORDS = 300, 5, 200


class Allowance(NamedTuple):
    rows: int
    splits: int


@dataclass(frozen=True, eq=False)
class _Sampled(Problem):
    @property
    def key(self) -> Hashable:
        return super().key, len(self.cases), len(self.splits)


def everything(problem: Problem) -> Allowance:
    return Allowance(len(problem.cases), len(problem.splits))


def allowance(problem: Problem) -> Allowance:
    """Return what the budget pays for, with rows of this width in this many classes."""
    k = len(problem.classes)
    few = problem.cases.take(problem.cases.sample(max(_ROWS_TO_COUNT_WORDS, 2 * k)))
    rows = rivals.encode(replace(problem, cases=few))[1]
    cells = rows.numbers.shape[1] + _CELLS_IN_A_CATEGORY * rows.codes.shape[1] + _CELLS_OF_OVERHEAD
    words = sum(counts.nnz for counts in rows.words) / len(rows)
    per_row = cells * (_PER_CELL + k * _PER_CELL_AND_CLASS)
    per_row += words * (_PER_WORD + k * _PER_WORD_AND_CLASS)
    per_pair = _PER_PAIR_OF_TEXTS if rows.words else _PER_PAIR
    per_pair += (cells + words) * _PER_PAIR_AND_CELL
    most = np.roots([per_pair, per_row, -_BUDGET]).max()
    most = max(int(float(f"{most:.2g}")), _FEWEST_ROWS, _FEWEST_PER_CLASS * k)
    per_split = k * min(words * len(problem.cases), _USUAL_VOCABULARY) * _PER_WEIGHT
    return Allowance(most, max(2, int(_BUDGET / 2 / per_split)) if words else len(problem.splits))


def sampled(problem: Problem, allowed: Allowance) -> Problem:
    """Return the problem on some of its cases, each on its old side of the last few splits."""
    if len(problem.cases) <= allowed.rows and len(problem.splits) <= allowed.splits:
        return problem
    some = problem.cases.sample(allowed.rows)
    sides = (
        [np.flatnonzero(np.isin(some, side)) for side in (split.train, split.test)]
        for split in problem.splits[-allowed.splits :]
    )
    splits = tuple(Split(train, test) for train, test in sides if len(train) and len(test))
    same = {field.name: getattr(problem, field.name) for field in fields(Problem)}
    return replace(_Sampled(**same), cases=problem.cases.standing_for_all(some), splits=splits)
