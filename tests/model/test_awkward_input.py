"""Each kind of input on which other tools give a wrong number, a NaN or a crash."""

import numpy as np
import pandas as pd
import pytest

from nbcore import InputError, NaiveBayes
from nbcore.model.recipe import VARIANTS

pytestmark = pytest.mark.filterwarnings("ignore:The .* variant leaves out")
every_variant = pytest.mark.parametrize("variant", VARIANTS)


def assert_probabilities(proba):
    assert np.isfinite(proba).all()
    np.testing.assert_allclose(proba.sum(axis=1), 1)


@pytest.mark.parametrize("variant", sorted(VARIANTS.keys() - {"multinomial"}))
@pytest.mark.parametrize("likelihoods", [None, {"spend": "yeo-johnson"}])
def test_cents_give_the_same_as_euros(shop, variant, likelihoods):
    X, y = shop
    cents = X.assign(spend=(X.spend * 100).round().astype(int))
    model = NaiveBayes(variant, binarize="auto", likelihoods=likelihoods)
    in_euros = model.fit(X[:400], y[:400]).predict_proba(X[400:])
    in_cents = model.fit(cents[:400], y[:400]).predict_proba(cents[400:])
    np.testing.assert_allclose(in_cents, in_euros, atol=1e-9)


@every_variant
def test_a_row_of_blanks_gets_the_prior(shop, variant):
    X, y = shop
    model = NaiveBayes(variant).fit(X, y)
    blank = pd.DataFrame([[None] * X.shape[1]], columns=X.columns)
    np.testing.assert_allclose(model.predict_proba(blank)[0], model.priors_)
    assert (model.cell_notes(blank) == "blank").all(axis=None)


@pytest.mark.parametrize("variant", ["mixed", "categorical", "bernoulli"])
def test_a_blank_or_unseen_cell_is_as_if_the_column_were_absent(shop, variant):
    X, y = shop
    odd = X[:2].assign(plan=["gold", None], age=np.nan)
    without = NaiveBayes(variant).fit(X.drop(columns=["plan", "age"]), y)
    model = NaiveBayes(variant).fit(X, y)
    np.testing.assert_allclose(model.predict_proba(odd), without.predict_proba(odd))
    assert model.cell_notes(odd)["plan"].tolist() == ["unseen", "blank"]


@pytest.mark.parametrize("code", [-1, -2, 3, 300, 1.5, np.nan])
def test_a_code_never_seen_gives_no_evidence(code):
    model = NaiveBayes("categorical").fit(np.array([[0], [1], [2], [2], [2]]), [0, 0, 1, 1, 1])
    np.testing.assert_allclose(model.predict_proba(np.array([[code]])), [[0.4, 0.6]])


def test_levels_match_whatever_their_case_or_spaces(shop):
    X, y = shop
    model = NaiveBayes("mixed").fit(X, y)
    shouted = X.assign(plan=X.plan.str.upper() + " ")
    np.testing.assert_array_equal(model.predict_proba(shouted), model.predict_proba(X))


@every_variant
@pytest.mark.parametrize("smoothing", [{}, {"alpha": 0, "var_smoothing": 0}])
def test_constant_columns_and_one_row_classes_stay_finite(variant, smoothing):
    X = pd.DataFrame(
        {"same": 0.1, "x": [1, 1, 1, 2.5, 3, 9], "empty": np.nan, "rare": [1, 2, *[np.nan] * 4]}
    )
    model = NaiveBayes(variant, **smoothing).fit(X, list("aaabbc"))
    assert_probabilities(model.predict_proba(pd.concat([X, X * 7 + 1, X.fillna(3)])))


def test_a_constant_column_changes_nothing_even_when_a_new_row_differs():
    X, y = np.c_[np.arange(9.0), np.full(9, 0.1)], [0] * 3 + [1] * 6
    alone = NaiveBayes("gaussian").fit(X[:, :1], y).predict_proba(X[:, :1])
    np.testing.assert_allclose(
        NaiveBayes("gaussian").fit(X, y).predict_proba(np.add(X, [0, 5])), alone
    )


