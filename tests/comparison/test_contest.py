from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from nbcore.charts import contest as charts
from nbcore.comparison import budget, contest, entries, rivals, verdict
from nbcore.comparison.contest import Outcome, Side
from nbcore.comparison.entries import Entry
from nbcore.comparison.rivals import KNN, TREE, Rival
from nbcore.decision.calibration import calibrations
from nbcore.decision.costs import Costs
from nbcore.decision.plan import Plan
from nbcore.decision.savings import Saving
from nbcore.evaluation import luck, tuning
from nbcore.evaluation.metrics import METRICS, OutOfFold
from nbcore.progress import Abandoned, Job, tracked
from nbcore.splits import Dependence
from studies import study_of


def entangled():
    shared, own = np.random.default_rng(0).normal(size=(2, 1500))
    frame = pd.DataFrame({"a": 5 * shared + own, "b": 5 * shared, "y": own > 1.5})
    return study_of(frame, "y", "gaussian")


def test_the_verdict_can_be_a_tie_and_the_textbook_stands_beside_auto():
    found = contest.compare(study_of("iris", variant="auto"))
    assert verdict.answer(found).startswith("Too close to call")
    (textbook,) = found.on(Side.OTHER_BAYES)
    expected = study_of("iris", variant="mixed").result
    np.testing.assert_allclose(textbook.result.log_proba, expected.log_proba)


def test_when_a_rival_wins_the_verdict_says_what_staying_costs_in_score_and_money():
    study = entangled()
    plan = Plan.of(study, calibrations(study), Costs(10, 200, 0.5, 1500))
    found, money = contest.compare(study), Saving.of(plan)
    assert verdict.answer(found).startswith("Use logistic regression: a ranking quality of")
    said = verdict.reasons(found, money)
    assert f"costs {found.best_rival.score - found.ours.score:.3f}" in said
    assert "With your costs, that is about €" in said

    in_money = contest.compare(study, money)
    low, high = in_money.interval(in_money.ours)
    assert (in_money.ours.score, low, high) == pytest.approx(plan.saving)
    perfect = 90 * study.problem.class_count[study.positive]
    assert 0.9 * perfect < in_money.best_rival.score <= perfect


def test_a_weak_variant_is_sent_to_auto_and_not_to_a_rival_that_auto_beats():
    found = contest.compare(study_of("customers", variant="gaussian"))
    assert found.outcome is Outcome.BEHIND
    assert verdict.answer(found).startswith("Use Naive Bayes (Auto): a ranking quality of")


def test_on_noise_no_model_is_recommended():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(400, 3)), columns=[*"abc"]).assign(y=[*"pq" * 200])
    assert contest.compare(study_of(frame, "y")).outcome is Outcome.NO_SIGNAL


def test_five_texts_are_too_few_to_tell():
    texts = [f"this was a really {word} thing to buy" for word in ("good", "bad") * 3]
    frame = pd.DataFrame({"t": [f"{t} {'ab' * i}" for i, t in enumerate(texts)], "y": [*"pn" * 3]})
    assert contest.compare(study_of(frame[:5], "y")).outcome is Outcome.TOO_FEW


def test_tuning_finds_a_depth_that_the_usual_one_misses_and_ignores_the_tested_rows():
    x = np.random.default_rng(0).random(900)
    problem = study_of(pd.DataFrame({"x": x, "y": (x * 14).astype(int) % 2}), "y").problem
    rows, accuracy = rivals.encode(problem)[1], METRICS["accuracy"]
    usual, tuned = Entry(Rival(TREE, 5)), Entry(Rival(TREE, 5), accuracy)
    run = entries.run(problem, rows, tuned)
    assert accuracy.measure(run.result, 0) > 0.95
    assert accuracy.measure(entries.run(problem, rows, usual).result, 0) < 0.85

    first, labels = problem.splits[0], problem.cases.labels.copy()
    labels[first.test] = 1 - labels[first.test]
    flipped = replace(problem, cases=replace(problem.cases, labels=labels), splits=(first,))
    again = entries.run(flipped, rows, tuned).result
    np.testing.assert_array_equal(again.log_proba, run.result.by_fold[0].log_proba)


