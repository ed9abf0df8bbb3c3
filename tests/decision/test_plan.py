import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbcore.decision import advice
from nbcore.decision.calibration import calibrations
from nbcore.decision.costs import INPUTS, NOBODY, starting_costs
from nbcore.decision.plan import Plan
from nbcore.export import ranking
from nbcore.likelihoods.base import Smoothing
from nbcore.tables.reader import table_from_frame
from plans import leavers, plan_of
from studies import study_of

STUDY = study_of(leavers(3000), "left", "mixed")


def test_a_boastful_model_is_calibrated():
    plan = plan_of(STUDY)
    top = slice(300)
    assert 1 / (1 + np.exp(-plan.own[top])).mean() > plan.real[top].mean() + 0.1
    assert plan.chance[top].mean() == pytest.approx(plan.real[top].mean(), abs=0.03)
    assert plan.chance.mean() == pytest.approx(plan.real.mean(), abs=0.01)


def test_a_folds_calibration_ignores_its_own_outcomes():
    result = STUDY.result
    flipped = replace(result, labels=np.where(result.folds == 2, 1 - result.labels, result.labels))
    before, after = calibrations(STUDY), calibrations(replace(STUDY, result=flipped))
    assert before[2] == after[2]
    assert before[1] != after[1]


def test_auto_has_one_number_until_its_priors_are_altered():
    study = study_of(leavers(), "left")
    assert plan_of(study).policy().calibration.name == "Probability"
    smoothing = Smoothing(priors=(0.02, 0.98))
    plan = plan_of(replace(study, smoothing=smoothing, result=study.folded.out_of_fold(smoothing)))
    assert plan.policy().calibration.name == "Calibrated probability"
    assert plan.chance.mean() == pytest.approx(plan.real.mean(), abs=0.02)


def test_infinite_log_odds_become_probabilities_short_of_certainty():
    plan = plan_of(study_of("inbox", variant="multinomial", alpha=0.0))
    assert np.isinf(plan.own).any()
    assert 0 < plan.chance.min() < plan.chance.max() < 1


def test_the_saving_is_what_the_acted_rows_gain():
    plan = plan_of(STUDY, monthly_volume=6000)
    acted = plan.chance >= 20 / (0.3 * 200)
    assert plan.actions == 2 * acted.sum()
    assert plan.saving.value == pytest.approx(2 * (60 * plan.real[acted].sum() - 20 * acted.sum()))


def test_the_range_holds_what_fresh_rows_save():
    plan, fresh = plan_of(STUDY), leavers(60_000, seed=1)
    ranked = ranking.rank_new(ranking.to_saved(plan), table_from_frame(fresh, "fresh")).frame()
    acted = ranked[ranked["Decision"] == "Act"]
    saved = (60 * (acted["left"] == "yes").sum() - 20 * len(acted)) / 20
    assert plan.saving.low < saved < plan.saving.high


@pytest.mark.parametrize("variant", ["auto", "gaussian"])
@pytest.mark.parametrize("costs", [{}, {"loss": 400.0}, {"loss_column": "amount"}])
def test_noise_earns_the_model_no_saving(variant, costs):
    studies = (study_of(leavers(500, 0, seed=seed), "left", variant) for seed in range(8))
    plans = [plan_of(study, **costs) for study in studies]
    assert not [plan for plan in plans if "That saves" in advice.verdict(plan)]
    assert np.mean([plan.added.value for plan in plans]) < 100


@pytest.mark.parametrize("costs", [{"action_cost": 61.0}, {"prevented": 0.0}, {"loss": 0.0}])
def test_where_acting_cannot_pay_nobody_is_acted_on(costs):
    plan = plan_of(STUDY, **costs)
    assert (plan.threshold, plan.n_acted, plan.saving.value) == (NOBODY, 0, 0)
    assert advice.verdict(plan).startswith("Act on none")


def test_a_plan_that_clearly_loses_on_unseen_rows_is_not_recommended():
    plan = plan_of(STUDY)
    wrong = replace(plan, real=plan.real[::-1])
    assert wrong.at(plan.recommended).saving.high < 0
    assert wrong.n_acted == 0


def test_a_capacity_is_filled_exactly_even_through_a_tie():
    plan = plan_of(study_of(leavers()[["plan", "left"]], "left", "categorical"), capacity=7)
    assert plan.actions == ranking.rank_training(plan).n_acted == 7


def test_a_small_capacity_in_a_huge_month_is_filled_with_the_best():
    plan = plan_of(STUDY, monthly_volume=500_000, capacity=50)
    assert plan.actions == 50
    assert plan.saving.value == pytest.approx(50 * (60 * plan.real[:50].mean() - 20))
    assert advice.verdict(plan).startswith("Act on 50 of 500,000")