@pytest.mark.parametrize("variant", ["bernoulli", "categorical", "multinomial"])
def test_where_every_class_is_vetoed_the_prior_stands_and_is_marked(variant):
    model = NaiveBayes(variant, alpha=0).fit(np.array([[1, 0], [1, 0], [0, 1]]), list("aab"))
    X = np.array([[1, 1], [1, 0]])
    np.testing.assert_allclose(model.predict_proba(X), [[2 / 3, 1 / 3], [1, 0]])
    assert model.vetoed(X).tolist() == [True, False]
    assert model.explain(X).iloc[0].sum() == pytest.approx(np.log(0.5))


def test_negative_values_under_multinomial_name_the_column_and_a_variant():
    X = pd.DataFrame({"items": [1, 2, 3, 4], "balance": [5.0, -1, 2, 3]})
    with pytest.raises(InputError, match=r"balance.*Gaussian"):
        NaiveBayes("multinomial").fit(X, [0, 0, 1, 1])
    with pytest.raises(InputError, match="balance"):
        NaiveBayes("multinomial").fit(X.abs(), [0, 0, 1, 1]).predict(X)


def test_an_always_positive_column_gets_a_useful_cut():
    X, y = np.arange(1.0, 101)[:, None], np.arange(100) >= 50
    model = NaiveBayes("bernoulli", binarize="auto").fit(X, y)
    assert model.score(X, y) == 1
    assert model.tables_["x0"].columns.tolist() == ["≤ 50", "> 50"]


def test_few_distinct_values_give_fewer_bins():
    X = pd.DataFrame({"x": [1.0, 2, 5] * 10})
    model = NaiveBayes("mixed", likelihoods={"x": "bins"}).fit(X, [0, 1] * 15)
    assert model.tables_["x"].shape == (2, 3)


@every_variant
def test_a_declared_class_with_no_rows_is_ignored(shop, variant):
    X, y = shop
    expected = NaiveBayes(variant).fit(X, y).predict_proba(X)
    declared = pd.Series(pd.Categorical(y, ["stay", "zombie", "leave", "pause"]))
    np.testing.assert_array_equal(NaiveBayes(variant).fit(X, declared).predict_proba(X), expected)
    batch = NaiveBayes(variant).partial_fit(X, y, declared.cat.categories).predict_proba(X)
    assert not batch[:, -1].any()
    np.testing.assert_allclose(batch[:, :-1], expected, atol=1e-9)


@every_variant
def test_batches_give_the_same_model_as_one_go(shop, variant):
    X, y = shop
    model = NaiveBayes(variant)
    for rows in np.split(np.argsort(y, kind="stable"), [1, 5, 200, 420]):
        model.partial_fit(X.iloc[rows], y[rows], classes=np.unique(y))
    order = np.argsort(y, kind="stable")
    whole = NaiveBayes(variant).fit(X.iloc[order], y[order])
    np.testing.assert_allclose(model.predict_proba(X), whole.predict_proba(X), atol=1e-9)


def test_long_streams_merge_counts_take_new_levels_and_keep_no_rows():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 6000)
    levels = np.where(
        np.arange(6000) > 4000, rng.choice(list("axy"), 6000), rng.choice(list("bx"), 6000)
    )
    X = pd.DataFrame(
        {"x": rng.normal(1e6 + y), "level": levels, "flag": y ^ (rng.random(6000) < 0.3)}
    )
    model = NaiveBayes("mixed")
    for start in range(0, 6000, 1000):
        model.partial_fit(X[start : start + 1000], y[start : start + 1000])
    assert model._held is None
    whole = NaiveBayes("mixed").fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X), whole.predict_proba(X), atol=1e-8)


def test_rows_with_no_target_are_left_out_and_counted(shop):
    X, y = shop
    model = NaiveBayes("mixed").fit(X, pd.Series(y).mask(np.arange(600) >= 500))
    expected = NaiveBayes("mixed").fit(X[:500], y[:500]).predict_proba(X)
    np.testing.assert_allclose(model.predict_proba(X), expected)
    assert model.n_unlabelled_ == 100


