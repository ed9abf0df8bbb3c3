"""Build a study without the app."""

from nbcore.evaluation import training
from nbcore.evaluation.problem import Framing, pose
from nbcore.evaluation.study import Story, Study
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
    positive, folded = problem.usual_positive, training.fold(problem, recipe)
    results = training.fit(problem, recipe), folded, folded.out_of_fold(smoothing)
    return Study(
        problem, recipe, smoothing, positive, Story.of(problem, positive, sample), *results
    )
