"""Shapes in pixels, from the top left. A colour is a CSS colour, or "ink" or "paper"."""

import math
from base64 import b64encode
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nbcore.live.picture import Node, node

# Outlines around the origin, each with about the area of a circle of radius 1.
SYMBOLS = {
    "circle": "M1 0A1 1 0 0 0-1 0A1 1 0 0 0 1 0Z",
    "square": "M-.9-.9H.9V.9H-.9Z",
    "diamond": "M0-1.25L1.25 0L0 1.25L-1.25 0Z",
    "triangle-up": "M0-1.35L1.25 .9H-1.25Z",
    "cross": "M-.4-1.2H.4V-.4H1.2V.4H.4V1.2H-.4V.4H-1.2V-.4H-.4Z",
    "x": "M0-.55L.55-1.1L1.1-.55L.55 0L1.1 .55L.55 1.1L0 .55L-.55 1.1L-1.1 .55L-.55 0L-1.1-.55"
    "L-.55-1.1Z",
    "star": "M0-1.3L.35-.48L1.24-.4L.57 .19L.76 1.05L0 .6L-.76 1.05L-.57 .19L-1.24-.4L-.35-.48Z",
}
_LETTER_WIDTH = 0.52  # of the type size, on average
_FAR = 1e7  # pixels; an endless value is drawn this far off


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class Scale:
    """Values from `low` to `high`, laid on the pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: Any) -> Any:
        return self.start + (value - self.low) * ((self.end - self.start) / (self.high - self.low))

    def value_at(self, pixel: Any) -> Any:
        return self.low + (pixel - self.start) * ((self.high - self.low) / (self.end - self.start))

    def ticks(self, apart: float) -> list[float]:
        """Return round values that stand at least that many pixels apart.

        >>> Scale(0, 10, 0, 500).ticks(80)
        [0.0, 2.0, 4.0, 6.0, 8.0, 10.0]
        """
        low, high = sorted((self.low, self.high))
        step = round_step((high - low) * apart / max(abs(self.end - self.start), 2 * apart))
        first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
        return [float(f"{place * step:.15g}") for place in range(first, last + 1)]


class Canvas:
    """A list of shapes. Each may have a `stroke`, `width`, `dash`, `fill` and `alpha`."""

    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        self.shapes: list[dict[str, Any]] = []

    def line(self, x: ArrayLike, y: ArrayLike, **look: Any) -> None:
        """Join points. NaN leaves a gap."""
        self.shapes.append({"shape": "line", "points": _points(x, y), **look})

    def box(self, box: Box, radius: float = 0, **look: Any) -> None:
        left, top, right, bottom = map(float, box)
        place = left, top, right - left, bottom - top
        self.shapes.append({"shape": "box", "place": place, "radius": radius, **look})

    def marks(self, x: ArrayLike, y: ArrayLike, symbol: str, radius: float, **look: Any) -> None:
        shape = {"shape": "marks", "points": _points(x, y), "outline": SYMBOLS[symbol]}
        self.shapes.append(shape | {"radius": radius, **look})

    def text(self, x: float, y: float, text: str, size: float, **look: Any) -> None:
        """Write centred text. It may have `align`, `weight`, `angle`, and a `stroke` as a halo."""
        shape = {"shape": "text", "place": (float(x), float(y)), "text": text, "size": size}
        self.shapes.append(shape | {"fill": "ink", **look})

    def image(self, box: Box, pixels: NDArray[np.uint8], palette: NDArray[np.uint8]) -> None:
        """Stretch rows of pixels over a box. Each is the number of a palette's RGBA colour."""
        packed = {
            "columns": pixels.shape[1],
            "pixels": _packed(pixels),
            "palette": _packed(palette),
        }
        self.box(box, shape="image", **packed)

    def clip(self, box: Box | None = None, radius: float = 0) -> None:
        """Keep the later shapes inside a box, or let them go anywhere again."""
        self.box(box or Box(0, 0, self.width, self.height), radius, shape="clip")

    def node(self, look: str = "", **attributes: Any) -> Node:
        drawing = {"size": (self.width, self.height), "shapes": self.shapes}
        return node("canvas", look, drawing=drawing, **attributes)


def round_step(least: float) -> float:
    """Return the smallest of 1, 2 or 5 times a power of ten that is at least this.

    >>> round_step(0.013), round_step(500)
    (0.02, 500.0)
    """
    power = math.floor(math.log10(least))
    return next(step for m in (1, 2, 5, 10) if (step := float(f"{m}e{power}")) >= least)


def text_width(text: str, size: float) -> float:
    return len(text) * size * _LETTER_WIDTH


def fitted(text: str, size: float, room: float) -> str:
    """Return the text, with its middle cut out if it would not fit in that many pixels."""
    most = max(3, int(room / (size * _LETTER_WIDTH)))
    if len(text) <= most:
        return text
    return f"{text[: most * 2 // 3]}…{text[len(text) - (most - 1) // 3 :]}"


def _points(x: ArrayLike, y: ArrayLike) -> str:
    pairs = np.minimum(np.maximum(np.concatenate((x, y), axis=None, dtype=float), -_FAR), _FAR)
    return _packed(pairs.reshape(2, -1).T.astype("<f4", order="C"))


def _packed(array: NDArray[Any]) -> str:
    return b64encode(array.tobytes()).decode()
