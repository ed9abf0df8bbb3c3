"""Rows that stand for many, and rows that belong to one customer or follow one another."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

from nbcore import InputError, NaiveBayes
from nbcore.duplicates import Compared, first_copies
from nbcore.encoding.encoder import Encoded, Encoder
from nbcore.likelihoods.base import Smoothing
from nbcore.model import variants
from nbcore.model.model import Model
from nbcore.model.recipe import VARIANTS, Recipe
from nbcore.splits import Dependence

pytestmark = pytest.mark.filterwarnings("ignore:The .* variant leaves out")
CURVES = {"spend": "yeo-johnson", "age": "kernel", "calls": "bins"}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("likelihoods", [None, CURVES])
def test_a_row_of_weight_w_equals_w_copies(shop, variant, likelihoods):
    X, y = shop
    weights = np.random.default_rng(0).integers(0, 5, len(y))
    copies = X.index.repeat(weights)
    model = NaiveBayes(variant, binarize="auto", weighting="tfidf", likelihoods=likelihoods)
    weighted = model.fit(X, y, sample_weight=weights).predict_proba(X)
    repeated = model.fit(X.loc[copies], y[copies]).predict_proba(X)
    np.testing.assert_allclose(weighted, repeated, atol=1e-9)


@pytest.mark.parametrize("variant", ["auto", "mixed"])
def test_weighted_batches_equal_one_fit(shop, variant):
    X, y = shop
    weights, stream = np.r_[np.ones(300), np.linspace(0, 3, 300)], NaiveBayes(variant)
    stream.partial_fit(X[:300], y[:300], np.unique(y))
    stream.partial_fit(X[300:], y[300:], sample_weight=weights[300:])
    whole = NaiveBayes(variant).fit(X, y, weights)
    np.testing.assert_allclose(stream.predict_proba(X), whole.predict_proba(X), atol=1e-9)


def test_tiny_weights_give_the_same_bells(shop):
    X, y = shop[0][["age"]], shop[1]
    tiny = NaiveBayes("gaussian").fit(X, y, np.full(len(y), 1e-6)).predict_proba(X)
    np.testing.assert_allclose(tiny, NaiveBayes("gaussian").fit(X, y).predict_proba(X), atol=1e-9)


@pytest.mark.parametrize("weights", [[1, -1], [1, np.nan], [1], [0, 0], ["a", "b"]])
def test_unusable_weights_are_refused(weights):
    with pytest.raises(InputError, match="sample_weight"):
        NaiveBayes().fit([[0.0], [1.0]], [0, 1], weights)


def test_auto_reads_a_frequency_table_as_its_people():
    cells = pd.MultiIndex.from_product([list("abc"), ["new", "old"], [0, 1]]).to_frame(index=False)
    counts = np.array([180, 120, 285, 15, 96, 24, 117, 3, 64, 16, 78, 0])
    X, y, people = cells[[0, 1]], cells[2], cells.index.repeat(counts)
    chance = NaiveBayes().fit(X, y, counts).predict_proba(X)
    np.testing.assert_allclose(chance, NaiveBayes().fit(X.loc[people], y[people]).predict_proba(X))
    assert chance[[0, 2], 1] == pytest.approx([0.4, 0.05], abs=0.03)


@pytest.mark.parametrize("scale", [1000, 0.37])
def test_survey_weights_do_not_make_noise_look_sure(scale):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(400, 8)), np.arange(400) % 2
    model = NaiveBayes().fit(X, y, scale * rng.integers(1, 6, 400))
    chance = model.predict_proba(rng.normal(size=(400, 8)))
    assert np.abs(chance - model.priors_.to_numpy()).mean() < 0.03


def auto(x, y, dependence, weights=None):
    encoder = Encoder(tuple(f"x{j}" for j in range(x.shape[1])))
    counted = variants.count(encoder, encoded(x), y, y.max() + 1, Recipe(), weights, dependence)
    return Model(counted, Smoothing())


def encoded(x):
    return Encoded(x, np.zeros((len(x), 0), int), ())


def customers(n, months, seed):
    """Four columns only say who the customer is. The last one tells a little."""
    rng = np.random.default_rng(seed)
    who, y = np.arange(n).repeat(months), rng.random(n) < 0.3
    x = np.c_[rng.normal(size=(n, 4))[who], rng.normal(0.6 * y[who])]
    return x, y[who] * 1, who


@pytest.mark.parametrize("weighted", [False, True])
def test_a_customer_cannot_vouch_for_itself(weighted):
    (x, y, who), (new, truth, _) = customers(200, 18, 1), customers(3000, 1, 2)
    weights = np.random.default_rng(0).uniform(0.5, 1.5, len(y)) if weighted else None
    apart, together = (auto(x, y, d, weights) for d in (Dependence(), Dependence(groups=who)))
    losses = [log_loss(truth, model.proba(encoded(new))) for model in (apart, together)]
    assert losses[1] < losses[0] - 0.03
    assert max(term.weight for term in together.counted.terms[:4]) < 0.1


def test_the_future_cannot_vouch_for_the_past():
    rng = np.random.default_rng(0)
    day = np.arange(3000) // 10
    y = (rng.random(3000) < rng.choice([0.1, 0.7], 20)[day // 15]) * 1
    x = np.c_[day + rng.random(3000), rng.normal(y)]
    shuffled, dated = (auto(x, y, d).counted.terms for d in (Dependence(), Dependence(times=day)))
    assert shuffled[0].weight > 0.8
    assert dated[0].weight < 0.2
    assert dated[1].weight > 0.7


@pytest.mark.parametrize("field", ["groups", "times"])
def test_with_no_split_to_make_rows_are_left_out_one_by_one(field):
    x, y, _ = customers(300, 1, 0)
    alone = auto(x, y, Dependence(**{field: np.zeros(300, int)})).proba(encoded(x))
    np.testing.assert_allclose(alone, auto(x, y, Dependence()).proba(encoded(x)))


@pytest.mark.parametrize("n_classes", [2, 15])
@pytest.mark.parametrize("at_first", [0.0, 0.1, np.nan])
def test_a_column_that_only_starts_to_vary_in_the_last_period(n_classes, at_first):
    rng = np.random.default_rng(0)
    y = rng.integers(0, n_classes, 1000)
    x = np.c_[np.r_[np.full(950, at_first), rng.normal(size=50)], rng.normal(y)]
    late, useful = auto(x, y, Dependence(times=np.arange(1000))).counted.terms
    assert late.weight < 0.1
    assert useful.weight > 0.7


def test_a_sample_with_one_class_still_gives_a_model():
    x = np.random.default_rng(0).normal(size=(100, 1)).repeat(2, axis=1)
    assert auto(x, np.ones(100, int), Dependence()).proba(encoded(x))[:, 1].min() == 1


@pytest.mark.parametrize("digits", [1, 6])
@pytest.mark.parametrize("weight", [5, 1000])
def test_heavy_rows_of_two_measurements_do_not_vouch_for_themselves(weight, digits):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 200)
    X = np.c_[rng.normal(y), rng.uniform(5, 90, 200)].round(digits)
    plain, heavy = (NaiveBayes().fit(X, y, w).predict_proba(X) for w in (None, weight))
    assert np.abs(heavy - plain).max() < 0.1


@pytest.mark.parametrize("share", [0.001, 0.4])
def test_orders_of_the_same_products_are_not_copies(share):
    rng = np.random.default_rng(0)
    product, labels = rng.integers(0, 100, 10_000), (rng.random(10_000) < share).astype(int)
    columns = [Compared(product), Compared(rng.random(100)[product])]
    assert (first_copies(columns, labels, 0.01) == np.arange(10_000)).all()
