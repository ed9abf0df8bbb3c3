import numpy as np
import pandas as pd
import pytest

from nbcore.comparison import budget, rivals
from visitor import change, plain, project, visit, widget, words


def leaky():
    rng, y = np.random.default_rng(0), np.arange(300) % 2
    columns = {"spend": rng.lognormal(y / 2, 0.7), "age": rng.normal(y)}
    return pd.DataFrame(columns | {"status": np.where(y, "closed", "open"), "churn": y})


@pytest.mark.parametrize("view", ["Speed and size", "Learning curves", "Decision maps"])
def test_rivals_are_refitted_only_when_their_own_setting_moves(monkeypatch, view):
    app = visit("compare", leaky(), target="churn", compare=view)
    fitted, model = [], rivals._model
    monkeypatch.setattr(rivals, "_model", lambda r, rows: fitted.append(r.name) or model(r, rows))
    for changed in {"alpha": 5.0}, {"variant": "categorical"}:
        assert not change(app, **changed).exception
    assert fitted == []
    widget(app, "selectbox", "Depth of the tree").set_value(2).run()
    assert set(fitted) == {rivals.TREE}


def test_compare_shows_the_same_score_as_the_overview():
    overview = visit("overview", "wine")
    score = next(plain(m.value) for m in overview.metric if plain(m.label) == "Right answers")
    assert visit("compare", "wine").dataframe[0].value["Accuracy"][0].startswith(score)


def test_text_has_rivals_and_says_why_it_has_no_map():
    text = words(visit("compare", "inbox", compare="Decision maps"))
    assert "A map needs two columns" in text
    assert "luck alone could open a gap" in text


def test_a_large_file_is_compared_on_a_stated_sample_until_a_click(monkeypatch):
    monkeypatch.setattr(budget, "_BUDGET", 0.0)
    monkeypatch.setattr(budget, "_FEWEST_ROWS", 100)
    app = visit("compare", leaky(), target="churn", compare="maps")
    assert "the same sample of 100 of the 300 rows" in words(app)
    assert "too good to be true" in words(app)
    widget(app, "button", "Compare on all (slow)").click().run()
    assert "same sample" not in words(app)


def test_a_pinned_set_up_stands_beside_the_present_one_and_one_click_returns():
    app = visit("compare", leaky(), target="churn")
    widget(app, "button", "Pin this set-up").click().run()
    change(app, left_out=["status"], variant="gaussian")
    assert "“Pin 1: Auto, all columns” gets 100% right answers, better than" in words(app)
    assert app.dataframe[0].value["Model"][2] == "Pin 1: Auto, all columns"
    widget(app, "button", "Return to it").click().run()
    assert (project(app).left_out, project(app).variant) == ((), "auto")
    widget(app, "button", "Unpin").click().run()
    assert project(app).pins == ()


def test_a_saving_on_made_up_costs_says_so():
    app = visit("compare", leaky(), target="churn", deciding_metric="saving", compare="learning")
    assert "made-up costs" in words(app)


@pytest.mark.parametrize("view", ["scores", "curves", "mistakes", "speed", "learning", "maps"])
def test_four_rows_are_too_few_to_tell(view):
    frame = pd.DataFrame({"x": [1.5, 2.5, 7.5, 9.5], "z": [0.3, 0.1, 0.4, 0.2], "y": [*"aabb"]})
    text = words(visit("compare", frame, target="y", compare=view))
    assert "too few rows to tell" in text
    assert "points" not in text


def test_tune_keeps_the_variant_in_a_tie_and_tabulates_the_score_that_judges():
    app = visit("tune", "iris", variant="gaussian", tune="variants", metric="f1")
    assert "No variant does better than Gaussian" in words(app)
    assert plain(app.table[0].value.columns[1]) == "F1"


def test_a_fix_scores_as_promised_and_can_be_undone_after_navigation():
    app = visit("checks", leaky(), target="churn", variant="mixed")
    assert "“status” gives away the answer" in words(app)
    promise = next(line for line in words(app).splitlines() if "worsens from" in line)
    widget(app, "button", "Leave out “status”").click().run()
    app.switch_page("overview.py").run().switch_page("checks.py").run()
    assert "gives away" not in words(app)
    assert promise in words(app)
    widget(app, "button", "Take it back").click().run()
    assert "“status” gives away the answer" in words(app)
    assert "Applied" not in words(app)


def test_fixes_can_be_undone_in_any_order():
    app = visit("checks", leaky(), target="churn", variant="mixed")
    widget(app, "button", "Leave out “status”").click().run()
    widget(app, "button", "Pull in the tail of “spend”").click().run()
    widget(app, "button", "Take it back").click().run()
    assert project(app).left_out == ()
    assert project(app).likelihoods == {"spend": "yeo-johnson"}


@pytest.mark.parametrize("junk", [5, [[1]], [["x", "alpha", "y", ""]], [["x", "data", 1, ""]]])
def test_a_link_with_junk_for_its_fixes_is_ignored(junk):
    assert "Applied" not in words(visit("checks", "iris", fixes=junk))
