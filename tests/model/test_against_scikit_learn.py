import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn import naive_bayes
from sklearn.datasets import load_wine
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from nbcore import InputError, NaiveBayes
from nbcore.model.recipe import VARIANTS
from nbcore.samples import SAMPLES

ORACLES = {
    "multinomial": naive_bayes.MultinomialNB,
    "bernoulli": naive_bayes.BernoulliNB,
    "categorical": naive_bayes.CategoricalNB,
}
quick = settings(derandomize=True, max_examples=25, deadline=None)
shapes = {
    "seed": st.integers(0, 10**6),
    "n_classes": st.integers(2, 6),
    "width": st.integers(1, 40),
}


@parametrize_with_checks([NaiveBayes(variant) for variant in VARIANTS])
def test_estimator_checks(estimator, check):
    check(estimator)


def assert_same(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-9)


@quick
@given(**shapes)
def test_gaussian_equals_scikit_learn_on_standardised_columns(seed, n_classes, width):
    rng = np.random.default_rng(seed)
    y = np.arange(200) % n_classes
    X = (rng.normal(size=(200, width)) + y[:, None] + 1e3) * 10.0 ** rng.integers(-4, 6, width)
    oracle = make_pipeline(StandardScaler(), naive_bayes.GaussianNB()).fit(X, y)
    assert_same(NaiveBayes("gaussian").fit(X, y).predict_proba(X), oracle.predict_proba(X))


@pytest.mark.parametrize("variant", ORACLES)
@quick
@given(
    **shapes,
    alpha=st.floats(0.01, 20),
    form=st.sampled_from([np.asarray, pd.DataFrame, sparse.csr_matrix, sparse.coo_array]),
)
def test_counting_variants_equal_scikit_learn(variant, seed, n_classes, width, alpha, form):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(0, 4, (200, width)), np.arange(200) % n_classes
    priors = rng.dirichlet(np.ones(n_classes))
    ours = NaiveBayes(variant, alpha, priors).fit(form(X), y)
    oracle = ORACLES[variant](alpha=alpha, class_prior=priors).fit(X, y)
    assert_same(ours.predict_log_proba(form(X)), oracle.predict_log_proba(X))


@pytest.mark.parametrize("variant", [*ORACLES, "gaussian"])
@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, sparse.csr_array])
def test_many_blocks_give_the_same_as_scikit_learn(variant, form):
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 5, (150_000, 40)).astype(float), np.sort(rng.integers(0, 4, 150_000))
    oracle = ORACLES.get(variant, lambda: make_pipeline(StandardScaler(), naive_bayes.GaussianNB()))
    ours = NaiveBayes(variant).fit(form(X), y)
    assert_same(ours.predict_proba(form(X)), oracle().fit(X, y).predict_proba(X))


def test_ordinal_codes_stay_levels_however_many():
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 150, (5000, 3)), rng.integers(0, 2, 5000)
    oracle = naive_bayes.CategoricalNB().fit(X, y)
    assert_same(NaiveBayes("categorical").fit(X, y).predict_proba(X), oracle.predict_proba(X))


def test_a_class_with_no_spread_keeps_every_digit():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(300, 3)), np.arange(300) % 3
    X[y < 2, 0] = 5
    X = StandardScaler().fit_transform(X)
    oracle = naive_bayes.GaussianNB().fit(X, y)
    assert_same(NaiveBayes("gaussian").fit(X, y).predict_proba(X), oracle.predict_proba(X))


def test_mixed_is_a_bell_per_number_and_a_table_per_category():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 3, 400)
    x, codes = StandardScaler().fit_transform(rng.normal(y)[:, None]), rng.binomial(2, 0.2 + y / 4)
    joint = naive_bayes.GaussianNB().fit(x, y).predict_proba(x) / np.bincount(y)
    joint *= naive_bayes.CategoricalNB().fit(codes[:, None], y).predict_proba(codes[:, None])
    X = pd.DataFrame({"size": x[:, 0], "colour": np.array(["red", "green", "blue"])[codes]})
    assert_same(NaiveBayes("mixed").fit(X, y).predict_proba(X), joint / joint.sum(axis=1)[:, None])


@pytest.mark.parametrize(
    ("options", "vectoriser"),
    [
        ({}, CountVectorizer()),
        ({"weighting": "presence"}, CountVectorizer(binary=True)),
        ({"weighting": "tfidf", "stop_words": True}, TfidfVectorizer(stop_words="english")),
        (
            {"word_pairs": True, "stop_words": True},
            CountVectorizer(ngram_range=(1, 2), stop_words="english"),
        ),
    ],
)
def test_text_equals_a_vectoriser_with_multinomial(options, vectoriser):
    sample = SAMPLES["reviews"]
    frame = sample.load()
    texts, y = frame.loc[:, frame.astype(str).map(len).mean().idxmax()], frame[sample.target]
    ours = NaiveBayes("multinomial", **options).fit(texts[:500].to_frame(), y[:500])
    oracle = make_pipeline(vectoriser, naive_bayes.MultinomialNB()).fit(texts[:500], y[:500])
    assert_same(ours.predict_proba(texts[500:].to_frame()), oracle.predict_proba(texts[500:]))


def test_works_in_a_pipeline_under_grid_search():
    grid = {"naivebayes__variant": ["gaussian", "auto", "bernoulli"], "naivebayes__alpha": [0.1, 1]}
    search = GridSearchCV(make_pipeline(StandardScaler(), NaiveBayes()), grid, error_score="raise")
    assert search.fit(*load_wine(return_X_y=True)).best_score_ > 0.95


@pytest.mark.parametrize(("width", "n_classes"), [(5, 2), (120, 2), (300, 7), (400, 14)])
@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame])
def test_counts_in_many_blocks_with_one_odd_cell_near_the_end(width, n_classes, form):
    random = np.random.default_rng(0)
    X = random.poisson(1, (3_000_000 // width, width)).astype(float)
    y = random.integers(0, n_classes, len(X))
    X[-3, -1] = 0
    expected = naive_bayes.MultinomialNB().fit(X, y).predict_proba(X)
    X[-3, -1] = np.nan
    model = NaiveBayes("multinomial").fit(form(X), y)
    np.testing.assert_allclose(model.predict_proba(form(X)), expected, atol=1e-9)
    for odd, message in (-1, f"Negative.*“x?{width - 1}”"), (np.inf, "infinity"):
        X[-3, -1] = odd
        with pytest.raises(InputError, match=message):
            NaiveBayes("multinomial").fit(form(X), y)
        with pytest.raises(InputError, match=message):
            model.predict_proba(form(X))
