import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from nbcore.comparison import details, entries, learning, rivals
from nbcore.comparison.entries import Entry
from nbcore.comparison.rivals import KNN, LOGISTIC, TREE, Rival, Trained
from nbcore.encoding.encoder import Encoded
from nbcore.evaluation import maps
from nbcore.evaluation.metrics import METRICS
from nbcore.evaluation.sampling import Cases, spread_over_classes
from nbcore.model.model import Model
from nbcore.splits import Dependence
from studies import study_of


def result_of(problem, rival):
    return entries.run(problem, rivals.encode(problem)[1], Entry(rival)).result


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


@pytest.mark.parametrize("name", [TREE, KNN])
def test_a_path_gives_what_separate_fits_would(name):
    rng = np.random.default_rng(0)
    x = rng.normal(size=400)
    problem = study_of(pd.DataFrame({"x": x, "y": x > rng.normal(size=400)}), "y").problem
    rows, settings = rivals.encode(problem)[1], [1, 3, 5]
    path = Trained(Rival(name, 9), rows, problem.cases, 2).path(rows, settings)
    for setting, found in zip(settings, path, strict=True):
        alone = Trained(Rival(name, setting), rows, problem.cases, 2)
        np.testing.assert_allclose(found, alone.log_proba(rows))
        picks = alone.model.predict_proba(alone.seen)
        sure = picks.max(axis=1) > 0.55
        assert (found.argmax(axis=1) == picks.argmax(axis=1))[sure].all()


@pytest.mark.parametrize("rival", [Rival(LOGISTIC, 1000), Rival(TREE, 3), Rival(KNN, 100)])
def test_rivals_count_a_row_by_its_weight(rival):
    labels = np.arange(100) % 2
    rows = Encoded(np.zeros((100, 1)), np.zeros((100, 0), int), ())
    cases = Cases(np.arange(100), labels, Dependence(), np.where(labels, 1.6, 0.4))
    found = np.exp(Trained(rival, rows, cases, 2).log_proba(rows))
    np.testing.assert_allclose(found[:, 1], 0.8, atol=1e-3)


def test_neighbours_that_weigh_nothing_still_give_probabilities():
    rows = Encoded(np.arange(20.0)[:, None], np.zeros((20, 0), int), ())
    cases = Cases(np.arange(20), np.arange(20) % 2, Dependence(), 2.0 * (np.arange(20) < 10))
    found = np.exp(Trained(Rival(KNN, 3), rows, cases, 2).log_proba(rows))
    np.testing.assert_allclose(found.sum(axis=1), 1)


def test_curves_are_bounded_and_enclose_the_auc():
    study = study_of("orders", variant="mixed")
    alarms, recall, precision = details.curves(study.result, study.positive)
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
