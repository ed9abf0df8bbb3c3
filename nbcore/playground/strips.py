"""Each class's curve over its histogram, along one axis, with the handles that pull a bell."""

from typing import NamedTuple

import numpy as np

from nbcore.arrays import Floats
from nbcore.charts.base import COLOURS
from nbcore.live.canvas import Box, Canvas, text_width
from nbcore.playground.drawing import MOST_CLASSES, Drawing
from nbcore.playground.fit import BELLS, DrawnModel, Pull, Setup, spaced
from nbcore.playground.layout import StagePlan
from nbcore.playground.regions import SYMBOLS
from nbcore.playground.wording import factor

_BARS = 24, 16
_FEWEST_TO_SCALE = 10
_TALLEST = 0.9  # of the strip


class Handle(NamedTuple):
    bell: Pull
    side: int  # 0 at the mean, and -1 or 1 a standard deviation from it
    x: float
    y: float


def bells(setup: Setup, axis: int) -> list[Pull]:
    """Return the bells that can be pulled, as they now stand. It takes two points to have one."""
    drawing, pulled = setup.drawing, {p.label: p for p in setup.pulls if p.axis == axis}
    sizes = np.bincount(drawing.labels, minlength=MOST_CLASSES)
    return [
        pulled.get(c) or Pull(c, axis, float(mean[axis]), float(spread[axis]))
        for c, (mean, spread) in drawing.moments.items()
        if sizes[c] > 1 and setup.variant == BELLS
    ]


class Strip:
    def __init__(
        self, layout: StagePlan, axis: int, drawing: Drawing, fit: DrawnModel, fitted: DrawnModel
    ) -> None:
        """`fitted` is the model with no bell pulled. It sets the scale, which a pull must keep."""
        self.layout, self.axis, self.fit, self.fitted = layout, axis, fit, fitted
        side, n_bars = drawing.sheet.axes[axis], _BARS[axis]
        bars = np.minimum(drawing.cells[:, axis] * n_bars // side.steps, n_bars - 1)
        counts = np.bincount(drawing.labels * n_bars + bars, minlength=MOST_CLASSES * n_bars)
        counts = counts.reshape(MOST_CLASSES, n_bars)[drawing.present]
        self.edges, self.present = spaced(side.ends, n_bars + 1), drawing.present
        density = counts / counts.sum(axis=1, keepdims=True) / (self.edges[1] - self.edges[0])
        # A class of a few points has a needle for a bell, which must not flatten the rest.
        sizes = counts.sum(axis=1)
        tallest_bar = density[sizes >= min(_FEWEST_TO_SCALE, sizes.max())].max()
        tallest = float(fitted.curves[axis][1].max())
        if fit.setup.variant == BELLS:
            tallest = tallest_bar = min(max(tallest, 0.8 * tallest_bar), 1.3 * tallest_bar)
        self.bars = density * (_TALLEST / tallest_bar)  # other factors are not on its scale
        self.scale = _TALLEST / (tallest or 1)

    def handles(self) -> list[Handle]:
        along, curves = self.fit.curves[self.axis]
        found = []
        for bell in bells(self.fit.setup, self.axis):
            curve = curves[np.searchsorted(self.fit.classes, bell.label)]
            at = (bell.mean + bell.spread * np.array([0, 1, -1])).clip(along[0], along[-1])
            x, y = self._pixels(at, np.interp(at, along, curve))
            found += [
                Handle(bell, *h) for h in zip((0, 1, -1), x.tolist(), y.tolist(), strict=True)
            ]
        return found

    def draw(self, canvas: Canvas, held: tuple[int, int] | None) -> None:
        """`held` is the class and the axis of the bell that is in hand."""
        layout, axis = self.layout, self.axis
        # The classes stand side by side, since overlapping colours turn brown.
        width = 0.9 * (self.edges[1] - self.edges[0]) / len(self.present)
        for place, (c, bars) in enumerate(zip(self.present, self.bars, strict=True)):
            corners = self.edges[:-1, None] + width * (place + np.array([0, 0, 1, 1]))
            heights = np.minimum(bars, 1)[:, None] * [0, 1, 1, 0]
            canvas.line(*layout.on_strip(axis, corners, heights), fill=COLOURS[c], alpha=0.3)
        along, curves = self.fit.curves[axis]
        for c, curve, best in zip(
            self.fit.classes, curves, self.fitted.curves[axis][1], strict=True
        ):
            if any(pull[:2] == (c, axis) for pull in self.fit.setup.pulls):
                canvas.line(*self._pixels(along, best), stroke=COLOURS[c], width=1.2, dash=(3, 4))
            width = 4 if held == (c, axis) else 0.19 * layout.em
            canvas.line(*self._pixels(along, curve), stroke=COLOURS[c], width=width)
        for bell, side, x, y in self.handles():
            colour = COLOURS[bell.label]
            if side:
                canvas.marks(x, y, "circle", 3.5, fill="paper", stroke=colour, width=1.8)
            else:
                canvas.marks(x, y, SYMBOLS[bell.label], 6, fill=colour, stroke="paper", width=2)

    def mark(self, canvas: Canvas, value: float, log_heights: Floats) -> None:
        """Mark each class's height at the probe. The labels take turns on the two sides."""
        layout, em = self.layout, self.layout.em
        x, y = self._pixels(np.full(len(log_heights), value), np.exp(log_heights))
        taken: list[Box] = []
        for turn, i in enumerate(np.argsort(-log_heights)):
            colour, text, side = COLOURS[self.fit.classes[i]], factor(log_heights[i]), (-1) ** turn
            half = text_width(text, em) / 2 + 5
            across, down = (
                (side * (half + 7), -0.6 * em) if self.axis == 0 else (0, -side * 1.2 * em)
            )
            least = layout.box.right + half + 4 if self.axis else half
            at = min(max(x[i] + across, least), layout.width - half), max(y[i] + down, 0.7 * em)
            tag = Box(at[0] - half, at[1] - 0.65 * em, at[0] + half, at[1] + 0.65 * em)
            while any(_overlap(tag, other) for other in taken):
                step = side * -0.5 * em if self.axis else 0.5 * em
                tag = tag._replace(top=tag.top + step, bottom=tag.bottom + step)
            taken.append(tag)
            canvas.box(tag, 0.65 * em, fill="paper", stroke=colour, alpha=0.92)
            canvas.text(at[0], (tag.top + tag.bottom) / 2, text, 0.95 * em, weight=600)
            canvas.marks(x[i], y[i], "circle", 3.5, fill="ink", stroke=colour, width=2)

    def _pixels(self, along: Floats, heights: Floats) -> tuple[Floats, Floats]:
        return self.layout.on_strip(self.axis, along, np.minimum(heights * self.scale, 0.97))


def _overlap(one: Box, other: Box) -> bool:
    across = one.left < other.right and other.left < one.right
    return across and one.top < other.bottom and other.top < one.bottom
