"""Runs on every change: the navigation, the sidebar, and then the chosen page."""

from contextlib import suppress
from pathlib import Path

import streamlit as st

from nbcore.errors import InputError
from pages import EXPLORER
from pages.ui import cache, course, memory, room, show, sidebar, sources, state

LOGO, MARK = (str(Path(__file__).with_name(name)) for name in ("logo.svg", "mark.svg"))


def enter(path: str, is_explorer: bool) -> None:
    # A function, because this file's globals outlive the visit and must not hold an upload.
    source = sources.current()
    is_built_in = source.sample is not None
    memory.enter(source.key, None if is_explorer else path, linkable=is_built_in)
    cache.use(source.cache)
    if is_explorer:
        with suppress(InputError):  # the page reports it
            state.settle()
    if is_explorer and path != "story":
        sidebar.draw(path)
        with st.sidebar:
            room.draw()
    is_named = is_built_in and (is_explorer or source.key != sources.DEFAULT)
    memory.write_link(source.key if is_named else None, linkable=is_built_in)


st.set_page_config(layout="wide", page_icon=MARK)
st.logo(LOGO, size="large", icon_image=MARK)
explorer = [
    st.Page(f"{title.lower()}.py", title=title, default=title == "Overview") for title in EXPLORER
]
page = st.navigation({"": explorer, "Lessons": course.pages()}, position="top")
st.set_page_config(page_title=f"{page.title} · Naive Bayes Explorer")

memory.begin_run()
room.style()
memory.tidy_history()
enter(page.url_path, page.title in EXPLORER)

try:
    page.run()
except InputError as error:
    show.error(error)
