"""Taking a file or a pasted table, and forgetting them."""

import functools
import threading
from contextlib import suppress
from dataclasses import replace

import streamlit as st

from nbcore.errors import InputError
from nbcore.project import saved
from nbcore.tables import languages
from pages.ui import controls, files, memory, show, sources, state, workspace
from pages.ui.contents import PASTED

_SLOT = "data"


def take() -> None:
    _load_languages()
    drop, paste = st.columns([5, 1], vertical_alignment="center")
    with drop:
        kinds = "Excel, CSV, ODS, Parquet, ARFF, any delimited text"
        files.receive(f"Upload a spreadsheet ({kinds}) or a project", _SLOT, _open)
    box = paste.popover("Paste", icon=":material/content_paste:", width="stretch")
    with box.form(f"paste {sources.chosen()}", border=False, width=420):
        pasted = st.text_area("Cells copied from a spreadsheet, with their header row")
        if st.form_submit_button("Use this table"):
            files.attempt(_SLOT, _open, PASTED, pasted.encode())
            st.rerun()
    with st.container():
        files.show_refusal(_SLOT)
        _offer_earlier_choices()
        with st.container(horizontal=True, vertical_alignment="center"):
            show.note(
                f"Your files and choices stay in this server's memory for {workspace.HOURS_KEPT} "
                "hours after your last click. Only this browser can reach them, until it closes."
            )
            controls.action("Forget my work", _forget, type="tertiary", icon=":material/delete:")


@functools.cache
def _load_languages() -> None:
    """Use the time in which the first visitor looks for a file."""
    threading.Thread(target=languages.load, daemon=True).start()


def _open(name: str, data: bytes) -> None:
    before = sources.available().get(sources.chosen())
    earlier = (before.title, state.spelled_out()) if before and not before.sample else None
    known = set(sources.available()) | set(workspace.current().dropped)
    sources.add(name, data)
    if sources.chosen() not in known and not saved.is_project(name, data):
        sources.current().follows = earlier


def _offer_earlier_choices() -> None:
    """Let next month's file take over the project of the one before it."""
    source = sources.available().get(sources.chosen())
    if not (source and source.follows) or memory.history().earlier:
        return
    title, project = source.follows
    with suppress(InputError):
        project = project.for_newer_data(source.table.sheets)
        columns = source.content.read(replace(project.reading, types=())).frame.columns
        if project.target not in columns:
            return
        state.problem(project)
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            show.say(f"Is this newer data for the project of “{title}”?")
            controls.action("Use the same choices", lambda: memory.adopt(project), type="primary")


def _forget() -> None:
    workspace.current().forget()
    for key in set(st.session_state) - {"tab", "token", "workspace"}:
        del st.session_state[key]
    st.session_state["forgot"] = True
    memory.remember(memory.DATA, None)
