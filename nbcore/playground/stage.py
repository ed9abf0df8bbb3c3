"""The large canvas: the shading, the border, the points, the bells and the probe."""

import numpy as np

from nbcore.arrays import Flags
from nbcore.charts.base import COLOURS
from nbcore.live.canvas import Canvas, fitted
from nbcore.playground import regions, strips, tools
from nbcore.playground.board import MOVE, Board
from nbcore.playground.fit import BELLS, DrawnModel, Working
from nbcore.playground.layout import StagePlan
from nbcore.wording import percent

_CORNER, _PHONE = 10, 480  # pixels
_TURN = np.linspace(0, 2 * np.pi, 65)
_COSINES, _SINES = np.cos(_TURN), np.sin(_TURN)
_ALONG_ARC = np.linspace(0, 1, 24)


def draw(
    board: Board,
    layout: StagePlan,
    fits: tuple[DrawnModel, DrawnModel] | None,
    wrong: Flags,
    at: Working | None,
) -> Canvas:
    canvas, drawing, box = Canvas(layout.width, layout.height), board.setup.drawing, layout.box
    _axes(canvas, layout)
    canvas.clip(box, _CORNER)
    if fits and len(fits[0].classes) > 1:
        is_smooth = fits[0].setup.variant in (BELLS, "multinomial")
        regions.shade(canvas, box, fits[0].plane, fits[0].classes, 0.16 * layout.em, is_smooth)
    _ovals(canvas, board, layout)
    canvas.clip()
    canvas.box(box, _CORNER, stroke="ink", alpha=0.22)

    x, y = layout.pixels(drawing.values).T
    crowding = np.sqrt((box.right - box.left) * (box.bottom - box.top) / (len(x) + 1))
    radius = min(max(0.11 * float(crowding), 0.25 * layout.em), 0.55 * layout.em)
    ink = min(max(25 / int(wrong.sum() + 1), 0.25), 0.85)  # many dark rings would make a blot
    canvas.marks(x[wrong], y[wrong], "circle", radius + 2.6, stroke="ink", width=1.2, alpha=ink)
    regions.dots(canvas, x, y, drawing.labels, radius)
    if not len(x):
        middle = (box.left + box.right) / 2, (box.top + box.bottom) / 2
        canvas.text(*middle, "Press and drag to paint", 1.5 * layout.em, alpha=0.6)
    if board.tool == MOVE:
        for c, (mean, _) in drawing.moments.items():
            across, up = layout.pixels(mean)
            canvas.marks(across, up, "circle", 11, fill="paper", stroke=COLOURS[c], width=2.5)
            canvas.marks(across, up, "cross", 5, fill=COLOURS[c])
    if isinstance(board.stroke, tools.Erase):
        across, up = board.stroke.last
        canvas.marks(across, up, "circle", tools.ERASER, stroke="ink", dash=(3, 3))
    if fits and len(fits[0].classes) > 1 and layout.width < _PHONE:  # the score is out of sight
        corner = (box.right + layout.width) / 2 + 4, box.top / 2
        canvas.text(
            *corner,
            percent(1 - wrong.mean(), 1),
            min(0.3 * layout.strip, 2 * layout.em),
            weight=600,
        )
        canvas.text(corner[0], corner[1] + 1.5 * layout.em, "right", layout.em, alpha=0.7)
    if fits and at:
        _probe(canvas, board, layout, fits, at)
    return canvas


def _axes(canvas: Canvas, layout: StagePlan) -> None:
    box, em, sheet = layout.box, layout.em, layout.sheet
    room = (box.right - box.left) / max(len(layout.x_ticks), 1)
    for value, text in layout.x_ticks:
        x, shown = layout.x(value), fitted(text, em, room) if sheet.x.levels else text
        canvas.text(x, box.bottom + 0.9 * em, shown, em, alpha=0.7)
    for value, text in layout.y_ticks:
        y, shown = layout.y(value), fitted(text, em, layout.tick_room + 1)
        canvas.text(box.left - 6, y, shown, em, align="right", alpha=0.7)
    across, up = (box.left + box.right) / 2, (box.top + box.bottom) / 2
    canvas.text(across, box.bottom + 2.2 * em, fitted(sheet.x.name, em, 2 * across), em, weight=600)
    name = fitted(sheet.y.name, em, box.bottom - box.top)
    canvas.text(0.6 * em, up, name, em, weight=600, angle=-90 * (len(name) > 1))


def _ovals(canvas: Canvas, board: Board, layout: StagePlan) -> None:
    """Draw where each class's two bells put it: one and two standard deviations out."""
    for across, up in zip(*(strips.bells(board.setup, axis) for axis in (0, 1)), strict=True):
        x, y = layout.x(across.mean), layout.y(up.mean)
        wide, high = layout.x(across.mean + across.spread) - x, layout.y(up.mean + up.spread) - y
        for reach, alpha in (1, 0.9), (2, 0.5):
            oval = x + reach * wide * _COSINES, y + reach * high * _SINES
            canvas.line(*oval, stroke=COLOURS[across.label], width=1.3, alpha=alpha)


def _probe(
    canvas: Canvas,
    board: Board,
    layout: StagePlan,
    fits: tuple[DrawnModel, DrawnModel],
    at: Working,
) -> None:
    box, values = layout.box, board.probe_values
    x, y = layout.pixels(values)
    reach = [x, x, np.nan, box.left, layout.width], [box.bottom, 2, np.nan, y, y]
    canvas.line(*reach, stroke="ink", dash=(2, 5), alpha=0.6)
    for axis in 0, 1:
        strip = strips.Strip(layout, axis, board.setup.drawing, *fits)
        strip.draw(canvas, board.bell)
        strip.mark(canvas, values[axis], at.heights[axis])
    # The probe is a ring that the classes share by their chances.
    canvas.marks(x, y, "circle", 13, fill="paper", stroke="ink", width=1.5)
    ends = np.cumsum(at.chance)
    for c, start, end in zip(fits[0].classes, ends - at.chance, ends, strict=True):
        turn = 2 * np.pi * (start + (end - start) * _ALONG_ARC)
        slice_ = np.append(x + 10.5 * np.sin(turn), x), np.append(y - 10.5 * np.cos(turn), y)
        canvas.line(*slice_, fill=COLOURS[c])
    canvas.marks(x, y, "circle", 4.5, fill="ink" if board.is_pen_down else "paper")
