"""Choices stay, files can be saved and forgotten, and the server keeps to its memory."""

import numpy as np
import pandas as pd
import pytest

from nbcore import cli
from nbcore.project.project import Project
from nbcore.project.saved import SavedProject
from nbcore.samples import SAMPLES
from pages.ui import budget, contents, markdown, memory, sources, state, workspace
from visitor import change, follow, project, upload, visit, widget, words


def members(seed, n=120):
    rng = np.random.default_rng(seed)
    left = rng.random(n) < 0.3
    columns = {
        "Spend": rng.normal(50 - 9 * left, 8).round(2),
        "Store": rng.integers(1, 14, n),
        "Plan": rng.choice(["a", "b", "c"], n),
        "Churn": np.where(left, "yes", "no"),
    }
    return pd.DataFrame(columns).to_csv(index=False).encode()


def arrive(name, content):
    return upload(follow().switch_page("data.py").run(), name, content)


def press(app, label):
    assert not widget(app, "button", label).click().run().exception
    return app


def source_of(app):
    return app.session_state["workspace"].uploads[app.session_state["tab"].data_set]


@pytest.fixture(autouse=True)
def own_server(monkeypatch):
    monkeypatch.setattr(workspace, "_by_token", {})


def test_retyping_moves_neither_the_target_nor_a_curve():
    frame = pd.DataFrame({"x": np.arange(60) / 7, "kind": [*"pq" * 30], "store": [*range(12)] * 5})
    app = visit("data", frame, likelihoods={"x": "kernel"})
    guess = widget(app, "selectbox", "Target").value
    change(app, types={"store": "category"})
    assert widget(app, "selectbox", "Target").value == guess
    assert project(app).likelihoods == {"x": "kernel"}


def test_undo_takes_back_one_change_at_a_time():
    app = visit("overview", "iris")
    widget(app, "selectbox", "Variant").select("bernoulli").run()
    widget(app, "selectbox", "Class of interest").select("Setosa").run()
    assert (project(press(app, "Undo")).variant, project(app).positive) == ("bernoulli", None)
    assert widget(press(app, "Undo"), "selectbox", "Variant").value == SAMPLES["iris"].variant
    assert widget(app, "button", "Undo").disabled


@pytest.mark.parametrize("page", ["decide", "lessons/by_hand"])
def test_an_edit_made_while_the_connection_was_lost_counts(page):
    def opened():
        return follow(data="orders").switch_page(f"{page}.py").run()

    stayed, lost, resumed = opened(), opened(), opened()
    for app in stayed, lost:
        app.main.number_input[0].set_value(11)
    resumed.session_state._state._state.clear()
    resumed.session_state._state._state._new_widget_state.widget_metadata.clear()
    resumed.query_params["data"] = "orders"
    resumed._run(lost._tree.get_widget_states())
    assert resumed.main.number_input[0].value == 11
    assert words(resumed) == words(stayed.run()) != words(opened())


@pytest.mark.parametrize(
    "link",
    [{"alpha": "7"}, {"data": "x"}, {"target": "x"}, {"positive": "x"}, {"group": "x"}, {"a": "1"}],
)
def test_an_unusable_value_in_a_link_is_reported(link):
    ((name, value),) = link.items()
    assert f"could not be used: {name}={value}." in words(follow(**link))


def test_a_good_link_is_not_reported():
    assert "could not be used" not in words(follow(data="iris", priors="equal", tune="Priors"))


@pytest.mark.parametrize("data", ["iris", None])
def test_a_saved_project_gives_the_same_figures_in_another_browser(data, monkeypatch):
    app = visit("data", data) if data else arrive("jan.csv", members(0))
    change(app, variant="mixed", alpha=5.0, loss=400, priors=0.4)
    if not data:
        change(app, types={"Store": "category"}, left_out=["Plan"])
    source = contents.built_ins()[data] if data else source_of(app)
    other = arrive("x.nbproject", sources.to_saved(source, project(app)).to_bytes())
    for page in "overview.py", "decide.py":
        assert words(other.switch_page(page).run()) == words(app.switch_page(page).run())


def test_a_damaged_project_changes_nothing():
    app = change(arrive("jan.csv", members(0)), alpha=5.0)
    upload(app, "x.nbproject", SavedProject(Project(), "feb.csv", members(1)).to_bytes()[:-9])
    assert "is damaged" in words(app)
    assert (source_of(app).name, project(app).alpha) == ("jan.csv", 5)


