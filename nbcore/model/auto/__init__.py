"""Auto, which is weighted Naive Bayes: a likelihood chosen per column, then a weight per term.

Every choice is judged on held-out evidence: see holdout.py.
"""

from dataclasses import replace

import numpy as np

from nbcore.arrays import Floats, Integers, one_blas_thread
from nbcore.encoding.encoder import Encoded, Encoder
from nbcore.likelihoods.base import Weights
from nbcore.model.auto.choosing import choose_terms, loss_removed
from nbcore.model.auto.holdout import Holdout
from nbcore.model.auto.loss import against_first
from nbcore.model.auto.training_rows import TrainingRows
from nbcore.model.recipe import Recipe
from nbcore.model.terms import Counted, Term
from nbcore.progress import checkpoint, part
from nbcore.splits import Dependence

_FEWEST_ROWS_TO_WEIGH, _MOST_ROWS_TO_WEIGH = 1_000, 10_000
_USUAL_CELLS, _MOST_CELLS = 3_000_000, 12_000_000  # of evidence: terms times classes times rows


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
            return Counted(encoder, _weigh(terms, holdout), class_count)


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


def _weigh(terms: list[Term], holdout: Holdout) -> tuple[Term, ...]:
    data = holdout.data
    affordable = _USUAL_CELLS // (len(terms) * data.n_classes)
    n_rows = int(np.clip(affordable, _FEWEST_ROWS_TO_WEIGH, _MOST_ROWS_TO_WEIGH))
    loss = holdout.loss(n_rows, _MOST_CELLS // len(terms))
    sample = data.rows.take(loss.rows)
    relative = np.empty((len(terms), len(loss.classes) - 1, len(sample)))
    spread = np.empty(len(terms))
    for place, term in enumerate(terms):
        checkpoint()
        evidence = holdout.evidence(term.likelihood, term.values(sample), loss)
        relative[place], spread[place] = against_first(evidence), np.ptp(evidence, axis=0).mean()
    terms = [replace(term, likelihood=holdout.whole(term.likelihood)) for term in terms]
    ridges = loss.ridges(relative)
    found = loss.fit(relative, ridges)
    # Each term carries a share of the offset, so a row of blanks is left at the prior exactly.
    shares = found.weights * spread / (found.weights @ spread or 1)
    known = np.array([term.likelihood.known(term.values(sample)) for term in terms])
    if not known[shares > 0].all():
        found = loss.fit(relative, ridges, shares @ known, found)
    offsets = np.zeros(data.n_classes)
    offsets[loss.classes] = found.offsets
    return tuple(
        replace(term, weight=float(weight), offset=share * offsets)
        for term, weight, share in zip(terms, found.weights, shares, strict=True)
    )
