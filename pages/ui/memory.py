"""Where settings are kept, and their mirror in the address bar.

A data set's settings are a `Project`. A page such as a lesson keeps plain values of its own, and
those whose names start with "_" stay out of links.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import streamlit as st

from nbcore.project import links
from nbcore.project.history import History
from nbcore.project.project import Project
from pages.ui import workspace

Value = TypeVar("Value")
DATA, PRESENT = "data", "present"
_OF_THE_TAB = (DATA, PRESENT)
# Streamlit adds a history entry for every new address, which would bury the Back button.
_ONE_HISTORY_ENTRY_PER_PAGE = """<span id="history"></span><script>
history.pushState = (state, title, url) => History.prototype[
    new URL(url, location).pathname === location.pathname ? "replaceState" : "pushState"
].call(history, state, title, url);
</script><style>[data-testid=stElementContainer]:has(#history) { display: none }</style>"""


@dataclass
class Tab:
    """What belongs to one browser tab, and ends with its connection."""

    settings: dict[str, Any] = field(default_factory=dict)
    data_set: str = ""  # the key of the one in use
    page: str | None = None  # the path of a page with settings of its own, such as a lesson
    runs: int = 0
    link: dict[str, Any] = field(default_factory=dict)  # the values that this run was opened with
    unusable: dict[str, Any] = field(default_factory=dict)  # those of them that proved unfit


def tab() -> Tab:
    return st.session_state.setdefault("tab", Tab())


def begin_run() -> None:
    """Take the address that the visit began with. Later ones are only echoes of our own."""
    this = tab()
    this.runs += 1
    this.link, this.unusable = {}, {}
    if this.runs == 1:
        this.link = {name: links.parsed(text) for name, text in st.query_params.to_dict().items()}
        this.settings |= {name: this.link[name] for name in _OF_THE_TAB if name in this.link}


def enter(data_set: str, page: str | None, linkable: bool) -> None:
    """Choose whose settings this run reads and writes, and take them from a link just opened."""
    this = tab()
    this.data_set, this.page = data_set, page
    link = {name: value for name, value in _public(this.link).items() if name not in _OF_THE_TAB}
    if link and page is not None:
        _pages()[page] = {n: v for n, v in _values("").items() if n.startswith("_")} | link
    elif link and linkable:
        linked, unfit = links.opened(link)
        this.unusable |= {name: link.get(name, "") for name in unfit}
        if links.linked_settings(linked) != links.linked_settings(project()):
            _keep(history().then(linked))


def scope() -> str:
    this = tab()
    return this.data_set if this.page is None else this.page


def in_this_scope(callback: Callable[[], None]) -> Callable[[], None]:
    """Tie a callback to the page on screen. A phone can send an edit after a tap on Next."""
    this = tab()
    drawn = this.data_set, this.page

    def tied() -> None:
        now, (this.data_set, this.page) = (this.data_set, this.page), drawn
        try:
            callback()
        finally:
            this.data_set, this.page = now

    return tied


def history() -> History:
    return workspace.current().histories.get(tab().data_set) or History()


def project() -> Project:
    return history().project


def change(**changes: Any) -> None:
    """Change the project's settings, as one step for Undo."""
    _keep(history().then(project().changed(**changes)))


def amend(amended: Project) -> None:
    """Replace the project with no step for Undo, because the user did not ask for it."""
    _keep(replace(history(), project=amended))


def undo() -> None:
    _keep(history().undone())


def recall(name: str, default: Value, valid: Callable[[Any], bool] | None = None) -> Value:
    """Return a setting, or the default where it is unset or unfit. A link can hold anything."""
    if _is_in_project(name):
        value = project().get(name)
        if value is None and Project().get(name) is None:
            return default
    elif (value := _values(name).get(name)) is None:
        return default
    try:
        if valid(value) if valid else isinstance(value, type(default)):
            return value
    except (TypeError, ValueError, AttributeError, LookupError):
        pass
    reject(name)
    return default


def reject(name: str) -> None:
    """Note that a setting cannot be used here. If a link brought it, the visitor is told."""
    if name in (this := tab()).link:
        this.unusable[name] = this.link[name]


def remember(name: str, value: Any) -> None:
    """Keep a setting: a plain JSON value. None forgets it."""
    remember_all({name: value})


def remember_all(changes: Mapping[str, Any]) -> None:
    if in_project := {name: value for name, value in changes.items() if _is_in_project(name)}:
        change(**in_project)
    for name in changes.keys() - in_project.keys():
        if changes[name] is None:
            _values(name).pop(name, None)
        else:
            _values(name)[name] = changes[name]


def forget_all_but() -> None:
    """Put a lesson's settings back to their defaults."""
    _pages().pop(scope(), None)


def write_link(data: str | None, linkable: bool = True) -> None:
    """Put the view in the address bar. An upload's settings name its columns, so they stay out."""
    values: dict[str, Any] = {DATA: data} if data else {}
    if recall(PRESENT, False):
        values[PRESENT] = True
    if tab().page is not None:
        values |= _public(_values(""))
    elif linkable:
        values |= links.linked_settings(project())
    address = {name: links.spelled(value) for name, value in values.items()}
    if address != st.query_params.to_dict():
        st.query_params.from_dict(address)


def tidy_history() -> None:
    st.html(_ONE_HISTORY_ENTRY_PER_PAGE, unsafe_allow_javascript=True)


def _public(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if not name.startswith("_")}


def _keep(new: History) -> None:
    workspace.current().histories[tab().data_set] = new


def _is_in_project(name: str) -> bool:
    return tab().page is None and name not in _OF_THE_TAB


def _pages() -> dict[str, dict[str, Any]]:
    return st.session_state.setdefault("settings", workspace.current().pages)


def _values(name: str) -> dict[str, Any]:
    return tab().settings if name in _OF_THE_TAB else _pages().setdefault(scope(), {})
