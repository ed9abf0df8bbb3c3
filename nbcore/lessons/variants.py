"""Three kinds of data under each of the three classic variants."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nbcore.evaluation.metrics import METRICS
from nbcore.evaluation.phrasing import Phrasing
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.study import Study
from nbcore.lessons.material import numbers_problem, sample_problem
from nbcore.likelihoods.base import Smoothing
from nbcore.model.recipe import Recipe

CLASSIC = ("gaussian", "multinomial", "bernoulli")
_N_SIGNS, _N_ORDERS = 12, 3000


@dataclass(frozen=True)
class DataKind:
    title: str
    about: str
    column: str  # the one to draw


KINDS = {
    "measurements": DataKind(
        "Measurements", "Italian wines, measured by M. Forina and colleagues.", "Alcohol"
    ),
    "counts": DataKind("Counts", "Items per aisle in synthetic baskets.", "Vegetables"),
    "flags": DataKind("Yes or no", "Warning signs on synthetic orders.", "Sign 1"),
}


def contest(kind: str) -> dict[str, Study]:
    built_in = {"measurements": "wine", "counts": "baskets"}
    problem = sample_problem(built_in[kind]) if kind in built_in else _warning_signs()
    usual = Smoothing(), problem.usual_positive, Phrasing.of(problem, problem.usual_positive)
    return {name: Study.of(problem, Recipe(name, binarize="auto"), *usual) for name in CLASSIC}


def accuracies(studies: dict[str, Study]) -> dict[str, float]:
    measure = METRICS["accuracy"].measure
    return {name: measure(study.result, study.positive) for name, study in studies.items()}


def _warning_signs() -> Problem:
    """Return orders in which fraud shows more of every sign. Half of the signs are rare."""
    rng = np.random.default_rng(0)
    fraud = rng.random(_N_ORDERS) < 0.4
    usual = np.resize([0.25, 0.01], _N_SIGNS)
    present = rng.random((_N_ORDERS, _N_SIGNS)) < usual * np.where(fraud, 2.6, 1)[:, None]
    frame = pd.DataFrame(present.astype(int), columns=[f"Sign {i + 1}" for i in range(_N_SIGNS)])
    return numbers_problem(frame.assign(Order=np.where(fraud, "Fraud", "Legitimate")), "Order")
