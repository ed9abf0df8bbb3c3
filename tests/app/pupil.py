"""Open a lesson under AppTest, and read its tables."""

from functools import cache

from streamlit.testing.v1 import AppTest

from pages.ui.course import LESSONS
from visitor import ROUTER, plain, visit

PARTS = {
    "theorem": ["dots", "denominator"],
    "why-naive": ["table", "copies", "correlation"],
    "bells": ["curves", "model", "skew", "units"],
    "words": ["reviews", "spam", "logs"],
    "race": ["race", "generative", "scarce", "rows", "batches", "size", "choose"],
}
FILES = {lesson.path: lesson.file for lesson in LESSONS}
first_visit = cache(visit)


def attend(path, unfolded=(), **settings):
    app = AppTest.from_file(ROUTER, default_timeout=120)
    # A new AppTest would draw Overview to learn the pages, and search every package for components.
    app._registered_pages = first_visit()._registered_pages
    app._bidi_component_manager = first_visit()._bidi_component_manager
    app.session_state["settings"] = {path: settings}
    for label in unfolded:
        app.session_state[f"folded:{label}"] = True
    return turn_to(app, path)


def turn_to(app, path):
    app.switch_page(FILES[path]).run()
    assert not app.exception, app.exception[0].value
    return app


def board(app, nth=0):
    return app.table[nth].value.map(plain).to_numpy().tolist()


def formula(app):
    return next(text.value for text in app.markdown if text.value.startswith("$"))
