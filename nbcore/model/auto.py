"""Auto, which is weighted Naive Bayes: a likelihood chosen per column, then a weight per term."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from nbcore.arrays import Floats, Integers, Rows
from nbcore.encoding.encoder import Encoded, Encoder
from nbcore.likelihoods.categorical import Categorical
from nbcore.likelihoods.multinomial import Multinomial
from nbcore.model.candidates import REFERENCE, best_curve, best_words, curve_of_kind
from nbcore.model.duplicates import originals
from nbcore.model.recipe import Recipe
from nbcore.model.terms import Term
from nbcore.model.weights import Judge

CHOSEN_BY_USER = "You chose it."
HAS_LEVELS = "Each level gets a chance per class."
_ROWS_TO_CHOOSE = 1_900
_ROWS_TO_WEIGH = 10_000
_MOST_EVIDENCE_CELLS = 3_000_000
_FEWEST_SHARED_COUNTS = 5


def terms(
    encoder: Encoder, rows: Encoded, labels: Integers, class_count: Floats, recipe: Recipe
) -> tuple[Term, ...]:
    """Return the counted and weighted terms."""
    if (kept := originals(rows, labels)) is not None:
        rows, labels = rows.take(kept), labels[kept]
        class_count = np.bincount(labels, minlength=len(class_count)).astype(np.float64)
    trial, judge = Judge.sample(labels, class_count, _ROWS_TO_CHOOSE)
    chosen = list(_choose(encoder, rows, labels, recipe, trial, judge))
    if not recipe.likelihoods:
        chosen = _share_counts(chosen, encoder, rows, labels, trial, judge)
    affordable = _MOST_EVIDENCE_CELLS // (len(chosen) * len(class_count))
    sample, judge = Judge.sample(labels, class_count, min(_ROWS_TO_WEIGH, max(1_000, affordable)))
    return _weigh(chosen, rows.take(sample), judge)


def _choose(
    encoder: Encoder, rows: Encoded, labels: Integers, recipe: Recipe, trial: Rows, judge: Judge
) -> Iterator[Term]:
    n_classes, wishes = len(judge.present), dict(recipe.likelihoods)
    if sparse.issparse(rows.numbers):
        words, reason = best_words(rows.numbers, labels, n_classes, trial, judge, "counts")
        yield Term("numbers", tuple(range(len(encoder.numbers))), words, reason)
        return
    shared = tuple(p for p, name in enumerate(encoder.numbers) if wishes.get(name) == "counts")
    if shared:
        yield Term("numbers", shared, Multinomial(), CHOSEN_BY_USER).count(
            encoder, rows, labels, n_classes
        )
    for position, name in enumerate(encoder.numbers):
        x = np.ascontiguousarray(rows.numbers[:, position], np.float64)
        if name not in wishes:
            yield Term("numbers", (position,), *best_curve(x, labels, n_classes, trial, judge))
        elif position not in shared:
            curve = curve_of_kind(wishes[name], x, labels, n_classes, recipe)
            yield Term("numbers", (position,), curve, CHOSEN_BY_USER).count(
                encoder, rows, labels, n_classes
            )
    for position in range(len(encoder.categories)):
        table = Categorical(encoder.sizes[position : position + 1])
        yield Term("codes", (position,), table, HAS_LEVELS).count(encoder, rows, labels, n_classes)
    for position, counts in enumerate(rows.words):
        found = best_words(counts, labels, n_classes, trial, judge, recipe.weighting)
        yield Term("words", (position,), *found)


def _share_counts(
    chosen: list[Term], encoder: Encoder, rows: Encoded, labels: Integers, trial: Rows, judge: Judge
) -> list[Term]:
    """Put the columns that look like counts under one multinomial, if that predicts better."""

    def looks_counted(term: Term) -> bool:
        if term.source != "numbers" or getattr(term.likelihood, "low", None) != 0:
            return False
        x = term.values(sample)
        return bool((x == np.floor(x)).all())

    sample = rows.take(trial)
    apart = [term for term in chosen if looks_counted(term)]
    if len(apart) < _FEWEST_SHARED_COUNTS:
        return chosen
    reason = "These counts predict unseen rows better as shares of one total than one by one."
    limits = np.array([np.nanmax(term.values(rows)) for term in apart], np.float64)
    positions = tuple(term.positions[0] for term in apart)
    together = Term("numbers", positions, Multinomial(limits=limits), reason)
    together = together.count(encoder, rows, labels, len(judge.present))
    losses = [
        judge.weighted_loss(_held_out(option, sample, judge)) for option in (apart, [together])
    ]
    if losses[0] <= losses[1]:
        return chosen
    return [together, *(term for term in chosen if term not in apart)]


def _held_out(terms: list[Term], rows: Encoded, judge: Judge) -> Floats:
    evidence = np.empty((len(terms), len(judge.present), len(rows)))
    for term, scores in zip(terms, evidence, strict=True):
        scores[:] = term.likelihood.held_out(term.values(rows), judge.labels, REFERENCE)  # type: ignore[attr-defined]
    return evidence


def _weigh(terms: list[Term], rows: Encoded, judge: Judge) -> tuple[Term, ...]:
    evidence = _held_out(terms, rows, judge)
    weights, offsets, _ = judge.fit(evidence, np.ones(len(rows)))
    # Each term carries a share of the offset, so a row of blanks is left at the prior exactly.
    shares = weights * np.array(
        [np.ptp(scores[judge.present], axis=0).mean() for scores in evidence]
    )
    shares /= shares.sum() or 1
    known = np.array([term.likelihood.known(term.values(rows)) for term in terms])
    if not known[shares > 0].all():
        weights, offsets, _ = judge.fit(evidence, shares @ known)
    return tuple(
        replace(term, weight=float(weight), offset=share * offsets)
        for term, weight, share in zip(terms, weights, shares, strict=True)
    )
