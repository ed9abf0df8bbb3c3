"""Runs on every change: the navigation, the sidebar, and then the chosen page."""

from contextlib import nullcontext, suppress
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from nbcore.errors import InputError
from nbcore.tables.table import OpenQuestionError
from pages import EXPLORER, IN_A_MENU
from pages.ui import (
    course,
    frame,
    memory,
    reading,
    room,
    server,
    show,
    sidebar,
    sources,
    state,
    turns,
    workspace,
)

LOGO, MARK = (str(Path(__file__).with_name(name)) for name in ("logo.svg", "mark.svg"))


def navigate() -> StreamlitPage:
    explorer = {
        title: st.Page(f"{title.lower()}.py", title=title, default=title == "Overview")
        for title in EXPLORER
    }
    in_the_bar = [page for title, page in explorer.items() if title not in IN_A_MENU]
    sections = {
        "": [*in_the_bar, st.Page("playground.py", title="Playground")],
        "More": [*(explorer[title] for title in IN_A_MENU), *course.pages()],
    }
    return st.navigation(sections, position="top")


# In a function, because this file's globals outlive the visit and must not hold an upload.
def run(page: StreamlitPage) -> None:
    is_explorer = page.title in EXPLORER
    memory.begin_run(None if is_explorer else page.url_path)
    key = sources.chosen()
    source = sources.available().get(key)
    server.note_visit(workspace.current(), key)
    memory.enter(source)
    room.style()
    frame.draw()
    if is_explorer and source:
        with suppress(InputError):  # the page reports it
            state.settle()
        if page.title != "Story":
            sidebar.draw(page.url_path)
    memory.write_link(key if is_explorer or key != sources.DEFAULT else None, source)
    frame.report_unusable()
    try:
        frame.gone() if is_explorer and not source else page.run()
    except OpenQuestionError as error:
        show.verdict(str(error))
        reading.ask(error.doubts)
    except InputError as error:
        show.error(error)
    frame.report_unusable()


st.set_page_config(layout="wide", page_icon=MARK)
st.logo(LOGO, size="large", icon_image=MARK)
page = navigate()
st.set_page_config(page_title=f"{page.title} · Naive Bayes Explorer")
with turns.taking() if page.title in EXPLORER else nullcontext():
    run(page)