def test_a_customer_cannot_vouch_for_itself_in_tuning_or_in_the_verdict():
    rng = np.random.default_rng(0)
    people = pd.DataFrame(rng.normal(size=(150, 2)), columns=["age", "km"])
    people = people.assign(id=[f"C{i}" for i in range(150)], y=rng.random(150) < 0.4)
    frame = people.loc[people.index.repeat(8)].reset_index(drop=True)
    frame["km"] += rng.normal(0, 0.01, len(frame))
    found = contest.compare(study_of(frame, "y", group="id"))
    assert found.outcome is Outcome.NO_SIGNAL
    (knn,) = (card for card in found.on(Side.RIVAL) if card.entry.rival.name is KNN)
    assert np.median(knn.settings) > 8


def test_a_sample_keeps_rare_rows_and_each_rows_split_and_serves_every_model(monkeypatch):
    study = entangled()
    monkeypatch.setattr(budget, "_BUDGET", 0.0)
    found = contest.compare(study)
    sample, whole = found.problem, study.problem
    assert len(sample.cases) == 300
    assert sample.key != whole.key
    np.testing.assert_array_equal(sample.tested_in, whole.folds[sample.scored])
    for card in found.cards:
        np.testing.assert_array_equal(card.result.labels, whole.labels[sample.scored])
        assert card.result.mean(card.result.labels) == pytest.approx(whole.shares[1])


def test_fewer_splits_still_test_every_model_on_the_same_rows_and_in_money(monkeypatch):
    study = entangled()
    monkeypatch.setattr(budget, "allowance", lambda _: budget.Allowance(1500, 2))
    plan = Plan.of(study, calibrations(study), Costs(10, 200, 0.5, 1500))
    found = contest.compare(study, Saving.of(plan))
    assert "1,500 of the 1,500 rows, and is tested on 600" in verdict.sample(found)
    assert {len(card.result.labels) for card in found.cards} == {600}
    assert found.outcome is Outcome.BEHIND


def test_the_budget_shrinks_with_columns_and_with_classes():
    def rows(width, k):
        frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, width))).add_prefix("x")
        frame["y"] = [f"c{row % k}" for row in range(200)]
        return budget.allowance(study_of(frame, "y", "gaussian").problem).rows

    assert rows(2, 2) > rows(60, 2) > rows(60, 40) > 1000


def test_abandoned_work_stops_and_finished_work_is_all_done():
    study, job = study_of("iris", variant="gaussian"), Job()
    with tracked(job):
        contest.compare(study)
    assert job.done == pytest.approx(1)
    with tracked(Job(abandoned=True)), pytest.raises(Abandoned):
        contest.compare(study)


@pytest.mark.parametrize("k", [2, 4])
@pytest.mark.parametrize("name", METRICS)
def test_every_scores_margin_matches_the_spread_over_fresh_samples(name, k):
    rng, metric, gaps, margins = np.random.default_rng(0), METRICS[name], [], []
    for _ in range(100):
        labels = rng.choice(k, 400, p=np.arange(k, 0, -1) / np.arange(k + 1).sum())
        odds = 1.5 * np.eye(k)[labels] + rng.normal(size=(400, k)) + rng.normal(size=(2, 400, k))
        log_proba = odds - np.logaddexp.reduce(odds, axis=2, keepdims=True)
        one, other = (OutOfFold(labels, each, labels) for each in log_proba)
        gaps.append(metric.measure(one, 1) - metric.measure(other, 1))
        earned = luck.credit(one, metric) - luck.credit(other, metric)
        margins.append(luck.gap_margin(metric, earned, one, Dependence(), 0.95))
    assert np.mean(margins) == pytest.approx(1.96 * np.std(gaps), rel=0.2)


def test_no_mistake_among_the_other_classes_counts_as_right():
    counts = np.random.default_rng(0).integers(9, size=(79, 79))
    cells = charts.confusion(counts, list(map(str, range(79))), [3, 1]).data[0]
    drawn = np.array([[int(cell.replace(",", "")) for cell in row] for row in cells.text])
    assert drawn.sum() == counts.sum()
    assert drawn[np.asarray(cells.z) > 0].sum() == counts.trace()


@pytest.mark.parametrize("name", METRICS)
def test_tune_never_advises_alpha_0_and_within_luck_keeps_the_safe_value(name):
    study = study_of("iris", variant="categorical")
    sweep = tuning.sweep(study.folded, study.smoothing, "alpha", tuning.ALPHAS, METRICS[name], 0)
    assert all(sweep.best(alpha) > 0 for alpha in tuning.ALPHAS)
    if name != "log_loss":
        assert sweep.best(1.0) == sweep.best(0.0) == 1.0
