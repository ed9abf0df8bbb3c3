"""Everything that goes on a page. All text given to these functions is plain, never Markdown."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from nbcore.charts.base import DOT_GRID
from pages.ui import markdown, memory
from pages.ui.markdown import safe

_CHART_CONFIG = {"modeBarButtons": [["toImage"]], "displaylogo": False, "showSendToCloud": False}
_TYPE_SIZE = 14
_PHONE_LETTERS, _PHONE_DOT = 28, 6


def presenting() -> bool:
    """Whether to use large type, and hide secondary controls."""
    return memory.recall(memory.PRESENT, False)


def on_phone() -> bool:
    return "Mobi" in st.context.headers.get("User-Agent", "")


def title(text: str) -> None:
    st.title(safe(text), anchor=False)


def heading(text: str, help: str | None = None) -> None:  # noqa: A002
    st.subheader(safe(text), anchor=False, help=help and safe(help))


def verdict(text: str) -> None:
    """Lead a page with its answer."""
    st.markdown(f"## {safe(text)}", anchors=False)


def say(text: str) -> None:
    st.markdown(safe(text))


def note(text: str) -> None:
    st.caption(safe(text))


def info(text: str) -> None:
    st.info(safe(text), icon=":material/info:")


def warning(text: str) -> None:
    st.warning(safe(text), icon=":material/warning:")


def warnings(lines: Sequence[str]) -> None:
    """Show several warnings in one box."""
    st.warning("\n\n".join(map(safe, lines)), icon=":material/warning:")


def error(text: object) -> None:
    st.error(safe(text), icon=":material/error:")


def figures(*items: tuple[str, str, str]) -> None:
    """Show a row of headline figures, each as (label, value, a line below it)."""
    for column, (label, value, below) in zip(
        st.columns(len(items), border=True), items, strict=True
    ):
        with column, st.container(gap=None):
            st.metric(safe(label), safe(value))
            note(below)


def folded(label: str) -> Any:
    """Return an expander whose body need only run if its `.open` is true."""
    return st.expander(markdown.label(label), key=f"folded:{label}", on_change="rerun")


def table(frame: pd.DataFrame, alt: str, **more: Any) -> Any:
    return st.dataframe(frame, alt=alt, **{"hide_index": True, "placeholder": "", **more})


def small_table(frame: pd.DataFrame, alt: str) -> None:
    """Show a few rows in the page's own type size."""
    st.table(frame.map(safe).rename(columns=safe), border="horizontal", hide_index=True, alt=alt)


def chart(figure: go.Figure, alt: str, is_large: bool = False, **more: Any) -> Any:
    """Show a chart. Two on one page need different `alt` texts, which also name saved pictures."""
    spec = figure.to_dict()  # a copy, as the figure may be cached for every visitor
    is_large = is_large or presenting()
    _enlarge(spec["layout"], 20 if is_large else _TYPE_SIZE)
    if is_large:
        for trace in spec["data"]:
            if width := trace.get("line", {}).get("width"):
                trace["line"]["width"] = width * 1.7
    if on_phone():
        _narrow(spec)
    saving = {"filename": re.sub(r"\W+", "-", alt)[:60], "scale": 2}
    config = _CHART_CONFIG | {"toImageButtonOptions": saving}
    return st.plotly_chart(go.Figure(spec, _validate=False), alt=alt, config=config, **more)


def _narrow(spec: dict[str, Any]) -> None:
    """Wrap a title that Plotly would cut off, and keep a grid of marks from overlapping."""
    title = spec["layout"]["xaxis"]["title"]
    lines = textwrap.wrap(title.get("text", ""), _PHONE_LETTERS, break_long_words=False)
    title["text"] = "<br>".join(lines)
    for trace in spec["data"]:
        if trace.get("meta") == DOT_GRID:
            trace["marker"]["size"] = min(trace["marker"]["size"], _PHONE_DOT)


def _enlarge(layout: dict[str, Any], size: int) -> None:
    """Set the type size part by part, because Streamlit's theme gives each part its own."""
    font = {"size": size}
    layout["font"] = layout.get("font", {}) | font
    if "r" in layout.get("margin", {}):  # it holds the labels of the longest bars
        layout["margin"]["r"] *= size / _TYPE_SIZE
    layout.setdefault("legend", {})["font"] = font
    for name in {"xaxis", "yaxis", *(key for key in layout if key[1:5] == "axis")}:
        axis = layout.setdefault(name, {})
        axis.setdefault("tickfont", font)
        axis.setdefault("title", {})["font"] = font
