import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

from nbcore import NaiveBayes
from nbcore.encoding.encoder import Encoded
from nbcore.model.auto import weighing
from nbcore.model.auto.holdout import Holdout
from nbcore.model.auto.loss import HeldOutLoss
from nbcore.model.auto.training_rows import TrainingRows
from nbcore.progress import Abandoned, Job, tracked
from nbcore.samples import SAMPLES
from nbcore.splits import Dependence

rng = np.random.default_rng(0)
Y = rng.integers(0, 2, 4000)
SHAPES = pd.DataFrame(
    {
        "normal": rng.normal(Y),
        "skewed": rng.lognormal(3 + Y),
        "two humps": rng.normal(
            np.where(Y, rng.choice([-3, 3], 4000), rng.choice([-6, 0, 6], 4000))
        ),
        "level": np.where(rng.random(4000) < 0.3 + 0.4 * Y, "a", "b"),
    }
)


def test_each_column_gets_the_simplest_curve_that_fits_and_a_reason():
    terms = NaiveBayes().fit(SHAPES, Y).terms_
    expected = ["Bell", "Bell after Yeo-Johnson", "Kernel density", "Category table"]
    assert terms["likelihood"].tolist() == expected
    assert terms["reason"].str.endswith(".").all()
    np.testing.assert_allclose(terms["weight"], 1, atol=0.15)


def test_a_bell_is_not_kept_on_two_humps_even_where_it_predicts_as_well():
    rng = np.random.default_rng(3)
    X = pd.DataFrame({"km": rng.normal(np.where(rng.random(4000) < 0.4 + Y / 10, 14, 3))})
    assert NaiveBayes().fit(X, Y).terms_.loc["km", "likelihood"] == "Kernel density"


def test_the_user_can_overrule_a_choice():
    model = NaiveBayes(likelihoods={"two humps": "bell", "normal": "bins"}, bins=4).fit(SHAPES, Y)
    assert model.terms_.loc["two humps", "likelihood"] == "Bell"
    assert model.tables_["normal"].shape == (2, 4)


def test_counts_that_vary_with_the_size_of_the_basket_share_a_multinomial():
    rng = np.random.default_rng(1)
    shares = rng.dirichlet(np.full(8, 6), 2)[Y]
    X = pd.DataFrame(rng.multinomial(rng.geometric(0.05, 4000), shares)).add_prefix("aisle ")
    model = NaiveBayes().fit(X, Y)
    assert set(model.terms_["likelihood"]) == {"Counts"}
    edge, far = (X[:1].assign(**{"aisle 0": count}) for count in (X["aisle 0"].max(), 10_000))
    np.testing.assert_array_equal(model.predict_proba(far), model.predict_proba(edge))
    assert model.cell_notes(far).iloc[0, 0] == "out of range"
    np.testing.assert_allclose(
        model.explain(X).sum(axis=1), model.predict_log_proba(X) @ [-1, 1], atol=1e-8
    )


def test_copies_of_a_column_are_not_counted_again():
    once = SHAPES[["normal"]]
    copies = pd.concat([once.add_suffix(str(copy)) for copy in range(5)], axis=1)
    expected = NaiveBayes().fit(once, Y).predict_proba(once)
    np.testing.assert_allclose(
        NaiveBayes().fit(copies, Y).predict_proba(copies), expected, atol=0.01
    )


@pytest.mark.parametrize(("n_rows", "width"), [(300, 10), (300, 300), (2000, 50)])
def test_pure_noise_stays_near_the_priors(n_rows, width):
    gaps = []
    for seed in range(4):
        rng = np.random.default_rng(seed)
        model = NaiveBayes().fit(rng.normal(size=(n_rows, width)), rng.random(n_rows) < 0.3)
        gaps.append(
            np.abs(
                model.predict_proba(rng.normal(size=(500, width))) - model.priors_.to_numpy()
            ).mean()
        )
    assert np.mean(gaps) < 0.04


def test_small_wide_noise_stays_near_the_priors():
    rng = np.random.default_rng(0)
    model = NaiveBayes().fit(rng.normal(size=(20, 50)), np.arange(20) % 2)
    assert np.abs(model.predict_proba(rng.normal(size=(500, 50))) - 0.5).mean() < 0.1


def test_copied_rows_add_no_confidence():
    X, y = np.random.default_rng(0).normal(size=(100, 10)), np.arange(100) % 2
    tripled = NaiveBayes().fit(np.tile(X, (3, 1)), np.tile(y, 3))
    np.testing.assert_allclose(tripled.predict_proba(X), NaiveBayes().fit(X, y).predict_proba(X))


def test_rows_that_repeat_by_chance_all_count():
    table = NaiveBayes().fit(SHAPES[["level"]], Y).tables_["level"]
    assert table.loc[1, "a"] == pytest.approx(0.7, abs=0.03)


