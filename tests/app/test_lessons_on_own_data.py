"""Bells and By hand teach on the explorer's current data set."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from blackboard import as_written
from dials import shown
from pupil import board, formula, has_verdict, turn_to, words
from visitor import visit, widget

# Quinlan's fourteen days of tennis.
DAYS = """sunny hot high calm no, sunny hot high windy no, overcast hot high calm yes,
rainy mild high calm yes, rainy cool normal calm yes, rainy cool normal windy no,
overcast cool normal windy yes, sunny mild high calm no, sunny cool normal calm yes,
rainy mild normal calm yes, sunny mild normal windy yes, overcast mild high windy yes,
overcast hot normal calm yes, rainy mild high windy no"""
TENNIS = pd.DataFrame(
    map(str.split, DAYS.split(",")), columns=["Outlook", "Warmth", "Air", "Wind", "Play"]
)
PUPILS = pd.DataFrame(
    {"Height": [150.5, 155, 160, 171, None, 165, 175, 180.5, 185], "Team": [*"aaaaabbbb"]}
)


def on_own(path, frame, target):
    app = turn_to(visit(data=frame, target=target), path)
    return widget(app, "toggle", "Our own data").set_value(True).run()


def test_by_hand_counts_an_upload_and_keeps_it_out_of_the_link():
    app = on_own("by-hand", TENNIS, "Play")
    for name, value in zip(TENNIS, ["sunny", "cool", "high", "windy"], strict=False):
        widget(app, "selectbox", name).set_value(value).run()
    assert "“no” has the highest score, and a chance of 79.5%" in words(app)
    assert ["× Outlook: sunny", "3/5 = 0.6", "2/9 = 0.222"] in board(app)
    assert set(app.query_params) == {"data"}


def test_by_hand_cuts_a_number_in_two_and_counts_no_blank():
    app = on_own("by-hand", PUPILS, "Team")
    assert board(app)[:2] == [
        ["Prior", "5/9 = 0.556", "4/9 = 0.444"],
        ["× Height: up to 165", "3/4 = 0.75", "1/4 = 0.25"],
    ]


def test_bells_are_drawn_over_an_upload_and_keep_it_out_of_the_link():
    app = on_own("bells", PUPILS, "Team")
    value, teams = shown(app).value, PUPILS.groupby("Team")["Height"]
    scores = np.array(teams.size() * norm.pdf(value, teams.mean(), teams.std(ddof=0)))
    assert f"“Height” of {value:g} points to b: {scores[1] / scores.sum():.1%}" in words(app)
    assert f"({value:g} - 176.38)^2" in formula(app)
    assert set(app.query_params) == {"data"}
    for part, said in ("model", "of 9 unseen rows"), ("skew", "of the real shape"):
        assert said in words(widget(app, "button_group", "Part").set_value(part).run())


@pytest.mark.parametrize(
    ("path", "data", "target", "said"),
    [
        ("bells", TENNIS, "Play", "no column of numbers"),
        ("by-hand", "reviews", "Sentiment", "no column of categories or numbers"),
    ],
)
def test_data_that_a_lesson_cannot_use_is_explained(path, data, target, said):
    app = on_own(path, data, target)
    assert said in words(app)
    assert has_verdict(widget(app, "toggle", "Our own data").set_value(False).run())


def test_explain_shows_the_same_table_under_a_textbook_variant_and_then_the_calibration():
    app = visit("explain", data="customers", variant="bernoulli")
    app.session_state["folded:The arithmetic"] = True
    *factors, score, chance = board(app.run())
    products = [np.prod([as_written(row[c].split(" = ")[0]) for row in factors]) for c in (1, 2)]
    assert products == pytest.approx([float(text) for text in score[1:]], rel=1e-4)
    assert chance[1] == f"{products[0] / sum(products):.1%}"
    final = re.search(rf"ends there, at {chance[1]} .* separate step.* gives (.*%)", words(app))[1]
    assert final in [figure.value.replace("\\", "") for figure in app.metric]
