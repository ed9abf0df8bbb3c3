"""The explorer's own model, counted on a drawing, and all that the picture asks of it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from nbcore.arrays import Floats, Integers
from nbcore.encoding.encoder import Encoded, Encoder
from nbcore.likelihoods.base import Smoothing
from nbcore.model import variants
from nbcore.model.model import Model
from nbcore.model.recipe import Recipe
from nbcore.playground.drawing import Drawing, Sheet

BELLS = "gaussian"
VARIANTS = (BELLS, "categorical", "bernoulli", "multinomial", "auto")
GRID = 90, 60
_CURVE = 160  # points


class Pull(NamedTuple):
    """A bell that was set by hand."""

    label: int
    axis: int
    mean: float
    spread: float


@dataclass(frozen=True)
class Setup:
    """All that decides the model. Undo goes back one of these."""

    drawing: Drawing
    scene: str | None = None  # the one that the drawing began as
    origin: Drawing | None = None  # what Reset brings back
    variant: str = BELLS
    alpha: float = 1.0
    var_smoothing: float = 1e-9
    prior: tuple[int, float] | None = None  # of one class; the others share the rest by their size
    pulls: tuple[Pull, ...] = ()


class Working(NamedTuple):
    """The calculation at one place, in logarithms. Each has an entry per class."""

    prior: Floats
    heights: Floats  # for x, and for y
    together: Floats  # what Auto adds for the two columns as a pair
    score: Floats
    chance: Floats  # not a logarithm


class DrawnModel:
    """Arrays have an entry for each class in `classes`, which are those that have points."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.sheet, self.classes = setup, setup.drawing.sheet, setup.drawing.present
        self.labels = np.searchsorted(self.classes, setup.drawing.labels)
        encoder = Encoder(tuple(axis.name for axis in self.sheet.axes))
        recipe = Recipe(setup.variant, binarize="auto")
        counted = variants.count(
            encoder, Encoded.of_numbers(_as_pulled(setup)), self.labels, len(self.classes), recipe
        )
        self.model = Model(counted, Smoothing(setup.alpha, setup.var_smoothing, self._priors()))

    @cached_property
    def plane(self) -> Floats:
        """Each class's log-probability on the sheet: classes by lines, top down, by places."""
        return self.log_proba(grid(self.sheet, *GRID)).T.reshape(-1, *GRID[::-1])

    @cached_property
    def curves(self) -> list[tuple[Floats, Floats]]:
        """For each axis, values along it and each class's factor at them."""
        x, y = (spaced(axis.ends, _CURVE) for axis in self.sheet.axes)
        return list(zip((x, y), np.exp(self._heights(x, y)), strict=True))

    @cached_property
    def log_likelihood(self) -> float:
        """How probable the points are, each under its own class's curves."""
        scores = self.model.scores(Encoded.of_numbers(self.setup.drawing.values))
        return float(scores[self.labels, np.arange(len(self.labels))].sum())

    def log_proba(self, values: Floats) -> Floats:
        return self.model.log_proba(self._asked(values))

    def picks(self, values: Floats) -> Integers:
        return self.classes[self.log_proba(values).argmax(axis=1)]

    def working(self, x: float, y: float) -> Working:
        place, prior = self._asked(np.array([[x, y]])), self.model.log_prior
        heights = self._heights(np.array([x]), np.array([y]))[:, :, 0]
        score = self.model.scores(place)[:, 0]
        apart = prior + heights.sum(axis=0)
        together = np.subtract(score, apart, out=np.zeros(len(score)), where=np.isfinite(apart))
        return Working(prior, heights, together, score, self.model.proba(place)[0])

    def _asked(self, values: Floats) -> Encoded:
        """A sheet may reach below 0, where a count cannot be. Such a place is read as 0."""
        return Encoded.of_numbers(
            np.maximum(values, 0) if self.setup.variant == "multinomial" else values
        )

    def _heights(self, x: Floats, y: Floats) -> Floats:
        """Score each column with the other left blank, which is no evidence."""
        alone = np.full((2, len(x), 2), np.nan)
        alone[0, :, 0], alone[1, :, 1] = x, y
        scores = (
            self.model.scores(self._asked(alone.reshape(-1, 2))) - self.model.log_prior[:, None]
        )
        return scores.reshape(len(self.classes), 2, -1).swapaxes(0, 1)

    def _priors(self) -> tuple[float, ...] | None:
        label, share = self.setup.prior or (-1, 0)
        if label not in self.classes or len(self.classes) < 2:
            return None
        others = np.bincount(self.labels) * (self.classes != label)
        return tuple(np.where(others, (1 - share) * others / others.sum(), share).tolist())


@lru_cache(maxsize=128)
def spaced(ends: tuple[float, float], count: int) -> Floats:
    return np.linspace(*ends, count)


def grid(sheet: Sheet, across: int, down: int) -> Floats:
    """Return places from edge to edge of the sheet, line by line from the top."""
    return _grid(sheet.x.ends, sheet.y.ends, across, down)


@lru_cache(maxsize=32)
def _grid(x: tuple[float, float], y: tuple[float, float], across: int, down: int) -> Floats:
    places = np.meshgrid(np.linspace(*x, across), np.linspace(*y, down)[::-1])
    return np.reshape(places, (2, -1)).T


def _as_pulled(setup: Setup) -> Floats:
    """Return stand-ins for the points, such that counting them gives the bells set by hand."""
    values = setup.drawing.values.copy()
    for pull in setup.pulls if setup.variant == BELLS else ():
        own = setup.drawing.labels == pull.label
        if (n := own.sum()) > 1:
            even = np.linspace(-1, 1, n)
            values[own, pull.axis] = pull.mean + pull.spread * even / even.std()
    return values
