"""Figures worked out by hand or taken from textbooks."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split

from nbcore import NaiveBayes

SIGNALS = {"high": (14, 98), "new address": (16, 147), "small hours": (10, 49), "cash": (0, 98)}
REVIEWS = ["This is a good movie", "I love this film", "This movie is terrible", "Worst movie ever"]


def fraud_model(n_signals, alpha, variant="bernoulli", twice=None):
    X = pd.DataFrame(
        {
            name: np.r_[np.arange(20) < fraud, np.arange(980) < legitimate]
            for name, (fraud, legitimate) in list(SIGNALS.items())[:n_signals]
        }
    )
    if twice:
        X["again"] = X[twice]
    return NaiveBayes(variant, alpha=alpha).fit(X, ["fraud"] * 20 + ["legitimate"] * 980)


def chance(model, *answers):
    case = pd.DataFrame([list(map(bool, answers))], columns=model.feature_names_in_)
    return model.predict_proba(case)[0, 0]


@pytest.mark.parametrize("variant", ["bernoulli", "categorical", "mixed"])
@pytest.mark.parametrize(
    ("answers", "alpha", "expected"),
    [
        ((1, 1, 0), 0, 0.286225),
        ((1, 1, 0), 1, 0.271568),
        ((0, 1, 1), 0, 0.266223),
        ((1, 1, 1, 0), 0, 0.894354),
    ],
)
def test_fraud_by_hand(variant, answers, alpha, expected):
    model = fraud_model(len(answers), alpha, variant)
    assert chance(model, *answers) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("variant", ["bernoulli", "categorical"])
def test_a_zero_count_vetoes_exactly_until_laplace_lifts_it(variant):
    assert chance(fraud_model(4, 0, variant), 1, 1, 1, 1) == 0
    smoothed = fraud_model(4, 1, variant)
    assert smoothed.tables_["cash"].loc["fraud"].iloc[1] == pytest.approx(1 / 22)
    factors = [table.loc["fraud"].iloc[1] for table in smoothed.tables_.values()]
    assert smoothed.priors_["fraud"] * np.prod(factors) == pytest.approx(2.395e-4, rel=1e-3)


def test_counting_a_signal_twice_inflates_the_probability():
    assert chance(fraud_model(3, 0, twice="high"), 1, 1, 0, 1) == pytest.approx(0.737, abs=5e-4)


def test_iris_gets_thirty_of_thirty():
    X, X_new, y, y_new = train_test_split(
        *load_iris(return_X_y=True), test_size=0.2, random_state=42
    )
    assert (NaiveBayes("gaussian").fit(X, y).predict(X_new) == y_new).sum() == 30


@pytest.mark.parametrize(
    ("variant", "query", "expected"),
    [("multinomial", "This is a good film", 0.857143), ("bernoulli", "good film", 0.9)],
)
def test_four_reviews(variant, query, expected):
    model = NaiveBayes(variant).fit(pd.DataFrame({"review": REVIEWS}), [1, 1, 0, 0])
    found = model.predict_proba(pd.DataFrame({"review": [query]}))[0, 1]
    assert found == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("variant", "expected"), [("multinomial", 0.689759), ("bernoulli", 0.191067)]
)
def test_manning_raghavan_and_schuetze(variant, expected):
    texts = [
        "Chinese Beijing Chinese",
        "Chinese Chinese Shanghai",
        "Chinese Macao",
        "Tokyo Japan Chinese",
    ]
    model = NaiveBayes(variant).fit(pd.DataFrame({"text": texts}), ["China"] * 3 + ["Other"])
    query = pd.DataFrame({"text": ["Chinese Chinese Chinese Tokyo Japan"]})
    assert model.predict_proba(query)[0, 0] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("variant", ["multinomial", "bernoulli", "auto"])
def test_a_message_with_no_known_word_gets_the_prior_and_is_marked(variant):
    X = pd.DataFrame({"text": [*REVIEWS, "A good film to love"]})
    model = NaiveBayes(variant, weighting="tfidf", stop_words=True).fit(X, [1, 1, 0, 0, 1])
    query = pd.DataFrame({"text": ["this is the zebra", None]})
    np.testing.assert_allclose(model.predict_proba(query), [[0.4, 0.6]] * 2)
    assert model.cell_notes(query)["text"].tolist() == ["unseen", "blank"]