@pytest.mark.parametrize("costs", [{}, {"base_rate": 0.1}, {"monthly_volume": 400}])
def test_a_list_marks_the_best_that_fit_and_explains_any_other_count(costs):
    plan = plan_of(STUDY, capacity=100, **costs)
    fresh = table_from_frame(leavers(500, seed=1), "fresh")
    for ranked in ranking.rank_training(plan), ranking.rank_new(ranking.to_saved(plan), fresh):
        paying = (ranked.scores["Calibrated probability"] >= 1 / 3).sum()
        marked = min(paying, 100)
        assert (ranked.scores["Decision"] == "Act").tolist() == [
            place < marked for place in range(len(ranked.rows))
        ]
        assert (f"{paying:,} reach the threshold" in ranked.verdict) == (paying > 100)
        assert bool(advice.beside_list(plan, len(ranked.rows), marked)) == (marked != plan.actions)


def test_money_is_an_example_until_every_input_is_entered():
    costs = starting_costs(STUDY.problem, STUDY.positive)
    for name in INPUTS:
        assert "only an example" in advice.verdict(Plan.of(STUDY, calibrations(STUDY), costs))
        costs = costs.given(**{name: getattr(costs, name)})
    assert "That saves about" in advice.verdict(Plan.of(STUDY, calibrations(STUDY), costs))


def test_a_sale_is_never_worded_as_a_loss():
    plan = plan_of(STUDY, is_sale=True, loss_column="amount")
    texts = advice.verdict(plan), advice.assumptions(plan.policy()), advice.headlines(plan)
    listed = ranking.rank_training(plan, 5)
    said = f"{texts} {advice.what_if(plan).to_csv()} {listed.about('a')} {list(listed.scores)}"
    assert not re.search("(?i)loss|lose|sav(e|ing)|prevent", said)


@pytest.mark.parametrize(
    ("name", "currency"), [("amount", "€"), ("Spend (£)", "£"), ("Price (USD)", "$")]
)
def test_the_currency_is_the_files_own(name, currency):
    problem = study_of(leavers(60).rename(columns={"amount": name}), "left", "gaussian").problem
    assert starting_costs(problem, 1).currency == currency


def test_blank_amounts_count_as_the_median_and_negative_ones_as_nothing():
    data = leavers()
    data.loc[0, "amount"], data.loc[1, "amount"] = np.nan, -500
    plan = plan_of(study_of(data, "left"), loss_column="amount", loss=150.0)
    amounts = dict(zip(plan.rows, plan.amounts, strict=True))
    assert (amounts[0], amounts[1]) == (150, 0)
    assert len(advice.caveats(plan)) == 2


def test_a_true_base_rate_undoes_resampling():
    whole = leavers(40_000, share=0.05)
    even = whole.groupby("left").head(1900)
    costs = {"monthly_volume": 10_000, "loss": 600.0}
    truth = plan_of(study_of(whole, "left"), **costs)
    study = replace(study_of(even, "left"), positive=truth.study.positive)
    corrected = plan_of(study, base_rate=truth.base_rate, **costs)
    assert corrected.actions == pytest.approx(truth.actions, rel=0.2)
    assert corrected.saving.low < truth.saving.value < corrected.saving.high


def test_many_classes_are_decided_as_one_against_the_rest():
    study = study_of("baskets", variant="multinomial")
    plan = plan_of(study)
    assert plan.real.sum() == study.problem.class_count[study.positive]
    assert plan.chance.mean() == pytest.approx(plan.real.mean(), abs=0.01)


def test_dearer_action_means_fewer_actions():
    plans = plan_of(STUDY).what_if()
    names = "Acting costs double", "As entered", "Acting costs half"
    assert plans[names[0]].actions < plans[names[1]].actions < plans[names[2]].actions
    assert plans["The loss is half"].actions == plans["Acting costs double"].actions


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    cost=st.floats(0, 100),
    capacity=st.integers(0, 4000),
    rate=st.none() | st.floats(0.001, 0.999),
    column=st.sampled_from([None, "amount"]),
)
def test_every_plan_adds_up(cost, capacity, rate, column):
    plan = plan_of(STUDY, action_cost=cost, capacity=capacity, base_rate=rate, loss_column=column)
    assert plan.per_thousand().sum() == 1000
    assert plan.monthly.sum() == pytest.approx(3000)
    assert plan.actions <= (capacity or 3000)
    assert np.isclose(plan.curve()["saving"], plan.saving.value).any()
    assert plan.recommended in plan.thresholds()


@pytest.mark.parametrize("threshold", [0.0, 0.01, 0.03, 0.05, 0.1, 0.2, 0.5, 1.0])
def test_the_real_cases_out_of_a_thousand_match_the_base_rate(threshold):
    plan = plan_of(study_of(leavers(), "left"), base_rate=0.0204).at(threshold)
    counts = plan.per_thousand()
    assert (counts[0] + counts[2], counts.sum()) == (20, 1000)
    assert counts.min() >= 0
