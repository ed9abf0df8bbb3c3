"""Widgets bound to settings, so that their values survive navigation and travel in links.

`name` is a field of the `Project` or, on a lesson, any name. Labels are plain text. Options are
plain values, or a mapping from each value to its label. `also` holds settings that change with it.
"""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar, overload

import pandas as pd
import streamlit as st

from pages.ui import markdown, memory, workspace

Option = TypeVar("Option")
View = TypeVar("View")
Number = TypeVar("Number", int, float)
Options = Sequence[Option] | Mapping[Option, str]
_STARTS_FROM = {"selectbox": "index", "segmented_control": "default", "multiselect": "default"}
_REMEMBERED_VALUES = 20
_NONE = "\0"  # stands in for the option None, which a select box takes for "nothing chosen"


def select(
    label: str, name: str, options: Options[Option], default: Option | None = None, **more: Any
) -> Option:
    return _choice(st.selectbox, label, name, options, default, **more)


def steps(label: str, name: str, options: Sequence[Option], default: Option, **more: Any) -> Option:
    """A slider over given values, such as a log scale."""
    return _choice(st.select_slider, label, name, options, default, **more)


def segments(
    label: str, name: str, options: Options[Option], default: Option | None = None, **more: Any
) -> Option:
    return _choice(st.segmented_control, label, name, options, default, required=True, **more)


def view(name: str, views: Mapping[str, tuple[str, View]], **more: Any) -> View:
    """Switch between a page's views, given as id: (label, view)."""
    labels = {key: label for key, (label, _) in views.items()}
    return views[segments("View", name, labels, label_visibility="collapsed", **more)][1]


def several(
    label: str, name: str, options: Sequence[Option], default: Sequence[Option], **more: Any
) -> list[Option]:
    most = more.get("max_selections") or len(options)
    value = memory.recall(
        name,
        list(default),
        lambda v: isinstance(v, list | tuple) and set(v) <= set(options) and len(v) <= most,
    )
    return _setting(
        st.multiselect, label, name, list(value), list(default), options=options, **more
    )


def slider(
    label: str, name: str, low: Number, high: Number, default: Number, **more: Any
) -> Number:
    return _amount(st.slider, label, name, low, high, default, **more)


@overload
def number(
    label: str, name: str, low: Number, high: Number, default: Number, **more: Any
) -> Number: ...
@overload
def number(
    label: str, name: str, low: Number, high: Number, default: None, **more: Any
) -> Number | None: ...
def number(label: str, name: str, low: Any, high: Any, default: Any, **more: Any) -> Any:
    """A box for a number. With no default it starts empty, and can be emptied again."""
    return _amount(st.number_input, label, name, low, high, default, **more)


def toggle(label: str, name: str, default: bool = False, **more: Any) -> bool:
    return _setting(st.toggle, label, name, memory.recall(name, default), default, **more)


def text(label: str, name: str, default: str = "", area: bool = False, **more: Any) -> str:
    widget = st.text_area if area else st.text_input
    return _setting(widget, label, name, memory.recall(name, default), default, **more)


def button(label: str, changes: Mapping[str, Any], **more: Any) -> None:
    """A button that changes settings. None puts one back to its default."""
    action(label, lambda: memory.remember_all(changes), **more)


def action(label: str, act: Callable[[], object], **more: Any) -> None:
    """A button that acts before the page is drawn again."""
    if st.button(markdown.label(label), on_click=memory.in_this_scope(act), **more):
        _catch_up(act)


def entry(label: str, name: str, column: str, spelled: Mapping[str, str], **more: Any) -> None:
    """A select box for one column's entry in a setting. The option "" removes it."""
    bound(
        st.selectbox,
        label,
        f"{name}:{column}",
        memory.project().entry(name, column) or "",
        lambda new: memory.change(**memory.project().with_entry(name, column, new)),
        options=list(spelled),
        format_func=spelled.__getitem__,
        **more,
    )


