"""Learning curves: every model trained on the same growing sets of rows, and tested alike."""

from dataclasses import dataclass

import numpy as np

from nbcore.arrays import Integers
from nbcore.comparison.contest import folds_of
from nbcore.comparison.rivals import Rival, Trained
from nbcore.encoding.encoder import Encoded
from nbcore.evaluation.folds import Fold, Folded
from nbcore.evaluation.metrics import OutOfFold
from nbcore.evaluation.problem import Problem, spread_over_classes
from nbcore.evaluation.training import encode_scored
from nbcore.model import variants
from nbcore.model.recipe import Recipe

_SIZES, _MOST_TRAINING_ROWS, _ENOUGH_TEST_ROWS, _MOST_TEST_ROWS = 6, 16_000, 2_000, 4_000


@dataclass(frozen=True, eq=False)
class Course:
    """Positions are among the problem's scored rows."""

    sizes: list[int]
    training: dict[int, Integers]  # per fold; a size takes that many from the front
    tested: Integers  # fold after fold


def course(problem: Problem) -> Course:
    labels, folds = problem.labels[problem.scored], problem.folds[problem.scored]
    training: dict[int, Integers] = {}
    tested: list[Integers] = []
    for fold in folds_of(problem):
        if sum(map(len, tested)) < _ENOUGH_TEST_ROWS:
            seen, unseen = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            training[fold] = seen[spread_over_classes(labels[seen])]
            tested.append(unseen[spread_over_classes(labels[unseen])[:_MOST_TEST_ROWS]])
    most = min(_MOST_TRAINING_ROWS, *map(len, training.values()))
    fewest = min(max(2 * len(problem.classes), min(20, most // 8)), most)
    sizes = np.unique(np.geomspace(fewest, most, _SIZES).round().astype(int))
    return Course(sizes.tolist(), training, np.concatenate(tested))


def of_naive_bayes(problem: Problem, recipe: Recipe) -> list[Folded]:
    """Return the counts at each size, ready for any alpha."""
    plan, (encoder, rows) = course(problem), encode_scored(problem, recipe)
    labels, folds = problem.labels[problem.scored], problem.folds[problem.scored][plan.tested]

    def counted(fold: int, seen: Integers) -> Fold:
        members = np.flatnonzero(folds == fold)
        model = variants.count(encoder, rows.take(seen), labels[seen], len(problem.classes), recipe)
        return Fold(model, members, rows.take(plan.tested[members]))

    return [
        Folded(labels[plan.tested], folds, {f: counted(f, s[:n]) for f, s in plan.training.items()})
        for n in plan.sizes
    ]


def of_rival(problem: Problem, rows: Encoded, rival: Rival) -> list[OutOfFold]:
    plan = course(problem)
    labels, folds = problem.labels[problem.scored], problem.folds[problem.scored][plan.tested]

    def answers(fold: int, seen: Integers) -> np.ndarray:
        model = Trained(rival, rows.take(seen), labels[seen], len(problem.classes))
        return model.log_proba(rows.take(plan.tested[folds == fold]))

    by_size = (np.vstack([answers(f, s[:n]) for f, s in plan.training.items()]) for n in plan.sizes)
    return [OutOfFold(labels[plan.tested], log_proba, folds) for log_proba in by_size]
