"""The view "Where naive is wrong"."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nbcore.charts import pair_tiles as charts
from nbcore.charts.base import Palette
from nbcore.evaluation import pair_grids, summary
from nbcore.evaluation.metrics import OutOfFold
from nbcore.evaluation.study import Study
from nbcore.wording import counted, percent
from pages.ui import controls, notices, show, state
from pages.ui.cache import cached


def view(current: Study, answer: DeltaGenerator) -> None:
    study = _with_pairs(current)
    encoder = study.fitted.counted.encoder
    pairs = {" × ".join(pair.names(encoder)): pair for pair in study.fitted.counted.pairs}
    if not pairs:
        with answer:
            show.verdict("No two columns clearly matter together here, so Auto stays naive.")
        show.note(
            "Naive Bayes adds up one push per column. Auto looked for two columns that tell more "
            "together than apart, and none predicted unseen rows clearly better. Text is not tried."
        )
        if current.is_calibrated:
            _switch(current)
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = {k: " × ".join(map(study.words.column, p.names(encoder))) for k, p in pairs.items()}
        chosen = controls.select("Pair, largest gain first", "pair", names, width=480)
        _switch(current)
    grid = _grid(study, list(pairs).index(chosen))
    with answer:
        show.verdict(grid.sentence(study))
    _pictures(study, grid)
    _gains(study, grid, pairs[chosen].share, len(pairs))


def _with_pairs(study: Study) -> Study:
    """Return Auto with pairs at the data's own priors, to hold against the true shares."""
    problem, recipe = study.problem, replace(study.recipe, variant="auto", pairs=True)
    smoothing = replace(study.smoothing, priors=None)
    results = state.fitted(problem, recipe), state.folded(problem, recipe)
    result = state.out_of_fold(problem, recipe, smoothing)
    return Study(problem, recipe, smoothing, study.positive, study.words, *results, result)


def _without_pairs(study: Study) -> OutOfFold:
    return state.out_of_fold(study.problem, replace(study.recipe, pairs=False), study.smoothing)


@cached("Comparing with independence", entries=12)
def _grid(study: Study, place: int) -> pair_grids.PairGrid:
    return pair_grids.grid(study, study.fitted.counted.pairs[place], _without_pairs(study))


def _switch(study: Study) -> None:
    if study.is_calibrated:
        about = "Off, Auto is strictly Naive Bayes: one push per column."
        controls.toggle("Let Auto use pairs", "pairs", True, help=about)
    else:
        controls.button("Use Auto, which mends this", {"variant": "auto", "pairs": True})


def _pictures(study: Study, grid: pair_grids.PairGrid) -> None:
    palette, (left, right) = Palette.of(study), st.columns(2)
    with left:
        show.heading("What independence predicts")
        show.chart(charts.tiles(grid, grid.naive, palette), alt="What independence predicts")
    with right:
        show.heading("What happened")
        show.chart(charts.tiles(grid, grid.happened, palette, grid.naive), alt="What happened")
    show.note(
        study.words.say(
            "A tile shows the share of its {rows} that {fate}. ▲ and ▼ mark gaps that are larger "
            "than luck, and a tile with under {few} {rows} is left empty.",
            fate=grid.fate(study),
            few=pair_grids.FEWEST_ROWS,
        )
    )


def _gains(study: Study, grid: pair_grids.PairGrid, share: float, n: int) -> None:
    show.heading("What mending it gains")
    at, metric = grid.worst, "auc" if len(study.classes) == 2 else "accuracy"
    before = (
        f"{percent(grid.naive[at])} without pairs, and {percent(grid.happened[at])} in fact, "
        f"among {grid.rows[at]:,.0f} {study.words.rows}."
    )
    tile = "Predicted in the framed tile", percent(grid.mended[at]), before
    scores = summary.beside(study, _without_pairs(study), (metric, "log_loss"), "without pairs")
    show.figures(tile, *scores)
    own = f" This one brings about {percent(share)} of the gain." if n > 1 else ""
    show.say(
        f"Auto finds {counted(n, 'pair')} here, each mended by a small table of corrections.{own} "
        "With pairs it is no longer strictly naive, but every answer is still an exact sum."
    )
    notices.tested(study)