def editor(
    frame: pd.DataFrame, edited: Callable[[int, str, Any], None], alt: str, **more: Any
) -> None:
    """A table made from settings. Each edit goes to `edited(row, column, value)` to be kept."""
    name = f"{memory.scope()}:{alt}"
    turns = st.session_state.setdefault("editor turns", {})

    def key() -> str:
        return f"{name}:{turns.get(name, 0)}"

    def unkept() -> list[tuple[int, str, Any]]:
        rows = st.session_state.get(key(), {}).get("edited_rows", {})
        cells = [(int(row), at, value) for row in rows for at, value in rows[row].items()]
        return [cell for cell in cells if not _holds(frame, *cell)]

    def keep() -> None:
        for cell in unkept():
            edited(*cell)

    # The table keeps its place and its edits, unless one was refused or undone.
    if unkept():
        turns[name] = turns.get(name, 0) + 1
    st.data_editor(
        frame, key=key(), on_change=memory.in_this_scope(keep), hide_index=True, alt=alt, **more
    )
    if unkept():
        _catch_up(keep)


def bound(
    widget: Callable[..., Any],
    label: str,
    key: str,
    shown: Any,
    keep: Callable[[Any], None],
    **more: Any,
) -> None:
    """Draw any widget so that it shows this value, and hands a new one to `keep`."""
    key = key if key in (memory.DATA, memory.PRESENT) else f"{memory.scope()}:{key}"
    start = _STARTS_FROM.get(widget.__name__, "value")
    # The browser starts from this when it first shows the widget, as in a popover opened later.
    more.setdefault(
        start, more["options"].index(shown) if start == "index" and shown is not None else shown
    )
    # Setting an unchanged value would snap back a slider that is still moving. A widget that can be
    # emptied starts from None and must be told its value, once the browser has had its say.
    is_blank = more[start] is None and memory.tab().runs > 1
    if st.session_state.get(key, None if is_blank else shown) != shown:
        st.session_state[key] = shown
    if more.get("help"):
        more["help"] = markdown.safe(more["help"])
    changed = memory.in_this_scope(lambda: keep(st.session_state[key]))
    sent = widget(markdown.label(label), key=key, on_change=changed, **more)
    drawn = workspace.current().drawn.setdefault(key, deque(maxlen=_REMEMBERED_VALUES))
    if sent != shown:
        # A tab that reconnects may only be repeating what it showed before another tab changed it.
        _catch_up(lambda: None if sent is None or sent in drawn else keep(sent))
    if shown not in drawn:
        drawn.append(shown)


def _catch_up(act: Callable[[], object]) -> None:
    """After a lost connection, the edit that starts a new session comes with no callback."""
    if memory.tab().runs == 1:
        act()
        st.rerun()


def _holds(frame: pd.DataFrame, row: int, column: str, value: Any) -> bool:
    if row >= len(frame) or column not in frame:
        return True
    cell = frame[column].iloc[row]
    return value in (None, "") if pd.isna(cell) or cell == "" else bool(cell == value)


def _choice(
    widget: Callable[..., Any],
    label: str,
    name: str,
    options: Options[Any],
    default: Any,
    **more: Any,
) -> Any:
    labels = options if isinstance(options, Mapping) else {}
    spell = more.pop("format_func", lambda option: labels.get(option, option))
    escape = str if widget is st.selectbox else markdown.label
    values = list(options)
    default = values[0] if default is None else default
    value = values[values.index(memory.recall(name, default, lambda v: v in values))]
    _setting(
        widget,
        label,
        name,
        _NONE if value is None else value,
        default,
        options=[_NONE if option is None else option for option in values],
        format_func=lambda option: escape(spell(None if option == _NONE else option)),
        **more,
    )
    return value


def _amount(
    widget: Callable[..., Any],
    label: str,
    name: str,
    low: Any,
    high: Any,
    default: Any,
    **more: Any,
) -> Any:
    value = memory.recall(name, default, lambda v: low <= v <= high)
    if value is not None:
        value = type(low if default is None else default)(value)
    if default is None:
        more["value"] = None  # only such a box can be emptied
    return _setting(widget, label, name, value, default, min_value=low, max_value=high, **more)


def _setting(
    widget: Callable[..., Any],
    label: str,
    name: str,
    shown: Option,
    default: Option,
    *,
    also: Mapping[str, Any] | None = None,
    twin: str = "",
    **more: Any,
) -> Option:
    """Draw a setting's widget. `twin` tells apart two for one setting."""

    def keep(new: Any) -> None:
        # In a project, a choice stays a choice even if it is the default, which may move.
        is_unset = (
            name != memory.DATA and new == default and (new == "" or memory.tab().page is not None)
        )
        memory.remember_all({name: None if is_unset or new == _NONE else new, **(also or {})})

    bound(widget, label, f"{name}{twin}", shown, keep, **more)
    return shown
