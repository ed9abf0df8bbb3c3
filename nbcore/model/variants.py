"""A variant is a rule that puts each column under a likelihood."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from nbcore.arrays import Floats, Integers
from nbcore.encoding.encoder import Encoded, Encoder
from nbcore.likelihoods.base import Weights
from nbcore.likelihoods.bernoulli import Bernoulli, useful_cut
from nbcore.likelihoods.catalogue import shaped
from nbcore.likelihoods.categorical import Categorical
from nbcore.likelihoods.gaussian import Gaussian
from nbcore.likelihoods.multinomial import Multinomial
from nbcore.likelihoods.words import Words
from nbcore.model import auto
from nbcore.model.recipe import Recipe
from nbcore.model.terms import Counted, Term
from nbcore.model.why import Reason
from nbcore.progress import checkpoint
from nbcore.splits import Dependence

NUMBER_KIND = {
    "mixed": "bell",
    "gaussian": "bell",
    "multinomial": "counts",
    "bernoulli": "cut",
    "categorical": "bins",
}
_INDEPENDENT = Dependence()


def count(
    encoder: Encoder,
    rows: Encoded,
    labels: Integers,
    n_classes: int,
    recipe: Recipe,
    weights: Weights = None,
    dependence: Dependence = _INDEPENDENT,
) -> Counted:
    """Learn all that a model needs from these rows. A row of weight w stands for w copies."""
    if weights is not None:
        weights = np.asarray(weights, np.float64)
        if len(kept := np.flatnonzero(weights)) < len(weights):
            rows, labels, weights = rows.take(kept), labels[kept], weights[kept]
            dependence = dependence.take(kept)
    class_count = np.bincount(labels, weights, n_classes).astype(np.float64)
    if recipe.variant == "auto":
        return auto.learn(encoder, rows, labels, class_count, recipe, weights, dependence)
    planned = _textbook_terms(encoder, rows, labels, n_classes, recipe, weights)
    terms = tuple(term.count(encoder, rows, labels, n_classes, weights) for term in planned)
    return Counted(encoder, terms, class_count)


def merges_exactly(counted: Counted, recipe: Recipe) -> bool:
    """Whether the model holds nothing but sums, so that batches give the same as one go."""
    learns_cuts = recipe.binarize == "auto" and recipe.variant == "bernoulli"
    is_settled = all(term.likelihood.is_settled for term in counted.terms)
    return recipe.variant != "auto" and is_settled and not learns_cuts


def reads_sparse(counted: Counted) -> bool:
    """Whether the model can score a sparse matrix as it is."""
    first, *others = counted.terms
    return (
        not (others or counted.pairs)
        and first.source == "numbers"
        and first.likelihood.reads_sparse
    )


def _textbook_terms(
    encoder: Encoder,
    rows: Encoded,
    labels: Integers,
    n_classes: int,
    recipe: Recipe,
    weights: Weights,
) -> Iterator[Term]:
    usual, chosen = NUMBER_KIND[recipe.variant], dict(recipe.likelihoods)
    by_kind: dict[str, list[int]] = defaultdict(list)
    for position, name in enumerate(encoder.numbers):
        by_kind[chosen.get(name, usual)].append(position)
    together = {  # these take all their columns at once
        "bell": lambda _: Gaussian(),
        "counts": lambda _: Multinomial(),
        "cut": lambda positions: Bernoulli(_cuts(encoder, rows, positions, recipe, weights)),
    }
    for kind, positions in by_kind.items():
        reason = Reason.USUAL if kind == usual else Reason.CHOSEN
        if kind in together:
            yield Term("numbers", tuple(positions), together[kind](positions), reason)
            continue
        for position in positions:
            checkpoint()
            x = np.asarray(rows.numbers[:, position], np.float64)
            curve = shaped(kind, x, labels, n_classes, weights, recipe.bins)
            yield Term("numbers", (position,), curve, reason)
    if encoder.categories:
        yield Term("codes", tuple(range(len(encoder.categories))), Categorical(encoder.sizes))
    for position, counts in enumerate(rows.words):
        is_bernoulli = recipe.variant == "bernoulli"
        words = Words.learn(counts, recipe.weighting or "counts", is_bernoulli, weights)
        yield Term("words", (position,), words)


def _cuts(
    encoder: Encoder, rows: Encoded, positions: list[int], recipe: Recipe, weights: Weights
) -> Floats:
    if recipe.binarize == "auto":
        cuts = [useful_cut(rows.numbers[:, p].astype(np.float64), weights) for p in positions]
    else:
        cuts = [recipe.binarize] * len(positions)
    if given := dict(recipe.cuts):
        cuts = [given.get(encoder.numbers[p], cut) for p, cut in zip(positions, cuts, strict=True)]
    return np.array(cuts, np.float64)
