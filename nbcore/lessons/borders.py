"""A generative and a discriminative model of two iris species, on a grid of petal sizes."""

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from nbcore.arrays import Floats
from nbcore.encoding.encoder import Encoded
from nbcore.evaluation import training
from nbcore.evaluation.problem import Problem
from nbcore.lessons.material import TEXTBOOK, numbers_problem, sample_problem
from nbcore.likelihoods.base import Smoothing
from nbcore.model.model import Model

ACROSS, UP = "Petal length (cm)", "Petal width (cm)"
_GRID, _MARGIN = 40, 0.15


@dataclass(frozen=True, eq=False)
class Petals:
    problem: Problem
    x: Floats
    y: Floats
    scores: Floats  # Naive Bayes's prior times likelihood: a grid per class
    chances: dict[bool, Floats]  # of the first class, by whether the model is generative


def plane() -> Petals:
    flowers = sample_problem("iris").table.frame[[ACROSS, UP, "Species"]]
    problem = numbers_problem(flowers[flowers["Species"] != "Setosa"], "Species")
    fitted = training.fit(problem, TEXTBOOK)
    model, values = Model(fitted.counted, Smoothing()), fitted.rows.numbers
    x, y = np.linspace(values.min(axis=0) - _MARGIN, values.max(axis=0) + _MARGIN, _GRID).T
    grid = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    chances = {
        True: model.proba(Encoded.of_numbers(grid)),
        False: LogisticRegression().fit(values, fitted.labels).predict_proba(grid),
    }
    scores = np.exp(model.scores(Encoded.of_numbers(grid))).reshape(-1, _GRID, _GRID)
    return Petals(
        problem, x, y, scores, {k: p[:, 0].reshape(_GRID, -1) for k, p in chances.items()}
    )
