"""The synthetic data has the properties that the pages and lessons rely on."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import skew
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict, cross_val_score
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PowerTransformer, StandardScaler
from threadpoolctl import threadpool_limits

from data.generate import MAKERS, write_all
from nbcore.comparison.rivals import logistic_regression
from nbcore.locations import APP_FOLDER
from nbcore.samples import SAMPLES

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
TEXT_SETS = [("reviews", "Review"), ("inbox", "Message")]


def split(key):
    sample = SAMPLES[key]
    table = sample.load()
    return table.iloc[:, 1:-1], table[sample.target] == sample.positive


def held_out(X, y, *steps):
    model = make_pipeline(SimpleImputer(strategy="median"), *steps)
    with threadpool_limits(1):  # threads only slow a fit this small
        probabilities = cross_val_predict(
            model, pd.get_dummies(X, dtype=float), y, cv=FOLDS, method="predict_proba"
        )
    return probabilities[:, 1]


def accuracy(X, y, *steps):
    return cross_val_score(make_pipeline(*steps), X, y, cv=FOLDS).mean()


def test_the_script_reproduces_the_committed_files(tmp_path):
    write_all(tmp_path)
    committed = sorted((APP_FOLDER / "data").glob("*.csv"))
    assert {path.stem for path in committed} == set(MAKERS)
    for path in committed:
        fresh = (tmp_path / path.name).read_text("utf-8")
        assert fresh.splitlines() == path.read_text("utf-8").splitlines()


@pytest.mark.parametrize("key", MAKERS)
def test_each_file_starts_with_a_unique_id_and_ends_with_its_target(key):
    table = SAMPLES[key].load()
    assert table.columns[0].endswith(" ID")
    assert not table.iloc[:, : 2 if key == "months" else 1].duplicated().any()
    assert table.columns[-1] == SAMPLES[key].target


def test_a_quarter_of_five_thousand_customers_leave():
    _, left = split("customers")
    assert len(left) == 5000
    assert left.mean() == pytest.approx(0.25, abs=0.02)


def test_customers_have_a_few_blanks():
    X, _ = split("customers")
    assert 0 < X.isna().mean().max() < 0.05


def test_spend_is_skewed_to_the_right():
    X, _ = split("customers")
    assert skew(X["Monthly spend (€)"]) > 2


def test_distance_has_two_humps():
    X, _ = split("customers")
    (town, _, between, _, suburbs), _ = np.histogram(
        X["Distance to store (km)"], [2.5, 4.5, 7.5, 9.5, 13, 15]
    )
    assert min(town, suburbs) > 4 * between


@pytest.mark.parametrize(
    ("key", "one", "other"),
    [("customers", "Monthly spend (€)", "Orders per month"), ("orders", "Amount (€)", "Items")],
)
def test_a_pair_is_correlated_within_each_class(key, one, other):
    X, y = split(key)
    for _, rows in X.groupby(y):
        assert rows[one].corr(rows[other]) > 0.65


def test_a_rare_plan_has_no_leaver_so_alpha_matters():
    X, left = split("customers")
    staff = X["Plan"] == "Staff"
    assert 20 <= staff.sum() <= 60
    assert not left[staff].any()


def test_naive_bayes_does_not_win_churn_by_construction():
    X, left = split("customers")
    bayes = held_out(X, left, PowerTransformer(), GaussianNB())
    logistic = held_out(X, left, PowerTransformer(), LogisticRegression())
    assert 0.83 < roc_auc_score(left, logistic) < 0.88
    assert roc_auc_score(left, logistic) > roc_auc_score(left, bayes) + 0.005


def test_a_coupon_matters_only_for_new_customers():
    X, left = split("customers")
    rates = left.groupby([X["Months as customer"] <= 12, X["Joined with a coupon"]]).mean()
    assert rates[True, "Yes"] - rates[True, "No"] > 0.15
    assert abs(rates[False, "Yes"] - rates[False, "No"]) < 0.03


def test_yeo_johnson_visibly_helps_the_gaussian_model():
    X, left = split("customers")
    numbers = X.select_dtypes("number")
    plain = held_out(numbers, left, StandardScaler(), GaussianNB())
    transformed = held_out(numbers, left, PowerTransformer(), GaussianNB())
    assert roc_auc_score(left, transformed) > roc_auc_score(left, plain) + 0.01
    assert log_loss(left, transformed) < 0.9 * log_loss(left, plain)


def test_two_in_a_hundred_orders_are_fraud():
    _, fraud = split("orders")
    assert (len(fraud), fraud.sum()) == (20_000, 400)


def test_fraud_signals_are_as_common_as_in_the_hand_calculation():
    X, fraud = split("orders")
    signals = pd.concat(
        [X["Amount (€)"] > 120, X["New address"] == "Yes", X["Hour of day"] < 6], axis=1
    )
    assert signals[fraud].mean().tolist() == pytest.approx([0.7, 0.8, 0.5], abs=0.05)
    assert signals[~fraud].mean().tolist() == pytest.approx([0.1, 0.15, 0.05], abs=0.01)


def test_no_fraud_pays_cash_on_delivery():
    X, fraud = split("orders")
    cash = X["Payment method"] == "Cash on delivery"
    assert not cash[fraud].any()
    assert cash[~fraud].mean() == pytest.approx(0.1, abs=0.01)


@pytest.mark.parametrize("key", ["customers", "orders"])
def test_the_suggested_costs_make_it_best_to_act_on_some_but_not_all(key):
    X, y = split(key)
    costs = SAMPLES[key].costs
    loss = X[costs["loss_column"]] if costs["loss_column"] else costs["loss"]
    chance = held_out(X, y, HistGradientBoostingClassifier(max_iter=50, max_depth=3))
    act = chance * loss * costs["prevented"] > costs["action_cost"]
    saving = y * loss * costs["prevented"] - costs["action_cost"]
    assert 0.01 < act.mean() < 0.5
    assert saving[act].sum() > max(0, saving.sum())


def test_multinomial_is_the_variant_that_suits_baskets():
    table = SAMPLES["baskets"].load()
    counts, segment = table.select_dtypes("number"), table["Segment"]
    multinomial = accuracy(counts, segment, MultinomialNB())
    assert 0.75 < multinomial < 0.95
    assert multinomial > accuracy(counts, segment, GaussianNB()) + 0.01
    assert multinomial > accuracy(counts, segment, BernoulliNB()) + 0.1


@pytest.mark.parametrize(("key", "column"), TEXT_SETS)
def test_texts_are_varied_and_hold_no_address(key, column):
    texts = SAMPLES[key].load()[column]
    assert len(texts) == 2000
    assert texts.duplicated().mean() < 0.005
    assert not texts.str.contains(r"[{}|@]|http|www|\w\.\w").any()


@pytest.mark.parametrize(("key", "column"), TEXT_SETS)
def test_texts_can_be_learned_but_not_perfectly(key, column):
    X, y = split(key)
    bayes = accuracy(X[column], y, CountVectorizer(), MultinomialNB())
    pairs = accuracy(X[column], y, TfidfVectorizer(ngram_range=(1, 2)), logistic_regression(10))
    assert 0.85 < bayes < 0.95
    assert 0.85 < pairs < 0.95
