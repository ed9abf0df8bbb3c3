"""Drawings to start from: eight synthetic ones, and any two columns of a data set."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.random import Generator

from nbcore.arrays import Floats
from nbcore.charts.base import Palette
from nbcore.errors import InputError
from nbcore.evaluation.problem import Problem
from nbcore.playground.drawing import LONGEST_NAME, MOST_CLASSES, MOST_LEVELS, Drawing, Ruler, Sheet
from nbcore.tables.schema import Role

MOST_ROWS = 600  # which leaves room to paint
_CENTRE = np.array([7.5, 5.0])


@dataclass(frozen=True)
class Scene:
    title: str
    challenge: str
    classes: Callable[[Generator], list[Floats]]

    @cached_property
    def drawing(self) -> Drawing:
        sheet, points = Sheet(), self.classes(np.random.default_rng(3))
        labels = np.repeat(np.arange(len(points)), list(map(len, points)))
        return Drawing(sheet, sheet.cells(np.vstack(points)), labels)


def _cloud(random: Generator, n: int, x: float, y: float, *spread: float) -> Floats:
    """Return points with just this mean and spread, none of them far out."""
    scatter = random.normal(size=(4 * n, 2))
    scatter = scatter[np.hypot(*scatter.T) < 2.5][:n]
    return (scatter - scatter.mean(axis=0)) / scatter.std(axis=0) * spread + [x, y]


def _streak(random: Generator, x: float, y: float) -> Floats:
    return _cloud(random, 90, 0, 0, 2.5, 0.24) @ [[0.83, 0.56], [-0.56, 0.83]] + [x, y]


def _squares(random: Generator, *corners: tuple[int, int]) -> Floats:
    board = np.vstack([random.uniform(0.04, 1, (60, 2)) * corner for corner in corners])
    return board * [6, 4.2] + _CENTRE


def _ring(random: Generator, n: int, radius: float) -> Floats:
    turn, reach = np.linspace(0, 2 * np.pi, n, endpoint=False), random.normal(radius, 0.28, n)
    return np.c_[np.cos(turn), np.sin(turn)] * reach[:, None] + _CENTRE


SCENES = {
    "clouds": Scene(
        "Two clouds",
        "Paint a few A points on the far side of B. Can you bend the border into a loop?",
        lambda r: [_cloud(r, 70, 5.2, 3.9, 1.5, 1.3), _cloud(r, 70, 9.8, 6.1, 1.5, 1.3)],
    ),
    "spreads": Scene(
        "Unequal spreads",
        "Why does the wide class win on both sides? Drag the probe across, and compare heights.",
        lambda r: [_cloud(r, 70, 6.3, 4.6, 0.8, 0.7), _cloud(r, 110, 8, 5, 2.9, 2)],
    ),
    "correlated": Scene(
        "Correlated columns",
        "The ovals cannot tilt: that is the naive part. Show the rivals. Which follows the slope?",
        lambda r: [_streak(r, 7.25, 5.4), _streak(r, 7.75, 4.6)],
    ),
    "chequerboard": Scene(
        "Chequerboard",
        "Each column alone says nothing. Can any variant still find the four squares?",
        lambda r: [_squares(r, (1, 1), (-1, -1)), _squares(r, (1, -1), (-1, 1))],
    ),
    "rings": Scene(
        "Rings",
        "No straight line could do this, and the means are the same. How do the bells manage?",
        lambda r: [_ring(r, 70, 1.3), _ring(r, 130, 3.8)],
    ),
    "outlier": Scene(
        "One outlier",
        "Move or erase the lone A in the corner. How much does one point stretch its bells?",
        lambda r: [
            np.r_[_cloud(r, 24, 4, 3.6, 0.6, 0.55), [[14, 9.2]]],
            _cloud(r, 40, 7.2, 4, 1.1, 1),
        ],
    ),
    "rare": Scene(
        "A rare class",
        "Raise the prior of A until it finds all 12. What does that cost B?",
        lambda r: [_cloud(r, 12, 9.4, 6, 1.3, 1.1), _cloud(r, 240, 6.6, 4.6, 2.2, 1.7)],
    ),
    "ten": Scene(
        "Ten points",
        "Move just one point. How far can you swing the border?",
        lambda r: [_cloud(r, 5, 5, 4, 1.3, 1.4), _cloud(r, 5, 10, 6, 1.5, 1.2)],
    ),
}
FIRST = next(iter(SCENES))


def drawable(problem: Problem, telling: Iterable[str]) -> list[str]:
    """Return the columns that can be an axis: numbers, then categories, the most telling first."""
    roles = {name: problem.roles[name] for name in telling if name in problem.roles} | problem.roles
    numbers = [name for name, role in roles.items() if role.is_amount]
    return numbers + [name for name, role in roles.items() if role in (Role.CATEGORY, Role.FLAG)]


def from_columns(problem: Problem, x: str, y: str, upload: str = "") -> Drawing:
    """Draw a random sample of the rows, from the classes that the charts colour first."""
    classes, random = Palette.of(problem).order[:MOST_CLASSES], np.random.default_rng(0)
    (across, x_levels), (up, y_levels) = (_places(problem, name, random) for name in (x, y))
    labels = pd.Index(classes).get_indexer(pd.Index(problem.labels))
    rows = np.flatnonzero((labels >= 0) & np.isfinite(across) & np.isfinite(up))
    if not len(rows):
        raise InputError(f"No row has a value in both “{x}” and “{y}”. Choose other columns.")
    if problem.weights is None:
        rows = np.sort(random.choice(rows, min(len(rows), MOST_ROWS), replace=False))
    else:
        weights = problem.weights[rows]
        rows = random.choice(rows, MOST_ROWS, p=weights / weights.sum())
    names = _short([x, y])
    spare = [name for name in "ABCDEFGH" if name not in problem.classes]
    sheet = Sheet(
        x=Ruler.around(names[0], across[rows], x_levels),
        y=Ruler.around(names[1], up[rows], y_levels),
        classes=_short([*(problem.classes[c] for c in classes), *spare][:MOST_CLASSES]),  # type: ignore[arg-type]
    )
    return Drawing(sheet, sheet.cells(np.c_[across[rows], up[rows]]), labels[rows], upload)


def _places(problem: Problem, name: str, random: Generator) -> tuple[Floats, tuple[str, ...]]:
    """Return a column's numbers, or else its commonest levels scattered around 0, 1, 2 ..."""
    column = problem.table.frame[name]
    if problem.roles[name].is_amount:
        return column.to_numpy(np.float64, na_value=np.nan), ()
    sizes = column.value_counts()
    levels = sizes[sizes > 0].index[:MOST_LEVELS].sort_values()
    places = levels.get_indexer(pd.Index(column))
    scattered = np.where(places < 0, np.nan, places + random.uniform(-0.3, 0.3, len(places)))
    return scattered, _short(list(map(str, levels)), 16)


def _short(names: list[str], most: int = LONGEST_NAME) -> tuple[str, ...]:
    """Cut names to a length that a link can carry, and keep them apart."""
    cut = [name if 0 < len(name) <= most else f"{name[: most - 4]}…" for name in names]
    return tuple(f"{n[: most - 3]} {i + 1}" if cut.count(n) > 1 else n for i, n in enumerate(cut))
