"""Models on the same folds: their scores, what they cost to run, and which is really ahead."""

import pickle
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from nbcore.arrays import Floats, Integers
from nbcore.comparison.rivals import SETTINGS, Rival, Trained
from nbcore.encoding.encoder import Encoded
from nbcore.evaluation.metrics import METRICS, Metric, OutOfFold, log_odds, ranked_counts
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.study import headline_metric
from nbcore.evaluation.training import encode_scored
from nbcore.likelihoods.base import Smoothing
from nbcore.model import variants
from nbcore.model.model import Model
from nbcore.model.recipe import Recipe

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


def folds_of(problem: Problem) -> list[int]:
    return [int(fold) for fold in np.unique(problem.folds[problem.scored])]


def run_rival(problem: Problem, rows: Encoded, rival: Rival, fold: int) -> Run:
    k = len(problem.classes)
    return _run(problem, rows, fold, lambda some, labels: Trained(rival, some, labels, k))


def own_runs(problem: Problem, recipe: Recipe) -> list[Run]:
    """Run Naive Bayes on each fold under the same stopwatch as the rivals."""
    encoder, rows = encode_scored(problem, recipe)

    def train(some: Encoded, labels: Integers) -> Model:
        counted = variants.count(encoder, some, labels, len(problem.classes), recipe)
        return Model(counted, Smoothing())

    return [_run(problem, rows, fold, train) for fold in folds_of(problem)]


def least_cost(runs: Sequence[Run]) -> Cost:
    """Take each cost's best fold, as other work on the computer only ever adds time."""
    return Cost(*map(min, zip(*(run.cost for run in runs), strict=True)))


def pooled(problem: Problem, runs: Sequence[Run]) -> OutOfFold:
    folds = problem.folds[problem.scored]
    log_proba = np.empty((len(folds), len(problem.classes)))
    log_proba[np.argsort(folds, kind="stable")] = np.vstack([run.log_proba for run in runs])
    return OutOfFold(problem.labels[problem.scored], log_proba, folds)


def card(problem: Problem, result: OutOfFold, positive: int) -> Card:
    scores = {metric: metric.measure(result, positive) for metric in METRICS.values()}
    fold_scores = {metric: metric.by_fold(result, positive) for metric in METRICS.values()}
    return Card(result, scores, fold_scores, _credit(result, headline_metric(problem)))


def margin(metric: Metric, one: Card, other: Card) -> float:
    """Return how large a gap luck could make between two models on the same rows."""
    labels = one.result.labels
    strata = np.zeros_like(labels) if metric is METRICS["accuracy"] else labels
    gaps = pd.Series(one.credit - other.credit).groupby(strata)
    # A class of one row has no spread to measure, so it is given the largest possible.
    error = np.sqrt((gaps.var().fillna(1) / gaps.size()).sum())
    error /= gaps.ngroups if metric is METRICS["balanced"] else 1
    freedom = gaps.size().min() if metric is METRICS["auc"] else len(labels)
    return float(error * stats.t.isf(_FALSE_ALARMS / 2, max(freedom - 1, 1)))


def verdict(problem: Problem, cards: Mapping[str, Card]) -> tuple[str, str]:
    """Return the answer in one sentence, and a line on how sure it is."""
    metric, ours = headline_metric(problem), cards[NAIVE_BAYES]
    score = {name: card.scores[metric] for name, card in cards.items()}
    rival = max((name for name in cards if name in SETTINGS), key=score.__getitem__)
    best, second = sorted((NAIVE_BAYES, rival), key=score.__getitem__, reverse=True)
    said = {name: name if name == NAIVE_BAYES else name.lower() for name in cards}
    text = {name: metric.text(value) for name, value in score.items()}
    gap, luck = score[best] - score[second], margin(metric, ours, cards[rival])
    sureness = f"On these rows, luck alone could open a gap of {_gap_text(metric, luck)}."
    lead = spoken(metric, score[best])
    if score[best] - score[BASELINE] <= margin(metric, cards[best], cards[BASELINE]):
        answer = f"No model clearly beats guessing: {lead} at best, against {text[BASELINE]}."
    elif gap <= luck or text[best] == text[second]:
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
    hits, misses = ranked_counts(log_odds(result.log_proba, positive), result.labels == positive)
    recall, alarms = hits / hits[-1], misses / misses[-1]
    precision = hits[1:] / (hits + misses)[1:]
    kept = np.unique(np.searchsorted(recall + alarms, np.linspace(0, 2, _CURVE_POINTS)))
    return alarms[kept], recall[kept], np.r_[precision[0], precision][kept]


def _run(
    problem: Problem, rows: Encoded, fold: int, train: Callable[[Encoded, Integers], Any]
) -> Run:
    held = problem.folds[problem.scored] == fold
    seen, unseen = rows.take(np.flatnonzero(~held)), rows.take(np.flatnonzero(held))
    start = perf_counter()
    model = train(seen, problem.labels[problem.scored][~held])
    trained = perf_counter()
    log_proba = model.log_proba(unseen)
    answered = perf_counter()
    # The vocabulary and the levels' names are common to all models, so none is charged for them.
    learned = model.counted.terms if isinstance(model, Model) else model
    return Run(log_proba, Cost(trained - start, answered - trained, len(pickle.dumps(learned))))


def _credit(result: OutOfFold, metric: Metric) -> Floats:
    """Return whether each row is right or, for AUC, the share of the other class that it beats."""
    if metric is not METRICS["auc"]:
        return np.asarray(result.predicted == result.labels, float)
    odds, credit = log_odds(result.log_proba, 1), np.empty(len(result.labels))
    for label, sign in (0, -1), (1, 1):
        own = result.labels == label
        others, mine = np.sort(sign * odds[~own]), sign * odds[own]
        beaten = others.searchsorted(mine, "left") + others.searchsorted(mine, "right")
        credit[own] = beaten / (2 * len(others))
    return credit


def _gap_text(metric: Metric, gap: float) -> str:
    return f"{100 * gap:.1f} points" if metric.is_share else metric.text(gap)
