"""The app's Plotly figures as canvas shapes, since Plotly takes 35 ms to redraw one.

It covers what the charts that move use: lines, markers, text, upright or level bars, and rules,
on one pair of linear axes.
"""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from nbcore.arrays import Floats
from nbcore.charts.base import plain
from nbcore.live.canvas import Box, Canvas, Scale, fitted, text_width
from nbcore.live.picture import Node, node
from nbcore.wording import number

Spec = dict[str, Any]
_DASHES = {"dash": (3, 2.4), "dot": (0.1, 2.2), "dashdot": (3, 2, 0.1, 2), "longdash": (6, 2.4)}
_HATCHES = {"/": (1, 0), ".": (0.1, 5), "\\": (5, 5), "x": (9, 3), "-": (2, 3), "|": (2, 9)}
_TYPE_SIZE = 0.85  # of the page's


class Plot:
    """A figure laid out on a canvas of some size."""

    def __init__(self, figure: go.Figure, size: tuple[int, int], font: float) -> None:
        # The public to_dict() packs every array as text, which would have to be unpacked again.
        self.traces: list[Spec] = figure._data
        self.layout: Spec = figure._layout
        self.canvas, self.type_size = Canvas(*size), font * _TYPE_SIZE
        across, up, em = self.layout.get("xaxis", {}), self.layout.get("yaxis", {}), self.type_size
        bottom = size[1] - em * (0.6 + 1.3 * _is_ticked(across) + 1.5 * bool(_title(across)))
        self.y = Scale(*self._range("y"), max(bottom, em + 1), 0.8 * em)
        y_ticks = _ticks(up, self.y, 3 * em)
        widest = min(max((text_width(t, em) for _, t in y_ticks), default=0), size[0] / 3)
        left = widest + em * (0.6 + 1.7 * bool(_title(up)))
        right = size[0] - self.layout["margin"]["r"] * em / 14
        self.x = Scale(*self._range("x"), left, max(right, left + 1))
        self.box = Box(left, self.y.end, self.x.end, self.y.start)
        self._y_axis(up, y_ticks, widest)
        self._x_axis(across)
        for trace in self.traces:
            self.canvas.clip(self.box if trace.get("cliponaxis", True) else None)
            {"bar": self._bars, "scatter": self._scatter}[trace["type"]](trace)
        self.canvas.clip()
        for shape in self.layout.get("shapes", ()):
            self._rule(shape)

    def legend(self) -> Node:
        named = [t for t in self.traces if t.get("name") and t.get("showlegend", True)]
        named.sort(key=lambda trace: trace.get("legendrank", 1000))
        shown = named if self.layout.get("showlegend", len(named) > 1) else []
        return node("div", "legend", *(node("span", "", _key(t), plain(t["name"])) for t in shown))

    def cursor(self, place: float, text: str) -> None:
        canvas, box, em = self.canvas, self.box, self.type_size
        x, half = self.x(place), text_width(text, em) / 2 + 0.8 * em
        canvas.line([x, x], [box.top, box.bottom], stroke="ink", width=1.5)
        for trace in self.traces:
            if trace.get("name") and trace.get("mode") == "lines":
                y = max(self.y(np.interp(place, trace["x"], trace["y"])), box.top)
                canvas.marks(
                    x, y, "circle", 6.5, fill=trace["line"]["color"], stroke="paper", width=2
                )
        x = max(half, min(x, canvas.width - half))
        canvas.box(Box(x - half, box.bottom, x + half, box.bottom + 1.7 * em), em, fill="ink")
        canvas.text(x, box.bottom + 0.88 * em, text, em, fill="paper", weight=600)

    def _range(self, name: str) -> tuple[float, float]:
        axis = self.layout.get(f"{name}axis", {})
        if "range" in axis:
            low, high = map(float, axis["range"])
            return low, high if high != low else low + 1
        reach: list[Any] = [[0.0]] * (axis.get("rangemode") == "tozero")
        for trace in self.traces:
            corners = _corners(trace) if trace["type"] == "bar" else {name: trace[name]}
            reach.append(np.ravel(corners[name]))
        values = np.concatenate(reach, dtype=float)
        values = values[np.isfinite(values)]
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        margin = 0.04 * (high - low) or 0.5
        ends = low - margin * (low != 0 or not _is_ticked(axis)), high + margin
        return ends[::-1] if axis.get("autorange") == "reversed" else ends

    def _y_axis(self, axis: Spec, ticks: list[tuple[float, str]], room: float) -> None:
        canvas, box, em = self.canvas, self.box, self.type_size
        for value, text in ticks:
            y = self.y(value)
            if axis.get("showgrid", True):
                canvas.line([box.left, box.right], [y, y], stroke="ink", alpha=0.1)
            canvas.text(box.left - 6, y, fitted(text, em, room + 1), em, align="right", alpha=0.75)
        title = fitted(_title(axis), em, canvas.height)
        canvas.text(0.7 * em, (box.top + box.bottom) / 2, title, em, angle=-90, alpha=0.75)

    def _x_axis(self, axis: Spec) -> None:
        canvas, box, em = self.canvas, self.box, self.type_size
        ticks = _ticks(axis, self.x, 5 * em)
        places = self.x(np.array([value for value, _ in ticks]))
        room = np.abs(np.diff(places)).min(initial=canvas.width)
        # Names that crowd each other take turns on two lines, each with twice the room.
        rows = 1 + any(text_width(text, em) > room for _, text in ticks)
        for i, (x, (_, text)) in enumerate(zip(places, ticks, strict=True)):
            size, down = (em, 1) if rows == 1 else (0.85 * em, 0.65 + 0.85 * (i % 2))
            canvas.text(
                x, box.bottom + down * em, fitted(text, size, rows * room), size, alpha=0.75
            )
        if ticks:
            canvas.line([box.left, box.right], [box.bottom] * 2, stroke="ink", alpha=0.25)
        title = fitted(_title(axis), em, canvas.width)
        canvas.text((box.left + box.right) / 2, canvas.height - 0.8 * em, title, em, alpha=0.75)

    def _scatter(self, trace: Spec) -> None:
        x, y = self.x(np.asarray(trace["x"], float)), self.y(np.asarray(trace["y"], float))
        mode, canvas = trace.get("mode", "lines"), self.canvas
        if trace.get("fill") and len(x):
            floor = self.y(0.0)
            area = (np.r_[x[0], x, x[-1]], np.r_[floor, y, floor])
            canvas.line(*(x, y) if trace["fill"] == "toself" else area, fill=trace["fillcolor"])
        if "lines" in mode and trace.get("line", {}).get("width") != 0:
            canvas.line(x, y, **_stroke(trace.get("line", {})))
        if error := trace.get("error_y"):
            reach = self.y(np.asarray(error["array"], float)) - self.y(0.0)
            ends = np.c_[y - reach, y + reach, y * np.nan]
            canvas.line(np.repeat(x, 3), ends, stroke=error.get("color", "ink"), width=2)
        canvas.clip()
        if "markers" in mode:
            marker = trace.get("marker", {})
            sizes = np.broadcast_to(marker.get("size", 6), len(x))
            for size in set(sizes.tolist()) - {0}:
                _marks(canvas, x[sizes == size], y[sizes == size], marker, size)
        if "text" in mode:
            position = trace.get("textposition", "middle center")
            down = self.type_size * (("bottom" in position) - ("top" in position))
            side = ("right" in position) - ("left" in position)
            for at, height, text in zip(x, y, trace["text"], strict=True):
                self._label(at, height + down, text, side)

    def _bars(self, trace: Spec) -> None:
        corners, marker = _corners(trace), trace["marker"]
        (left, right), (bottom, top) = self.x(corners["x"]), self.y(corners["y"])
        for i in np.flatnonzero(np.isfinite(right + top)):
            colour = marker["color"] if isinstance(marker["color"], str) else marker["color"][i]
            _bar(self.canvas, Box(left[i], top[i], right[i], bottom[i]), colour, marker)
            if "text" in trace and trace.get("orientation") == "h":
                self._label(right[i], (top[i] + bottom[i]) / 2, trace["text"][i], 1)

    def _rule(self, shape: Spec) -> None:
        x, box = self.x(float(shape["x0"])), self.box
        top = box.top + 0.1 * (box.bottom - box.top)
        self.canvas.line([x, x], [box.bottom, top], **_stroke(shape["line"]))
        self._label(x, top - 0.8 * self.type_size, shape.get("label", {}).get("text", ""), 0)

    def _label(self, x: float, y: float, text: str, side: int) -> None:
        """Write to the left (-1) or right (1) of a place, or on it, but never off the canvas."""
        shown, em = plain(text), self.type_size
        half = text_width(shown, em) / 2
        x = max(half, min(x + side * (half + 6), self.canvas.width - half))
        weight = 700 if "<b>" in text else 400
        self.canvas.text(x, y, shown, em, weight=weight, stroke="paper", width=4)


