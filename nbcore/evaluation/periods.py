"""Dated data, period by period: how common the class was, and how well the model did."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nbcore.arrays import Floats, Integers
from nbcore.evaluation import luck
from nbcore.evaluation.design.choice import ROW_ORDER
from nbcore.evaluation.metrics import METRICS, Metric
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.study import Study, headline_metric
from nbcore.splits import UNDATED
from nbcore.wording import number

_MOST_PERIODS, _ROWS_A_PERIOD, _FEWEST_TO_SCORE = 26, 60, 5
_CALENDAR = {"h": "%d %b %H:00", "D": "%d %b %Y", "W": "%d %b %Y", "M": "%b %Y", "Q": "Q%q %Y"}


@dataclass(frozen=True, eq=False)
class Periods:
    names: list[str]
    of_row: Integers  # per table row; UNDATED where it has no date or no target


@dataclass(frozen=True, eq=False)
class Timeline:
    names: list[str]
    shares: Floats  # of the class of interest
    metric: Metric
    scores: Floats  # NaN where too few rows were tested
    first_tested: int


def periods(problem: Problem) -> Periods:
    """Divide dated rows by the finest unit of the calendar that fits, or else into stretches."""
    times, time = problem.labelled.dependence.times, problem.design.time
    assert times is not None
    rows, times = problem.labelled.rows[times != UNDATED], times[times != UNDATED]
    most = int(np.clip(len(rows) // _ROWS_A_PERIOD, 4, _MOST_PERIODS))
    values = pd.Series(rows + 1) if time == ROW_ORDER else problem.table.frame[time].take(rows)
    if values.dtype.kind == "M":
        places, names = _by_calendar(values, most)
    else:
        places = luck.stretches(times, most // 2)
        names = [number(first, 6) for first in values.groupby(places).min()]
    of_row = np.full(len(problem.labels), UNDATED)
    of_row[rows] = places
    return Periods(names, of_row)


def timeline(study: Study, divided: Periods) -> Timeline:
    problem, dated, n = study.problem, divided.of_row != UNDATED, len(divided.names)
    weights = np.ones(len(dated)) if problem.weights is None else problem.weights
    real, every = (
        np.bincount(divided.of_row[dated], counted[dated], n)
        for counted in (weights * (problem.labels == study.positive), weights)
    )
    metric = METRICS["auc"] if len(study.classes) == 2 else headline_metric(problem)
    tested, scores = divided.of_row[problem.scored], np.full(n, np.nan)
    for place in np.unique(tested):
        result = study.result.take(np.flatnonzero(tested == place))
        if len(result.labels) - np.bincount(result.labels).max() >= _FEWEST_TO_SCORE:
            scores[place] = metric.measure(result, study.positive)
    shares = real / np.where(every > 0, every, np.nan)
    return Timeline(divided.names, shares, metric, scores, int(tested.min()))


def _by_calendar(dates: pd.Series, most: int) -> tuple[Integers, list[str]]:
    first, last = dates.min(), dates.max()
    fits = (u for u in _CALENDAR if last.to_period(u).ordinal - first.to_period(u).ordinal < most)
    unit = next(fits, "Y")
    places, found = pd.factorize(dates.dt.to_period(unit), sort=True)
    return places, pd.PeriodIndex(found).strftime(_CALENDAR.get(unit, "%Y")).tolist()
