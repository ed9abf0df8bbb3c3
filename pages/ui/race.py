"""The rivals' results. None of them depends on alpha or the variant, so each is computed once."""

from nbcore.arrays import Floats
from nbcore.comparison import contest, learning, rivals
from nbcore.comparison.rivals import Rival
from nbcore.encoding.encoder import Encoded
from nbcore.evaluation import summary
from nbcore.evaluation.maps import Plane
from nbcore.evaluation.metrics import OutOfFold
from nbcore.evaluation.problem import Problem
from nbcore.progress import steps
from pages.ui.cache import cached


@cached("Scoring the rivals", entries=6)
def card(problem: Problem, rival: Rival, positive: int) -> contest.Card:
    runs = [run(problem, rival, fold) for fold in steps(contest.folds_of(problem))]
    return contest.card(problem, contest.pooled(problem, runs), positive)


@cached("Scoring the baseline")
def baseline(problem: Problem, positive: int) -> contest.Card:
    return contest.card(problem, summary.baseline(problem), positive)


@cached("Training on one fold", entries=30)
def run(problem: Problem, rival: Rival, fold: int) -> contest.Run:
    return contest.run_rival(problem, _rows(problem), rival, fold)


@cached("Training a rival on more and more rows", entries=6)
def lessons(problem: Problem, rival: Rival) -> list[OutOfFold]:
    return learning.of_rival(problem, _rows(problem), rival)


@cached("Drawing a rival's map", entries=6)
def decisions(plane: Plane, rival: Rival) -> Floats:
    problem = plane.problem
    encoder, rows = rivals.encode(problem)
    model = rivals.Trained(rival, rows, problem.cases, len(problem.classes))
    return model.log_proba(plane.grid(encoder))


@cached("Preparing the rows", entries=1)
def _rows(problem: Problem) -> Encoded:
    return rivals.encode(problem)[1]
