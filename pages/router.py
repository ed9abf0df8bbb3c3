"""Runs on every change: the navigation, the sidebar, and then the chosen page."""

from pathlib import Path

import streamlit as st

from nbcore.errors import InputError
from pages import EXPLORER
from pages.ui import cache, course, memory, room, show, sidebar, sources

LOGO, MARK = (str(Path(__file__).with_name(name)) for name in ("logo.svg", "mark.svg"))


def enter_explorer() -> None:
    # A function, because this file's globals outlive the visit and must not hold an upload.
    source = sources.current()
    memory.enter(source.key, linkable=source.sample is not None)
    cache.use(source.cache)
    sidebar.draw()
    with st.sidebar:
        room.draw()
    memory.write_link(source.key if source.sample else None)


st.set_page_config(layout="wide", page_icon=MARK)
st.logo(LOGO, size="large", icon_image=MARK)
explorer = [
    st.Page(f"{title.lower()}.py", title=title, default=title == "Overview") for title in EXPLORER
]
page = st.navigation({"": explorer, "Lessons": course.pages()}, position="top")
st.set_page_config(page_title=f"{page.title} · Naive Bayes Explorer")

memory.read_link()
room.style()
if page.title in EXPLORER:
    enter_explorer()
else:
    memory.enter(page.url_path, linkable=True)
    memory.write_link(None)

try:
    page.run()
except InputError as error:
    show.error(error)
