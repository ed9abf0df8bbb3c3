import csv
import io
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest

from nbcore import InputError, NaiveBayes
from nbcore.decision import cases
from nbcore.export import ranking, sheets
from nbcore.model.saved import Saved
from nbcore.tables.reader import open_table
from plans import leavers, plan_of
from studies import study_of

PLAN = plan_of(study_of(leavers(), "left", "mixed"), loss_column="amount")
SAVED = ranking.to_saved(PLAN)
FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "{=A1}", "http://a.example", "<r><t>x</t></r>"]


def scored(data, saved=SAVED, **writing):
    content = data.to_csv(index=False, **writing).encode()
    return ranking.rank_new(saved, open_table(content, "new.csv", schema=saved.schema))


def workbook(ranked):
    return openpyxl.load_workbook(io.BytesIO(sheets.to_excel(ranked, ranked.about("new.csv"))))


def lines(ranked, **reading):
    return list(csv.DictReader(io.StringIO(sheets.to_csv(ranked).decode("utf-8-sig")), **reading))


def test_a_loaded_model_ranks_as_the_one_that_was_saved():
    loaded, new = Saved.from_json(SAVED.to_json().encode()), leavers(200, seed=1)
    assert ranking.policy_of(loaded) == PLAN.policy()
    assert scored(new, loaded).frame().equals(scored(new).frame())
    assert "C00001" not in SAVED.to_json()


def test_a_model_from_python_scores_with_placeholder_costs(tmp_path):
    data = leavers()
    model = NaiveBayes().fit(data[["gap", "plan"]], data["left"])
    model.save(tmp_path / "model.json")
    ranked = scored(data, Saved.from_json((tmp_path / "model.json").read_bytes()))
    expected = model.predict_proba(data[["gap", "plan"]])[ranked.rows, 1]
    assert ranked.scores["Probability"].to_numpy() == pytest.approx(expected)
    assert ranked.policy.costs.are_placeholders


def test_columns_are_matched_by_name_and_read_as_in_training():
    new = leavers(50, seed=1)
    other = scored(new.iloc[:, ::-1].rename(columns=str.upper), sep=";", decimal=",")
    assert other.scores.equals(scored(new).scores)
    assert lines(other, delimiter=";")[0]["Calibrated probability"].startswith("0,")


def test_a_missing_column_and_a_new_category_are_reported_and_lose_no_row():
    new = leavers(50, seed=1).drop(columns=["gap", "amount", "left"])
    new.loc[:2, "plan"] = "gold"
    ranked = scored(new)
    assert sorted(ranked.frame()["id"]) == sorted(new["id"])
    assert "lacks “gap” and “amount”" in ranked.notes[0]
    assert "(“gold”) in 3 rows" in ranked.notes[-1]


@pytest.mark.parametrize("variant", ["auto", "multinomial", "bernoulli", "categorical"])
def test_any_kind_of_column_may_be_missing(shop, variant):
    X, y = shop
    saved = ranking.to_saved(plan_of(study_of(X.assign(fate=y), "fate", variant)))
    assert len(scored(X[["calls"]].head(20), saved).rows) == 20


def test_a_negative_count_is_reported_and_loses_no_row():
    study = study_of("baskets", variant="multinomial")
    new = study.problem.table.frame.head(20).assign(Fruit=-1)
    ranked = scored(new, ranking.to_saved(plan_of(study)))
    assert len(ranked.rows) == 20
    assert "“Fruit” is negative in 20 rows" in ranked.notes[0]


def test_a_column_that_cannot_be_read_is_reported():
    assert "No row has a value for “gap”" in scored(leavers(20).assign(gap="soon")).notes[0]


def test_an_unrelated_file_is_refused():
    with pytest.raises(InputError, match="none of the model's columns"):
        scored(pd.DataFrame({"height": [1, 2], "width": [3, 4]}))


def test_a_new_file_keeps_within_the_capacity():
    saved = ranking.to_saved(plan_of(PLAN.study, capacity=30))
    assert scored(leavers(1000, share=0.9, seed=1), saved).n_acted == 30


def test_rows_with_no_target_are_listed_with_the_rest():
    data = leavers()
    data.loc[:9, "left"] = None
    ranked = ranking.rank_training(plan_of(study_of(data, "left")))
    assert sorted(ranked.rows) == list(range(1000))
    assert ranked.scores["Probability"].is_monotonic_decreasing


def test_the_users_own_rank_and_probability_keep_their_names():
    new = leavers(20, seed=1).assign(**{"Rank": "gold", "decision": "ours", "Rank (model)": "x"})
    first = lines(scored(new))[0]
    assert (first["Rank"], first["decision"], first["Rank (model) (model)"]) == (
        "gold",
        "ours",
        "1",
    )


@pytest.mark.parametrize("data", ["customers", "inbox"])
def test_the_first_reason_is_the_waterfalls_longest_rise(data):
    plan = plan_of(study_of(data))
    ranked = ranking.rank_places(plan, np.arange(10))
    for row, reason in zip(ranked.rows, ranked.scores["Reason 1"], strict=True):
        case = cases.Case(plan, row, cases.values_of(plan.study.problem, row, {}))
        rises = case.steps(most=None).diff().filter(regex="=|“")
        assert reason.startswith("Raised by")
        longest = tuple(rises.index[rises > rises.max() - 1e-9])
        assert reason.replace(": ", " = ").endswith(longest)