def test_next_months_file_takes_over_the_choices_and_no_upload_is_pushed_out():
    app = change(arrive("0.csv", members(0)), target="Plan", loss=70, types={"Store": "category"})
    for month in range(1, 5):
        press(upload(app, f"{month}.csv", members(month)), "Use the same choices")
    assert (project(app).target, project(app).loss) == ("Plan", 70)
    assert widget(app, "selectbox", "Data set").options[:5] == [
        f"{n}.csv" for n in range(4, -1, -1)
    ]
    upload(app, "other.csv", b"x,y\n1.5,a\n2,a\n8,b\n9,b\n")
    assert "newer data" not in words(app)


def test_the_same_content_is_trained_once_and_no_name_is_passed_on(monkeypatch):
    fits, fit = [], state.training.fit
    first, second = arrive("layoffs.csv", members(7)), arrive("homework.csv", members(7))
    monkeypatch.setattr(state.training, "fit", lambda *given: fits.append(1) or fit(*given))
    assert "layoffs" in words(first)
    for app in first, second:
        app.switch_page("overview.py").run()
    assert len(fits) == 1
    assert "layoffs" not in source_of(second).table.name
    for page in "data.py", "export.py":
        assert "layoffs" not in words(second.switch_page(page).run())


def test_forgetting_leaves_nothing_and_a_link_to_it_shows_no_other_data():
    app = arrive("jan.csv", members(0))
    key, work = app.session_state["tab"].data_set, app.session_state["workspace"]
    press(app, "Forget my work")
    assert (work.uploads, list(work.histories)) == ({}, [sources.DEFAULT])
    assert "Upload the file again" in words(gone := follow(data=key))
    assert not gone.metric


def test_work_is_forgotten_after_its_stated_time():
    app = arrive("jan.csv", members(0))
    app.session_state["workspace"].used -= workspace.HOURS_KEPT * 3600 - 60
    assert not workspace.expire()
    app.session_state["workspace"].used -= 120
    assert workspace.expire()
    assert "Upload the file again" in words(app.run())


def test_past_the_budget_idle_work_goes_first_and_then_the_newcomer_is_refused(monkeypatch):
    idle, busy = change(arrive("idle.csv", members(11)), alpha=5.0), arrive("busy.csv", members(12))
    source_of(idle).seen = source_of(idle).content.seen = -np.inf
    monkeypatch.setattr(budget, "limit", lambda: 100 * 2**20)
    monkeypatch.setattr(budget, "release", lambda: None)
    files = lambda: sum(len(work.uploads) for work in workspace.everyone())  # noqa: E731
    monkeypatch.setattr(budget, "in_use", lambda: files() * 60 * 2**20)

    assert "new.csv has 120 rows" in words(arrive("new.csv", members(13)))
    assert "has no room for it now" in words(arrive("late.csv", members(14)))
    assert "busy.csv has 120 rows" in words(busy.run())
    assert "ran short of memory" in words(idle.run())
    press(busy, "Forget my work")
    assert project(upload(idle, "idle.csv", members(11))).alpha == 5


@pytest.mark.parametrize("class_url", ["", "http://127.0.0.1:8501"])
def test_the_servers_file_is_what_every_visitor_opens_on(class_url, tmp_path, monkeypatch):
    given = SavedProject(Project().changed(target="Plan"), "class.csv", members(0))
    (path := tmp_path / "x.nbproject").write_bytes(given.to_bytes())
    monkeypatch.setenv(cli.FILE, str(path))
    monkeypatch.setenv(cli.CLASS_URL, class_url)
    monkeypatch.setattr(sources, "_given", sources._given.__wrapped__)
    change(follow(), target="Churn")
    app = follow()
    assert widget(app, "selectbox", "Data set").options[0] == "class.csv"
    assert widget(app, "selectbox", "Target").value == "Plan"
    assert ("target" in app.query_params) == bool(class_url)


@pytest.mark.parametrize(
    "text", ["Acting costs (€)", "Amount ($)", "Rate (%; 0 for none)", "customer_id_2", "Age < 5"]
)
def test_an_ordinary_label_reaches_screen_readers_as_it_is(text):
    assert markdown.label(text) == text


@pytest.mark.parametrize(
    "text",
    ["*a*", "_a_", "$x$", "[a](b)", "<b>", "`a`", "# a", "1. a", "&amp;", ":red[a]", "a@b.c"],
)
def test_a_label_with_markup_is_escaped(text):
    assert markdown.label(text) == markdown.safe(text) != text


def test_an_edit_that_cannot_be_kept_is_reported_and_the_control_goes_back(monkeypatch):
    app = visit("overview", "iris")
    monkeypatch.setattr(memory, "change", lambda **_: Project().changed(variant="unheard of"))
    widget(app, "selectbox", "Variant").select("mixed").run()
    assert "The setting “variant” cannot be used." in words(app)
    assert widget(app, "selectbox", "Variant").value == "gaussian"
