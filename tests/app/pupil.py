"""Open a lesson under AppTest, and read its tables."""

from functools import cache
from itertools import chain

from streamlit.testing.v1 import AppTest

import dials
import visitor
from nbcore.live.picture import Node, Viewport
from pages.ui.course import LESSONS
from pages.ui.workspace import Workspace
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
    app.session_state["workspace"] = Workspace(pages={path: settings})
    for label in unfolded:
        app.session_state[f"folded:{label}"] = True
    return turn_to(app, path)


def turn_to(app, path):
    app.switch_page(FILES[path]).run()
    assert not app.exception, app.exception[0].value
    return app


def words(app):
    """Return all the text on the page, with that of a picture that follows the hand."""
    return f"{visitor.words(app)}\n{dials.live_words(app)}"


def live_parts(app, wanted):
    """Return the nodes of the live picture for which `wanted` is true."""

    def within(node):
        if isinstance(node, Node):
            yield from [node] if wanted(node) else chain(*map(within, node.children))

    return list(within(dials.shown(app).picture(Viewport()))) if app.get("bidi_component") else []


def has_verdict(app):
    return "## " in words(app) or live_parts(
        app, lambda node: "verdict" in node.attributes.values()
    )


def has_picture(app):
    return bool(app.get("plotly_chart") or app.get("bidi_component"))


def board(app, nth=0):
    if rows := live_parts(app, lambda node: node.tag == "tr"):
        return [[cell.children[0] for cell in row.children] for row in rows[1:]]
    return app.table[nth].value.map(plain).to_numpy().tolist()


def formula(app):
    return next(text.value for text in app.markdown if text.value.startswith("$"))
