"""Models on the same folds: their scores, what they cost to run, and which is really ahead."""

import pickle
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nbcore.arrays import Floats
from nbcore.comparison.rivals import SETTINGS, Rival, Trained
from nbcore.encoding.encoder import Encoded
from nbcore.evaluation import luck, training
from nbcore.evaluation.folds import train_on_splits
from nbcore.evaluation.metrics import METRICS, Metric, OutOfFold
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.sampling import Cases
from nbcore.evaluation.study import headline_metric
from nbcore.likelihoods.base import Smoothing
from nbcore.model.model import Model
from nbcore.model.recipe import Recipe
from nbcore.splits import Dependence

NAIVE_BAYES, BASELINE = "Naive Bayes", "Always the commonest"
MODELS = (NAIVE_BAYES, *SETTINGS, BASELINE)
_FALSE_ALARMS = 0.05 / len(SETTINGS)  # the best of several rivals is partly lucky
_CURVE_POINTS = 120


class Cost(NamedTuple):
    fit_seconds: float
    predict_seconds: float
    size: int  # in bytes, pickled


@dataclass(frozen=True, eq=False)
class Run:
    """One model trained on all folds but one, and asked about that one."""

    log_proba: Floats
    cost: Cost


@dataclass(frozen=True, eq=False)
class Card:
    """One model's scores."""

    result: OutOfFold
    scores: dict[Metric, float]  # over all folds together
    fold_scores: dict[Metric, Floats]
    credit: Floats  # per row, towards the headline score
    dependence: Dependence


def folds_of(problem: Problem) -> list[int]:
    return list(range(len(problem.splits)))


def run_rival(problem: Problem, rows: Encoded, rival: Rival, fold: int) -> Run:
    k = len(problem.classes)
    return _run(problem, rows, fold, lambda some, cases: Trained(rival, some, cases, k))


def own_runs(problem: Problem, recipe: Recipe) -> list[Run]:
    """Run Naive Bayes on each fold under the same stopwatch as the rivals."""
    encoder, rows = training.encode_cases(problem, recipe)

    def train(some: Encoded, cases: Cases) -> Model:
        counted = training.count(encoder, len(problem.classes), recipe, some, cases)
        return Model(counted, Smoothing())

    return [_run(problem, rows, fold, train) for fold in folds_of(problem)]


def least_cost(runs: Sequence[Run]) -> Cost:
    """Take each cost's best fold, as other work on the computer only ever adds time."""
    return Cost(*map(min, zip(*(run.cost for run in runs), strict=True)))


def pooled(problem: Problem, runs: Sequence[Run]) -> OutOfFold:
    folds, tested = problem.tested_in, problem.tested
    log_proba = np.empty((len(folds), len(problem.classes)))
    log_proba[np.argsort(folds, kind="stable")] = np.vstack([run.log_proba for run in runs])
    return OutOfFold(tested.labels, log_proba, folds, tested.stands_for)


def card(problem: Problem, result: OutOfFold, positive: int) -> Card:
    scores = {metric: metric.measure(result, positive) for metric in METRICS.values()}
    fold_scores = {metric: metric.by_fold(result, positive) for metric in METRICS.values()}
    return Card(
        result,
        scores,
        fold_scores,
        luck.credit(result, headline_metric(problem)),
        problem.tested.dependence,
    )


def margin(metric: Metric, one: Card, other: Card) -> float:
    """Return how large a gap luck could make between two models on the same rows."""
    gaps = one.credit - other.credit
    return luck.score_margin(metric, gaps, one.result, one.dependence, 1 - _FALSE_ALARMS)


def verdict(problem: Problem, cards: Mapping[str, Card]) -> tuple[str, str]:
    """Return the answer in one sentence, and a line on how sure it is."""
    metric, ours = headline_metric(problem), cards[NAIVE_BAYES]
    score = {name: card.scores[metric] for name, card in cards.items()}
    rival = max((name for name in cards if name in SETTINGS), key=score.__getitem__)
    best, second = sorted((NAIVE_BAYES, rival), key=score.__getitem__, reverse=True)
    said = {name: name if name == NAIVE_BAYES else name.lower() for name in cards}
    text = {name: metric.text(value) for name, value in score.items()}
    gap, chance = score[best] - score[second], margin(metric, ours, cards[rival])
    sureness = f"On these rows, luck alone could open a gap of {_gap_text(metric, chance)}."
    lead = spoken(metric, score[best])
    if score[best] - score[BASELINE] <= margin(metric, cards[best], cards[BASELINE]):
        answer = f"No model clearly beats guessing: {lead} at best, against {text[BASELINE]}."
    elif gap <= chance or text[best] == text[second]:
        answer = f"Too close to call: Naive Bayes and {said[rival]} do about as well as each other."
        sureness += (
            " So keeping Naive Bayes, which explains every answer, costs nothing we can see."
        )
    else:
        answer = f"Use {said[best]}: {lead}, against {text[second]} for {said[second]}."
    return answer, sureness


def spoken(metric: Metric, score: float) -> str:
    text, words = metric.text(score), metric.plain.lower()
    return f"{text} {words}" if metric.is_share else f"a {words} of {text}"


def score_table(cards: Mapping[str, Card]) -> pd.DataFrame:
    def cell(card: Card, metric: Metric) -> str:
        spread = pd.Series(card.fold_scores[metric]).std()
        digits = f"{100 * spread:.1f}" if metric.is_share else f"{spread:.3f}"
        return metric.text(card.scores[metric]) + ("" if np.isnan(spread) else f" ± {digits}")

    cells = {m.name: [cell(card, m) for card in cards.values()] for m in METRICS.values()}
    return pd.DataFrame({"Model": list(cards)} | cells)


def class_report(result: OutOfFold, classes: Sequence[str]) -> pd.DataFrame:
    scores = dict(zip(("Precision", "Recall", "F1"), result.per_class(), strict=True))
    return pd.DataFrame({"Class": classes, "Rows": result.confusion.sum(axis=1)} | scores)


def curves(result: OutOfFold, positive: int) -> tuple[Floats, Floats, Floats]:
    """Return false alarm rate, recall and precision at a bounded number of thresholds."""
    hits, misses = result.ranked_counts(positive)
    recall, alarms = hits / hits[-1], misses / misses[-1]
    precision = hits[1:] / (hits + misses)[1:]
    kept = np.unique(np.searchsorted(recall + alarms, np.linspace(0, 2, _CURVE_POINTS)))
    return alarms[kept], recall[kept], np.r_[precision[0], precision][kept]


def _run(problem: Problem, rows: Encoded, fold: int, train: Callable[[Encoded, Cases], Any]) -> Run:
    start = perf_counter()
    (only,) = train_on_splits(problem.cases, rows, [problem.splits[fold]], train).folds
    trained, model = perf_counter(), only.learned
    log_proba = model.log_proba(only.rows)
    answered = perf_counter()
    # The vocabulary and the levels' names are common to all models, so none is charged for them.
    learned = model.counted.terms if isinstance(model, Model) else model
    return Run(log_proba, Cost(trained - start, answered - trained, len(pickle.dumps(learned))))


def _gap_text(metric: Metric, gap: float) -> str:
    return f"{100 * gap:.1f} points" if metric.is_share else metric.text(gap)
