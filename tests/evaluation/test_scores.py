import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from nbcore import InputError, NaiveBayes
from nbcore.evaluation import densities, histograms, readings, summary, tuning
from nbcore.evaluation import problem as posing
from nbcore.evaluation.metrics import METRICS, OutOfFold, log_odds, roc_auc
from nbcore.evaluation.telling import telling_columns
from nbcore.model.recipe import VARIANTS
from studies import study_of


@settings(derandomize=True, max_examples=25, deadline=None)
@given(seed=st.integers(0, 10**6), k=st.integers(2, 5))
def test_metrics_equal_scikit_learns(seed, k):
    rng = np.random.default_rng(seed)
    y, proba = np.arange(120) % k, rng.dirichlet(np.ones(k), 30)[rng.integers(0, 30, 120)]
    guess, average = (
        proba.argmax(axis=1),
        {"average": "binary" if k == 2 else "macro", "zero_division": 0},
    )
    expected = {
        "accuracy": metrics.accuracy_score(y, guess),
        "balanced": metrics.balanced_accuracy_score(y, guess),
        "precision": metrics.precision_score(y, guess, **average),
        "recall": metrics.recall_score(y, guess, **average),
        "f1": metrics.f1_score(y, guess, **average),
        "auc": metrics.roc_auc_score(y, proba[:, 1] if k == 2 else proba, multi_class="ovr"),
        "log_loss": metrics.log_loss(y, proba),
    }
    result = OutOfFold(y, np.log(proba), y * 0)
    assert {name: m.measure(result, 1) for name, m in METRICS.items()} == pytest.approx(expected)


@pytest.mark.parametrize("k", [2, 3])
def test_probabilities_that_round_to_one_are_still_ranked(k):
    log_proba = np.c_[np.zeros(4), np.tile(-np.array([[100.0], [200], [300], [400]]), k - 1)]
    assert roc_auc(log_odds(log_proba, 0), np.array([0, 0, 1, 1], bool)) == 1


@pytest.mark.filterwarnings("ignore:The .* variant leaves out")
@pytest.mark.parametrize("variant", VARIANTS)
def test_shared_encoding_leaks_nothing_into_a_fold(shop, variant):
    X, y = shop
    X.loc[5, ["plan", "note"]] = "once only", "words that one row alone has"
    study = study_of(X.assign(fate=y), "fate", variant, alpha=0.2)
    problem = study.problem
    model = NaiveBayes(variant, 0.2, binarize="auto", roles=problem.roles)
    split = PredefinedSplit(problem.folds)
    refitted = cross_val_predict(
        model, problem.features(problem.scored), y, cv=split, method="predict_proba"
    )
    np.testing.assert_allclose(np.exp(study.result.log_proba), refitted, atol=1e-7)


def test_folds_are_stratified_and_skip_rows_with_no_target(shop):
    X, y = shop
    problem = study_of(
        X.assign(fate=pd.Series(y).mask(np.arange(600) < 40)), "fate", "mixed"
    ).problem
    assert (problem.folds[:40] == -1).all()
    assert problem.n_labelled == len(problem.scored) == 560
    assert (
        np.ptp(pd.crosstab(problem.labels[40:], problem.folds[40:]).to_numpy(), axis=1).max() <= 1
    )


def test_a_large_table_is_scored_on_a_sample_but_trained_on_everything(monkeypatch):
    monkeypatch.setattr(posing, "MOST_SCORED_ROWS", 1000)
    study = study_of("orders", variant="mixed")
    assert np.bincount(study.result.labels).tolist() == [250, 750]
    assert study.result.mean(study.result.labels == 0) == pytest.approx(study.problem.shares[0])
    assert study.fitted.counted.class_count.sum() == 20_000
    assert not study_of("orders", variant="mixed", all_rows=True).problem.is_sampled


