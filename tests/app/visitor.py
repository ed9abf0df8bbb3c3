"""Open the app's pages under AppTest, as a visitor would find them."""

import re
from pathlib import Path

from streamlit.testing.v1 import AppTest

from nbcore.tables.reader import open_table
from pages.ui.sources import Source

ROUTER = Path(__file__).parents[2] / "pages" / "router.py"


def visit(page="overview", data="customers", **settings):
    """Open a page on a built-in set's key, or on a DataFrame as if it had been uploaded."""
    app = AppTest.from_file(ROUTER, default_timeout=120)
    if not isinstance(data, str):
        content, data = data.to_csv(index=False).encode(), "upload"
        source = Source(data, "upload.csv", open_table(content, "upload.csv"), data=content)
        app.session_state["uploads"] = {data: source}
    app.session_state["settings"] = {"": {"data": data}, data: settings}
    app.run()
    if page != "overview":
        app.switch_page(f"{page}.py").run()
    assert not app.exception, app.exception[0].value
    return app


def plain(markdown):
    return re.sub(r"\\(.)", r"\1", str(markdown)).replace("\u2060", "")


def words(app):
    """Return all the text on the page."""
    kinds = "title", "subheader", "markdown", "caption", "info", "warning", "error", "success"
    lines = [element.value for kind in kinds for element in app.main.get(kind)]
    return plain("\n".join([*lines, *(f"{m.label}: {m.value}" for m in app.metric)]))


def widget(app, kind, label):
    return next(found for found in app.get(kind) if plain(found.label) == label)
