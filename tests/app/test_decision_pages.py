import re

import pytest

from nbcore.decision.advice import PLACEHOLDERS
from nbcore.export import ranking
from pages.ui.files import Upload
from plans import leavers, plan_of
from studies import study_of
from visitor import change, visit, widget, words


def go(app, page):
    app.switch_page(f"{page}.py").run()
    assert not app.exception
    return words(app)


@pytest.mark.parametrize(
    ("variant", "name"), [("auto", "Probability"), ("gaussian", "Calibrated probability")]
)
def test_one_threshold_and_one_probability_drive_all_three_pages(variant, name):
    app = visit("decide", leavers(), variant=variant, threshold=0.6)
    actions = re.search(r"cting on (\d+) of", words(app))[1]
    assert f"marks {actions} to act on" in go(app, "export")
    top = app.dataframe[0].value.iloc[0]
    explained = go(app, "explain")
    assert f"{name}: {top[name]:.1%}" in explained
    assert "Threshold: 60.0%" in explained
    assert ("Model probability" in explained) == (variant != "auto")


def test_costs_are_called_placeholders_until_all_are_entered():
    app = visit("decide", leavers())
    widget(app, "selectbox", "A missed case loses").set_value("amount").run()
    for label, value in (
        ("Acting costs (€)", 10.0),
        ("Acting prevents (%)", 50.0),
        ("Rows a month", 1000),
    ):
        assert PLACEHOLDERS in words(app)
        assert widget(app, "number_input", label).value is None
        widget(app, "number_input", label).set_value(value).run()
    assert PLACEHOLDERS not in words(app)
    assert PLACEHOLDERS not in go(app, "export")


def test_a_built_in_sets_costs_hold_only_for_its_own_question():
    assert PLACEHOLDERS not in words(visit("decide", "orders"))
    assert PLACEHOLDERS in words(visit("decide", "orders", positive="Legitimate"))


def test_new_costs_bring_back_the_recommended_threshold():
    app = visit("decide", threshold=0.9)
    assert "set by hand" in words(app)
    widget(app, "number_input", "Acting costs (€)").set_value(30.0).run()
    assert "probability is 50.0% or more" in go(app, "export")


def test_a_count_opens_its_rows():
    app = visit("decide", decide_view="Out of 1,000")
    app.button_group(key="outcome").set_value("Missed").run()
    rows = app.dataframe[0].value
    assert (set(rows["Decision"]), set(rows["Churn"])) == ({"No action"}, {"Left"})


def test_editing_a_value_changes_the_answer_and_can_be_undone():
    app = visit("explain", case="Closest calls")
    before = app.metric[0].value
    widget(app, "number_input", "Days since last order").set_value(90.0).run()
    assert app.metric[0].value != before
    widget(app, "button", "Undo my changes").click().run()
    assert app.metric[0].value == before


def test_an_unknown_id_gets_a_message():
    assert "“12” was not found" in words(visit("explain", case="By id", id="12"))


@pytest.mark.parametrize("page", ["explain", "decide", "export"])
@pytest.mark.parametrize("junk", ["x", -1, 1e300, [1], {"row": 0, "cells": {"Plan": 3, "x": 1}}])
def test_junk_in_a_link_is_ignored(page, junk):
    names = "action_cost loss loss_column prevented capacity base_rate monthly_volume"
    settings = dict.fromkeys([*names.split(), "threshold", "row", "edits", "case", "score"], junk)
    assert words(visit(page, **settings)) == words(visit(page))


def test_open_cases_are_the_list_that_is_offered_first():
    data = leavers()
    data.loc[:11, "left"] = None
    assert "ranks 12 rows" in words(visit("export", data))


