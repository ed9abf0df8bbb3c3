"""The data that lessons teach with, and the short way from it to a model."""

from functools import cache

import pandas as pd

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
