"""Open the app's pages under AppTest, as a visitor would find them."""

import re
from pathlib import Path

from streamlit.testing.v1 import AppTest

from nbcore.project import links
from nbcore.project.history import History
from pages.ui.contents import Content, Source
from pages.ui.memory import Tab
from pages.ui.workspace import Workspace

ROUTER = Path(__file__).parents[2] / "pages" / "router.py"


def visit(page="overview", data="customers", **settings):
    """Open a page on a built-in set's key, or on a DataFrame as if it had been uploaded."""
    app = AppTest.from_file(ROUTER, default_timeout=120)
    work = app.session_state["workspace"] = Workspace()
    if not isinstance(data, str):
        content, data = data.to_csv(index=False).encode(), "upload"
        work.uploads[data] = Source(data, "upload.csv", "upload.csv", Content("", content))
    work.histories[data] = History(links.opened(settings)[0])
    app.session_state["tab"] = Tab(data)
    app.run()
    if page != "overview":
        app.switch_page(f"{page}.py").run()
    assert not app.exception, app.exception[0].value
    return app


def upload(app, name, content):
    app.file_uploader[0].set_value((name, content, "text/csv")).run()
    assert not app.exception
    return app


def follow(**link):
    app = AppTest.from_file(ROUTER, default_timeout=120)
    app.query_params.update(link)
    assert not app.run().exception
    return app


def project(app):
    return app.session_state["workspace"].histories[app.session_state["tab"].data_set].project


def change(app, **settings):
    """Change the project's settings, as a control on another page would."""
    histories, key = app.session_state["workspace"].histories, app.session_state["tab"].data_set
    histories[key] = histories[key].then(project(app).changed(**settings))
    return app.run()


def plain(markdown):
    return re.sub(r"\\(.)", r"\1", str(markdown)).replace("\u2060", "")


def words(app):
    """Return all the text on the page."""
    kinds = "title", "subheader", "markdown", "caption", "info", "warning", "error", "success"
    lines = [element.value for kind in kinds for element in app.main.get(kind)]
    return plain("\n".join([*lines, *(f"{m.label}: {m.value}" for m in app.metric)]))


def widget(app, kind, label):
    return next(found for found in app.get(kind) if plain(found.label) == label)
