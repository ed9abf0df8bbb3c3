"""The settings that every explorer page shares."""

from contextlib import suppress

import streamlit as st

from nbcore.errors import InputError
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.tuning import ALPHAS, VARIANCE_SMOOTHINGS
from nbcore.model.recipe import VARIANTS
from nbcore.project import saved
from nbcore.wording import counted, listing, number
from pages.ui import controls, files, memory, room, show, sources, state

ABOUT_VARIANTS = {
    "auto": "The best curve per column, weighted. It may pair columns, so is not strictly naive.",
    "mixed": "A bell per number and a table per category.",
    "gaussian": "A bell per number.",
    "multinomial": "Numbers and words as counts.",
    "bernoulli": "Numbers and words as yes or no.",
    "categorical": "A table per column.",
}


def draw(page: str) -> None:
    """Draw as many controls as the data allows. The page itself reports what is wrong."""
    data_set_control()
    model, own = st.sidebar.container(), st.sidebar.container()
    with own:  # first, so that they work while the model trains
        with st.container(horizontal=True, gap="xsmall"):
            _undo_and_save()
        room.draw()
    with suppress(InputError), model:
        _model_controls(page)


def data_set_control() -> None:
    key, titles = sources.chosen(), sources.titles()
    if key not in titles:
        titles = {key: "Choose one"} | titles
    with st.sidebar:
        controls.select("Data set", memory.DATA, titles, key)


def target_control() -> str:
    return controls.select(
        "Target",
        "target",
        list(state.table().frame.columns),
        state.usual_target(),
        help="The column to predict.",
    )


def alpha_acts(problem: Problem) -> bool:
    terms = state.fitted(problem, state.recipe()).counted.terms
    return any(term.weight and term.likelihood.uses_alpha for term in terms)


def smoothing_control(acts: bool) -> None:
    if acts:
        about = "Imagined rows added to every count, so that a value never seen is not impossible."
        controls.steps("Alpha", "alpha", ALPHAS, 1.0, format_func=number, help=about)
        return
    controls.steps(
        "Variance smoothing",
        "var_smoothing",
        VARIANCE_SMOOTHINGS,
        VARIANCE_SMOOTHINGS[0],
        format_func=number,
        help="Widens every bell by this share of its column's variance.",
    )
    show.note("Alpha smooths counts, so it does nothing to a model that has only bells.")


def _undo_and_save() -> None:
    controls.action(
        "Undo",
        memory.undo,
        icon=":material/undo:",
        disabled=not memory.history().earlier,
        help="Take back the last change.",
        key="undo",
    )
    source, project = sources.current(), state.spelled_out()
    st.download_button(
        "Save project",
        lambda: sources.to_saved(source, project).to_bytes(),
        files.stem(source.name) + saved.SUFFIX,
        "application/zip",
        help="One file with the data and every choice. Drop it on the Data page to come back.",
        icon=":material/save:",
        on_click="ignore",
    )


def _model_controls(page: str) -> None:
    framing = state.framing()
    if page != "data":  # it has its own
        target_control()
        if framing.target_cuts:
            cuts = listing([number(cut, 6) for cut in framing.target_cuts])
            show.note(f"A number, cut into classes at {cuts}. The Data page can change that.")
    problem = state.problem()
    controls.select(
        "Class of interest",
        "positive",
        problem.classes,
        state.usual_positive(problem),
        help="The outcome that you want to find.",
    )
    variant = controls.select("Variant", "variant", VARIANTS, state.usual_variant())
    textbook = "" if variant == "auto" else " Textbook model: probabilities are uncalibrated."
    if line := (ABOUT_VARIANTS[variant] * (not show.presenting()) + textbook).strip():
        show.note(line)
    if curves := len(state.recipe().likelihoods):
        show.note(f"Chosen by hand, on the Distributions page: {counted(curves, 'curve')}.")
    if page not in ("data", "tune"):  # one shows no model, and the other has its own slider
        smoothing_control(alpha_acts(problem))
    if state.project().priors:
        show.note("The priors are set by hand, on the Tune page.")
