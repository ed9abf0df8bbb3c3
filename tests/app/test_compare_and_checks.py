import numpy as np
import pandas as pd
import pytest

from nbcore.comparison import rivals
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
    widget(app, "select_slider", "Depth of the tree").set_value(2).run()
    assert set(fitted) == {rivals.TREE}


def test_compare_shows_the_same_score_as_the_overview():
    overview = visit("overview", "wine")
    score = next(plain(m.value) for m in overview.metric if plain(m.label) == "Right answers")
    assert visit("compare", "wine").dataframe[0].value["Accuracy"][0].startswith(score)


def test_text_has_rivals_and_says_why_it_has_no_map():
    text = words(visit("compare", "inbox", compare="Decision maps"))
    assert "A map needs two columns" in text
    assert "luck alone could open a gap" in text


def test_a_slow_rival_waits_for_a_click(monkeypatch):
    monkeypatch.setattr(rivals, "_MOST_ROWS_FOR_KNN", 100)
    app = visit("compare", leaky(), target="churn")
    assert rivals.KNN not in list(app.dataframe[0].value["Model"])
    widget(app, "button", "Run it anyway").click().run()
    assert rivals.KNN in list(app.dataframe[0].value["Model"])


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
