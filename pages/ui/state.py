"""From the project to the table, the problem and the study that pages show.

Each step takes the current project, or another one, such as that with a fix not yet applied.
"""

from dataclasses import fields, replace
from typing import Any

import pandas as pd

from nbcore.errors import InputError
from nbcore.evaluation import problem as posing
from nbcore.evaluation import telling, training
from nbcore.evaluation.design.choice import AUTO, ROW_ORDER
from nbcore.evaluation.folds import Folded
from nbcore.evaluation.metrics import OutOfFold
from nbcore.evaluation.phrasing import Phrasing, usual_words
from nbcore.evaluation.problem import Framing, Problem, pose
from nbcore.evaluation.study import Study
from nbcore.likelihoods.base import Smoothing
from nbcore.model.recipe import Recipe
from nbcore.own_words import OwnWords
from nbcore.project.project import Project
from nbcore.tables.reader import ReadOptions, Table
from nbcore.tables.targets import suggest_target
from pages.ui import memory, sources
from pages.ui.cache import cached
from pages.ui.memory import change, project

_OF_THE_TEST = ("group", "time", "weight")
_BY_COLUMN = ("types", "left_out", "likelihoods", "cuts", "column_names")


def settle() -> None:
    """Put in force the settings of the target and the class that are in use, chosen or guessed."""
    names = table().schema.roles
    memory.amend(project().for_target(target()))
    for setting in _BY_COLUMN:
        if any(name not in names for name in project().get(setting)):
            memory.reject(setting)
    posed = problem()
    memory.amend(project().for_class(posed.classes[positive(posed)]))
    for setting in _OF_THE_TEST:
        if getattr(posed.framing, setting) != project().get(setting):
            memory.reject(setting)


def spelled_out() -> Project:
    """Return the project with its guesses as choices, so that other data asks the same question."""
    now = project()
    try:
        posed = problem()
    except InputError:
        return now
    guesses = {
        "target": posed.framing.target,
        "target_cuts": posed.framing.target_cuts,
        "positive": posed.classes[positive(posed)],
        "variant": recipe().variant,
    }
    return now.model_copy(update=guesses)


def table(of: Project | None = None) -> Table:
    options = (of or project()).reading
    whole = _untyped(options)
    types = tuple((name, role) for name, role in options.types if name in whole.frame)
    return sources.current().content.read(replace(options, types=types)) if types else whole


def retype(name: str, role: str, **also: Any) -> None:
    """Change a column's type. If it cannot be read that way, raise and keep the earlier type."""
    changes = project().with_entry("types", name, role) | also
    table(project().changed(**changes))
    change(**changes)


def usual_target() -> str:
    """Return the guess. It ignores the chosen types, so that retyping cannot move it."""
    sample = sources.current().sample
    return sample.target if sample else _suggested_target(_untyped(project().reading))


def target(of: Project | None = None) -> str:
    chosen = (of or project()).target
    return chosen if chosen is not None and chosen in table(of).frame else usual_target()


def usual_variant() -> str:
    sample = sources.current().sample
    return sample.variant if sample else "auto"


def framing(of: Project | None = None) -> Framing:
    of, data, name = of or project(), table(of), target(of)
    cuts: tuple[float, ...] = ()  # one class per value
    if data.schema.roles[name].is_amount:
        cuts = _usual_cuts(data, name) if of.target_cuts is None else of.target_cuts
    own: dict[str, Any] = {"target": name, "target_cuts": cuts, "left_out": frozenset(of.left_out)}
    usable = {*data.frame, None, ROW_ORDER} - {name}
    own |= {setting: AUTO for setting in _OF_THE_TEST if of.get(setting) not in usable}
    return Framing(**_shared_with(Framing, of) | own)


def problem(of: Project | None = None) -> Problem:
    return problem_of(table(of), framing(of))


def recipe(of: Project | None = None) -> Recipe:
    of = of or project()
    own: dict[str, Any] = {
        "variant": of.variant or usual_variant(),
        "likelihoods": tuple(sorted(of.likelihoods.items())),
        "cuts": tuple(sorted(of.cuts.items())),
        "binarize": "auto",
    }
    numbers = {name for name, role in problem(of).roles.items() if role.is_amount}
    return training.narrowed(Recipe(**_shared_with(Recipe, of) | own), numbers)


def smoothing(problem: Problem, of: Project | None = None) -> Smoothing:
    of, priors = of or project(), None
    if of.priors == "equal":
        priors = (1 / len(problem.classes),) * len(problem.classes)
    elif of.priors is not None:
        priors = problem.priors_with(positive(problem, of), of.priors)
    return Smoothing(of.alpha, of.var_smoothing, priors)


def usual_positive(problem: Problem) -> str:
    sample = sources.current().sample
    known = sample is not None and sample.positive in problem.classes
    return sample.positive if sample and known else problem.classes[problem.usual_positive]


def positive(problem: Problem, of: Project | None = None) -> int:
    label = (of or project()).positive
    return problem.classes.index(label if label in problem.classes else usual_positive(problem))


def result(of: Project) -> tuple[OutOfFold, int]:
    """Return another project's cross-validated result, and the class of interest's number in it."""
    posed = problem(of)
    return out_of_fold(posed, recipe(of), smoothing(posed, of)), positive(posed, of)


def own_words(problem: Problem) -> OwnWords:
    """Return the words as typed, or else a built-in set's."""
    of, usual = project(), usual_words(problem, positive(problem), sources.current().sample)
    names = tuple(of.column_names.items()), tuple(of.class_names.items())
    outcome, action = of.outcome_word or usual.outcome, of.action_word or usual.action
    return OwnWords(of.row_word or usual.row, outcome, action, *names)


def phrasing(problem: Problem) -> Phrasing:
    return Phrasing.of(problem, positive(problem), sources.current().sample, own_words(problem))


def current_study() -> Study:
    posed, wished = problem(), recipe()
    smoothed, of_interest = smoothing(posed), positive(posed)
    words = phrasing(posed)
    results = fitted(posed, wished), folded(posed, wished), out_of_fold(posed, wished, smoothed)
    return Study(posed, wished, smoothed, of_interest, words, *results)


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
    return telling.telling_columns(problem)


def _untyped(options: ReadOptions) -> Table:
    return sources.current().content.read(replace(options, types=()))


def _shared_with(kind: type, of: Project) -> dict[str, Any]:
    """Return the project's settings that are also fields of this dataclass."""
    return {f.name: getattr(of, f.name) for f in fields(kind) if f.name in Project.model_fields}


@cached("Looking for a target")
def _suggested_target(data: Table) -> str:
    return suggest_target(data)


needs_cuts = cached("Looking at the target")(posing.needs_cuts)
_usual_cuts = cached("Looking at the target")(posing.usual_cuts)


@cached("Preparing the rows")
def problem_of(data: Table, framing: Framing) -> Problem:
    return pose(data, framing)
