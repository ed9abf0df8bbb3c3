"""Points of up to four classes. They stand on a fine lattice, so a link holds them exactly."""

import math
from base64 import b64decode, urlsafe_b64encode
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from nbcore.arrays import Flags, Floats, Integers
from nbcore.errors import InputError
from nbcore.live.canvas import round_step

MOST_POINTS = 1000  # 4 kB in an address, where nginx allows 8
MOST_CLASSES, MOST_LEVELS, LONGEST_NAME, _LONGEST_TEXT = 4, 12, 60, 20_000
_STEPS = 2**11 - 1  # two places and a class then fit in three bytes
Name = Annotated[str, Field(min_length=1, max_length=LONGEST_NAME)]


class Ruler(BaseModel, frozen=True):
    """The values (first + 0, 1, 2 ... steps) × step."""

    name: Name
    first: Annotated[int, Field(ge=-(10**13), le=10**13)] = 0
    step: Annotated[float, Field(ge=1e-60, le=1e60)] = 0.01
    steps: Annotated[int, Field(ge=10, le=_STEPS)] = 1000
    levels: Annotated[tuple[Name, ...], Field(max_length=MOST_LEVELS)] = ()  # at 0, 1, 2 ...

    @classmethod
    def around(cls, name: str, values: Floats, levels: tuple[str, ...] = ()) -> Self:
        """Return an axis with a round step, and room to paint on both sides of the values."""
        low, high = float(values.min()), float(values.max())
        size = max(abs(low), abs(high))
        if size > 1e50 or 0 < size < 1e-40:
            raise InputError(f"The numbers in “{name}” are too large or too small to draw.")
        margin = max(0.1 * (high - low) or 0.5 * size or 1, 1e-9 * size)
        step = round_step((high - low + 2 * margin) / (_STEPS - 2))
        first, last = math.floor((low - margin) / step), math.ceil((high + margin) / step)
        return cls(name=name, first=first, step=step, steps=last - first, levels=levels)

    @property
    def ends(self) -> tuple[float, float]:
        return self.first * self.step, (self.first + self.steps) * self.step

    def values(self, cells: Integers) -> Floats:
        decimals = max(0, -math.floor(math.log10(self.step)))
        return np.round((self.first + cells) * self.step, decimals)

    def cells(self, values: Floats) -> Integers:
        return np.rint(values / self.step - self.first).clip(0, self.steps).astype(np.int64)


class Sheet(BaseModel, frozen=True):
    """What a drawing is drawn on."""

    x: Ruler = Ruler(name="x", steps=1500)
    y: Ruler = Ruler(name="y")
    classes: tuple[Name, Name, Name, Name] = ("A", "B", "C", "D")

    @property
    def axes(self) -> tuple[Ruler, Ruler]:
        return self.x, self.y

    def cells(self, values: Floats) -> Integers:
        return np.c_[self.x.cells(values[:, 0]), self.y.cells(values[:, 1])]

    def values(self, cells: Integers) -> Floats:
        return np.array([self.x.values(cells[:, 0]), self.y.values(cells[:, 1])]).T


@dataclass(frozen=True, eq=False)
class Drawing:
    sheet: Sheet
    cells: Integers  # points by axes
    labels: Integers
    upload: str = ""  # the key of the upload that it was made from, if any

    @cached_property
    def values(self) -> Floats:
        return self.sheet.values(self.cells)

    @cached_property
    def present(self) -> Integers:
        """The classes that have points."""
        return np.flatnonzero(np.bincount(self.labels, minlength=MOST_CLASSES))

    @cached_property
    def moments(self) -> dict[int, tuple[Floats, Floats]]:
        """Each class's means and standard deviations."""
        members = {int(c): self.values.T.compress(self.labels == c, axis=1) for c in self.present}
        return {c: (own.mean(axis=1), own.std(axis=1)) for c, own in members.items()}

    def plus(self, values: Floats, label: int) -> Self:
        """Add as many of these points as there is room for."""
        if not len(new := self.sheet.cells(values)[: MOST_POINTS - len(self.labels)]):
            return self
        labels = np.r_[self.labels, np.full(len(new), label)]
        return replace(self, cells=np.r_[self.cells, new], labels=labels)

    def without(self, gone: Flags) -> Self:
        if not gone.any():
            return self
        return replace(self, cells=self.cells[~gone], labels=self.labels[~gone])

    def shifted(self, moved: Flags, by: Floats) -> Self:
        """Move some points together, as far as they all stay on the sheet."""
        cells, axes = self.cells.copy(), self.sheet.axes
        room = -cells[moved].min(axis=0), [a.steps for a in axes] - cells[moved].max(axis=0)
        cells[moved] += np.rint(by / [a.step for a in axes]).clip(*room).astype(np.int64)
        return replace(self, cells=cells)

    def table(self) -> pd.DataFrame:
        names = [axis.name for axis in self.sheet.axes]
        target = next(name for name in ("Class", "Label", "Group") if name not in names)
        classes = np.array(self.sheet.classes)[self.labels]
        return pd.DataFrame(self.values, columns=names).assign(**{target: classes})

    def packed(self) -> str:
        """Return the drawing as text that an address can hold."""
        packed = (self.cells[:, 0] << 13 | self.cells[:, 1] << 2 | self.labels).astype(">u4")
        points = packed.view(np.uint8).reshape(-1, 4)[:, 1:].tobytes()
        sheet = self.sheet.model_dump_json(exclude_defaults=True).encode()
        return ".".join(urlsafe_b64encode(part).decode().rstrip("=") for part in (sheet, points))

    @classmethod
    def unpacked(cls, text: str, upload: str = "") -> Self:
        try:
            head, body = (
                b64decode(part + "=" * (-len(part) % 4), "-_", validate=True)
                for part in text[:_LONGEST_TEXT].split(".")
            )
            sheet = Sheet.model_validate_json(head)
            packed = np.frombuffer(body, np.uint8).reshape(-1, 3) @ np.array([2**16, 2**8, 1])
            cells = np.c_[packed >> 13, packed >> 2 & _STEPS]
            fits = len(cells) <= MOST_POINTS and (cells <= [a.steps for a in sheet.axes]).all()
            distinct = sheet.x.name != sheet.y.name and len(set(sheet.classes)) == MOST_CLASSES
            if fits and distinct:
                return cls(sheet, cells, packed & 3, upload)
        except ValueError:
            pass
        raise InputError("The drawing in this link is damaged. Ask for the whole link again.")
