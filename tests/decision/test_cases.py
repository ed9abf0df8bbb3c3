import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from nbcore.decision import case_selection, case_wording, cases
from nbcore.export import ranking
from nbcore.model.recipe import VARIANTS
from plans import leavers, plan_of
from studies import study_of


def case_of(plan, row, /, against=None, **edits):
    return cases.Case(plan, row, cases.values_of(plan.study.problem, row, edits), against)


@pytest.mark.parametrize("alpha", [0.0, 1.0])
@pytest.mark.parametrize("variant", VARIANTS)
def test_waterfall_plan_and_list_give_one_probability(shop, variant, alpha):
    X, y = shop
    plan = plan_of(study_of(X.assign(fate=y), "fate", variant, alpha), base_rate=0.1)
    listed = ranking.rank_training(plan)
    assert listed.rows.tolist() == plan.rows.tolist()
    assert listed.scores["Calibrated probability"].to_numpy() == pytest.approx(plan.chance)
    assert (listed.scores["Decision"] == "Act").tolist() == plan.acted.tolist()
    for place in range(0, 600, 50):
        odds = case_of(plan, plan.rows[place]).steps()
        assert expit(odds.iloc[-1]) == pytest.approx(plan.chance[place], abs=1e-9)
        assert expit(odds.iloc[-2]) == pytest.approx(expit(plan.own[place]), abs=1e-9)


def test_one_class_against_another_ends_at_their_ratio():
    plan = plan_of(study_of("iris", variant="gaussian"))
    positive, log_proba = plan.study.positive, plan.study.result.log_proba[70]
    against = (positive + 1) % 3
    ratio = log_proba[positive] - log_proba[against]
    assert case_of(plan, 70, against).steps().iloc[-1] == pytest.approx(ratio)


def test_an_edit_keeps_the_model_that_never_saw_the_row():
    data = leavers()
    plan = plan_of(study_of(data, "left"))
    before = case_of(plan, 5).chance
    assert case_of(plan, 5, gap=data["gap"][5]).chance == before
    assert case_of(plan, 5, **{"gap": 3, "gap again": 3}).chance > before


def test_a_blank_case_has_the_prior(shop):
    X, y = shop
    plan = plan_of(study_of(X.assign(fate=y), "fate"))
    assert case_of(plan, None).chance == pytest.approx(plan.real.mean())


def test_blank_unseen_and_extreme_values_are_pointed_out():
    plan = plan_of(study_of(leavers(), "left", "mixed"))
    case = case_of(plan, 0, gap=None, plan="gold", amount=1e7)
    blank, unseen, extreme = case_wording.notes(case)
    assert ("“gap”" in blank, "“plan”" in unseen, "“amount”" in extreme) == (True, True, True)


@pytest.mark.parametrize("variant", ["auto", "multinomial", "bernoulli"])
def test_words_carry_their_push_and_unknown_ones_none(variant):
    plan = plan_of(study_of("inbox", variant=variant))
    pushes = dict(case_of(plan, None, Message="PRIZE! zyzzyva doorbell").reading("Message"))
    assert pushes["PRIZE!"] > 0 > pushes["doorbell"]
    assert pushes["zyzzyva"] is None


def test_among_many_classes_a_words_colour_is_its_step_in_the_waterfall(shop):
    X, y = shop
    plan = plan_of(study_of(X.assign(fate=y), "fate", "multinomial"))
    case = case_of(plan, 3, note="late cold quick")
    moves = case.steps(most=None).diff()
    assert case.reading("note") == [(w, moves[f"“{w}”"]) for w in ("late", "cold", "quick")]


def test_an_id_is_found_in_any_identifier_column_and_never_taken_for_a_row_number():
    data = leavers(100).assign(id=np.arange(1100, 1000, -1))
    data.insert(1, "email", [f"u{row}@shop.example" for row in range(100)])
    problem = study_of(data, "left").problem
    wanted = " 1100 ", "U7@shop.example", "row 3", "3", "row 101", "x"
    assert [case_selection.find(problem, text) for text in wanted] == [[0], [7], [2], [], [], []]
    assert case_selection.row_name(problem, 7, wanted[1]) == "1093, u7@shop.example (row 8)"


def test_with_no_ids_a_number_is_a_row_number():
    problem = study_of(leavers(100).drop(columns="id"), "left").problem
    assert [case_selection.find(problem, text) for text in ("3", "0", "101")] == [[2], [], []]


@pytest.mark.parametrize("rate", [None, 0.02, 0.9])
def test_a_case_is_called_near_its_start_only_if_it_is(rate):
    plan = plan_of(study_of(leavers(300, signal=0.3), "left", "mixed"), base_rate=rate)
    for row in range(0, 300, 10):
        case = case_of(plan, row)
        odds = case.steps()
        assert ("near the usual" in case_wording.sentence(case)) == (
            abs(odds.iloc[-1] - odds.iloc[0]) < 0.25
        )
        assert case.outline().iloc[-1] == pytest.approx(odds.iloc[-1])
        assert case_wording.sentence(case).startswith(f"C{row:05} (row {row + 1})")


def test_a_column_with_no_weight_says_so():
    noise = {f"noise {n}": np.random.default_rng(n + 1).normal(size=1000) for n in range(6)}
    case = case_of(plan_of(study_of(leavers().assign(**noise), "left")), 0)
    assert "gap" not in case.weightless
    edits = dict.fromkeys(case.weightless, 3.0)
    assert edits
    assert case_of(case.plan, 0, **edits).chance == case.chance
    assert "No weight" in case_wording.notes(case)[-1]


def test_mistakes_are_wrong_and_close_calls_straddle_the_threshold():
    plan = plan_of(study_of(leavers(), "left"))
    outcomes = pd.Series(plan.outcomes, plan.rows)
    assert set(outcomes[case_selection.offered(plan, "mistakes")]) == {1, 2}
    assert sorted(outcomes[case_selection.offered(plan, "closest")[:2]] // 2) == [0, 1]