def test_columns_are_matched_by_name(shop):
    X, y = shop
    model = NaiveBayes().fit(X, y)
    shuffled = X.iloc[:, ::-1].assign(extra=1)
    np.testing.assert_array_equal(model.predict_proba(shuffled), model.predict_proba(X))
    with pytest.raises(InputError, match="spend"):
        model.predict(X.drop(columns="spend"))
    with pytest.raises(InputError, match=r"spend.*lots"):
        model.predict(X.assign(spend="lots"))


def test_columns_named_by_numbers_are_matched_by_name_too(shop):
    X, y = shop[0].set_axis(range(7), axis=1), shop[1]
    model = NaiveBayes("mixed", roles={2: "category"}).fit(X, y)
    np.testing.assert_array_equal(model.predict_proba(X.iloc[:, ::-1]), model.predict_proba(X))


def test_numbers_and_dates_that_pandas_left_as_text_are_still_used(shop):
    X, y = shop
    X.loc[3, "spend"] = np.nan
    as_text = X.assign(spend=X.spend.astype("str").fillna(" "), joined=X.joined.astype("str"))
    expected = NaiveBayes().fit(X, y).predict_proba(X)
    np.testing.assert_allclose(NaiveBayes().fit(as_text, y).predict_proba(as_text), expected)


def test_durations_and_periods_are_numbers_and_dates(shop):
    X, y = shop
    odd = pd.DataFrame({"wait": pd.to_timedelta(X.age, "s"), "when": X.joined.dt.to_period("M")})
    model = NaiveBayes("mixed").fit(odd, y)
    assert model.means_.loc["stay", "wait"] == pytest.approx(X.age[y == "stay"].mean())
    assert model.tables_["when (month)"].shape == (3, 12)


def test_blank_labels_are_no_class_and_no_mistake(shop):
    X, y = shop[0], pd.Series(shop[1]).mask(np.arange(600) >= 500)
    model = NaiveBayes("mixed").partial_fit(X, y, y.unique())
    assert model.classes_.tolist() == ["leave", "pause", "stay"]
    assert model.score(X, y) == np.mean(model.predict(X[:500]) == y[:500])


def test_a_late_batch_that_changes_what_a_column_is_gets_a_message():
    y = np.arange(3000) % 2
    model = NaiveBayes("mixed").partial_fit(pd.DataFrame({"calls": y}), y)
    with pytest.raises(InputError, match=r"calls.*roles="):
        model.partial_fit(pd.DataFrame({"calls": [0, 5]}), [0, 1])


@every_variant
def test_infinity_is_refused(variant):
    X = np.random.default_rng(0).random((60, 2)) + np.arange(60)[:, None] % 2
    model = NaiveBayes(variant).fit(X, np.arange(60) % 2)
    X[3, 1] = np.inf
    with pytest.raises(InputError, match="infinity"):
        model.predict(X)
    with pytest.raises(InputError, match="infinity"):
        model.fit(X, np.arange(60) % 2)


@pytest.mark.parametrize(
    ("settings", "y", "message"),
    [
        ({}, [1, 1, 1, 1], "one class"),
        ({}, [0.5, 1.2, 3.3, 0.1], "continuous"),
        ({}, [0, 1], "one label per row"),
        ({"alpha": -1}, [0, 1, 0, 1], "alpha"),
        ({"variant": "complement"}, [0, 1, 0, 1], "variant"),
        ({"priors": [0.9, 0.9]}, [0, 1, 0, 1], "sum to 1"),
        ({"priors": [1]}, [0, 1, 0, 1], "one prior"),
        ({"likelihoods": {"nope": "bins"}}, [0, 1, 0, 1], "no such column"),
    ],
)
def test_bad_settings_and_targets_get_a_plain_message(settings, y, message):
    with pytest.raises(InputError, match=message):
        NaiveBayes(**settings).fit(np.arange(8.0).reshape(4, 2), y)
