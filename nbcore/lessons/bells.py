"""Gaussian Naive Bayes on Iris or on any data set, and on a column that is no bell."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from nbcore.arrays import Floats, Integers
from nbcore.encoding.encoder import Encoded
from nbcore.errors import InputError
from nbcore.evaluation import densities, training
from nbcore.evaluation.histograms import Histogram, histogram
from nbcore.evaluation.problem import Problem
from nbcore.lessons import formulas
from nbcore.lessons.material import numbers_problem
from nbcore.likelihoods.base import Smoothing
from nbcore.model import labelled
from nbcore.model.contributions import parts
from nbcore.model.model import Model
from nbcore.model.recipe import Recipe
from nbcore.samples import SAMPLES
from nbcore.wording import number

MEASURES = ("Sepal length", "Sepal width", "Petal length", "Petal width")
PER_CENTIMETRE = {"m": 0.01, "inches": 1 / 2.54, "cm": 1.0, "µm": 10_000.0}
SKEWED = ("Days since last order", "Monthly spend (€)", "Months as customer")
_GAUSSIAN = Recipe("gaussian")


@dataclass(frozen=True, eq=False)
class Drawn:
    """One column's histograms under the model's curves."""

    problem: Problem
    name: str
    data: Histogram
    curves: densities.Curves

    @classmethod
    def of(cls, problem: Problem, model: Model, name: str) -> "Drawn":
        # A bell must look like one here, however lumpy or long-tailed the column.
        data = replace(histogram(problem, name, even_axis=True), ranges=None)
        return cls(problem, name, data, densities.model_curves(parts(model)[name], data))

    @property
    def overlap(self) -> float:
        """The share of the histograms' area that lies under the curves."""
        edges = self.data.edges
        middles = (edges[1:] + edges[:-1]) / 2
        heights = [np.interp(middles, self.curves.x, curve) for curve in self.curves.density]
        return float(np.minimum(heights, self.data.density).mean(axis=0) @ np.diff(edges))


@dataclass(frozen=True, eq=False)
class Measurement:
    """A model that knows one number column."""

    model: Model
    drawn: Drawn

    @classmethod
    def of(cls, problem: Problem, name: str, kind: str = "bell") -> "Measurement":
        model = _model(_only(problem, [name]), Recipe("gaussian", ((name, kind),)))
        return cls(model, Drawn.of(problem, model, name))

    @cached_property
    def rows(self) -> pd.DataFrame:
        problem = self.drawn.problem
        values = problem.table.frame[self.drawn.name].to_numpy()
        return pd.DataFrame({"Value": values, "Class": problem.labels})[problem.labels >= 0]

    @cached_property
    def is_textbook(self) -> bool:
        """Whether each bell is just its rows' mean and variance, with no weight and no floor."""
        by_class = self.rows.groupby("Class")["Value"]
        plain = by_class.mean(), by_class.var(ddof=0)
        ours = [t.iloc[:, 0] for t in labelled.bells(self.model, self.drawn.problem.classes)]
        return len(by_class) == len(ours[0]) and np.allclose(plain, ours, atol=0)

    def usual(self, stops: Sequence[float]) -> float:
        """Return the stop to start from, which is a little above the middle."""
        typical = self.drawn.problem.table.frame[self.drawn.name].quantile(0.6)
        return min(stops, key=lambda stop: abs(stop - typical))

    def chances(self, value: float) -> Floats:
        return self.model.proba(Encoded.of_numbers([[value]]))[0]

    def formula(self, value: float, c: int) -> str:
        """Typeset the height of one class's bell at this value."""
        mean, variance = (
            t.to_numpy()[c, 0] for t in labelled.bells(self.model, self.drawn.problem.classes)
        )
        log_height = (
            self.model.scores(Encoded.of_numbers([[value]]))[c, 0] - self.model.log_prior[c]
        )
        return formulas.bell(self.drawn.problem.classes[c], value, mean, variance, log_height)


@dataclass(frozen=True, eq=False)
class Iris:
    problem: Problem  # the training flowers
    model: Model
    unseen: pd.DataFrame

    def log_proba(self, measures: Sequence[str] = MEASURES) -> Floats:
        """Classify the unseen flowers from these measurements."""
        values = self.unseen[list(measures)].reindex(columns=MEASURES)
        return self.model.log_proba(Encoded.of_numbers(values))

    def confusion(self, measures: Sequence[str] = MEASURES) -> Integers:
        labels = pd.Index(self.problem.classes).get_indexer(pd.Index(self.unseen.iloc[:, -1]))
        k = len(self.problem.classes)
        cells = labels * k + self.log_proba(measures).argmax(axis=1)
        return np.bincount(cells, minlength=k * k).reshape(k, k)


def iris(petal_unit: str = "cm") -> Iris:
    """Train on the classic 120 flowers, with petal length alone in another unit."""
    from sklearn.model_selection import train_test_split  # slow to import

    sample = SAMPLES["iris"]
    frame = sample.load().set_axis([*MEASURES, sample.target], axis=1)
    frame["Petal length"] *= PER_CENTIMETRE[petal_unit]
    train, unseen = train_test_split(frame, test_size=0.2, random_state=42)
    problem = numbers_problem(train, sample.target)
    return Iris(problem, _model(problem, _GAUSSIAN), unseen)


def measures(problem: Problem) -> list[str]:
    """Return the columns that a bell can be drawn over."""
    frame, has_class = problem.table.frame, problem.labels >= 0
    amounts = (name for name, role in problem.roles.items() if role.is_amount)
    names = [name for name in amounts if frame[name][has_class].nunique() > 1]
    if not names:
        raise InputError("This data set has no column of numbers to draw a bell over.")
    return names


def is_spike(column: pd.Series) -> bool:
    """Whether one value fills a third of a column, as 0 does in daily rainfall.

    >>> is_spike(pd.Series([0, 0, 0, 1.5, 9])), is_spike(pd.Series([1, 2, 3, 4, None]))
    (True, False)
    """
    return bool(column.value_counts(normalize=True).max() > 1 / 3)


def tested(problem: Problem, names: tuple[str, ...]) -> tuple[Model, Integers]:
    """Return the model of these columns, and its confusion matrix on rows that it had not seen."""
    if not names:
        raise InputError("Choose at least one column.")
    narrowed = _only(problem, names)
    result = training.fold(narrowed, _GAUSSIAN).out_of_fold(Smoothing())
    return _model(narrowed, _GAUSSIAN), result.confusion


def bell_table(
    model: Model, classes: Sequence[str], shown: Sequence[int] | None = None
) -> pd.DataFrame:
    means, variances = (table.map(number) for table in labelled.bells(model, classes))
    cells = (means + " (" + variances + ")").iloc[slice(None) if shown is None else list(shown)]
    return cells.T.reset_index(names="Mean (variance)")


def _only(problem: Problem, names: Sequence[str]) -> Problem:
    return replace(problem, roles={name: problem.roles[name] for name in names})


def _model(problem: Problem, recipe: Recipe) -> Model:
    return Model(training.fit(problem, recipe).counted, Smoothing())
