"""From a visitor's settings to the table, the problem and the study that pages show."""

from typing import Any

import pandas as pd

from nbcore.errors import InputError
from nbcore.evaluation import summary, training
from nbcore.evaluation.folds import Folded
from nbcore.evaluation.metrics import OutOfFold
from nbcore.evaluation.problem import Framing, Problem, pose
from nbcore.evaluation.study import Story, Study
from nbcore.evaluation.tuning import ALPHAS, VARIANCE_SMOOTHINGS
from nbcore.likelihoods.base import Smoothing
from nbcore.likelihoods.words import WEIGHTINGS
from nbcore.model.recipe import NUMBER_KINDS, VARIANTS, Recipe
from nbcore.tables.reader import ReadOptions, Table
from nbcore.tables.schema import Role
from nbcore.tables.targets import as_classes, suggest_cuts, suggest_target
from pages.ui import sources
from pages.ui.cache import cached
from pages.ui.memory import recall, remember

READING = ("sheet", "header_row", "separator", "decimal", "encoding", "day_first")
MOST_BINS = 50
_MOST_UNCUT_VALUES = 10


def reading() -> dict[str, Any]:
    """Return the reading options that the visitor chose, with None for those left to a guess."""
    is_upload = sources.current().sample is None
    return {name: recall(name, None, lambda _: True) for name in READING if is_upload}


def table() -> Table:
    source, guesses = sources.current(), reading()
    whole = _read(source, ReadOptions(**guesses))
    types: dict[str, str] = recall("types", {}, lambda types: all(map(Role, types.values())))
    retyped = tuple((name, Role(role)) for name, role in types.items() if name in whole.frame)
    return _read(source, ReadOptions(**guesses, types=retyped)) if retyped else whole


def retype(name: str, role: str) -> None:
    """Change a column's type. If it cannot be read that way, raise and keep the earlier type."""
    earlier = {column: kind.value for column, kind in table().options.types}
    remember("types", earlier | {name: role})
    try:
        table()
    except InputError:
        remember("types", earlier or None)
        raise
    remember("likelihoods", None)


def usual_target() -> str:
    sample = sources.current().sample
    return sample.target if sample else _suggested_target(table().options)


def usual_variant() -> str:
    sample = sources.current().sample
    return sample.variant if sample else "auto"


def framing() -> Framing:
    data = table()
    target = recall("target", usual_target(), lambda name: name in data.schema.roles)
    cuts: list[float] = []  # one class per value
    if data.schema.roles[target].is_amount:
        cuts = recall(
            "target_cuts",
            list(_usual_cuts(data.options, target)),
            lambda cuts: isinstance(cuts, list) and all(abs(c) >= 0 for c in cuts),
        )
    return Framing(
        target,
        tuple(cuts),
        frozenset(recall("left_out", [], lambda names: all(isinstance(n, str) for n in names))),
        recall("smallest_class", 1),
        recall("all_rows", False),
    )


def problem() -> Problem:
    return problem_of(framing())


def problem_of(framing: Framing) -> Problem:
    return _pose(table().options, framing)


def chosen_likelihoods() -> dict[str, str]:
    return recall("likelihoods", {}, lambda kinds: set(kinds.values()) <= set(NUMBER_KINDS))


def recipe() -> Recipe:
    kinds = chosen_likelihoods()
    cuts: dict[str, float] = recall(
        "cuts", {}, lambda cuts: all(abs(cut) >= 0 for cut in cuts.values())
    )
    wished = Recipe(
        recall("variant", usual_variant(), lambda variant: variant in VARIANTS),
        likelihoods=tuple(sorted(kinds.items())),
        bins=recall("bins", 10, lambda bins: isinstance(bins, int) and 2 <= bins <= MOST_BINS),
        binarize="auto",
        cuts=tuple(sorted(cuts.items())),
        weighting=recall("weighting", None, lambda name: name in WEIGHTINGS),
        stop_words=recall("stop_words", False),
        word_pairs=recall("word_pairs", False),
    )
    numbers = {name for name, role in problem().roles.items() if role.is_amount}
    return training.narrowed(wished, numbers)


def smoothing(problem: Problem) -> Smoothing:
    """Return the smoothing. "priors" is "equal", or the share of the class of interest."""
    wish, priors = recall("priors", None, lambda p: p == "equal" or 0 < p < 1), None
    if wish == "equal":
        priors = (1 / len(problem.classes),) * len(problem.classes)
    elif wish is not None:
        priors = problem.priors_with(positive(problem), wish)
    return Smoothing(
        float(recall("alpha", 1.0, lambda alpha: alpha in ALPHAS)),
        recall("var_smoothing", VARIANCE_SMOOTHINGS[0], lambda value: value in VARIANCE_SMOOTHINGS),
        priors,
    )


def usual_positive(problem: Problem) -> str:
    sample = sources.current().sample
    known = sample is not None and sample.positive in problem.classes
    return sample.positive if sample and known else problem.classes[problem.usual_positive]


def positive(problem: Problem) -> int:
    label = recall("positive", usual_positive(problem), lambda label: label in problem.classes)
    return problem.classes.index(label)


def current_study() -> Study:
    posed, wished = problem(), recipe()
    smoothed, of_interest = smoothing(posed), positive(posed)
    story = Story.of(posed, of_interest, sources.current().sample)
    results = fitted(posed, wished), folded(posed, wished), out_of_fold(posed, wished, smoothed)
    return Study(posed, wished, smoothed, of_interest, story, *results)


@cached("Training the model", entries=2)
def fitted(problem: Problem, recipe: Recipe) -> training.Fitted:
    return training.fit(problem, recipe)


@cached("Testing the model on unseen rows", entries=8)
def folded(problem: Problem, recipe: Recipe) -> Folded[Any]:
    return training.fold(problem, recipe)


@cached("Scoring", entries=10)
def out_of_fold(problem: Problem, recipe: Recipe, smoothing: Smoothing) -> OutOfFold:
    """Return the result under any settings, such as another variant or a fix not yet applied."""
    return folded(problem, recipe).out_of_fold(smoothing)


@cached("Ranking the columns")
def telling_columns(problem: Problem) -> pd.Series:
    return summary.telling_columns(problem)


@cached("Reading the file", entries=2)
def _read(source: sources.Source, options: ReadOptions) -> Table:
    return source.read(options)


@cached("Looking for a target")
def _suggested_target(_options: ReadOptions) -> str:
    return suggest_target(table())


@cached("Looking at the target")
def needs_cuts(_options: ReadOptions, target: str) -> bool:
    """Whether a number has too many values for each to be a class."""
    try:
        as_classes(table().frame[target])
    except InputError:
        return True
    return False


@cached("Looking at the target")
def _usual_cuts(options: ReadOptions, target: str) -> tuple[float, ...]:
    """Cut a number with many values in two, so that choosing it simply works."""
    values = table().frame[target]
    is_cut = values.nunique() > _MOST_UNCUT_VALUES or needs_cuts(options, target)
    return suggest_cuts(values) if is_cut else ()


@cached("Preparing the rows")
def _pose(_options: ReadOptions, framing: Framing) -> Problem:
    return pose(table(), framing)
