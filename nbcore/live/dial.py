"""A picture of one value, which a slider or a drag on a chart moves from stop to stop."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from nbcore.arrays import Floats
from nbcore.live.figures import Plot
from nbcore.live.picture import Event, Node, Viewport, node, slider
from nbcore.wording import number

SLIDER = node("slot")  # where a view wants its slider
_SAVE = node("button", "save", "Save as picture")


@dataclass(frozen=True, eq=False)
class Chart:
    """A figure in a view. Given each stop's place on its x axis, it can be dragged."""

    figure: go.Figure
    alt: str
    places: Sequence[float] | Floats | None = None
    cursor: tuple[float, str] | None = None  # a place to mark, with the height of each curve there


@dataclass(frozen=True, eq=False)
class Face:
    """What a dial shows. `view` runs for every frame, away from the page's script."""

    label: str
    stops: Sequence[float]
    view: Callable[[float], Node]
    spell: Callable[[float], str] = number


class Dial:
    is_behind = False

    def __init__(self, face: Face, value: float) -> None:
        self.face, self.saved, self.value = face, value, value
        self._is_held = False
        self._pixels: dict[str, Floats] = {}  # where each stop stands on each chart

    @property
    def is_unsaved(self) -> bool:
        return not self._is_held and self.value != self.saved

    def follow(self, face: Face, setting: float) -> None:
        """Take the page's latest face and setting, without undoing what the hand is doing."""
        if setting != self.saved and not self._is_held:
            self.value = setting
        self.face, self.saved = face, setting

    def handle(self, event: Event, screen: Viewport) -> None:
        stops, pixels = self.face.stops, self._pixels.get(event.name)
        place = event.pick(len(stops))
        if event.kind == "cancel":  # the finger was only scrolling the page
            self.value, self._is_held = self.saved, False
            return
        if pixels is not None and len(pixels) == len(stops):
            # Of stops that share a place, keep the one nearest to the present value.
            apart = np.abs(np.arange(len(stops)) - self._place())
            place = int(np.lexsort((apart, np.abs(pixels - event.x)))[0])
        if place is not None:
            self.value = stops[place]
        self._is_held = event.kind in ("press", "drag", "slide")

    def picture(self, screen: Viewport) -> Node:
        face, charts = self.face, []

        def drawn(part: Any) -> Any:
            if part is SLIDER:
                text = face.spell(self.value)
                return slider("value", face.label, self._place(), len(face.stops), text)
            if isinstance(part, Chart):
                charts.append(part)
                return self._chart(part, f"chart{len(charts)}", screen)
            if isinstance(part, Node):
                return part._replace(children=tuple(map(drawn, part.children)))
            return part

        look = "dial" if self.value == self.saved else "dial ahead"  # of the rest of the page
        return node("div", look, drawn(face.view(self.value)))

    def _place(self) -> int:
        return int(np.abs(np.subtract(self.face.stops, self.value)).argmin())

    def _chart(self, chart: Chart, name: str, screen: Viewport) -> Node:
        height = chart.figure._layout["height"] - 40  # the legend stands above the canvas
        plot = Plot(chart.figure, screen.sizes.get(name, (600, height)), screen.font)
        if chart.cursor:
            plot.cursor(*chart.cursor)
        if name not in screen.sizes:
            plot.canvas.shapes.clear()
        elif chart.places is None:
            self._pixels.pop(name, None)
        elif not self._is_held:  # an axis that rescales must not move the stops under the hand
            self._pixels[name] = plot.x(np.asarray(chart.places, float))
        canvas = plot.canvas.node(
            "" if chart.places is None else "draggable",
            data_name=name,
            role="img",
            aria_label=chart.alt,
            style=f"height:{height}px",
        )
        return node("div", "chart", plot.legend(), canvas, _SAVE)


def stack(*parts: Node | Chart | None) -> Node:
    return node("div", "stack", *parts)


def beside(left: Node | Chart, right: Node | Chart, share: float = 0.5) -> Node:
    """Put two parts side by side, the left with this share of the width, or stacked on a phone."""
    return node("div", "beside", left, right, style=f"--columns:{share:g}fr {1 - share:g}fr")


def verdict(text: str) -> Node:
    return node("p", "verdict", text, role="status")


def say(text: str) -> Node:
    return node("p", "", text)


def note(text: str) -> Node:
    return node("p", "note", text)


def table(frame: pd.DataFrame, alt: str) -> Node:
    def row(tag: str, cells: Iterable[object]) -> Node:
        return node("tr", "", *(node(tag, "", str(cell)) for cell in cells))

    body = node("tbody", "", *(row("td", cells) for cells in frame.to_numpy()))
    return node("table", "", node("thead", "", row("th", frame.columns)), body, aria_label=alt)


def figures(items: Iterable[tuple[str, str, str]]) -> Node:
    """A row of headline figures, each as (label, value, a line below it)."""
    cards = (node("div", "card", say(a), node("p", "figure", b), note(c)) for a, b, c in items)
    return node("div", "figures", *cards)