def test_a_saved_model_scores_a_file_without_its_training_data():
    saved = ranking.to_saved(plan_of(study_of(leavers(), "left", "gaussian"))).to_json()
    app = visit("export", "iris", score="Saved model")
    app.session_state["workspace"].files["Model file"] = Upload("model.json", saved.encode())
    app.session_state["workspace"].files["File to score"] = Upload(
        "new.csv", leavers(30).to_csv(index=False).encode()
    )
    go(app, "decide")
    assert "ranks 30 rows" in go(app, "export")
    app.session_state["workspace"].files["Model file"] = Upload("model.json", saved.encode()[:-40])
    assert "damaged" in go(app, "export")


def test_only_rows_with_a_target_are_called_already_known():
    data = leavers()
    data.loc[:11, "left"] = None
    assert "988 of these rows is already known" in words(visit("export", data, score="data"))
    assert "already known" not in words(visit("export", data, score="Rows with no target"))


def test_decide_warns_of_a_leak():
    data = leavers()
    data.insert(1, "refund", data["gap"] + 50 * (data["left"] == "yes"))
    assert "read from “refund”" in words(visit("decide", data, target="left"))


@pytest.mark.parametrize("what", ["Another file", "Saved model"])
def test_export_leads_with_what_to_upload(what):
    assert "## Upload a" in words(visit("export", score=what))


def test_another_file_is_kept_only_for_its_own_data_set():
    app, content = visit("export", leavers(), score="Another file"), leavers(30).to_csv().encode()
    app.session_state["workspace"].files["File to score"] = Upload(
        "new.csv", content, purpose="upload"
    )
    assert "ranks 30 rows" in go(app, "export")
    app.session_state["workspace"].files["File to score"] = Upload(
        "new.csv", content, purpose="customers"
    )
    assert "Upload a file" in go(app, "export")


def test_explain_names_the_target_beside_a_bare_yes():
    assert "this row is marked “yes” under “left”" in words(visit("explain", leavers()))


def test_a_count_cannot_be_stepped_below_zero():
    app = visit("explain", "baskets", edits={"row": 0, "cells": {"Fruit": -1.0}}, case="id")
    assert not app.error
    assert {box.proto.min for box in app.main.number_input} == {0}


def test_own_words_reach_every_page():
    names = {"column_names": {"gap": "Days away"}, "class_names": {"yes": "Leaver"}}
    app = visit("data", leavers().drop(columns="gap again"), **names)
    typed = {
        "Each row is one…": "member",
        "“Leaver” means that it…": "quits",
        "We act with…": "a gift",
    }
    for label, text in typed.items():
        widget(app, "text_input", label).set_value(text).run()
    assert "Which members quit?" in go(app, "overview")
    assert "A gift costs (€)" in [
        box.label for box in app.switch_page("decide.py").run().number_input
    ]
    assert "How many members" in go(app, "decide")
    assert re.search("this member quits is .* by Days away = ", go(app, "explain"))
    assert "for a gift" in go(app, "export")
    assert "Days away" in app.dataframe[0].value["Reason 1"][0]


def test_columns_that_the_variant_leaves_out_are_not_ticked():
    listed = visit("data", leavers(), variant="gaussian").dataframe[0].value.set_index("Column")
    assert listed.index[listed["Use"]].tolist() == ["gap", "gap again", "amount"]
    assert "Left out by this variant" in listed["Why this type"]["plan"]


def test_open_cases_fill_the_capacity_and_explain_agrees_with_the_list():
    data = leavers(1500).astype({"left": object})
    data.loc[1200:, "left"] = "pending"
    app = visit("decide", data, capacity=20)
    assert "cting on 20 of 1,200" in words(app)
    assert "ranks 300 rows, and marks 20" in (listed := go(app, "export"))
    assert "already known" not in listed
    first = app.dataframe[0].value["id"][0]
    assert re.search(f"{first} .*Decision: Act", go(app, "explain"), re.DOTALL)
    change(app, row=int(app.main.selectbox[0].options[-1][1:6]))
    assert "Better cases fill the capacity of 20" in words(app)
