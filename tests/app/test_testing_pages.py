"""The question on Data, and what the pages say about the test."""

import numpy as np
import pandas as pd
import pytest

from visitor import plain, project, visit, widget, words

NEWCOMER = "Tested on a new “Customer ID” at a later “Month”"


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
    rng = np.random.default_rng(0)
    y = rng.random(3000) < np.linspace(0.2, 0.5, 3000)
    frame = pd.DataFrame(
        {"x": rng.normal(y * np.linspace(3, -1, 3000)), "y": np.where(y, "yes", "no")}
    )
    app = visit("overview", frame)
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
