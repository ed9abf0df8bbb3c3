"""The data that lessons teach with, and the short way from it to a model."""

from functools import cache

import numpy as np
import pandas as pd

from nbcore.arrays import Matrix
from nbcore.encoding.encoder import Encoded
from nbcore.evaluation import training
from nbcore.evaluation.problem import Framing, Problem, pose
from nbcore.evaluation.study import Story, Study
from nbcore.likelihoods.base import Smoothing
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


def study_of(problem: Problem, recipe: Recipe) -> Study:
    smoothing, positive = Smoothing(), problem.usual_positive
    folded = training.fold(problem, recipe)
    results = training.fit(problem, recipe), folded, folded.out_of_fold(smoothing)
    return Study(problem, recipe, smoothing, positive, Story.of(problem, positive), *results)


def number_rows(values: Matrix) -> Encoded:
    """Return rows of numbers as a model takes them. NaN is a blank."""
    values = np.asarray(values, np.float64)
    return Encoded(values, np.zeros((len(values), 0), np.int8), ())
