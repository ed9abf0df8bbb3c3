"""The question on Data, and what the pages say of dated, weighted, sorted and thin data."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from visitor import change, plain, project, visit, widget, words

NEWCOMER = "Tested on a new “Customer ID” at a later “Month”"


def drifting():
    rng = np.random.default_rng(0)
    y = rng.random(3000) < np.linspace(0.2, 0.5, 3000)
    return pd.DataFrame(
        {"x": rng.normal(y * np.linspace(3, -1, 3000)), "y": np.where(y, "yes", "no")}
    )


def click(app, label):
    next(button for button in app.button if plain(button.label) == label).click().run()
    assert not app.exception
    return app


@pytest.mark.parametrize("page", ["overview", "tune", "checks", "explain", "decide", "export"])
def test_the_test_is_said_beside_every_score(page):
    assert NEWCOMER in words(visit(page, "months", variant="mixed"))


def test_the_files_answer_can_be_changed_and_put_back():
    app = visit("data", "months")
    question = widget(app, "button_group", "Predict for")
    assert question.value == "Both"
    question.set_value("Later dates").run()
    assert (project(app).group, project(app).time) == (None, "Month")
    assert "learned only from an earlier “Month”" in words(app)
    assert NEWCOMER in words(click(app, "Answer from the file"))


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("Yes: test on later rows", "Tested on later rows"),
        ("No: the order means nothing", "at random"),
    ],
)
def test_overview_asks_about_row_order_until_it_is_answered(answer, said):
    app = visit("overview", drifting())
    assert "Are the rows in time order?" in words(app)
    after = words(click(app, answer))
    assert said in after
    assert "time order?" not in after


@pytest.mark.parametrize("page", ["overview", "compare", "explain", "decide", "export", "story"])
def test_a_leak_warning_follows_the_score(page):
    rng = np.random.default_rng(0)
    y = np.arange(300) % 3 == 0
    frame = pd.DataFrame({"x": rng.normal(y), "refund": y * rng.gamma(9, 9, 300)})
    app = visit(page, frame.assign(churn=np.where(y, "yes", "no")))
    assert "read from “refund”" in words(app)


def test_an_open_question_stands_beside_the_money():
    app = visit("story", drifting(), screen=5)
    assert "If the rows are in time order" in words(app)
    assert "Are the rows in time order?" in words(app.switch_page("decide.py").run())
    after = words(click(app, "Yes: test on later rows"))
    assert "time order?" not in after
    assert "The plan follows the later rows" in after


def test_each_period_has_one_usual_chance_on_explain():
    text = words(visit("explain", drifting().assign(x=np.arange(3000) % 2), time="(row order)"))
    assert re.search(r"the usual ([\d.]+%)", text)[1] == re.search(r"Usually ([\d.]+%)", text)[1]


def test_a_frequency_table_counts_cases_and_its_list_counts_rows():
    cells = pd.MultiIndex.from_product([[*"abc"], [*"de"], ["no", "yes"]], names=[*"pqy"])
    counts = [180, 120, 285, 15, 96, 24, 117, 3, 14, 66, 78, 2]
    app = visit("decide", pd.DataFrame({"Freq": counts}, cells).reset_index(), target="y")
    acted = re.search(r"Acting on (\d+) of 1,000 cases", words(app))[1]
    listed = words(app.switch_page("export.py").run())
    assert "ranks the table's 12 rows" in listed
    assert f"They count {acted} of the 1,000 cases" in listed
    assert "marks 1 to act on. They count 14 of" in words(change(app, capacity=10))


def test_a_weighted_share_is_not_given_as_a_count_of_rows():
    frame = drifting().head(300).assign(**{"Survey weight": lambda f: (f.y == "no") * 4 + 1.5})
    app = visit("overview", frame, target="y")
    assert "of 300 rows" not in words(app)
    assert "Weighted by “Survey weight”," in words(app.switch_page("story.py").run())


def test_a_handful_of_rows_is_called_too_few_and_not_useless():
    app = visit("overview", pd.DataFrame({"x": [1, 2, 3, 5, 4, 6, 7.5], "y": [*"aaaabbb"]}))
    assert "too few rows to tell" in words(app)
    assert "may only be lucky" in words(app.switch_page("story.py").run())


def test_overview_draws_no_column_that_tells_nothing():
    noise = np.random.default_rng(1).normal(size=(2, 3000))
    frame = drifting().assign(a=noise[0], b=noise[1])
    assert len(visit("overview", frame, target="y", time=None).get("plotly_chart")) == 1


def test_data_shows_a_day_without_a_time():
    columns, first_rows = (table.value for table in visit("data", "months").dataframe)
    assert "00:00" not in columns.to_csv() + str(first_rows["Month"][0])


def test_rows_that_weigh_nothing_do_not_stop_a_textbook_model():
    frame = drifting().head(300).assign(**{"Survey weight": np.arange(300) % 7 / 2})
    app = visit("decide", frame, target="y", variant="gaussian", monthly_volume=300)
    assert "would save" in words(app)
    assert "That follows the weights" in words(app.switch_page("export.py").run())


def test_overview_leaves_out_a_column_that_the_model_hardly_hears():
    charts = "".join(chart.proto.spec for chart in visit("overview", "months").get("plotly_chart"))
    assert "Complaints" in charts
    assert "Age (years)" not in charts


def test_a_legend_names_the_target_where_a_column_has_the_same_values():
    frame = drifting().head(400).assign(x=lambda f: np.where(f.x > 1, "yes", "no"))
    assert "y: yes" in visit("overview", frame, target="y").get("plotly_chart")[0].proto.spec


def test_examples_come_from_all_through_a_sorted_file():
    columns = visit("data", drifting().sort_values("y")).dataframe[0].value
    assert columns.set_index("Column")["Examples"]["y"] == "no, yes"


def test_the_story_says_when_the_model_is_not_naive():
    x = np.random.default_rng(0).integers(0, 2, (2, 300))
    frame = pd.DataFrame({"a": x[0], "b": x[1], "y": (x[0] ^ x[1]) | (np.arange(300) % 9 == 0)})
    app = visit("story", frame, target="y", screen=6)
    assert "not strictly naive" in words(app)
    assert "not strictly naive" not in words(change(app, variant="mixed"))


def test_a_phone_gets_wrapped_titles_and_small_dots(monkeypatch):
    monkeypatch.setattr("pages.ui.show.on_phone", lambda: True)
    app = visit("story", screen=3)
    assert (
        "<br>"
        in json.loads(app.get("plotly_chart")[0].proto.spec)["layout"]["xaxis"]["title"]["text"]
    )
    dots = json.loads(change(app, screen=4).get("plotly_chart")[0].proto.spec)["data"]
    assert max(trace["marker"]["size"] for trace in dots) <= 6


def test_a_class_that_only_occurs_before_the_test_gets_no_money():
    frame = drifting().head(300).assign(day=pd.date_range("2025-01-01", periods=300))
    frame.loc[:30, "y"] = "old"
    app = visit("decide", frame, target="y", positive="old")
    assert "no saving can be measured" in words(app)
    for page in "overview", "checks", "compare", "story":
        assert "nan" not in words(app.switch_page(f"{page}.py").run())
        assert not app.exception
