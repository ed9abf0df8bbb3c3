"""The look that all charts share, and the one way to put a user's text on a chart."""

import html
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import plotly.graph_objects as go

from nbcore.evaluation.problem import Problem
from nbcore.evaluation.study import Study

# After Okabe and Ito: told apart by colour-blind readers, and legible on white and on black.
COLOURS = ("#D55E00", "#2A85C2", "#009E73", "#CC79A7", "#C9A100", "#8466D6", "#56B4E9", "#9C6B4E")
ACCENT, MUTED = "#2B9963", "#8A948F"
_DASHES = ("solid", "dash", "dot", "dashdot", "longdash")
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "cross", "star")
_PATTERNS = ("", "/", ".", "\\", "x", "-", "|")
MOST_CLASSES_SHOWN = 6
DOT_GRID = "dot grid"  # as a trace's "meta": its marks stand so close that they must shrink to fit


def literal(text: object, most: int = 40) -> str:
    """Return text that a chart shows as it is, with the middle cut out if it is long."""
    return _escaped(_shortened(" ".join(str(text).split()), most))


def literals(names: Sequence[object], most: int = 40, wrap: int = 0) -> list[str]:
    """Return names that stand side by side, on lines of `wrap` letters. None comes to look alike.

    >>> literals(["Spend in the first half, net", "Spend in the second half, net"], 16)
    ['…first half, net', '…second half, net']
    """
    whole = [" ".join(str(name).split()) for name in names]
    short = {name: _shortened(name, most) for name in whole}
    for look in [look for look, count in Counter(short.values()).items() if count > 1]:
        alike = [name for name in short if short[name] == look]
        words = zip(*(name.split(" ") for name in alike), strict=False)
        shared = next((n for n, same in enumerate(words) if len(set(same)) > 1), 0)
        ends = [f"{'…' * bool(shared)}{_shortened(n.split(' ', shared)[-1], most)}" for n in alike]
        is_clear = len({*ends} - {*short.values()}) == len(alike)
        short |= zip(alike, ends if is_clear else alike, strict=True)
    lines = (textwrap.wrap(short[name], wrap) if wrap else [short[name]] for name in whole)
    return ["<br>".join(map(_escaped, each)) for each in lines]


def plain(shown: str) -> str:
    """Return the text that a chart's label shows."""
    return html.unescape(shown.replace("<br>", " ").replace("<b>", "").replace("</b>", "")).strip()


def _shortened(text: str, most: int) -> str:
    return f"{text[: most * 2 // 3]}…{text[-(most // 3) :]}" if len(text) > most else text


def _escaped(text: str) -> str:
    # Entities also keep Plotly from reading %{y} as a template, or $x$ as mathematics.
    return html.escape(text, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def pale(colour: str) -> str:
    """Return a colour half way to white. Fading would turn it muddy on a dark page."""
    return f"#{bytes((part + 255) // 2 for part in bytes.fromhex(colour[1:])).hex()}"


@dataclass(frozen=True)
class Palette:
    """Each class's colour, with a dash, symbol and pattern so that colour is never the only cue."""

    classes: tuple[str, ...]
    order: tuple[int, ...]  # class numbers, from the one that takes the first colour
    column: Callable[[str], str] = str  # from a column's name in the file to the one to show
    target: str = ""

    @classmethod
    def of(cls, source: Study | Problem) -> "Palette":
        """Take a study, for the user's own names, or a problem, for the file's."""
        problem = source.problem if isinstance(source, Study) else source
        first, sizes = problem.usual_positive, problem.class_count
        order = tuple(sorted(range(len(sizes)), key=lambda c: (c != first, -sizes[c])))
        shown = source.words.column if isinstance(source, Study) else str
        return cls(source.classes, order, shown, shown(problem.framing.target))

    def beside(self, values: Iterable[object]) -> "Palette":
        """Name the target in a legend where a column's values, such as "yes", are classes too."""
        taken = {str(value).casefold() for value in values}
        if not self.target or taken.isdisjoint(map(str.casefold, self.classes)):
            return self
        return replace(self, classes=tuple(f"{self.target}: {name}" for name in self.classes))

    def shown(self, positive: int, most: int = MOST_CLASSES_SHOWN) -> list[int]:
        """Return as many classes as a chart can hold: the class of interest, then the largest."""
        return [positive, *(c for c in self.order if c != positive)][:most]

    def label(self, c: int) -> str:
        return self._labels[c]

    @cached_property
    def _labels(self) -> list[str]:
        return literals(self.classes, 28)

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


def named_axis(
    names: Sequence[object], most: int = 32, wrap: int = 0, **settings: Any
) -> dict[str, Any]:
    """Return an axis that shows these names at 0, 1, 2 ..., even if they repeat or are digits."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": literals(names, most, wrap)}
    return axis(**{"showgrid": False, "ticklabeloverflow": "allow", **ticks, **settings})


def rule(x: float, text: str = "", colour: str = MUTED, anchor: str = "center") -> dict[str, Any]:
    """Return a vertical line for a figure's `shapes`, with a label at its top."""
    label: dict[str, Any] = {
        "text": literal(text),
        "textposition": "end",
        "textangle": 0,
        "yanchor": "bottom",
    }
    label["xanchor"] = anchor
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
