"""What one browser has uploaded and chosen."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from nbcore.project.history import History


@dataclass(eq=False)
class Workspace:
    uploads: dict[str, Any] = field(default_factory=dict)
    histories: dict[str, History] = field(default_factory=dict)  # by data set
    pages: dict[str, dict[str, Any]] = field(default_factory=dict)  # lessons' own settings


def current() -> Workspace:
    return st.session_state.setdefault("workspace", Workspace())
