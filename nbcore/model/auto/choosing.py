"""Auto's first step: a likelihood for each column."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from nbcore.encoding.encoder import Encoded, Encoder
from nbcore.likelihoods.catalogue import shaped
from nbcore.likelihoods.categorical import Categorical
from nbcore.likelihoods.multinomial import Multinomial
from nbcore.model.auto.candidates import best_curve, best_histogram, best_words
from nbcore.model.auto.holdout import Holdout
from nbcore.model.auto.loss import HeldOutLoss
from nbcore.model.recipe import Recipe
from nbcore.model.terms import Term
from nbcore.model.why import Reason
from nbcore.progress import checkpoint, steps

_ROWS_TO_CHOOSE = 1_900
_MOST_CELLS = 4_000_000  # of evidence: columns times classes times rows
_FEWEST_SHARED_COUNTS = 5


def choose_terms(encoder: Encoder, holdout: Holdout, recipe: Recipe) -> list[Term]:
    """Return the terms, counted as the holdout needs them."""
    rows = holdout.data.rows
    if sparse.issparse(rows.numbers):
        loss = holdout.loss(_ROWS_TO_CHOOSE, _MOST_CELLS)
        words, every = best_words(rows.numbers, holdout, loss, "counts")[0], len(encoder.numbers)
        return [Term("numbers", tuple(range(every)), words, Reason.BEST_FOR_WORDS)]
    loss = holdout.loss(_ROWS_TO_CHOOSE, _MOST_CELLS // max(1, len(encoder.numbers)))
    terms = list(_number_terms(encoder, holdout, loss, recipe))
    if not recipe.likelihoods:
        terms = _with_shared_counts(terms, encoder, holdout, loss)
    terms += _tables(encoder, holdout)
    for position, counts in enumerate(rows.words):
        words = best_words(counts, holdout, loss, recipe.weighting)[0]
        terms.append(Term("words", (position,), words, Reason.BEST_FOR_WORDS))
    return terms


def loss_removed(encoder: Encoder, holdout: Holdout, most_rows: int) -> dict[str, float]:
    """Return the share of the held-out log loss that each column removes by itself."""
    rows = holdout.data.rows
    loss = holdout.loss(most_rows, 4 * _MOST_CELLS // len(encoder.columns))
    sample, left = rows.take(loss.rows), {}
    histograms = (
        Term("numbers", (position,), best_histogram(np.asarray(x, np.float64), holdout))
        for position, x in enumerate(rows.numbers.T)
    )
    for terms in histograms, _tables(encoder, holdout):
        for term in terms:
            checkpoint()
            evidence = holdout.evidence(term.likelihood, term.values(sample), loss)
            left[term.names(encoder)[0]] = loss.by_row(evidence).sum()
    for text, counts in zip(encoder.texts, rows.words, strict=True):
        left[text.name] = best_words(counts, holdout, loss, "counts")[1]
    at_first = loss.by_row(np.zeros((len(loss.classes), len(loss.rows)))).sum()
    return {name: float(1 - rest / at_first) for name, rest in left.items()}


def _number_terms(
    encoder: Encoder, holdout: Holdout, loss: HeldOutLoss, recipe: Recipe
) -> Iterator[Term]:
    data, wishes = holdout.data, dict(recipe.likelihoods)
    shared = tuple(p for p, name in enumerate(encoder.numbers) if wishes.get(name) == "counts")
    if shared:
        term = Term("numbers", shared, Multinomial(), Reason.CHOSEN)
        yield term.count(encoder, data.rows, *holdout.counted_by)
    for position, name in enumerate(steps(encoder.numbers)):
        x = np.ascontiguousarray(data.rows.numbers[:, position], np.float64)
        if name not in wishes:
            yield Term("numbers", (position,), *best_curve(x, holdout, loss))
        elif position not in shared:
            curve = shaped(wishes[name], x, data.labels, data.n_classes, data.weights, recipe.bins)
            term = Term("numbers", (position,), curve.guarded(), Reason.CHOSEN)
            yield term.count(encoder, data.rows, *holdout.counted_by)


def _tables(encoder: Encoder, holdout: Holdout) -> Iterator[Term]:
    for position in range(len(encoder.categories)):
        checkpoint()
        term = Term("codes", (position,), Categorical(encoder.sizes[position : position + 1]))
        yield term.count(encoder, holdout.data.rows, *holdout.counted_by)


def _with_shared_counts(
    terms: list[Term], encoder: Encoder, holdout: Holdout, loss: HeldOutLoss
) -> list[Term]:
    """Put the columns that look like counts under one multinomial, if that predicts better."""
    rows = holdout.data.rows
    sample = rows.take(loss.rows)
    apart = [term for term in terms if _looks_counted(term, sample, rows)]
    if len(apart) < _FEWEST_SHARED_COUNTS:
        return terms
    limits = np.array([np.nanmax(term.values(rows)) for term in apart], np.float64)
    positions = tuple(term.positions[0] for term in apart)
    together = Term("numbers", positions, Multinomial(limits=limits), Reason.SHARES_OF_A_TOTAL)
    together = together.count(encoder, rows, *holdout.counted_by)
    losses = [
        loss.least(
            np.array([holdout.evidence(t.likelihood, t.values(sample), loss) for t in option])
        )
        for option in (apart, [together])
    ]
    if losses[0] <= losses[1]:
        return terms
    return [together, *(term for term in terms if term.positions[0] not in set(positions))]


def _looks_counted(term: Term, sample: Encoded, rows: Encoded) -> bool:
    x = term.values(sample) * 1.0
    return bool((x == np.floor(x)).all() and np.nanmin(term.values(rows)) == 0)
