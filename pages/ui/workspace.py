"""What one browser has uploaded and chosen. It is in memory only, behind the browser's cookie."""

import secrets
import threading
import time
from collections import deque
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import streamlit as st

from nbcore.project.history import History
from pages.ui import cookie

if TYPE_CHECKING:
    from pages.ui.contents import Source

HOURS_KEPT = 24  # after the last click


@dataclass(frozen=True)
class Dropped:
    """An upload that had to make room. Its choices stay, for when the same file comes back."""

    title: str
    digest: str


@dataclass(eq=False)
class Workspace:
    uploads: dict[str, "Source"] = field(default_factory=dict)
    dropped: dict[str, Dropped] = field(default_factory=dict)
    histories: dict[str, History] = field(default_factory=dict)  # by data set
    pages: dict[str, dict[str, Any]] = field(default_factory=dict)  # lessons' own settings
    files: dict[str, Any] = field(default_factory=dict)  # files to score, and saved models
    drawn: dict[str, deque[Any]] = field(default_factory=dict)  # what each control lately showed
    latest: str = ""  # the data set that a new tab opens on
    used: float = field(default_factory=time.monotonic)  # the last click
    seen: float = field(default_factory=time.monotonic)  # when a tab was last open

    def drop(self, key: str) -> None:
        if source := self.uploads.pop(key, None):
            self.dropped[key] = Dropped(source.title, source.content.digest)

    def forget(self) -> None:
        for kept in self.uploads, self.dropped, self.histories, self.pages, self.files, self.drawn:
            kept.clear()
        self.latest = ""


_by_token: dict[str, Workspace] = {}
_lock = threading.Lock()


def current() -> Workspace:
    if "workspace" not in st.session_state:
        # A browser that refuses cookies still works, for as long as its connection lasts.
        token = cookie.token(st.context.cookies) or secrets.token_urlsafe()
        with _lock:
            st.session_state["workspace"] = _by_token.setdefault(token, Workspace())
        st.session_state["token"] = token
    return st.session_state["workspace"]


def use() -> None:
    """Start the workspace's lifetime anew."""
    work = current()
    work.used = work.seen = time.monotonic()
    if token := st.session_state.get("token"):
        with _lock:  # an open tab can outlive its entry
            st.session_state["workspace"] = _by_token.setdefault(token, work)


def everyone() -> list[Workspace]:
    with _lock:
        return list(_by_token.values())


def expire() -> bool:
    """Forget the work that has been unused for too long, and return whether there was any."""
    oldest = time.monotonic() - HOURS_KEPT * 3600
    with _lock:
        expired = [token for token, work in _by_token.items() if work.used < oldest]
        for token in expired:
            _by_token.pop(token).forget()
    return bool(expired)
