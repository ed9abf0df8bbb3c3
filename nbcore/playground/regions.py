"""The shading and the border, from each class's log-probability on a grid."""

import numpy as np

from nbcore.arrays import Floats, Integers
from nbcore.charts.base import COLOURS
from nbcore.live.canvas import Box, Canvas
from nbcore.playground.drawing import MOST_CLASSES, Drawing

SYMBOLS = "circle", "square", "diamond", "triangle-up"
_DEPTHS = 256 // MOST_CLASSES  # of each colour, up to a quarter opaque
_PALETTE = np.array(
    [[*bytes.fromhex(c[1:]), depth] for c in COLOURS[:MOST_CLASSES] for depth in range(_DEPTHS)],
    np.uint8,
)
_FLOOR = -1e4  # stands in for a veto's minus infinity


def shade(
    canvas: Canvas, box: Box, plane: Floats, classes: Integers, width: float, smooth: bool
) -> None:
    """Colour each place for its likeliest class, the deeper the surer, and draw the border."""
    best, second = plane[0], np.full(plane.shape[1:], -np.inf)
    winner = np.zeros(best.shape, np.intp)
    for c in range(1, len(plane)):  # several times quicker than sorting so short an axis
        winner[plane[c] > best] = c
        best, second = np.maximum(best, plane[c]), np.maximum(second, np.minimum(best, plane[c]))
    depth = (_DEPTHS - 1) * (np.exp(best) - np.exp(np.maximum(second, -30))).clip(0)
    pixels = (_DEPTHS * classes[winner] + depth).astype(np.uint8)
    across = (box.right - box.left) / (winner.shape[1] - 1)
    down = (box.bottom - box.top) / (winner.shape[0] - 1)
    reach = np.array([-across, -down, across, down]) / 2  # a place is the middle of its pixel
    canvas.image(Box(*(box + reach).tolist()), pixels, _PALETTE)
    x, y = border(plane, winner, smooth)
    canvas.line(box.left + across * x, box.top + down * y, stroke="ink", width=width)


def border(plane: Floats, winner: Integers, smooth: bool) -> tuple[Floats, Floats]:
    """Return the strokes that part the winners, in steps of the grid, with NaN between strokes.

    The border crosses a line of the grid where the two classes' scores meet, or halfway for a
    model that moves in steps. Each crossing is joined to the middle of those around its square.
    """
    columns, crossings, squares = winner.shape[1], [], []
    for down, across in (0, 1), (1, 0):
        after = winner[down:, across:]
        i, j = np.nonzero(winner[: after.shape[0], : after.shape[1]] != after)
        share = np.full(len(i), 0.5)
        if smooth:
            pair = np.array([winner[i, j], after[i, j]])
            here, there = (
                np.maximum(plane[pair, i + d * down, j + d * across], _FLOOR) for d in (0, 1)
            )
            lead = here[0] - here[1]
            share = lead / np.maximum(lead + there[1] - there[0], 1e-300)
        crossings += [np.array([j + across * share, i + down * share])] * 2
        square = (i + 1) * (columns + 1) + j + 1
        squares += [square, square - across * (columns + 1) - down]
    (x, y), square = np.hstack(crossings), np.concatenate(squares)
    sizes = np.bincount(square)[square]
    x, y = (np.array([v, np.bincount(square, v)[square] / sizes, v * np.nan]).T for v in (x, y))
    return x, y


def dots(canvas: Canvas, x: Floats, y: Floats, labels: Integers, radius: float) -> None:
    """Draw the points, with the largest class underneath."""
    sizes = np.bincount(labels)
    edge = {"stroke": "paper", "width": 1} if radius > 2.5 else {}
    for c in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]:
        own = labels == c
        canvas.marks(x[own], y[own], SYMBOLS[c], radius, fill=COLOURS[c], **edge)


def small_dots(canvas: Canvas, drawing: Drawing, radius: float) -> None:
    """Draw the points on a canvas that is all sheet."""
    shares = drawing.cells / [axis.steps for axis in drawing.sheet.axes]
    x, y = shares[:, 0] * canvas.width, (1 - shares[:, 1]) * canvas.height
    dots(canvas, x, y, drawing.labels, radius)
