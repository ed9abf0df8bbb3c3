"""A variant is a rule that puts each column under a likelihood."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from nbcore.arrays import Floats, Integers, one_blas_thread
from nbcore.encoding.encoder import Encoded, Encoder
from nbcore.likelihoods.bernoulli import Bernoulli, useful_cut
from nbcore.likelihoods.categorical import Categorical
from nbcore.likelihoods.gaussian import Gaussian
from nbcore.likelihoods.multinomial import Multinomial
from nbcore.likelihoods.words import Words
from nbcore.model import auto
from nbcore.model.candidates import curve_of_kind
from nbcore.model.recipe import Recipe
from nbcore.model.terms import Counted, Term
from nbcore.splits import Dependence

NUMBER_KIND = {
    "mixed": "bell",
    "gaussian": "bell",
    "multinomial": "counts",
    "bernoulli": "cut",
    "categorical": "bins",
}
_REASONS = {
    "bell": "Each class gets a bell.",
    "counts": "Read as counts that share one table.",
    "cut": "Turned into yes or no at a cut.",
    "bins": "It has too many values for a table, so it is cut into ranges.",
}


def count(
    encoder: Encoder,
    rows: Encoded,
    labels: Integers,
    n_classes: int,
    recipe: Recipe,
    weights: Floats | None = None,
    dependence: Dependence = Dependence(),  # noqa: B008
) -> Counted:
    """Learn all that a model needs from these rows."""
    class_count = np.bincount(labels, minlength=n_classes).astype(np.float64)
    if recipe.variant == "auto":
        with one_blas_thread():
            terms = auto.terms(encoder, rows, labels, class_count, recipe)
        return Counted(encoder, terms, class_count)
    planned = _textbook_terms(encoder, rows, labels, n_classes, recipe)
    terms = tuple(term.count(encoder, rows, labels, n_classes) for term in planned)
    return Counted(encoder, terms, class_count)


def merges_exactly(counted: Counted, recipe: Recipe) -> bool:
    """Whether the model holds nothing but sums, so that batches give the same as one go."""
    kinds = {term.likelihood.kind for term in counted.terms}
    fixed = {"bell", "counts", "table", *["cut"] * (recipe.binarize != "auto")}
    bells = (t.likelihood for t in counted.terms if isinstance(t.likelihood, Gaussian))
    # A column that is all blank so far may yet turn out to be anything.
    seen = counted.encoder.sizes.all() and all(bell.count.any(axis=0).all() for bell in bells)
    return recipe.variant != "auto" and kinds <= fixed and bool(seen)


def reads_sparse(counted: Counted) -> bool:
    """Whether the model can score a sparse matrix as it is."""
    first = counted.terms[0].likelihood
    if len(counted.terms) > 1 or counted.terms[0].source != "numbers":
        return False
    if isinstance(first, Multinomial):
        return first.limits is None
    return first.kind == "words" or (isinstance(first, Bernoulli) and first.cuts.min() >= 0)


def _textbook_terms(
    encoder: Encoder, rows: Encoded, labels: Integers, n_classes: int, recipe: Recipe
) -> Iterator[Term]:
    usual, chosen = NUMBER_KIND[recipe.variant], dict(recipe.likelihoods)
    by_kind: dict[str, list[int]] = defaultdict(list)
    for position, name in enumerate(encoder.numbers):
        by_kind[chosen.get(name, usual)].append(position)
    for kind, positions in by_kind.items():
        reason = _REASONS[kind] if kind == usual else auto.CHOSEN_BY_USER
        if kind == "cut":
            cuts = _cuts(encoder, rows, positions, recipe)
            yield Term("numbers", tuple(positions), Bernoulli(cuts), reason)
        elif kind in ("bell", "counts"):
            yield Term(
                "numbers", tuple(positions), Gaussian() if kind == "bell" else Multinomial(), reason
            )
        else:
            for position in positions:
                x = np.asarray(rows.numbers[:, position], np.float64)
                yield Term(
                    "numbers",
                    (position,),
                    curve_of_kind(kind, x, labels, n_classes, recipe),
                    reason,
                )
    if encoder.categories:
        every = tuple(range(len(encoder.categories)))
        yield Term("codes", every, Categorical(encoder.sizes), auto.HAS_LEVELS)
    for position, counts in enumerate(rows.words):
        words = Words.learn(counts, recipe.weighting or "counts", recipe.variant == "bernoulli")
        yield Term("words", (position,), words, "It is free text.")


def _cuts(encoder: Encoder, rows: Encoded, positions: list[int], recipe: Recipe) -> Floats:
    if recipe.binarize == "auto":
        cuts = [useful_cut(rows.numbers[:, position].astype(np.float64)) for position in positions]
    else:
        cuts = [recipe.binarize] * len(positions)
    if given := dict(recipe.cuts):
        cuts = [given.get(encoder.numbers[p], cut) for p, cut in zip(positions, cuts, strict=True)]
    return np.array(cuts, np.float64)