def test_a_category_with_hundreds_of_meaningless_levels_is_ignored():
    X = pd.DataFrame({"shop": np.random.default_rng(2).integers(0, 900, 4000).astype(str)})
    proba = NaiveBayes(roles={"shop": "category"}).fit(X, Y).predict_proba(X)
    np.testing.assert_allclose(proba, 0.5, atol=0.05)


def test_a_far_value_counts_as_the_nearest_one_seen_and_is_flagged():
    model = NaiveBayes().fit(SHAPES, Y)
    edge, far = (SHAPES[:1].assign(**(SHAPES.iloc[:, :3].max() * times)) for times in (1, 1000))
    np.testing.assert_array_equal(model.predict_proba(far), model.predict_proba(edge))
    assert model.cell_notes(far).iloc[0].tolist() == ["out of range"] * 3 + [""]


def test_alpha_and_priors_still_act_and_fits_repeat():
    usual = NaiveBayes().fit(SHAPES, Y).predict_log_proba(SHAPES) @ [-1, 1]
    np.testing.assert_array_equal(
        NaiveBayes().fit(SHAPES, Y).predict_log_proba(SHAPES) @ [-1, 1], usual
    )
    assert (
        NaiveBayes(alpha=1000).fit(SHAPES, Y).predict_log_proba(SHAPES) @ [-1, 1]
    ).std() < 0.8 * usual.std()
    tilted = NaiveBayes(priors=[0.9, 0.1]).fit(SHAPES, Y).predict_log_proba(SHAPES) @ [-1, 1]
    np.testing.assert_allclose(tilted - usual, np.log(1 / 9) - np.log(Y.mean() / (1 - Y.mean())))


def test_a_handful_of_rows_still_points_the_right_way():
    assert NaiveBayes().fit([[0.0], [9.0]], ["low", "high"]).predict([[1], [8]]).tolist() == [
        "low",
        "high",
    ]
    reviews = [
        "This is a good movie",
        "I love this film",
        "This movie is terrible",
        "Worst movie ever",
    ]
    assert NaiveBayes().fit(reviews, [1, 1, 0, 0]).predict(
        ["good film", "worst ever"]
    ).tolist() == [1, 0]


def test_row_numbers_stay_out_even_when_they_give_the_class_away():
    X = SHAPES.assign(row=np.argsort(np.argsort(Y, kind="stable")))
    assert list(NaiveBayes().fit(X, Y).left_out_) == ["row"]


@pytest.mark.parametrize("key", ["customers", "reviews", "inbox"])
def test_probabilities_are_more_honest_than_the_textbook(key):
    frame = SAMPLES[key].load().iloc[:, 1:]
    y = frame.pop(SAMPLES[key].target)
    half = len(frame) // 2
    auto, mixed = (
        NaiveBayes(v).fit(frame[:half], y[:half]).predict_proba(frame[half:])
        for v in ("auto", "mixed")
    )
    assert log_loss(y[half:], auto) < log_loss(y[half:], mixed)
    sure = auto.max(axis=1) > 0.8
    right = np.unique(y)[auto.argmax(axis=1)] == y[half:]
    assert right[sure].mean() == pytest.approx(auto.max(axis=1)[sure].mean(), abs=0.03)


def test_many_faint_columns_add_up(monkeypatch):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 10, 900)
    X = rng.normal(0.15 * rng.normal(size=(10, 300))[y])
    together = NaiveBayes().fit(X[:400], y[:400]).score(X[400:], y[400:])
    monkeypatch.setattr(weighing, "_CROWD_TERMS", 1000)
    assert together > NaiveBayes().fit(X[:400], y[:400]).score(X[400:], y[400:]) + 0.1


def test_evidence_stays_within_its_cells_however_many_classes_there_are():
    labels = np.arange(5000) % 200
    rows = Encoded(np.zeros((5000, 0)), np.zeros((5000, 0), int), ())
    holdout = Holdout(TrainingRows(rows, labels, np.bincount(labels) * 1.0, None, Dependence()))
    loss = holdout.loss(most_rows=1000, most_cells=20_000)
    assert 15_000 < len(loss.rows) * len(loss.classes) <= 20_000


def test_a_fit_stops_once_nobody_waits_for_it():
    with tracked(Job(abandoned=True)), pytest.raises(Abandoned):
        NaiveBayes().fit(SHAPES, Y)


@pytest.mark.parametrize("n_rows", [100, 300, 1000])
def test_a_column_that_settles_the_class_keeps_a_positive_penalty(n_rows):
    labels = np.arange(n_rows) % 2
    loss = HeldOutLoss(np.arange(n_rows), np.arange(2), labels, np.ones(n_rows))
    evidence = np.outer(np.geomspace(1e6, 1e10, 9), 2 * labels - 1)[:, None]
    assert (loss.ridges(evidence) > 1).all()
