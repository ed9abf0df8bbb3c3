"""Taking a file or a pasted table, and overruling how it is read."""

from typing import Any

import streamlit as st

from nbcore.errors import InputError
from nbcore.project.project import READING
from nbcore.tables.reader import Table
from pages.ui import controls, server, show, sources
from pages.ui.files import ANSWERS

_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space"}
_ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Windows Western",
    "cp1251": "Windows Cyrillic",
    "cp1250": "Windows Central European",
    "cp1253": "Windows Greek",
    "cp1254": "Windows Turkish",
}


def take() -> None:
    turn = st.session_state.get("upload turn", 0)
    drop, paste = st.columns([5, 1], vertical_alignment="center")
    file = drop.file_uploader(
        "Upload a spreadsheet: Excel, CSV, ODS, Parquet, ARFF or any delimited text",
        key=f"upload {turn}",
        help="It stays in this server's memory, for you alone, until you reload or leave.",
    )
    box = paste.popover("Paste", icon=":material/content_paste:", width="stretch")
    with box.form(f"paste {turn}", border=False, width=420):
        pasted = st.text_area("Cells copied from a spreadsheet, with their header row")
        submitted = st.form_submit_button("Use this table")
    if file or submitted:
        name, data = (file.name, file.getvalue()) if file else ("Pasted table", pasted.encode())
        try:
            with st.spinner("Reading the file…", show_time=True):
                sources.add(name, data)
                server.release_memory()
        except InputError as error:
            st.session_state["refusal"] = f"“{name}” was not opened. {error}"
        if file:
            server.forget_file(file)
        st.session_state["upload turn"] = turn + 1  # a new, empty uploader
        st.rerun()
    if refusal := st.session_state.pop("refusal", None):
        show.error(refusal)


def overrides(guessed: Table) -> None:
    """Offer each guess that applies to this kind of file."""
    guesses = guessed.options
    rows = {0: "No header"} | {row: f"Row {row}" for row in range(1, 51)}
    offers: list[tuple[str, str, dict[Any, str], bool]] = [
        ("Sheet", "sheet", {name: name for name in guessed.sheets}, len(guessed.sheets) > 1),
        ("Header", "header_row", rows, guesses.header_row is not None),
        ("Separator", "separator", _SEPARATORS, guesses.separator is not None),
        ("Decimal mark", "decimal", ANSWERS["decimal"], True),
        ("Encoding", "encoding", _ENCODINGS, guesses.encoding is not None),
        (
            "Dates",
            "day_first",
            ANSWERS["day_first"],
            guesses.day_first is not None or bool(guessed.ambiguous_dates),
        ),
    ]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for label, name, choices, applies in offers:
            if applies:
                spelled = {"": "Automatic"} | choices
                controls.select(label, name, list(spelled), format_func=spelled.get, width=190)
        controls.button("Undo my changes", dict.fromkeys(READING), type="tertiary")
