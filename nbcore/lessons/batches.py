"""Learning churn batch by batch, beside learning it in one go."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nbcore.evaluation import densities, training
from nbcore.evaluation.histograms import histogram
from nbcore.lessons.bells import Drawn
from nbcore.lessons.material import TEXTBOOK, sample_problem
from nbcore.likelihoods.base import Smoothing
from nbcore.model import variants
from nbcore.model.contributions import parts
from nbcore.model.model import Model

BATCH_ROWS, N_BATCHES = 50, 40
_COLUMN = "Satisfaction (0-10)"


@dataclass(frozen=True, eq=False)
class LearnedSoFar:
    drawn: Drawn  # the bells so far, over the histogram of all customers
    gap: float  # the most that any probability differs from a model trained in one go


def pictured_column() -> pd.DataFrame:
    problem = sample_problem("customers")
    return problem.table.frame[[_COLUMN]].assign(Class=problem.labels).dropna()


def learn() -> list[LearnedSoFar]:
    problem = sample_problem("customers")
    whole, data = training.fit(problem, TEXTBOOK), histogram(problem, _COLUMN)
    encoder, rows, labels = whole.counted.encoder, whole.rows, whole.labels

    def in_one_go(stop: int) -> Model:
        counted = variants.count(encoder, rows.take(slice(stop)), labels[:stop], 2, TEXTBOOK)
        return Model(counted, Smoothing())

    model, found = in_one_go(BATCH_ROWS), []
    for seen in range(BATCH_ROWS, BATCH_ROWS * N_BATCHES + 1, BATCH_ROWS):
        gap = np.abs(model.proba(rows) - in_one_go(seen).proba(rows)).max()
        curves = densities.model_curves(parts(model)[_COLUMN], data)
        found.append(LearnedSoFar(Drawn(problem, _COLUMN, data, curves), float(gap)))
        new = slice(seen, seen + BATCH_ROWS)
        model = Model(model.counted.plus(encoder, rows.take(new), labels[new]), Smoothing())
    return found
