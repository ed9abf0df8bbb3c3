"""The comparison under the project's settings. Rivals ignore alpha and the variant, so run once."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from nbcore.arrays import Floats
from nbcore.comparison import contest, details, learning, rivals
from nbcore.comparison.contest import Comparison, SetUp
from nbcore.comparison.entries import Entry
from nbcore.comparison.rivals import Rival
from nbcore.decision.savings import Saving
from nbcore.errors import InputError
from nbcore.evaluation import training
from nbcore.evaluation.maps import Plane
from nbcore.evaluation.metrics import METRICS, OutOfFold
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.study import Study, headline_metric
from nbcore.evaluation.yardstick import Yardstick
from nbcore.project.pins import is_current
from nbcore.project.settings import SAVING, Pin
from pages.ui import decision, state
from pages.ui.cache import cached

FIELDS = {rivals.LOGISTIC: "logistic_c", rivals.TREE: "tree_depth", rivals.KNN: "neighbours"}
_DOING = "Tuning and testing the rivals"

cost = cached("Timing the models", entries=10)(details.cost)
counts_by_size = cached("Training on more and more rows")(learning.of_naive_bayes)


def comparison(study: Study, with_pins: bool = False) -> Comparison:
    project = state.project()
    others = [pin for pin in project.pins if not is_current(pin, project, study.recipe.variant)]
    pinned = filter(None, map(set_up, others if with_pins else ()))
    return _compared(study, *_rules(study), *pinned)


def deferred(study: Study) -> Callable[[], Comparison]:
    """Return the same comparison for a download, which cannot read the settings when it runs."""
    return partial(_compared, study, *_rules(study))


def yardstick(study: Study) -> Yardstick:
    chosen = state.project().deciding_metric
    if chosen == SAVING:
        return Saving.of(decision.current_plan())
    return Yardstick(METRICS[chosen] if chosen else headline_metric(study.problem))


def money() -> Saving | None:
    """Return the saving as a score, once the costs are the user's own."""
    with suppress(InputError):
        plan = decision.current_plan()
        return None if plan.costs.are_placeholders else Saving.of(plan)
    return None


def set_up(pin: Pin) -> SetUp | None:
    """Return None if the pin cannot be used on today's columns."""
    with suppress(InputError):
        project = state.project().changed(**dict(pin.settings))
        problem, recipe = state.problem(project), state.recipe(project)
        _layout(problem, recipe)
        return SetUp(pin.name, problem, recipe, state.smoothing(problem, project))
    return None


def _rules(study: Study) -> tuple[Yardstick, tuple[Rival, ...], bool]:
    project = state.project()
    by_hand = tuple(Rival(name, value) for name, f in FIELDS.items() if (value := project.get(f)))
    return yardstick(study), by_hand, project.slow_rivals


@cached(_DOING)
def _compared(
    study: Study, stick: Yardstick, by_hand: tuple[Rival, ...], all_rows: bool, *pinned: SetUp
) -> Comparison:
    return contest.compare(study, stick, by_hand, pinned, all_rows, cached(_DOING, entries=15))


@cached("Training a rival on more and more rows", entries=6)
def lessons(problem: Problem, entry: Entry) -> list[OutOfFold]:
    return learning.of_rival(problem, rivals.encode(problem)[1], entry)


@cached("Drawing a rival's map", entries=6)
def decisions(plane: Plane, entry: Entry) -> Floats:
    encoder, rows = rivals.encode(plane.problem)
    model = entry.train(rows, plane.problem.cases, len(plane.problem.classes))
    return model.log_proba(plane.grid(encoder))


_layout = cached("Laying out the columns", entries=12)(training.layout_of)