def test_the_multinomial_goes_on_without_a_negative_column_and_says_why():
    frame = pd.DataFrame(
        {"items": [1, 2, 3, 4] * 3, "balance": [-5.5, 1, 2, 3] * 3, "y": list("ab") * 6}
    )
    assert "negative" in study_of(frame, "y", "multinomial").fitted.left_out["balance"]
    with pytest.raises(InputError, match=r"balance.*Gaussian"):
        study_of(frame.drop(columns="items"), "y", "multinomial")


def test_the_sweep_agrees_with_the_study_and_finds_that_a_veto_hurts():
    study = study_of("reviews", variant="multinomial", alpha=0.0)
    loss = METRICS["log_loss"]
    sweep = tuning.sweep(study.folded, study.smoothing, "alpha", tuning.ALPHAS, loss, 0)
    assert sweep.score(0) == pytest.approx(loss.measure(study.result, 0), rel=1e-12)
    assert sweep.score(sweep.top) == sweep.scores.min() <= sweep.score(sweep.best(0))
    assert sweep.score(sweep.best(0)) < sweep.score(0)


def test_the_verdict_never_leads_with_accuracy_for_a_rare_class_and_admits_noise():
    assert "ranks highest" in summary.verdict(study_of("orders", variant="mixed"))
    rng = np.random.default_rng(0)
    noise = pd.DataFrame({"x": rng.normal(size=500), "y": rng.choice(["a", "b"], 500)})
    assert "no better than guessing" in summary.verdict(study_of(noise, "y"))


def test_columns_are_ranked_by_what_they_tell():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 1000)
    columns = {
        "noise": rng.choice(list("abcdefgh"), 1000),
        "weak": rng.normal(y / 2),
        "strong": rng.normal(3 * y),
    }
    telling = telling_columns(study_of(pd.DataFrame(columns | {"y": y}), "y").problem)
    assert telling.index.tolist() == ["strong", "weak", "noise"]
    assert telling["noise"] < 0.01


@pytest.mark.parametrize("variant", ["gaussian", "auto"])
def test_the_drawn_bells_are_the_ones_that_score(variant):
    study, name = study_of("customers", variant=variant), "Monthly spend (€)"
    part, data = study.parts[name], histograms.histogram(study.problem, name)
    curves = densities.model_curves(part, data)
    scores = part.scorer.score(curves.x[1:-1, None])
    np.testing.assert_allclose(
        np.diff(np.log(curves.density[:, 1:-1]), axis=0), np.diff(scores, axis=0), atol=1e-6
    )


def test_the_decision_flips_where_the_weighted_bells_cross():
    frame = pd.DataFrame(
        {"x": np.r_[[-1.0, 1] * 30, [3.0, 5] * 10] + 0.5, "y": ["a"] * 60 + ["b"] * 20}
    )
    study = study_of(frame, "y", "gaussian")
    flips = densities.flips(
        study.parts["x"], histograms.histogram(study.problem, "x"), study.model.log_prior
    )
    assert [label for _, label in flips] == [0, 1]
    assert flips[1][0] == pytest.approx(2.5 + np.log(3) / 4, abs=0.01)


def test_rounded_values_give_an_even_histogram():
    frame = pd.DataFrame({"x": np.tile(np.arange(100) / 10, 10), "y": np.arange(1000) // 500})
    data = histograms.histogram(study_of(frame, "y", "gaussian").problem, "x")
    np.testing.assert_allclose(data.density[:, :-1], 0.1)


def test_a_class_with_only_blanks_is_given_no_share():
    frame = pd.DataFrame(
        {"sky": ["sun", "rain", "fog"] * 10 + [None] * 8, "y": [*"a" * 30, *"b" * 8]}
    )
    study = study_of(frame, "y", "mixed")
    raw = densities.chances(study, "sky")[1]
    assert raw.loc["b"].isna().all()
    assert readings.of_levels(study, "sky", raw).startswith("“sky” is blank for all rows")


def test_raw_shares_stand_beside_the_smoothed_ones():
    study = study_of("customers", variant="mixed")
    smoothed, raw = densities.chances(study, "Plan")
    assert raw.loc["Left", "Staff"] == 0
    assert smoothed.loc["Left", "Staff"] == pytest.approx(1 / (1202 + smoothed.shape[1]))
