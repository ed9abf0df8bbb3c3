"""One problem, one model and one out-of-fold result: what every page and the report show."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from nbcore.arrays import Integers
from nbcore.encoding.encoder import Encoded
from nbcore.encoding.features import Columns
from nbcore.evaluation import training
from nbcore.evaluation.folds import Folded
from nbcore.evaluation.metrics import METRICS, Metric, OutOfFold
from nbcore.evaluation.phrasing import Phrasing
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.sampling import NO_SPLIT
from nbcore.evaluation.training import Fitted
from nbcore.likelihoods.base import Smoothing
from nbcore.model.contributions import Contribution, parts
from nbcore.model.model import Model
from nbcore.model.recipe import Recipe
from nbcore.model.terms import Counted

FINAL = NO_SPLIT  # stands for the model that was trained on all rows, where a fold is expected


@dataclass(frozen=True, eq=False)
class Study:
    problem: Problem
    recipe: Recipe
    smoothing: Smoothing
    positive: int  # the class of interest
    words: Phrasing
    fitted: Fitted
    folded: Folded[Counted]
    result: OutOfFold  # of problem.scored, in that order

    @classmethod
    def of(
        cls, problem: Problem, recipe: Recipe, smoothing: Smoothing, positive: int, words: Phrasing
    ) -> "Study":
        """Train and test in one go. The app does the same step by step, to keep each result."""
        fitted, folded = training.fit(problem, recipe), training.fold(problem, recipe)
        result = folded.out_of_fold(smoothing)
        return cls(problem, recipe, smoothing, positive, words, fitted, folded, result)

    @property
    def key(self) -> Hashable:
        return self.problem.key, self.recipe, self.smoothing, self.positive, self.words

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """The names to show; `problem.classes` are the file's."""
        return tuple(map(self.words.label, self.problem.classes))

    @property
    def is_calibrated(self) -> bool:
        return self.recipe.variant == "auto"

    @cached_property
    def model(self) -> Model:
        """The model trained on all rows, for new cases."""
        return Model(self.fitted.counted, self.smoothing)

    @cached_property
    def parts(self) -> dict[str, Contribution]:
        return parts(self.model)

    def model_of(self, fold: int) -> Model:
        return (
            self.model if fold == FINAL else Model(self.folded.folds[fold].learned, self.smoothing)
        )

    def fold_of(self, table_rows: Integers) -> Integers:
        """Return whose model scores each table row. Only FINAL has seen `problem.untested`."""
        return self.problem.folds[table_rows].astype(np.intp)


def encode(model: Model, frame: pd.DataFrame) -> Encoded:
    return model.counted.encoder.encode(Columns.of(frame))


def headline_metric(problem: Problem) -> Metric:
    """Return the score to lead with. It is never accuracy where a class is rare."""
    if not problem.is_lopsided:
        return METRICS["accuracy"]
    return METRICS["auc" if len(problem.classes) == 2 else "balanced"]