@pytest.mark.parametrize("variant", ["auto", "gaussian", "bernoulli", "categorical", "multinomial"])
def test_a_reason_calls_a_number_high_or_low(variant):
    data = leavers(signal=2.5)
    data = data.assign(gap=(3 * data["gap"] + 12).round().clip(0))[["gap", "amount", "left"]]
    ranked = scored(data, ranking.to_saved(plan_of(study_of(data, "left", variant)))).frame()
    said = pd.concat([ranked[f"Reason {place}"] for place in (1, 2)])
    found = said.str.extract(r"by (low|high) gap: (.+)").dropna().astype({1: float})
    low, high = (found[1][found[0] == level] for level in ("low", "high"))
    assert low.max() <= data["gap"].mean() <= high.max()
    assert low.max() < high.min()


def test_the_id_comes_second_and_a_known_outcome_follows_the_decision_with_a_warning():
    ranked = ranking.rank_training(plan_of(study_of(leavers().iloc[:, ::-1], "left")))
    order = ["Rank", "id", "Probability", "Decision", "left", "Reason 1"]
    assert ranked.frame().columns[:6].tolist() == order
    assert "these rows is already known" in workbook(ranked)["About"]["A2"].value
    assert not scored(leavers(20).drop(columns="left")).known_outcomes
    assert not scored(leavers(20).assign(left=None)).known_outcomes
    pending = leavers(20).assign(left=["Pending"] * 15 + ["YES"] * 5)
    assert "outcome of 5 of these" in scored(pending).known_outcomes


def test_a_saved_model_can_be_given_other_costs_and_a_capacity():
    policy, new = ranking.policy_of(SAVED), leavers(300, seed=1)

    def marked(**costs):
        changed = policy.under(policy.costs.given(**costs)).to_dict()
        return scored(new, replace(SAVED, decision=changed)).n_acted

    assert marked(capacity=9) == 9 < marked() < marked(action_cost=5.0)


def test_rows_that_no_split_tests_are_marked():
    data = leavers(600).assign(date=pd.date_range("2024-01-01", periods=600))
    plan = plan_of(study_of(data, "left", "mixed", time="date"))
    ranked = ranking.rank_training(plan)
    tested = ranked.frame().groupby("Tested")["date"]
    assert tested.max()["No"] < tested.min()["Yes"]
    assert "may flatter" in ranked.testing


@pytest.mark.parametrize("unit", ["", " €"])
def test_every_amount_that_was_read_is_a_number_in_excel(unit):
    written = [f"79,35{unit}", f"1.363,25{unit}", "-2.000,5", "12", "ask"] + ["1,5"] * 35
    content = leavers(40).assign(amount=written).to_csv(index=False, sep=";", decimal=",")
    table = open_table(content.encode(), "new.csv", schema=SAVED.schema)
    columns = {c[0].value: c[1:] for c in workbook(ranking.rank_new(SAVED, table)).active.columns}
    assert {cell.value for cell in columns["amount"]} == {79.35, 1363.25, -2000.5, 12, "ask", 1.5}


def test_no_text_acts_as_a_formula_and_negative_numbers_stay_numbers():
    new = leavers(len(FORMULAS), seed=1).assign(**{"=cmd()": FORMULAS, "gap": -1.5, "zip": "007"})
    ranked = scored(new)
    cells = [cell for sheet in workbook(ranked) for row in sheet for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    assert {*FORMULAS, "=cmd()", -1.5, "007"} <= {cell.value for cell in cells}
    written = lines(ranked)
    assert {line["'=cmd()"] for line in written} == {f"'{t}" for t in FORMULAS[:4]} | {
        *FORMULAS[4:]
    }
    assert {line["gap"] for line in written} == {"-1.5"}


def test_a_workbooks_dates_and_numbers_come_back_as_they_were():
    new = leavers(20, seed=1).assign(seen=pd.Timestamp("2026-03-04 05:06"), calls=-3)
    new.to_excel(file := io.BytesIO(), index=False)
    ranked = ranking.rank_new(SAVED, open_table(file.getvalue(), "new.xlsx", schema=SAVED.schema))
    back = pd.read_excel(io.BytesIO(sheets.to_excel(ranked, [])), engine="openpyxl")
    pd.testing.assert_frame_equal(back[new.columns].sort_values("id", ignore_index=True), new)
    assert lines(ranked)[0]["calls"] == "-3"


def test_a_list_uses_the_display_names_of_columns_and_classes():
    names = {"columns": (("gap", "Days away"), ("left", "Rank")), "classes": (("yes", "Leaver"),)}
    study = replace(PLAN.study, words=replace(PLAN.study.words, **names))
    saved = Saved.from_json(ranking.to_saved(plan_of(study)).to_json().encode())
    ranked = scored(leavers(40, seed=1), saved)
    columns = {c[0].value: [cell.value for cell in c[1:]] for c in workbook(ranked).active.columns}
    assert set(columns["Rank"]) == {"Leaver", "no"}
    assert columns["Rank (model)"] == list(range(1, 41))
    assert sorted(columns["Days away"]) == sorted(leavers(40, seed=1)["gap"])
