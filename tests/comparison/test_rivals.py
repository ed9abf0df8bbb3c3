import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from nbcore.comparison import contest, learning, rivals
from nbcore.comparison.rivals import LOGISTIC, Rival
from nbcore.evaluation import maps, summary
from nbcore.evaluation.metrics import METRICS, OutOfFold
from nbcore.evaluation.problem import spread_over_classes
from nbcore.model.model import Model
from studies import study_of


def result_of(problem, rival):
    rows = rivals.encode(problem)[1]
    runs = [contest.run_rival(problem, rows, rival, fold) for fold in contest.folds_of(problem)]
    return contest.pooled(problem, runs)


def verdict_on(study):
    problem = study.problem
    results = {contest.NAIVE_BAYES: study.result, contest.BASELINE: summary.baseline(problem)}
    results |= {rival.name: result_of(problem, rival) for rival in rivals.usual(problem)}
    cards = {name: contest.card(problem, r, study.positive) for name, r in results.items()}
    return contest.verdict(problem, cards)[0]


def test_logistic_regression_equals_a_pipeline_fitted_inside_each_fold():
    problem = study_of("wine", variant="gaussian").problem
    expected = cross_val_predict(
        make_pipeline(StandardScaler(), LogisticRegression(max_iter=300)),
        problem.features(problem.scored),
        problem.labels,
        cv=PredefinedSplit(problem.folds),
        method="predict_proba",
    )
    found = np.exp(result_of(problem, Rival(LOGISTIC, 1)).log_proba)
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_rivals_cope_with_text_blanks_and_a_class_missing_from_training():
    rng = np.random.default_rng(0)
    y = np.array([*"bc" * 40, "a"])
    notes = [f"order {i} was {'late again' if c == 'b' else 'very good'}" for i, c in enumerate(y)]
    x = np.where(rng.random(81) < 0.3, np.nan, rng.normal(size=81))
    problem = study_of(pd.DataFrame({"note": notes, "x": x, "y": y}), "y").problem
    for rival in rivals.usual(problem):
        result = result_of(problem, rival)
        np.testing.assert_allclose(np.exp(result.log_proba).sum(axis=1), 1)
        assert np.exp(result.log_proba[-1, 0]) < 1e-15
        assert METRICS["accuracy"].measure(result, 0) > 0.85


def test_the_verdict_can_be_a_tie():
    assert verdict_on(study_of("iris", variant="gaussian")).startswith("Too close to call")


def test_the_verdict_names_a_rival_that_wins_and_never_leads_with_accuracy_for_a_rare_class():
    shared, own = np.random.default_rng(0).normal(size=(2, 1500))
    frame = pd.DataFrame({"a": 5 * shared + own, "b": 5 * shared, "y": own > 1.5})
    verdict = verdict_on(study_of(frame, "y", "gaussian"))
    assert verdict.startswith("Use logistic regression: a ranking quality of")


def test_on_noise_no_model_is_recommended():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(400, 3)), columns=[*"abc"]).assign(y=[*"pq" * 200])
    assert verdict_on(study_of(frame, "y")).startswith("No model clearly beats guessing")


def test_the_margin_for_auc_matches_the_spread_over_fresh_samples():
    rng = np.random.default_rng(0)
    y = np.arange(300) < 40
    problem = study_of(pd.DataFrame({"x": rng.normal(size=300), "y": y}), "y", "gaussian").problem

    def noisy_card():
        odds = problem.labels + rng.normal(size=300)
        log_proba = -np.logaddexp(0, np.c_[odds, -odds])
        return contest.card(problem, OutOfFold(problem.labels, log_proba, problem.folds), 1)

    auc, pairs = METRICS["auc"], [(noisy_card(), noisy_card()) for _ in range(120)]
    spread = np.std([a.scores[auc] - b.scores[auc] for a, b in pairs])
    margin = np.mean([contest.margin(auc, *pair) for pair in pairs])
    assert margin == pytest.approx(2.5 * spread, rel=0.2)


def test_curves_are_bounded_and_enclose_the_auc():
    study = study_of("orders", variant="mixed")
    alarms, recall, precision = contest.curves(study.result, study.positive)
    assert len(alarms) <= 120
    auc = METRICS["auc"].measure(study.result, study.positive)
    assert np.trapezoid(recall, alarms) == pytest.approx(auc, abs=0.003)
    assert precision[-1] == pytest.approx(study.problem.shares[study.positive])


def test_a_learning_curve_ends_at_the_cross_validated_result():
    study = study_of("iris", variant="gaussian")
    problem, rival = study.problem, Rival(LOGISTIC, 1)
    tested = learning.course(problem).tested
    ours = learning.of_naive_bayes(problem, study.recipe)[-1].out_of_fold(study.smoothing)
    theirs = learning.of_rival(problem, rivals.encode(problem)[1], rival)[-1]
    np.testing.assert_allclose(ours.log_proba, study.result.log_proba[tested], atol=1e-8)
    np.testing.assert_allclose(
        theirs.log_proba, result_of(problem, rival).log_proba[tested], atol=1e-4
    )


def test_a_map_puts_each_class_where_its_rows_are():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=2000), "shop": rng.choice([*"abc"], 2000)})
    study = study_of(frame.assign(y=(frame.x > 0) & (frame.shop != "b")), "y", "mixed")
    plane = maps.plane(study.problem, "x", "shop")
    counted, grid = maps.count(plane, study.recipe)
    picked = Model(counted, study.smoothing).log_proba(grid).argmax(axis=1).reshape(3, -1)
    assert picked[:, [0, 50]].tolist() == [[0, 1], [0, 0], [0, 1]]
    assert len(plane.labels) == 300


@settings(derandomize=True, max_examples=30)
@given(st.lists(st.integers(0, 5), min_size=1, max_size=80))
def test_spreading_rows_keeps_them_all_and_starts_with_every_class(labels):
    order, k = spread_over_classes(np.array(labels)), len(set(labels))
    assert sorted(order) == list(range(len(labels)))
    assert {labels[row] for row in order[:k]} == set(labels)