def _corners(bars: Spec) -> dict[str, Floats]:
    """Return where each bar starts and ends, along x and along y."""
    along, length = ("y", "x") if bars.get("orientation") == "h" else ("x", "y")
    middle, size = np.asarray(bars[along], float), np.asarray(bars[length], float)
    half = np.asarray(bars.get("width", 0.8)) / 2
    return {along: np.array([middle - half, middle + half]), length: np.array([0 * size, size])}


def _ticks(axis: Spec, scale: Scale, apart: float) -> list[tuple[float, str]]:
    if not _is_ticked(axis):
        return []
    if "ticktext" in axis:
        low, high = sorted((scale.low, scale.high))
        named = zip(axis["tickvals"], map(plain, axis["ticktext"]), strict=True)
        return [(float(value), text) for value, text in named if low <= value <= high]
    form, values = axis.get("tickformat", ""), scale.ticks(apart)
    if form.endswith("%"):
        return [(v, f"{number(100 * v, 6)}%") for v in values]
    return [(v, f"{v:,.15g}" if form == "," else number(v, 9)) for v in values]


def _is_ticked(axis: Spec) -> bool:
    return bool(axis.get("visible", True) and axis.get("showticklabels", True))


def _title(axis: Spec) -> str:
    return plain(axis.get("title", {}).get("text", ""))


