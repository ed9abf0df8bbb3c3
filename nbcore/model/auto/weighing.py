"""Auto's second step: a weight per term and an offset per class, with or without pairs."""

from dataclasses import replace

import numpy as np

from nbcore.arrays import Floats
from nbcore.encoding.encoder import ValueKind
from nbcore.model.auto.dependent_columns import BinnedSample
from nbcore.model.auto.holdout import Holdout
from nbcore.model.auto.loss import HeldOutLoss, Weighed, against_first
from nbcore.model.auto.pair_search import Correction, add_pairs, as_pairs
from nbcore.model.pairs import Pair
from nbcore.model.terms import Term
from nbcore.progress import checkpoint

_FEWEST_ROWS, _MOST_ROWS = 1_000, 10_000
_USUAL_CELLS, _MOST_CELLS = 3_000_000, 12_000_000  # of evidence: terms times classes times rows
_CROWD_TERMS, _CROWD_ROWS = 100, 200
_CROWD_Z = 0.4  # picking each column's best curve lifts noise to about half of this
_COLUMNS_FOR_PAIRS, _FEWEST_ROWS_FOR_PAIRS = 32, 50


def weigh(
    terms: list[Term], holdout: Holdout, with_pairs: bool
) -> tuple[tuple[Term, ...], tuple[Pair, ...]]:
    data = holdout.data
    n_rows = int(np.clip(_USUAL_CELLS // (len(terms) * data.n_classes), _FEWEST_ROWS, _MOST_ROWS))
    loss = holdout.loss(n_rows, _MOST_CELLS // len(terms))
    sample = data.rows.take(loss.rows)
    relative = np.empty((len(terms), len(loss.classes) - 1, len(sample)))
    spread = np.empty(len(terms))
    for place, term in enumerate(terms):
        checkpoint()
        evidence = holdout.evidence(term.likelihood, term.values(sample), loss)
        relative[place], spread[place] = against_first(evidence), np.ptp(evidence, axis=0).mean()
    terms = [replace(term, likelihood=holdout.whole(term.likelihood)) for term in terms]
    model = Weighed.of(loss, relative)
    if is_crowd := _tell_as_a_crowd(loss, relative):
        model = model.with_terms(relative.sum(axis=0)[None], [0.0])

    def weights() -> Floats:
        return model.weights[: len(terms)] + (model.weights[len(terms)] if is_crowd else 0)

    columns = BinnedSample.of(sample, [], loss.places)
    corrections: list[Correction] = []
    # Beyond the usual size, the refits that pairs need would take too long.
    if with_pairs and len(sample) >= _FEWEST_ROWS_FOR_PAIRS and 0 < relative.size <= _USUAL_CELLS:
        strongest = _strongest_columns(terms, (weights() + 0.05) * spread)
        columns = BinnedSample.of(sample, strongest, loss.places)
        model, corrections = add_pairs(columns, loss, model)

    # Each term carries a share of the offset, so a row of blanks is left at the prior exactly.
    shares = weights() * spread
    shares /= shares.sum() or 1
    known = np.array([term.likelihood.known(term.values(sample)) for term in terms])
    if not (shares.any() and known[shares > 0].all()):
        model = replace(model, coverage=shares @ known).refitted()
    offsets = np.zeros(data.n_classes)
    offsets[loss.classes] = model.offsets
    weighed = (
        replace(term, weight=float(weight), offset=share * offsets)
        for term, weight, share in zip(terms, weights(), shares, strict=True)
    )
    return tuple(weighed), as_pairs(columns, corrections, model, data.n_classes)


def _tell_as_a_crowd(loss: HeldOutLoss, relative: Floats) -> bool:
    """Whether many terms tell a little each, too little to earn weights one by one.

    Their sum then becomes a further term, whose weight they all share.
    """
    is_large = len(relative) >= _CROWD_TERMS and len(loss.rows) >= _CROWD_ROWS
    return is_large and bool(loss.score_tests(relative)[0].mean() > _CROWD_Z)


def _strongest_columns(terms: list[Term], strengths: Floats) -> list[tuple[ValueKind, int]]:
    strongest = (terms[place] for place in np.argsort(-strengths, kind="stable"))
    columns = [
        (term.source, position)
        for term in strongest
        if term.likelihood.has_columns
        for position in term.positions
    ]
    return columns[:_COLUMNS_FOR_PAIRS]
