"""What every likelihood must do. Add a new one to CASES."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from nbcore.likelihoods.base import Smoothing
from nbcore.likelihoods.bernoulli import Bernoulli
from nbcore.likelihoods.binned import Binned, quantile_edges
from nbcore.likelihoods.catalogue import CATALOGUE
from nbcore.likelihoods.categorical import Categorical
from nbcore.likelihoods.gaussian import Gaussian
from nbcore.likelihoods.kernel import Kernel
from nbcore.likelihoods.multinomial import Multinomial
from nbcore.likelihoods.words import Words
from nbcore.likelihoods.yeo_johnson import YeoJohnson

ROWS, CLASSES = 90, 3


def numbers(rng, width=1):
    return np.where(rng.random((ROWS, width)) < 0.1, np.nan, rng.lognormal(size=(ROWS, width)))


def words(rng, **options):
    counts = sparse.csr_array(rng.poisson(0.4, (ROWS, 9)).astype(float))
    return Words.learn(counts, **options), counts


CASES = {
    "bell": lambda rng: (Gaussian(), numbers(rng)),
    "bells": lambda rng: (Gaussian(), numbers(rng, 30)),
    "yeo-johnson": lambda rng: (YeoJohnson(exponent=0.25, unit=0.5), numbers(rng)),
    "cut": lambda rng: (Bernoulli(np.array([1.0, 2.0])), numbers(rng, 2)),
    "counts": lambda rng: (Multinomial(), numbers(rng, 4).round()),
    "table": lambda rng: (Categorical(np.array([4])), rng.integers(-1, 4, (ROWS, 1))),
    "tables": lambda rng: (Categorical(np.array([3, 5])), rng.integers(-1, 3, (ROWS, 2))),
    "bins": lambda rng: (Binned(np.array([0.5, 1, 2])), numbers(rng)),
    "kernel": lambda rng: (Kernel(np.array([0.5, 1, 2]), width=0.2), numbers(rng)),
    "words": words,
    "tfidf": lambda rng: words(rng, weighting="tfidf"),
    "word presence": lambda rng: words(rng, bernoulli=True),
}
LABELS = np.arange(ROWS) % CLASSES
seeds = given(seed=st.integers(0, 10**6))
quick = settings(derandomize=True, max_examples=10, deadline=None)


def scores(likelihood, values):
    return likelihood.smooth(Smoothing()).score(values)


@pytest.mark.parametrize("name", CASES)
@quick
@given(seed=st.integers(0, 10**6), cut=st.integers(0, ROWS))
def test_merged_halves_equal_the_whole(name, seed, cut):
    blank, values = CASES[name](np.random.default_rng(seed))
    first, second = (
        blank.summarise(values[p], LABELS[p], CLASSES) for p in (slice(cut), slice(cut, None))
    )
    whole = blank.summarise(values, LABELS, CLASSES)
    np.testing.assert_allclose(
        scores(first.merge(second), values), scores(whole, values), atol=1e-9
    )


@pytest.mark.parametrize("name", CASES)
@quick
@seeds
def test_scores_are_finite_and_unknown_rows_score_nothing(name, seed):
    blank, values = CASES[name](np.random.default_rng(seed))
    counted = blank.summarise(values, LABELS, CLASSES + 1)
    found = scores(counted, values)
    assert found.shape == (CLASSES + 1, ROWS)
    assert np.isfinite(found).all()
    np.testing.assert_allclose(found[:, ~counted.known(values)], 0, atol=1e-12)


@pytest.mark.parametrize(
    "name", ["bell", "yeo-johnson", "cut", "counts", "table", "bins", "words", "tfidf"]
)
@quick
@seeds
def test_held_out_scores_equal_a_recount_without_the_row(name, seed):
    blank, values = CASES[name](np.random.default_rng(seed))
    weights = np.random.default_rng(seed).uniform(0.2, 3, ROWS)
    counted = blank.summarise(values, LABELS, CLASSES, weights)
    held_out = counted.held_out(values[:5], LABELS[:5], Smoothing(), weights[:5])
    for row in range(5):
        rest = np.flatnonzero(np.arange(ROWS) != row)
        recounted = blank.summarise(values[rest], LABELS[rest], CLASSES, weights[rest])
        np.testing.assert_allclose(
            held_out[:, row], scores(recounted, values[[row]])[:, 0], atol=1e-6
        )


def test_words_that_only_a_held_out_row_holds_take_no_part_in_its_length():
    counts = sparse.csr_array([[1.0, 0, 1, 1], [1, 0, 0, 0], [1, 1, 0, 0], [0, 1, 0, 0]])
    labels = np.array([0, 0, 1, 1])
    counted = Words.learn(counts, "tfidf").summarise(counts, labels, 2)
    held_out = counted.held_out(counts, labels, Smoothing())
    assert held_out[1, 0] == pytest.approx(held_out[1, 1])


@pytest.mark.parametrize("name", ["bins", "kernel"])
@pytest.mark.parametrize("alpha", [0, 1, 50])
def test_each_class_spreads_exactly_one_over_the_bins(name, alpha):
    blank, values = CASES[name](np.random.default_rng(0))
    log_p = blank.summarise(values, LABELS, CLASSES).smooth(Smoothing(alpha)).log_p
    np.testing.assert_allclose(np.exp(log_p).sum(axis=1), 1)


def test_a_transformed_bell_is_a_density_in_real_units():
    x = np.random.default_rng(0).lognormal(4, 0.8, 3000)
    labels = np.zeros(3000, int)
    power = YeoJohnson.learn(x, labels, 1)
    grid = np.linspace(-300, 20_000, 400_001)
    density = power.summarise(x[:, None], labels, 1).smooth(Smoothing()).density(grid)
    assert power.exponent <= 0.25
    assert np.trapezoid(density[0], grid) == pytest.approx(1, abs=2e-3)


@quick
@given(seed=st.integers(0, 10**6), bins=st.integers(2, 70), spread=st.integers(1, 200))
def test_no_bin_is_empty_and_both_searches_agree(seed, bins, spread):
    x = np.random.default_rng(seed).integers(0, spread, (2500, 1)) ** 2.0
    binned = Binned(quantile_edges(x[:, 0], bins))
    assert np.bincount(binned.bins(x), minlength=len(binned.edges) + 1).all()
    assert len(binned.edges) < bins
    np.testing.assert_array_equal(binned.bins(x)[:99], binned.bins(x[:99]))


def test_every_likelihood_has_a_case():
    made = (make(np.random.default_rng(0))[0] for make in CASES.values())
    assert {likelihood.kind for likelihood in made} == set(CATALOGUE)


@pytest.mark.parametrize("name", CASES)
@quick
@seeds
def test_weights_count_as_copies(name, seed):
    blank, values = CASES[name](rng := np.random.default_rng(seed))
    copies = np.arange(ROWS).repeat(weights := rng.integers(1, 4, ROWS))
    weighted = blank.summarise(values, LABELS, CLASSES, weights * 1.0)
    repeated = blank.summarise(values[copies], LABELS[copies], CLASSES)
    np.testing.assert_allclose(scores(weighted, values), scores(repeated, values), atol=1e-9)


@pytest.mark.parametrize("name", sorted(CASES.keys() - {"word presence"}))
def test_regrouped_blocks_equal_a_recount(name):
    blank, values = CASES[name](np.random.default_rng(0))
    block = np.arange(ROWS) // 30
    apart = blank.summarise(values, block * CLASSES + LABELS, 3 * CLASSES)
    kept = np.flatnonzero(block != 1)
    recounted = blank.summarise(values[kept], LABELS[kept], CLASSES)
    found = scores(apart.regrouped(np.array([[1.0, 0, 1]])), values)
    np.testing.assert_allclose(found, scores(recounted, values), atol=1e-9)


@pytest.mark.parametrize("name", ["bells", "cut", "counts", "tables"])
def test_the_columns_add_up_to_the_whole(name):
    blank, values = CASES[name](np.random.default_rng(0))
    scorer = blank.summarise(values, LABELS, CLASSES).smooth(Smoothing())
    apart = sum(scorer.column(j).score(values[:, [j]]) for j in range(values.shape[1]))
    np.testing.assert_allclose(apart, scorer.score(values), atol=1e-9)
