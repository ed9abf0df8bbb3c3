"""Every likelihood, by its id. A new one needs a line here and nothing else."""

from collections.abc import Callable
from dataclasses import dataclass

from nbcore.arrays import Floats, Integers
from nbcore.likelihoods.base import Likelihood, Weights
from nbcore.likelihoods.bernoulli import Bernoulli
from nbcore.likelihoods.binned import Binned, quantile_edges
from nbcore.likelihoods.categorical import Categorical
from nbcore.likelihoods.gaussian import Gaussian
from nbcore.likelihoods.kernel import Kernel
from nbcore.likelihoods.multinomial import Multinomial
from nbcore.likelihoods.words import Words
from nbcore.likelihoods.yeo_johnson import YeoJohnson

# From one column's values, the labels, the number of classes, the weights and the most bins.
Shaping = Callable[[Floats, Integers, int, Weights, int], Likelihood]


@dataclass(frozen=True)
class Listed:
    likelihood: type[Likelihood]
    title: str
    saved_as: str  # what a saved file calls its fields, in their order. These never change
    shaped: Shaping | None = None  # for a curve that a user may choose for a number column


def _learned(likelihood: type[YeoJohnson | Kernel]) -> Shaping:
    return lambda x, labels, n_classes, weights, _: likelihood.learn(x, labels, n_classes, weights)


def _bins(x: Floats, _labels: Integers, _n_classes: int, weights: Weights, bins: int) -> Binned:
    return Binned(quantile_edges(x, bins, weights))


_BELL = "count mean squares low high clip pooling"
CATALOGUE = {
    entry.likelihood.kind: entry
    for entry in (
        Listed(Gaussian, "Bell", _BELL, lambda *_: Gaussian()),
        Listed(
            YeoJohnson, "Bell after Yeo-Johnson", f"{_BELL} exponent unit", _learned(YeoJohnson)
        ),
        Listed(Kernel, "Kernel density", "edges counts low high width", _learned(Kernel)),
        Listed(Binned, "Bins", "edges counts low high", _bins),
        Listed(Categorical, "Category table", "sizes counts"),
        Listed(Multinomial, "Counts", "alpha_scale limits counts"),
        Listed(Bernoulli, "Yes or no", "cuts yes count"),
        Listed(Words, "Words", "inner weighting kept rarity"),
    )
}


def shaped(
    kind: str, x: Floats, labels: Integers, n_classes: int, weights: Weights, bins: int
) -> Likelihood:
    """Return the curve that a user chose, with its settings learned from one column."""
    shaping = CATALOGUE[kind].shaped
    assert shaping is not None
    return shaping(x, labels, n_classes, weights, bins)
