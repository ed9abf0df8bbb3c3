"""Where settings are kept, and their mirror in the address bar.

A data set's settings are a `Project`. A page such as a lesson keeps plain values of its own, and
those whose names start with "_" stay out of links.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st

from nbcore.errors import InputError
from nbcore.project import links
from nbcore.project.history import History
from nbcore.project.project import Project
from pages.ui import workspace

if TYPE_CHECKING:
    from pages.ui.contents import Source

Value = TypeVar("Value")
DATA, PRESENT = "data", "present"
_OF_THE_TAB = (DATA, PRESENT)


@dataclass
class Tab:
    """What belongs to one browser tab, and ends with its connection."""

    data_set: str = ""  # the key of the one in use
    page: str | None = None  # the path of a page with settings of its own, such as a lesson
    presenting: bool = False
    runs: int = 0
    has_explored: bool = False
    link: dict[str, Any] = field(default_factory=dict)  # what the page was opened with
    is_link_new: bool = False
    unusable: dict[str, Any] = field(default_factory=dict)  # the link's values that proved unfit
    refusal: str = ""  # why the last edit was not taken
    progress: Any = None  # the frame's places
    notice: Any = None


def tab() -> Tab:
    if "tab" not in st.session_state:
        st.session_state["tab"] = Tab()
    return st.session_state["tab"]


def begin_run(page: str | None) -> None:
    """Take the address that a page is opened with. Later ones are only echoes of our own."""
    workspace.use()
    this = tab()
    this.runs += 1
    # The explorer's pages share their settings, so Back must not bring older ones.
    is_first = this.runs == 1 or (page is None and not this.has_explored)
    if is_first or page != this.page:
        query = st.query_params.to_dict() if is_first or page is not None else {}
        this.link = {name: links.parsed(text) for name, text in query.items()}
        this.is_link_new, this.unusable = True, {}
    if is_first:
        this.data_set = str(this.link.get(DATA, this.data_set))
        this.presenting = this.link.get(PRESENT, this.presenting) is True
    this.page, this.has_explored = page, this.has_explored or page is None


def enter(source: "Source | None") -> None:
    """Start on a data set, unless it is gone, and take the settings of a link just opened."""
    this, work = tab(), workspace.current()
    if source:
        source.touch()
        source.content.results.last_run = source.seen
        work.latest = source.key
        work.histories.setdefault(source.key, History(source.start))
    link = {name: value for name, value in _public(this.link).items() if name not in _OF_THE_TAB}
    is_new, this.is_link_new = this.is_link_new, False
    if not (is_new and link):
        return
    if this.page is not None:
        _pages()[this.page] = {n: v for n, v in _values().items() if n.startswith("_")} | link
    elif source and not source.is_private:
        linked, unfit = links.opened(link)
        this.unusable |= {name: link.get(name, "") for name in unfit}
        is_news = links.linked_settings(linked) != links.linked_settings(project())
        if is_news and len(unfit) < len(link):
            _keep(history().then(project().replaced_by(linked)))
    else:
        this.unusable |= link


def scope() -> str:
    this = tab()
    return this.data_set if this.page is None else this.page


def in_this_scope(callback: Callable[[], object]) -> Callable[[], None]:
    """Tie a callback to the page on screen. A phone can send an edit after a tap on Next."""
    this = tab()
    drawn = this.data_set, this.page

    def tied() -> None:
        now, (this.data_set, this.page) = (this.data_set, this.page), drawn
        try:
            callback()
        except InputError as error:
            this.refusal = str(error)
        finally:
            this.page = now[1]
            if this.data_set == drawn[0]:  # unless the callback chose another
                this.data_set = now[0]

    return tied


def history() -> History:
    return workspace.current().histories.get(tab().data_set) or History()


def project() -> Project:
    return history().project


def change(**changes: Any) -> None:
    """Change the project's settings, as one step for Undo."""
    adopt(project().changed(**changes))


def adopt(new: Project) -> None:
    tab().link, tab().unusable = {}, {}
    _keep(history().then(new))


def amend(amended: Project) -> None:
    """Replace the project with no step for Undo, because the user did not ask for it."""
    _keep(replace(history(), project=amended))


def undo() -> None:
    _keep(history().undone())


def recall(name: str, default: Value, valid: Callable[[Any], bool] | None = None) -> Value:
    """Return a setting, or the default where it is unset or unfit. A link can hold anything."""
    value = _stored(name)
    if value is None and not (_is_in_project(name) and Project().get(name) is not None):
        return default
    try:
        if valid(value) if valid else isinstance(value, type(default)):
            return value
    except (TypeError, ValueError, AttributeError, LookupError):
        if _is_in_project(name):  # it has passed as one of the setting's other kinds of value
            return default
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
    this = tab()
    this.link, this.unusable = {}, {}
    if in_project := {name: value for name, value in changes.items() if _is_in_project(name)}:
        change(**in_project)
    for name in changes.keys() - in_project.keys():
        if name == DATA:
            this.data_set = changes[name] or ""
        elif name == PRESENT:
            this.presenting = bool(changes[name])
        elif changes[name] is None:
            _values().pop(name, None)
        else:
            _values()[name] = changes[name]


def forget_page() -> None:
    """Put a lesson's settings back to their defaults."""
    _pages().pop(scope(), None)


def write_link(data: str | None, source: "Source | None") -> None:
    """Put the view in the address bar. An upload's settings name its columns, so they stay out."""
    values: dict[str, Any] = {DATA: data} if data else {}
    if tab().presenting:
        values[PRESENT] = True
    if tab().page is not None:
        values |= _public(_values())
    elif source and not source.is_private:
        values |= links.linked_settings(project())
    address = {name: links.spelled(value) for name, value in values.items()}
    if address != st.query_params.to_dict():
        st.query_params.from_dict(address)


def link_for_others() -> dict[str, str]:
    """Return the view's query without what means nothing in another browser."""
    query = st.query_params.to_dict()
    own = {PRESENT, DATA} if query.get(DATA, "").startswith("upload-") else {PRESENT}
    return {name: value for name, value in query.items() if name not in own}


def _stored(name: str) -> Any:
    if name in _OF_THE_TAB:
        return tab().data_set if name == DATA else tab().presenting
    return project().get(name) if _is_in_project(name) else _values().get(name)


def _public(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if not name.startswith("_")}


def _keep(new: History) -> None:
    workspace.current().histories[tab().data_set] = new


def _is_in_project(name: str) -> bool:
    return tab().page is None and name not in _OF_THE_TAB


def _pages() -> dict[str, dict[str, Any]]:
    return workspace.current().pages


def _values() -> dict[str, Any]:
    return _pages().setdefault(scope(), {})
