"""A dial bound to a setting: its picture follows the drag, and letting go changes the setting."""

from collections.abc import Callable

import streamlit as st

from nbcore.live.dial import Dial, Face
from pages.ui import memory
from pages.ui.live import component

# A formula, and whatever stands below the dial, holds the old value until the hand lets go.
_FADE_STALE = """<style>
[data-testid=stMain]:has([data-ahead]) .st-key-formula,
[data-testid=stElementContainer]:has([data-ahead]) ~ * { opacity: 0.2 }
</style>"""


def setting(name: str, face: Face, default: float | None = None) -> float:
    """Show the dial of a field of the `Project` or, on a lesson, of any name. Return its value."""
    default = face.stops[len(face.stops) // 2] if default is None else default
    value = memory.recall(name, default, lambda value: value in face.stops)
    bound(name, face, value, lambda new: memory.remember(name, new))
    return value


def bound(key: str, face: Face, value: float, keep: Callable[[float], None]) -> None:
    """Show a dial at this value, and hand a new one to `keep`."""

    def update(shown: Dial | None) -> Dial:
        shown = shown or Dial(face, value)
        shown.follow(face, value)
        return shown

    def save(shown: Dial) -> None:
        shown.saved = shown.value
        keep(shown.value)

    st.html(_FADE_STALE)
    component.show(key, update, save)
