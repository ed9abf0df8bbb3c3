"""Where things stand on the large canvas: the sheet, and a strip of bells along two sides."""

from typing import Any

import numpy as np

from nbcore.arrays import Floats
from nbcore.live.canvas import Box, Scale, text_width
from nbcore.playground.drawing import Ruler, Sheet
from nbcore.wording import number

_GAP = 8  # between the sheet and its bells


class StagePlan:
    def __init__(self, sheet: Sheet, size: tuple[int, int], font: float) -> None:
        self.sheet, self.em = sheet, 0.8 * font
        self.width, self.height = width, height = max(size[0], 12 * font), max(size[1], 12 * font)
        self.strip = float(np.clip(0.21 * min(width, height), 3.2 * font, 9 * font))
        self.y = Scale(*sheet.y.ends, height - 2.9 * self.em, self.strip + _GAP)
        self.y_ticks = _ticks(sheet.y, self.y, 3.5 * self.em)
        widest = max((text_width(text, self.em) for _, text in self.y_ticks), default=0)
        self.tick_room = min(widest, width / 6)
        left = self.tick_room + 2 * self.em
        self.x = Scale(*sheet.x.ends, left, width - self.strip - _GAP)
        longest = max(len(number(end, 4)) for end in sheet.x.ends)
        self.x_ticks = _ticks(sheet.x, self.x, max(3.5, 0.7 * longest) * self.em)
        self.box = Box(left, self.y.end, self.x.end, self.y.start)
        self.scales = self.x, self.y

    def pixels(self, values: Floats) -> Floats:
        return np.array([self.x(values[..., 0]), self.y(values[..., 1])]).T

    def values(self, pixels: Floats) -> Floats:
        return np.array([self.x.value_at(pixels[..., 0]), self.y.value_at(pixels[..., 1])]).T

    def on_sheet(self, pixels: Floats) -> Floats:
        """Return the nearest pixels that lie on the sheet."""
        return np.clip(pixels, self.box[:2], self.box[2:])

    def on_strip(self, axis: int, value: Any, share: Any) -> tuple[Any, Any]:
        """Return the pixel at a value on an axis, and at this share of its strip's height."""
        rise = _GAP / 2 + share * (self.strip - _GAP / 2)
        if axis == 0:
            return self.x(value), self.box.top - rise
        return self.box.right + rise, self.y(value)

    def strip_at(self, x: float, y: float) -> int | None:
        """Return the axis whose bells stand under a pixel, if any."""
        if y < self.box.top - _GAP / 2:
            return 0
        return 1 if x > self.box.right + _GAP / 2 else None


def _ticks(axis: Ruler, scale: Scale, apart: float) -> list[tuple[float, str]]:
    if axis.levels:
        return [(float(place), name) for place, name in enumerate(axis.levels)]
    return [(value, number(value, 13)) for value in scale.ticks(apart)]
