"""Files that come in to be scored, and files that go out. Each belongs to its visitor alone."""

import re
import uuid
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, TypeVar

import streamlit as st

from nbcore.errors import InputError
from nbcore.tables.options import ReadOptions
from nbcore.tables.reader import Table, open_table
from nbcore.tables.schema import Schema
from pages.ui import budget, controls, reading, server, show, sources, workspace
from pages.ui.results import Results

Result = TypeVar("Result")
# Python's own table is taken from the registry on Windows, where programs overwrite it.
_MIME_TYPES = {
    ".csv": "text/csv",
    ".html": "text/html",
    ".json": "application/json",
    ".png": "image/png",
    ".pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
    ".py": "text/x-python",
    ".svg": "image/svg+xml",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes = field(repr=False)
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    answers: dict[str, Any] = field(default_factory=dict)  # on how to read it
    purpose: str = ""


def take(
    label: str, slot: str, purpose: str = "", check: Callable[[bytes], object] = len
) -> Upload | None:
    """Ask for a file, and keep it for that purpose unless `check` raises."""
    kept = workspace.current().files
    if (held := kept.get(slot)) and held.purpose == purpose:
        with st.container(horizontal=True, vertical_alignment="center"):
            show.say(f"{slot}: {held.name}")
            controls.action("Use another", lambda: kept.pop(slot, None), key=f"drop {slot}")
        return held

    def keep(name: str, data: bytes) -> None:
        check(data)
        with budget.room_for(data):
            kept[slot] = Upload(name, data, purpose=purpose)

    receive(label, slot, keep)
    show_refusal(slot)
    return None


def receive(label: str, slot: str, use: Callable[[str, bytes], None]) -> None:
    """Draw an uploader, hand a file that arrives to `use`, and start the page again."""
    turns = st.session_state.setdefault("uploader turns", {})
    if file := st.file_uploader(label, key=f"uploader of {slot} {turns.get(slot, 0)}"):
        attempt(slot, use, file.name, file.getvalue())
        server.forget_file(file)
        turns[slot] = turns.get(slot, 0) + 1  # a new, empty uploader
        st.rerun()


def attempt(slot: str, use: Callable[[str, bytes], None], name: str, data: bytes) -> None:
    try:
        use(name, data)
    except InputError as error:
        st.session_state[f"refusal of {slot}"] = f"“{name}” was not opened. {error}"


def show_refusal(slot: str) -> None:
    if refusal := st.session_state.pop(f"refusal of {slot}", None):
        show.error(refusal)


def read(upload: Upload, schema: Schema | None) -> Table | None:
    """Read a file as the training data was read, once the visitor has settled any doubt."""
    options = ReadOptions(**upload.answers)
    table = latest(
        "Reading the file",
        (upload.key, options, schema),
        lambda: open_table(upload.data, upload.name, options, schema),
    )
    if len(table.sheets) > 1:
        at = table.sheets.index(table.options.sheet) if table.options.sheet in table.sheets else 0
        controls.bound(
            st.selectbox,
            "Sheet",
            f"sheet of {upload.key}",
            table.sheets[at],
            lambda sheet: upload.answers.update(sheet=sheet, restored_rows=()),
            options=table.sheets,
            width=240,
        )
    roles = schema.roles if schema else {}
    used = [name for name, role in roles.items() if role.is_evidence]
    reading.judgements(table, upload.answers.update)
    doubts = [doubt for doubt in table.doubts if doubt.column in used]
    return None if reading.ask(doubts, upload.answers.update) else table


def latest(doing: str, key: Hashable, work: Callable[[], Result]) -> Result:
    """Return the work's result, kept for this tab alone until the same work is asked for anew."""
    own: Results = st.session_state.setdefault("results", Results())
    return own.get(doing, key, 1, doing, sources.current().content.results.serving(work))


def offer(
    label: str,
    name: str,
    make: Callable[[], bytes | str],
    slow: Hashable | None = None,
    **more: Any,
) -> None:
    """Offer a file that is only made when asked for. One with a `slow` key shows its progress."""
    more = {"icon": ":material/download:", "on_click": "ignore", "mime": mime_type(name)} | more
    if slow is None:
        st.download_button(label, sources.current().content.results.serving(make), name, **more)
        return
    place, asked = st.empty(), st.session_state.setdefault("prepared", {})
    if asked.get(label) == slow or place.button(f"Prepare the {label}"):
        asked[label] = slow
        data = latest(f"Writing the {label}", slow, make)
        place.download_button(label, lambda: data, name, **more)


def stem(name: str) -> str:
    """Return the start of a name for a file that is made from this one."""
    return re.sub(r"\W+", "-", PurePath(name).stem).strip("-")[:60] or "data"


def mime_type(name: str) -> str:
    return _MIME_TYPES.get(PurePath(name).suffix, "application/octet-stream")
