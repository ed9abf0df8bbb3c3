"""Auto: a likelihood chosen per column, a weight per term, and then a few pairs of columns.

Every choice is judged on held-out evidence: see holdout.py.
"""

import numpy as np

from nbcore.arrays import Floats, Integers, one_blas_thread
from nbcore.encoding.encoder import Encoded, Encoder
from nbcore.likelihoods.base import Weights
from nbcore.model.auto.choosing import choose_terms, loss_removed
from nbcore.model.auto.holdout import Holdout
from nbcore.model.auto.training_rows import TrainingRows
from nbcore.model.auto.weighing import weigh
from nbcore.model.recipe import Recipe
from nbcore.model.terms import Counted
from nbcore.progress import part
from nbcore.splits import Dependence


def learn(
    encoder: Encoder,
    rows: Encoded,
    labels: Integers,
    class_count: Floats,
    recipe: Recipe,
    weights: Weights,
    dependence: Dependence,
) -> Counted:
    with one_blas_thread():
        holdout = Holdout.of(TrainingRows.of(rows, labels, class_count, weights, dependence))
        with part(0.6):
            terms = choose_terms(encoder, holdout, recipe)
        with part(0.4):
            weighed, pairs = weigh(terms, holdout, recipe.pairs)
    return Counted(encoder, weighed, class_count, pairs)


def telling_columns(
    encoder: Encoder,
    rows: Encoded,
    labels: Integers,
    weights: Weights,
    dependence: Dependence,
    most_rows: int,
) -> dict[str, float]:
    """Return the share of the uncertainty that each column removes by itself, on unseen rows."""
    class_count = np.bincount(labels, weights).astype(np.float64)
    with one_blas_thread():
        holdout = Holdout.of(TrainingRows.of(rows, labels, class_count, weights, dependence))
        return loss_removed(encoder, holdout, most_rows)
