"""Widgets whose values live in `memory`, so they survive navigation and travel in links.

Labels are plain text. `name` is the setting's name; options are plain JSON values.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from pages.ui import memory
from pages.ui.show import safe

Option = TypeVar("Option")
Number = TypeVar("Number", int, float)


def select(
    label: str, name: str, options: Sequence[Option], default: Option | None = None, **more: Any
) -> Option:
    return _choice(st.selectbox, label, name, options, default, **more)


def steps(label: str, name: str, options: Sequence[Option], default: Option, **more: Any) -> Option:
    """A slider over given values, such as a log scale."""
    return _choice(st.select_slider, label, name, options, default, **_escaping(more))


def segments(
    label: str, name: str, options: Sequence[Option], default: Option | None = None, **more: Any
) -> Option:
    return _choice(
        st.segmented_control, label, name, options, default, required=True, **_escaping(more)
    )


def several(
    label: str, name: str, options: Sequence[Option], default: Sequence[Option], **more: Any
) -> list[Option]:
    most = more.get("max_selections") or len(options)
    value = memory.recall(
        name,
        list(default),
        lambda v: isinstance(v, list) and set(v) <= set(options) and len(v) <= most,
    )
    return _widget(st.multiselect, label, name, value, list(default), options=options, **more)


def slider(
    label: str, name: str, low: Number, high: Number, default: Number, **more: Any
) -> Number:
    return _amount(st.slider, label, name, low, high, default, **more)


def number(
    label: str, name: str, low: Number, high: Number, default: Number, **more: Any
) -> Number:
    return _amount(st.number_input, label, name, low, high, default, **more)


def toggle(label: str, name: str, default: bool = False, **more: Any) -> bool:
    return _widget(st.toggle, label, name, memory.recall(name, default), default, **more)


def text(label: str, name: str, default: str = "", area: bool = False, **more: Any) -> str:
    widget = st.text_area if area else st.text_input
    return _widget(widget, label, name, memory.recall(name, default), default, **more)


def button(label: str, changes: dict[str, Any], **more: Any) -> None:
    """A button that changes settings. None puts one back to its default."""

    def apply() -> None:
        for name, value in changes.items():
            memory.remember(name, value)

    st.button(safe(label), on_click=apply, **more)


def entry(
    label: str, name: str, entries: dict[str, str], key: str, spelled: dict[str, str], **more: Any
) -> None:
    """A select box for one entry of a setting that is a dictionary. The option "" removes it."""
    widget = f"{memory.scope()}:{name}:{key}"

    def changed() -> None:
        new = entries | {key: st.session_state[widget]}
        memory.remember(name, {k: v for k, v in new.items() if v} or None)

    st.session_state[widget] = entries.get(key, "")
    st.selectbox(
        safe(label), spelled, format_func=spelled.__getitem__, key=widget, on_change=changed, **more
    )


def editor(
    frame: pd.DataFrame, edited: Callable[[int, str, Any], None], alt: str, **more: Any
) -> None:
    """A table made from settings. Each edit goes to `edited(row, column, value)` to be kept."""
    edits = st.session_state.get("edits", 0)
    key = f"{memory.scope()}:{alt}:{edits}"

    def changed() -> None:
        for row, cells in st.session_state[key]["edited_rows"].items():
            for column, value in cells.items():
                edited(int(row), column, value)
        st.session_state["edits"] = edits + 1  # a fresh widget, so no edit outlives its setting

    st.data_editor(frame, key=key, on_change=changed, hide_index=True, alt=alt, **more)


def _choice(
    widget: Callable[..., Any],
    label: str,
    name: str,
    options: Sequence[Option],
    default: Option | None,
    **more: Any,
) -> Option:
    default = options[0] if default is None else default
    value = options[options.index(memory.recall(name, default, lambda v: v in options))]
    return _widget(widget, label, name, value, default, options=options, **more)


def _amount(
    widget: Callable[..., Any],
    label: str,
    name: str,
    low: Number,
    high: Number,
    default: Number,
    **more: Any,
) -> Number:
    value = type(default)(memory.recall(name, default, lambda v: low <= v <= high))
    return _widget(widget, label, name, value, default, min_value=low, max_value=high, **more)


def _escaping(more: dict[str, Any]) -> dict[str, Any]:
    spell = more.get("format_func", str)
    return more | {"format_func": lambda option: safe(spell(option))}


def _widget(
    widget: Callable[..., Any],
    label: str,
    name: str,
    value: Option,
    default: Option,
    *,
    then: Callable[[], None] | None = None,
    twin: str = "",
    **more: Any,
) -> Option:
    """Draw a widget. `then` runs after a change; `twin` tells apart two for one setting."""
    key = (
        f"{name}{twin}"
        if name in (memory.DATA, memory.PRESENT)
        else f"{memory.scope()}:{name}{twin}"
    )

    def changed() -> None:
        new = st.session_state[key]
        memory.remember(name, None if new == default else new)
        if then:
            then()

    # Setting an unchanged value would snap back a slider that is still moving.
    if st.session_state.get(key, value) != value:
        st.session_state[key] = value
    # The browser starts from this when it first shows the widget, as in a popover opened later.
    if widget is st.selectbox:
        more["index"] = more["options"].index(value)
    else:
        more["default" if widget in (st.segmented_control, st.multiselect) else "value"] = value
    if more.get("help"):
        more["help"] = safe(more["help"])
    widget(safe(label), key=key, on_change=changed, **more)
    return value
