"""Build a study without the app."""

from nbcore.evaluation.phrasing import Phrasing
from nbcore.evaluation.problem import Framing, pose
from nbcore.evaluation.study import Study
from nbcore.likelihoods.base import Smoothing
from nbcore.model.recipe import Recipe
from nbcore.samples import SAMPLES
from nbcore.tables.reader import table_from_frame


def study_of(data="customers", target=None, variant="auto", alpha=1.0, **framing):
    """Take a built-in set's key, or a DataFrame and its target."""
    sample = SAMPLES[data] if isinstance(data, str) else None
    table = table_from_frame(sample.load() if sample else data, "test")
    problem = pose(table, Framing(target or sample.target, **framing))
    recipe, smoothing = Recipe(variant, binarize="auto"), Smoothing(alpha)
    positive = problem.usual_positive
    return Study.of(problem, recipe, smoothing, positive, Phrasing.of(problem, positive, sample))
