"""Open a lesson under AppTest, and read its tables."""

from streamlit.testing.v1 import AppTest

from pages.ui.course import LESSONS
from visitor import ROUTER, plain

PARTS = {
    "theorem": ["dots", "denominator"],
    "why-naive": ["table", "copies", "correlation"],
    "bells": ["curves", "model", "skew", "units"],
    "words": ["reviews", "spam", "logs"],
    "race": ["race", "generative", "rows", "batches", "size", "choose"],
}


def attend(path, **settings):
    app = AppTest.from_file(ROUTER, default_timeout=120)
    app.session_state["settings"] = {path: settings}
    app.run()
    app.switch_page(next(lesson.file for lesson in LESSONS if lesson.path == path)).run()
    assert not app.exception, app.exception[0].value
    return app


def board(app, nth=0):
    return app.table[nth].value.map(plain).to_numpy().tolist()
