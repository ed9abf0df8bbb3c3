"""The Playground page's links, with no browser."""

from streamlit.testing.v1 import AppTest

from dials import live_words, shown
from nbcore.live.picture import Event, Viewport
from nbcore.playground.scenes import SCENES
from visitor import ROUTER, words


def linked(**link):
    app = AppTest.from_file(ROUTER, default_timeout=120)
    app.query_params.update(link)
    app.switch_page("playground.py").run()
    assert not app.exception, app.exception[0].value
    return app


def test_an_unfit_link_is_reported_and_the_rest_of_it_is_used():
    app = linked(scene="ten", alpha="7", variant="categorical", prior="[9, 2]")
    assert "of these 10 points" in live_words(app)
    assert "top share" in live_words(app)
    assert all(name in words(app) for name in ("could not be used", "alpha=7", "prior="))


def test_a_cut_off_drawing_is_reported():
    assert "is damaged" in words(linked(drawing=SCENES["ten"].drawing.packed()[:-1]))


def test_a_change_from_another_tab_can_be_undone():
    app = linked(scene="ten")
    app.session_state["workspace"].pages["playground"] = {"scene": "rings"}
    assert "of these 200 points" in live_words(app.run())
    shown(app).handle(Event(kind="choose", name="undo"), Viewport())
    assert "of these 10 points" in live_words(app)
