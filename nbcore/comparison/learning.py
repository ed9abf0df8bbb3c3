"""Learning curves: every model trained on the same growing sets of rows, and tested alike."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from nbcore.arrays import Integers
from nbcore.comparison.entries import Entry
from nbcore.comparison.rivals import Rival, Trained
from nbcore.encoding.encoder import Encoded
from nbcore.evaluation import training
from nbcore.evaluation.folds import Folded, train_on_splits
from nbcore.evaluation.metrics import OutOfFold
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.sampling import spread_over_classes
from nbcore.model.recipe import Recipe
from nbcore.model.terms import Counted
from nbcore.progress import steps
from nbcore.splits import Split

_SIZES, _MOST_TRAINING_ROWS, _ENOUGH_TEST_ROWS, _MOST_TEST_ROWS = 6, 16_000, 2_000, 4_000


@dataclass(frozen=True, eq=False)
class Course:
    """Positions are among the problem's cases."""

    sizes: list[int]
    training: list[Integers]  # per split; a size takes that many from the front
    tests: list[Integers]

    @property
    def tested(self) -> Integers:
        return np.sort(np.concatenate(self.tests))

    def splits(self, size: int) -> list[Split]:
        pairs = zip(self.training, self.tests, strict=True)
        return [Split(np.sort(train[:size]), test) for train, test in pairs]


def course(problem: Problem) -> Course:
    labels, trains, tests = problem.cases.labels, list[Integers](), list[Integers]()
    for split in problem.splits:
        if sum(map(len, tests)) < _ENOUGH_TEST_ROWS:
            trains.append(split.train[spread_over_classes(labels[split.train])])
            some = spread_over_classes(labels[split.test])[:_MOST_TEST_ROWS]
            tests.append(np.sort(split.test[some]))
    most = min(_MOST_TRAINING_ROWS, *map(len, trains))
    fewest = min(max(2 * len(problem.classes), min(20, most // 8)), most)
    sizes = np.unique(np.geomspace(fewest, most, _SIZES).round().astype(int))
    return Course(sizes.tolist(), trains, tests)


def of_naive_bayes(problem: Problem, recipe: Recipe) -> list[Folded[Counted]]:
    """Return the counts at each size, ready for any alpha."""
    plan, (encoder, rows) = course(problem), training.encode_cases(problem, recipe)
    learn = partial(training.count, encoder, len(problem.classes), recipe)
    return [train_on_splits(problem.cases, rows, plan.splits(n), learn) for n in steps(plan.sizes)]


def of_rival(problem: Problem, rows: Encoded, rival: Rival | Entry) -> list[OutOfFold]:
    """Return the result at each size. An entry with a goal is tuned afresh at each."""
    entry = rival if isinstance(rival, Entry) else Entry(rival)
    plan, learn = course(problem), partial(entry.train, n_classes=len(problem.classes))
    by_size = (
        train_on_splits(problem.cases, rows, plan.splits(n), learn) for n in steps(plan.sizes)
    )
    return [folded.pooled(folded.answers(Trained.log_proba)) for folded in by_size]
