"""Put a live picture on the page."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st
from pydantic_core import to_jsonable_python

from nbcore.live.picture import MOST_EVENTS, Live, Viewport
from pages.ui import memory
from pages.ui.live import route
from pages.ui.live.channel import Channel

Picture = TypeVar("Picture", bound=Live)


def show(key: str, update: Callable[[Any], Picture], save: Callable[[Picture], None]) -> Picture:
    """Show the picture that `update` makes from the one on screen, or from None.

    When the hand lets go of a change, `save` runs, and then the page.
    """
    channels, key = st.session_state.setdefault("live", {}), f"{memory.scope()}:{key}"
    channel = channels.get(key) or channels.setdefault(key, Channel())

    def released() -> None:
        with channel.lock:
            if channel.live and channel.live.is_unsaved:
                save(channel.live)

    with channel.lock:
        channel.runs += 1
        channel.live = live = update(channel.live)
        words = live.picture(Viewport())  # it holds the place until the first frame comes
    data = {
        "path": route.path(),
        "token": channel.token,
        "run": channel.runs,
        "mostEvents": MOST_EVENTS,
        "gone": route.GONE,
        "picture": to_jsonable_python(words),
    }
    # Registered on every run, because a registry lasts only as long as its server.
    mount = st.components.v2.component("live_picture", js=_source("js"), css=_source("css"))
    mount(key=key, data=data, on_released_change=memory.in_this_scope(released))
    return live


@cache
def _source(suffix: str) -> str:
    files = sorted(Path(__file__).parent.glob(f"*.{suffix}"))
    return "\n".join(file.read_text(encoding="utf-8") for file in files)
