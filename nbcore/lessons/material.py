"""The data that lessons teach with, and the short way from it to a model."""

from functools import cache

import numpy as np
import pandas as pd

from nbcore.arrays import Matrix
from nbcore.encoding.encoder import Encoded
from nbcore.evaluation.problem import Framing, Problem, pose
from nbcore.model.recipe import Recipe
from nbcore.samples import SAMPLES
from nbcore.tables.reader import ReadOptions, table_from_frame
from nbcore.tables.schema import Role

TEXTBOOK = Recipe("mixed")  # a bell per number and a table per category


@cache
def sample_problem(key: str) -> Problem:
    sample = SAMPLES[key]
    return pose(table_from_frame(sample.load(), sample.title), Framing(sample.target))


def numbers_problem(frame: pd.DataFrame, target: str) -> Problem:
    """Pose a problem in which every other column is a number, even one that holds only 0 and 1."""
    types = tuple((name, Role.NUMBER) for name in frame.columns if name != target)
    return pose(table_from_frame(frame, target, ReadOptions(types=types)), Framing(target))


def number_rows(values: Matrix) -> Encoded:
    """Return rows of numbers as a model takes them. NaN is a blank."""
    values = np.asarray(values, np.float64)
    return Encoded(values, np.zeros((len(values), 0), np.int8), ())
