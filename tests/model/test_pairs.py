import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss

from nbcore import NaiveBayes
from nbcore.decision import reasons
from nbcore.encoding.encoder import Encoded, Encoder
from nbcore.encoding.features import Columns
from nbcore.model import variants
from nbcore.model.recipe import Recipe
from nbcore.samples import SAMPLES
from nbcore.splits import Dependence


def crossed(n_rows=2000, n_noise=6, n_classes=2, seed=0):
    """Neither size nor colour tells anything alone."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(n_rows, n_noise))).add_prefix("noise ")
    X = X.assign(size=rng.lognormal(size=n_rows), colour=rng.choice(["red", "blue"], n_rows))
    y = 1 * (rng.random(n_rows) < np.where((X["size"] > 1) == (X.colour == "red"), 0.9, 0.1))
    y = np.where(rng.random(n_rows) < 1 - 2 / n_classes, 2, y)
    return X.assign(hint=rng.normal(y / 2)), y


@pytest.fixture(scope="module")
def model():
    return NaiveBayes().fit(*crossed())


def named(fitted):
    return [{pair.first, pair.second} for pair in fitted.pairs_.itertuples()]


@pytest.mark.parametrize(("n_noise", "n_classes"), [(0, 2), (25, 2), (6, 3)])
def test_two_columns_that_matter_only_together_are_found(n_noise, n_classes):
    (X, y), (new, truth) = (crossed(2000, n_noise, n_classes, seed) for seed in (0, 1))
    paired, naive = (NaiveBayes(pairs=pairs).fit(X, y) for pairs in (True, False))
    assert (named(paired), named(naive)) == ([{"size", "colour"}], [])
    losses = [log_loss(truth, fitted.predict_proba(new)) for fitted in (paired, naive)]
    assert losses[0] < losses[1] - 0.15


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("n_rows", [200, 3000])
@pytest.mark.parametrize("kind", ["noise", "correlated noise", "truly naive"])
def test_noise_gets_no_pair(kind, n_rows, seed):
    rng = np.random.default_rng(seed)
    y, X = rng.integers(0, 2, n_rows), rng.normal(size=(n_rows, 12))
    X += (kind == "correlated noise") * rng.normal(size=(n_rows, 1))
    X += (kind == "truly naive") * np.outer(y, rng.normal(0, 0.5, 12))
    assert NaiveBayes().fit(X, y).pairs_.empty


def test_the_pushes_stay_an_exact_sum_and_a_pair_is_shared_by_its_columns(model):
    X = crossed(50, seed=1)[0]
    pushes = model.explain(X)
    assert pushes.columns.tolist() == ["prior", *model.terms_.index]
    np.testing.assert_allclose(pushes.sum(axis=1), model.predict_log_proba(X) @ [-1, 1], atol=1e-9)
    np.testing.assert_allclose(pushes["size"], pushes["colour"], atol=0.25)
    assert pushes["size"].abs().mean() > 0.7


@pytest.mark.parametrize("change", [{"size": np.nan}, {"colour": None}, {"colour": "green"}])
def test_a_blank_or_a_new_level_silences_the_pair(model, change):
    pushes = model.explain(crossed(50, seed=1)[0].assign(**change))
    assert not pushes[next(iter(change))].any()
    assert pushes[["size", "colour"]].abs().max().max() < 0.25


def test_pairs_survive_saving_and_a_batch_with_a_new_level(model, tmp_path):
    X, y = crossed(50, seed=1)
    model.save(tmp_path / "model.json")
    loaded = NaiveBayes.load(tmp_path / "model.json")
    np.testing.assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))
    green = X.assign(colour="green")
    assert np.isfinite(loaded.partial_fit(green, y).predict_proba(green)).all()
    assert named(loaded) == [{"size", "colour"}]


def test_reasons_name_the_pair(model):
    inner, case = model.saved_.model, crossed(1)[0].assign(size=5.0, colour="red")
    row = inner.counted.encoder.encode(Columns.of(case))
    first = reasons.main_reasons(inner, row, 1, np.array([True]))[0][0].as_py()
    halves = set(first.removeprefix("Raised by ").split(" together with "))
    assert halves == {"high size: 5", "colour = red"}
    [(step, evidence)] = reasons.pair_steps(inner, row, str.upper)
    assert set(step.split(" together with ")) == {"SIZE = 5", "COLOUR = red"}
    assert evidence[1] - evidence[0] > 1.5


@pytest.mark.parametrize("seed", range(3))
def test_with_groups_a_pair_must_hold_for_new_customers(seed):
    rng = np.random.default_rng(seed)
    who = np.arange(300).repeat(12)
    fixed, moving = rng.normal(size=(300, 4)), rng.normal(size=(len(who), 2))
    luck = 2 * rng.normal(size=300)[who]
    y = 1 * (rng.random(len(who)) < expit(luck + 2 * np.sign(moving.prod(axis=1))))
    rows = Encoded(np.c_[fixed[who], moving], np.zeros((len(y), 0), int), ())
    encoder = Encoder(tuple("abcdxy"))
    counted = variants.count(encoder, rows, y, 2, Recipe(), None, Dependence(groups=who))
    assert [set(pair.names(encoder)) for pair in counted.pairs] == [{"x", "y"}]


def test_mercafresh_gets_the_two_pairs_that_it_was_made_with():
    X = SAMPLES["customers"].load().iloc[:, 1:]
    assert named(NaiveBayes().fit(X.drop(columns="Churn"), X["Churn"])) == [
        {"Joined with a coupon", "Months as customer"},
        {"Late deliveries", "Distance to store (km)"},
    ]
