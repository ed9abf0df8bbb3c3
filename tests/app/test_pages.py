"""Every explorer page under every variant, on built-in and on awkward data."""

import numpy as np
import pandas as pd
import pytest

from nbcore.model.recipe import VARIANTS
from nbcore.samples import SAMPLES
from pages import EXPLORER
from visitor import plain, visit, widget, words

PAGES = [title.lower() for title in EXPLORER]
rng = np.random.default_rng(0)
AWKWARD = {
    "a class of one row": pd.DataFrame({"x": rng.normal(size=31), "class": [*"ab" * 15, "c"]}),
    "four rows": pd.DataFrame(
        {"x": [1.5, 2, 8, 9], "sky": list("ssrr"), "play": ["yes", "yes", "no", "no"]}
    ),
    "a continuous target": pd.DataFrame(
        {"x": rng.normal(size=80), "price": rng.lognormal(size=80)}
    ),
    "a column known in one class only": pd.DataFrame(
        {
            "x": [*rng.normal(size=20), *[None] * 20],
            "n": rng.poisson(3, 40),
            "class": [*"a" * 20, *"b" * 20],
        }
    ),
    "dates and unlabelled rows": pd.DataFrame(
        {
            "joined": pd.date_range("2025-01-01", periods=90, freq="5D"),
            "spend": rng.lognormal(size=90),
            "churn": [*rng.choice(["yes", "no"], 80), *[None] * 10],
        }
    ),
}


def every_view(app):
    """Yield the page as it opens, and then under each option of its first switch between views."""
    yield app
    for option in app.main.segmented_control[0].options[1:] if app.main.segmented_control else []:
        yield app.main.segmented_control[0].select(plain(option)).run()


def assert_answers(app):
    for view in every_view(app):
        assert not view.exception, view.exception[0].value
        assert not view.error, view.error[0].value
        assert any(line.value.startswith("##") for line in view.main.markdown), "no verdict"
        assert " nan" not in words(view).lower()


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("page", PAGES)
def test_each_page_answers_under_each_variant(page, variant):
    assert_answers(visit(page, variant=variant, alpha=0.0 if variant == "categorical" else 1.0))


@pytest.mark.parametrize("data", list(SAMPLES)[1:])
@pytest.mark.parametrize("page", ["overview", "data", "distributions", "tune"])
def test_each_built_in_set_opens_ready(page, data):
    app = visit(page, data)
    assert widget(app, "selectbox", "Target").value == SAMPLES[data].target
    assert widget(app, "selectbox", "Variant").value == SAMPLES[data].variant
    assert_answers(app)


@pytest.mark.parametrize("data", AWKWARD)
@pytest.mark.parametrize("page", PAGES)
def test_awkward_tables_simply_work(page, data):
    assert_answers(visit(page, AWKWARD[data]))


@pytest.mark.parametrize("page", ["overview", "export"])
def test_a_column_that_gives_the_answer_away_is_pointed_out(page):
    change = np.random.default_rng(0).normal(size=400)
    frame = pd.DataFrame({"lag": np.roll(change, 1), "today": change, "class": change > 0})
    assert "can all but be read from “today”" in words(visit(page, frame))


@pytest.mark.parametrize(
    ("frame", "settings", "message"),
    [
        (pd.DataFrame({"x": [1.5, 2, 3], "y": "same"}), {"target": "y"}, "only one class"),
        (pd.DataFrame({"id": range(1, 41), "y": [*"ab" * 20]}), {}, "no column to learn from"),
        (
            pd.DataFrame({"sky": [*"srr" * 8], "y": [*"ab" * 12]}),
            {"variant": "gaussian"},
            "Mixed and Auto",
        ),
    ],
)
def test_a_hopeless_question_gets_a_message_and_keeps_the_sidebar(frame, settings, message):
    app = visit("distributions", frame, **settings)
    assert message in words(app)
    assert "MercaFresh customers" in app.sidebar.selectbox[0].options
