"""One problem, one model and one out-of-fold result: what every page and the report show."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from nbcore.arrays import Integers
from nbcore.encoding.encoder import Encoded
from nbcore.encoding.features import Columns
from nbcore.evaluation.folds import Folded
from nbcore.evaluation.metrics import METRICS, Metric, OutOfFold
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.training import Fitted
from nbcore.likelihoods.base import Smoothing
from nbcore.model.contributions import Part, parts
from nbcore.model.model import Model
from nbcore.model.recipe import Recipe
from nbcore.samples import Sample

FINAL = -1  # stands for the model that was trained on all rows, where a fold is expected


@dataclass(frozen=True)
class Story:
    """The words for a sentence such as "finds 7 of 10 {rows} that {outcome}"."""

    question: str
    rows: str
    outcome: str

    @classmethod
    def of(cls, problem: Problem, positive: int, sample: Sample | None = None) -> "Story":
        target, label = problem.framing.target, problem.classes[positive]
        outcome = f"have {target} “{label}”"
        question = (
            f"Which rows {outcome}?" if len(problem.classes) == 2 else f"Can we predict “{target}”?"
        )
        if sample is None or sample.target != target:
            return cls(question, sample.rows_are if sample else "rows", outcome)
        return cls(
            sample.question,
            sample.rows_are,
            sample.outcome if sample.positive == label else outcome,
        )

    @property
    def cases(self) -> str:
        return f"{self.rows} that {self.outcome}"


@dataclass(frozen=True, eq=False)
class Study:
    problem: Problem
    recipe: Recipe
    smoothing: Smoothing
    positive: int  # the class of interest
    story: Story
    fitted: Fitted
    folded: Folded
    result: OutOfFold  # of problem.scored, in that order

    @property
    def key(self) -> Hashable:
        return self.problem.key, self.recipe, self.smoothing, self.positive

    @property
    def classes(self) -> tuple[str, ...]:
        return self.problem.classes

    @property
    def is_calibrated(self) -> bool:
        return self.recipe.variant == "auto"

    @cached_property
    def model(self) -> Model:
        """The model trained on all rows, for new cases."""
        return Model(self.fitted.counted, self.smoothing)

    @cached_property
    def parts(self) -> dict[str, Part]:
        return parts(self.model)

    def model_of(self, fold: int) -> Model:
        return (
            self.model if fold == FINAL else Model(self.folded.folds[fold].counted, self.smoothing)
        )

    def fold_of(self, table_rows: Integers) -> Integers:
        """Return whose model scores each table row without having seen it."""
        return self.problem.folds[table_rows].astype(np.intp)


def encode(model: Model, frame: pd.DataFrame) -> Encoded:
    return model.counted.encoder.encode(Columns.of(frame))


def headline_metric(problem: Problem) -> Metric:
    """Return the score to lead with. It is never accuracy where a class is rare."""
    if not problem.is_lopsided:
        return METRICS["accuracy"]
    return METRICS["auc" if len(problem.classes) == 2 else "balanced"]
