"""Two columns as a plane, and what a model trained on those two alone decides across it."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from nbcore.arrays import Floats, Integers
from nbcore.encoding.encoder import Encoded, Encoder
from nbcore.encoding.features import Columns
from nbcore.evaluation import training
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.sampling import spread_over_classes
from nbcore.evaluation.study import Study
from nbcore.model.columns import MOST_NUMBER_LEVELS
from nbcore.model.recipe import Recipe
from nbcore.model.terms import Counted
from nbcore.tables.schema import Role

_STEPS, _DOTS = 70, 300


@dataclass(frozen=True, eq=False)
class MapAxis:
    name: str
    values: pd.Index  # at which the models are asked
    has_levels: bool  # if so, the values stand at 0, 1, 2 ...
    dots: Floats  # where the sampled rows stand

    @property
    def places(self) -> Floats:
        return np.arange(len(self.values), dtype=float) if self.has_levels else self.values.values


@dataclass(frozen=True, eq=False)
class Plane:
    problem: Problem  # narrowed to the two columns
    x: MapAxis
    y: MapAxis
    labels: Integers  # of the dots

    @property
    def key(self) -> Hashable:
        return self.problem.key, self.x.name, self.y.name

    def grid(self, encoder: Encoder) -> Encoded:
        """Return every point of the plane, line by line from the bottom."""
        points = pd.MultiIndex.from_product([self.y.values, self.x.values])
        return encoder.encode(Columns.of(points.to_frame(False, [self.y.name, self.x.name])))


def drawable(study: Study, names: Iterable[str]) -> list[str]:
    """Keep the columns that the model reads as numbers or as a few levels."""
    encoder = study.fitted.counted.encoder
    few = (c.name for c in encoder.categories if not c.part and len(c.levels) <= MOST_NUMBER_LEVELS)
    fit = {*encoder.numbers, *few}
    return [name for name in names if name in fit]


def plane(problem: Problem, x: str, y: str) -> Plane:
    roles = {name: problem.roles[name] for name in (x, y)}
    left_out = problem.framing.left_out | (problem.roles.keys() - roles.keys())
    pair = replace(problem, roles=roles, framing=replace(problem.framing, left_out=left_out))
    frame, labels = pair.features(pair.cases.rows), pair.cases.labels
    whole = np.flatnonzero(frame.notna().all(axis=1))
    dots = whole[spread_over_classes(labels[whole], head_start=20)[:_DOTS]]
    jitter = np.random.default_rng(0).uniform(-0.35, 0.35, (2, len(dots)))
    across, up = (_side(frame[n], roles[n], dots, j) for n, j in zip(roles, jitter, strict=True))
    return Plane(pair, across, up, labels[dots])


def count(plane: Plane, recipe: Recipe) -> tuple[Counted, Encoded]:
    """Return Naive Bayes on the plane's two columns, ready for any alpha, and the grid."""
    problem = plane.problem
    encoder, rows = training.encode_cases(problem, recipe)
    counted = training.count(encoder, len(problem.classes), recipe, rows, problem.cases)
    return counted, plane.grid(encoder)


def _side(column: pd.Series, role: Role, dots: Integers, jitter: Floats) -> MapAxis:
    name, sizes = str(column.name), column.value_counts()
    if role.is_amount and len(sizes) > MOST_NUMBER_LEVELS:
        x = column.to_numpy(np.float64, na_value=np.nan)
        low, high = np.nanquantile(x, [0.005, 0.995])
        ends = (low, high) if low < high else (np.nanmin(x), np.nanmax(x))
        return MapAxis(name, pd.Index(np.linspace(*ends, _STEPS)), False, x[dots])
    levels = sizes[sizes > 0].index[:MOST_NUMBER_LEVELS].sort_values()
    places = levels.get_indexer(pd.Index(column.iloc[dots]))
    return MapAxis(name, levels, True, np.where(places < 0, np.nan, places + jitter))
