"""What a stroke does. Each tool is made at the press, and then led from pixel to pixel."""

from dataclasses import replace
from typing import Protocol

import numpy as np

from nbcore.arrays import Floats
from nbcore.playground.drawing import MOST_POINTS
from nbcore.playground.fit import Pull, Setup
from nbcore.playground.layout import StagePlan

ERASER = 22  # pixels, as are the rest
_SPRAY, _SPACING, _REACH, _CENTRE_REACH = 11, 9, 36, 14
_NARROWEST = 0.01  # a pulled bell's spread, as a share of its axis


class Stroke(Protocol):
    def to(self, setup: Setup, layout: StagePlan, pixel: Floats) -> Setup: ...


class Paint:
    """One point under the press, and then a spray at even steps, however fast the hand goes."""

    def __init__(self, label: int, random: np.random.Generator) -> None:
        self.label, self.random = label, random
        self.last: Floats | None = None

    def to(self, setup: Setup, layout: StagePlan, pixel: Floats) -> Setup:
        pixel = layout.on_sheet(pixel)
        if self.last is None:
            self.last, spray = pixel, pixel[None]
        elif steps := int((length := np.hypot(*(pixel - self.last))) // _SPACING):
            ahead = np.arange(1, min(steps, MOST_POINTS) + 1)[:, None] * (_SPACING / length)
            path = self.last + ahead * (pixel - self.last)
            self.last, spray = path[-1], path + self.random.normal(0, _SPRAY, path.shape)
        else:
            return setup
        return replace(setup, drawing=setup.drawing.plus(layout.values(spray), self.label))


class Erase:
    def __init__(self, pixel: Floats) -> None:
        self.last = pixel

    def to(self, setup: Setup, layout: StagePlan, pixel: Floats) -> Setup:
        way, apart = pixel - self.last, layout.pixels(setup.drawing.values) - self.last
        nearest = (apart @ way / (way @ way or 1)).clip(0, 1)[:, None] * way
        self.last = pixel
        return replace(
            setup, drawing=setup.drawing.without(np.hypot(*(apart - nearest).T) < ERASER)
        )


class Move:
    """Takes a whole class by its centre, or else the nearest point."""

    def __init__(self, setup: Setup, layout: StagePlan, pixel: Floats) -> None:
        self.drawing, self.start = setup.drawing, layout.values(pixel)
        apart = np.hypot(*(layout.pixels(self.drawing.values) - pixel).T)
        self.moved = apart < 0
        if apart.min(initial=np.inf) < _REACH:
            self.moved[apart.argmin()] = True
        for c, (mean, _) in self.drawing.moments.items():
            if np.hypot(*(layout.pixels(mean) - pixel)) < _CENTRE_REACH:
                self.moved = self.drawing.labels == c

    def to(self, setup: Setup, layout: StagePlan, pixel: Floats) -> Setup:
        by = layout.values(pixel) - self.start
        if not self.moved.any():
            return setup
        return replace(
            setup, drawing=self.drawing.shifted(self.moved, by) if by.any() else self.drawing
        )


class PullBell:
    """Slides a bell by its top (side 0), or widens it by a flank."""

    def __init__(self, bell: Pull, side: int, pixel: Floats) -> None:
        self.bell, self.side, self.start = bell, side, pixel

    def to(self, setup: Setup, layout: StagePlan, pixel: Floats) -> Setup:
        by = float((layout.values(pixel) - layout.values(self.start))[self.bell.axis])
        if not by:
            return setup
        return pulled(setup, self.bell, by * (self.side == 0), by * self.side)


def pulled(setup: Setup, bell: Pull, slide: float, widen: float) -> Setup:
    low, high = setup.drawing.sheet.axes[bell.axis].ends
    mean = min(max(bell.mean + slide, low), high)
    spread = min(max(bell.spread + widen, _NARROWEST * (high - low)), high - low)
    others = (pull for pull in setup.pulls if pull[:2] != bell[:2])
    return replace(setup, pulls=(*others, bell._replace(mean=mean, spread=spread)))
