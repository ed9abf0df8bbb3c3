"""The map of what a model decides from two columns."""

import streamlit as st

from nbcore.arrays import Floats
from nbcore.charts import maps as charts
from nbcore.charts.base import Palette
from nbcore.encoding.encoder import Encoded
from nbcore.evaluation import maps, training
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.study import Study
from nbcore.model.model import Model
from nbcore.model.recipe import Recipe
from nbcore.model.terms import Counted
from pages.ui import controls, show, state
from pages.ui.cache import cached


def pick(study: Study) -> maps.Plane | None:
    """Offer the columns that can be drawn, the most telling first, or say why there is no map."""
    names = maps.drawable(study, state.telling_columns(study.problem).index)
    if len(names) < 2:
        show.info(
            "A map needs two columns that hold numbers or a few categories, and this model uses "
            f"{'only one' if names else 'none'}. Text, dates and long lists of categories do not "
            "fit on an axis."
        )
        return None
    with st.container(horizontal=True):
        shown = {name: study.words.column(name) for name in names}
        x = controls.select("Across", "map_x", shown, width=280)
        y = controls.select("Up", "map_y", {n: shown[n] for n in names if n != x}, width=280)
    chosen = plane(study.problem, x, y)
    if not len(chosen.labels):
        show.info(f"No row has both “{shown[x]}” and “{shown[y]}”. Choose another pair.")
        return None
    return chosen


def naive_bayes(study: Study, chosen: maps.Plane) -> Floats:
    counted, grid = _count(chosen, training.narrowed(study.recipe, set(chosen.problem.roles)))
    return Model(counted, study.smoothing).log_proba(grid)


def chart(
    study: Study, chosen: maps.Plane, log_proba: Floats, model: str, height: int = 440
) -> None:
    palette = Palette.of(study)
    figure = charts.plane(chosen, palette, palette.shown(study.positive), log_proba, height)
    show.chart(figure, alt=f"{model}: the class chosen at each point")


def explain(chosen: maps.Plane) -> None:
    n_dots = len(chosen.labels)
    some = ", with extra from any rare class" if n_dots < len(chosen.problem.scored) else ""
    show.note(
        "The colour is the class that a model trained on these two columns alone would pick; "
        f"deeper is surer. The dots are {n_dots} of the rows{some}."
    )


@cached("Placing the rows", entries=6)
def plane(problem: Problem, x: str, y: str) -> maps.Plane:
    return maps.plane(problem, x, y)


@cached("Drawing the map")
def _count(chosen: maps.Plane, recipe: Recipe) -> tuple[Counted, Encoded]:
    return maps.count(chosen, recipe)
