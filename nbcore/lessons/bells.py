"""Gaussian Naive Bayes on Iris, and on a column that is not shaped like a bell."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from nbcore.arrays import Floats
from nbcore.evaluation import densities, training
from nbcore.evaluation.metrics import OutOfFold
from nbcore.evaluation.problem import Problem
from nbcore.lessons.material import number_rows, numbers_problem, sample_problem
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


@dataclass(frozen=True, eq=False)
class Drawn:
    """One column's histograms under the model's curves."""

    problem: Problem
    name: str
    data: densities.Histogram
    curves: densities.Curves

    @classmethod
    def of(cls, problem: Problem, model: Model, name: str) -> "Drawn":
        data = densities.histogram(problem, name)
        return cls(problem, name, data, densities.model_curves(parts(model)[name], data))

    @property
    def overlap(self) -> float:
        """The share of the histograms' area that lies under the curves."""
        edges = self.data.edges
        middles = (edges[1:] + edges[:-1]) / 2
        heights = [np.interp(middles, self.curves.x, curve) for curve in self.curves.density]
        return float(np.minimum(heights, self.data.density).mean(axis=0) @ np.diff(edges))


@dataclass(frozen=True, eq=False)
class Iris:
    problem: Problem  # the training flowers
    model: Model
    unseen: pd.DataFrame

    @cached_property
    def drawn(self) -> dict[str, Drawn]:
        return {name: Drawn.of(self.problem, self.model, name) for name in MEASURES}

    @cached_property
    def learned(self) -> pd.DataFrame:
        return bell_table(self.model, self.problem.classes)

    def chances(self, measure: str, value: float) -> Floats:
        """Return each species' probability, from one measurement alone."""
        row = [value if name == measure else np.nan for name in MEASURES]
        return self.model.proba(number_rows([row]))[0]

    def test(self, measures: tuple[str, ...] = MEASURES) -> OutOfFold:
        """Classify the unseen flowers from these measurements."""
        values = self.unseen[list(measures)].reindex(columns=MEASURES)
        labels = pd.Index(self.problem.classes).get_indexer(pd.Index(self.unseen.iloc[:, -1]))
        return OutOfFold(labels, self.model.log_proba(number_rows(values)), np.zeros_like(labels))


def iris(petal_unit: str = "cm") -> Iris:
    """Train on the classic 120 flowers, with petal length alone in another unit."""
    from sklearn.model_selection import train_test_split  # slow to import

    sample = SAMPLES["iris"]
    frame = sample.load().set_axis([*MEASURES, sample.target], axis=1)
    frame["Petal length"] *= PER_CENTIMETRE[petal_unit]
    train, unseen = train_test_split(frame, test_size=0.2, random_state=42)
    problem = numbers_problem(train, sample.target)
    return Iris(problem, _model(problem, Recipe("gaussian")), unseen)


def skewed(name: str, straightened: bool) -> Drawn:
    problem, kind = sample_problem("customers"), "yeo-johnson" if straightened else "bell"
    return Drawn.of(problem, _model(problem, Recipe("gaussian", ((name, kind),))), name)


def bell_table(model: Model, classes: tuple[str, ...]) -> pd.DataFrame:
    means, variances = (table.map(number) for table in labelled.bells(model, classes))
    return (means + " (" + variances + ")").T.reset_index(names="Mean (variance)")


def _model(problem: Problem, recipe: Recipe) -> Model:
    return Model(training.fit(problem, recipe).counted, Smoothing())
