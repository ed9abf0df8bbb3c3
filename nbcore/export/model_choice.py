"""The comparison of models, for people who have not heard of any of them."""

from typing import NamedTuple

import plotly.graph_objects as go

from nbcore.charts.base import ACCENT, MUTED
from nbcore.charts.distributions import named_bars
from nbcore.comparison import contest
from nbcore.evaluation import summary
from nbcore.evaluation.study import Study, headline_metric


class Choice(NamedTuple):
    sentence: str
    picture: go.Figure


def of(study: Study) -> Choice:
    problem, metric = study.problem, headline_metric(study.problem)
    scores = {contest.NAIVE_BAYES: metric.measure(study.result, study.positive)}
    scores["Guessing"] = metric.measure(summary.baseline(problem), study.positive)
    labels = list(map(metric.text, scores.values()))
    picture = named_bars(list(scores), list(scores.values()), labels, [ACCENT, MUTED], metric.plain)
    return Choice(summary.verdict(study), picture)
