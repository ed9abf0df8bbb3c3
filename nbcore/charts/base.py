"""The look that all charts share, and the one way to put a user's text on a chart."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go

from nbcore.evaluation.problem import Problem

# After Okabe and Ito: told apart by colour-blind readers, and legible on white and on black.
COLOURS = ("#D55E00", "#2A85C2", "#009E73", "#CC79A7", "#C9A100", "#8466D6", "#56B4E9", "#9C6B4E")
ACCENT, MUTED = "#2B9963", "#8A948F"
_DASHES = ("solid", "dash", "dot", "dashdot", "longdash")
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "cross", "star")
_PATTERNS = ("", "/", ".", "\\", "x", "-", "|")
MOST_CLASSES_SHOWN = 6


def literal(text: object, most: int = 40) -> str:
    """Return text that a chart shows as it is, with the middle cut out if it is long."""
    plain = " ".join(str(text).split())
    if len(plain) > most:
        plain = f"{plain[: most * 2 // 3]}…{plain[-(most // 3 - 1) :]}"
    # Entities also keep Plotly from reading %{y} as a template, or $x$ as mathematics.
    return html.escape(plain, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


@dataclass(frozen=True)
class Palette:
    """Each class's colour, with a dash, symbol and pattern so that colour is never the only cue."""

    classes: tuple[str, ...]
    order: tuple[int, ...]  # class numbers, from the one that takes the first colour

    @classmethod
    def of(cls, problem: Problem) -> "Palette":
        first, sizes = problem.usual_positive, problem.class_count
        return cls(
            problem.classes, tuple(sorted(range(len(sizes)), key=lambda c: (c != first, -sizes[c])))
        )

    def shown(self, positive: int, most: int = MOST_CLASSES_SHOWN) -> list[int]:
        """Return as many classes as a chart can hold: the class of interest, then the largest."""
        return [positive, *(c for c in self.order if c != positive)][:most]

    def label(self, c: int) -> str:
        return literal(self.classes[c], 28)

    def colour(self, c: int) -> str:
        return self._pick(COLOURS, c)

    def line(self, c: int) -> dict[str, Any]:
        return {"color": self.colour(c), "dash": self._pick(_DASHES, c), "width": 3}

    def marker(self, c: int) -> dict[str, Any]:
        return {"color": self.colour(c), "symbol": self._pick(_SYMBOLS, c)}

    def bar(self, c: int) -> dict[str, Any]:
        pattern = {"shape": self._pick(_PATTERNS, c), "fillmode": "overlay", "solidity": 0.15}
        return {"color": self.colour(c), "pattern": pattern}

    def _pick(self, options: tuple[str, ...], c: int) -> str:
        return options[self.order.index(c) % len(options)]


def axis(title: str = "", **settings: Any) -> dict[str, Any]:
    """Return an axis whose title may hold a user's text."""
    return {
        "title": {"text": literal(title, 70)},
        "automargin": True,
        "zeroline": False,
        **settings,
    }


def named_axis(names: Sequence[object], most: int = 32, **settings: Any) -> dict[str, Any]:
    """Return an axis that shows these names at 0, 1, 2 ..., even if they repeat or are digits."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": [literal(n, most) for n in names]}
    return axis(**{"showgrid": False, **ticks, **settings})


def rule(x: float, text: str = "", colour: str = MUTED) -> dict[str, Any]:
    """Return a vertical line for a figure's `shapes`, with a label at its top."""
    label = {"text": literal(text), "textposition": "end", "textangle": 0, "yanchor": "bottom"}
    line = {"color": colour, "width": 2, "dash": "dot"}
    return {
        "type": "line",
        "x0": x,
        "x1": x,
        "y0": 0,
        "y1": 0.9,
        "yref": "paper",
        "line": line,
        "label": label,
    }


def figure(traces: Sequence[dict[str, Any]], height: int = 360, **layout: Any) -> go.Figure:
    """Build a figure from plain nested dictionaries, each trace with its "type".

    Plotly's validation takes longer than the arithmetic behind a chart, so only the tests run it.
    Shorthands such as `marker_color` need it, and so do not work here.
    """
    shared = {
        "height": height,
        "template": {},
        "margin": {"l": 8, "r": 16, "t": 8, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "dragmode": False,  # so that a finger scrolls the page
    }
    return go.Figure(list(traces), shared | layout, _validate=False)