def _stroke(line: Spec) -> Spec:
    width = line.get("width", 2)
    dash = [width * part for part in _DASHES.get(line.get("dash", ""), ())]
    return {"stroke": line.get("color", "ink"), "width": width, "dash": dash}


def _bar(canvas: Canvas, box: Box, colour: str, marker: Spec) -> None:
    canvas.box(box, 2, fill=colour)
    if dash := _HATCHES.get(marker.get("pattern", {}).get("shape", "")):
        y = np.arange(min(box.top, box.bottom) + 4, max(box.top, box.bottom) - 1, 6)
        x = np.tile([box.left + 2, box.right - 2, np.nan], len(y))
        canvas.line(x, np.repeat(y, 3), stroke="white", dash=dash, width=1.3, alpha=0.6)


def _marks(canvas: Canvas, x: Any, y: Any, marker: Spec, size: float) -> None:
    symbol, colour = marker.get("symbol", "circle"), marker.get("color", "ink")
    edge = marker.get("line", {})
    look = {"fill": colour, "stroke": edge.get("color"), "width": edge.get("width", 1)}
    if symbol.endswith("-open"):
        look |= {"fill": None, "stroke": colour}
    canvas.marks(x, y, symbol.removesuffix("-open"), size / 2, **look)


def _key(trace: Spec) -> Node:
    """Return a trace's sample for the legend."""
    canvas, marker = Canvas(28, 16), trace.get("marker", {})
    if trace["type"] == "bar":
        _bar(canvas, Box(7, 1, 21, 15), marker["color"], marker)
    elif "lines" in trace.get("mode", "lines"):
        canvas.line([2, 26], [8, 8], **_stroke(trace.get("line", {})))
    else:
        _marks(canvas, 14, 8, marker, min(marker.get("size", 6), 11))
    return canvas.node("key", aria_hidden="true")
