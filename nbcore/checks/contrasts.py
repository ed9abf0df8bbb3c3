"""Checks that train the model again another way: shuffled, in row order, or without a column."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import pandas as pd

from nbcore.errors import InputError
from nbcore.evaluation import luck, summary, training
from nbcore.evaluation.design.choice import AUTO, ROW_ORDER
from nbcore.evaluation.metrics import METRICS, Metric, OutOfFold
from nbcore.evaluation.problem import Framing, Problem, pose
from nbcore.evaluation.study import Study, headline_metric
from nbcore.splits import Dependence

# Scores the study's model under another framing. The app passes one that remembers its results.
Retest = Callable[[Study, Framing], tuple[Problem, OutOfFold]]
_CLEAR_GAP, _SURE = 0.03, 0.99
_FEWEST_COLUMNS = 3  # among fewer, it is no surprise that one carries the score
_KEPT = {METRICS["log_loss"]: 0.5, METRICS["auc"]: 0.5**0.5}  # a lead in AUC grows as the root


@dataclass(frozen=True)
class Contrast:
    """One score as it looks, and as it is under a harder test."""

    metric: Metric
    easy: float
    hard: float


def retest(study: Study, framing: Framing) -> tuple[Problem, OutOfFold]:
    problem = pose(study.problem.table, framing)
    recipe = training.narrowed(study.recipe, set(problem.roles))
    return problem, training.fold(problem, recipe).out_of_fold(study.smoothing)


def against_shuffled(study: Study, again: Retest = retest) -> Contrast | None:
    """Return what shuffled rows would claim, if that is clearly more than this test gives."""
    if study.problem.design.is_shuffled:
        return None
    shuffled = again(study, replace(study.problem.framing, group=None, time=None))[1]
    return _if_clear(study, shuffled, study.result)


def against_row_order(study: Study, again: Retest = retest) -> Contrast | None:
    """Return what later rows get, if their order hints at time and they get clearly less."""
    problem = study.problem
    if problem.framing.time != AUTO or problem.design.wished_time or not problem.may_be_in_order:
        return None
    ordered, later = again(study, replace(problem.framing, time=ROW_ORDER))
    return _if_clear(study, study.result, later) if ordered.design.time else None


def dominant_column(
    study: Study, telling: pd.Series, again: Retest = retest
) -> tuple[str, Contrast] | None:
    """Return the column without which the model loses over half of its lead on guessing."""
    problem, loss = study.problem, METRICS["log_loss"]
    guessing = loss.measure(summary.baseline(problem), 0)
    removed = 1 - loss.measure(study.result, 0) / guessing
    used = telling[telling.index.isin(study.parts)]
    if len(problem.roles) < _FEWEST_COLUMNS or used.empty or used.iloc[0] < max(0.05, removed / 3):
        return None
    if study.is_calibrated and removed < 0.05:  # there is no score to carry
        return None
    name, framing = study.parts[used.index[0]].column, problem.framing
    try:
        without = again(study, replace(framing, left_out=framing.left_out | {name}))[1]
    except InputError:  # the variant can use no other column
        return None
    # Textbook probabilities are too sure for their log loss to tell, so ranking decides for them.
    metric = loss if study.is_calibrated else METRICS["auc"]
    floor = metric.measure(summary.baseline(problem), 1)
    leads = [metric.gain(metric.measure(r, 1), floor) for r in (study.result, without)]
    contrast = _if_clear(study, study.result, without)
    return (name, contrast) if contrast and leads[1] < leads[0] * _KEPT[metric] else None


def _if_clear(study: Study, easy: OutOfFold, hard: OutOfFold) -> Contrast | None:
    metric = METRICS["auc"] if len(study.classes) == 2 else headline_metric(study.problem)
    contrast = Contrast(metric, *(metric.measure(r, study.positive) for r in (easy, hard)))
    chance = luck.score_margin(metric, luck.credit(hard, metric), hard, Dependence(), _SURE)
    return contrast if contrast.easy - contrast.hard > max(_CLEAR_GAP, chance) else None
