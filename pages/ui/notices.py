"""Lines that several pages owe their reader about what a result rests on."""

from collections import defaultdict

import streamlit as st

from nbcore.checks import diagnostics
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.study import Study
from nbcore.model.recipe import VARIANTS
from nbcore.wording import listing
from pages.ui import controls, show
from pages.ui.cache import cached


def sample(problem: Problem) -> None:
    """Say if the scores come from a sample, and offer every row."""
    if not problem.is_sampled:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        show.note(
            f"Scores are measured on a random {len(problem.scored):,} of the "
            f"{problem.n_labelled:,} rows."
        )
        controls.button(
            "Use all rows", {"all_rows": True}, type="tertiary", icon=":material/select_all:"
        )


def leak(problem: Problem) -> None:
    if warning := cached("Looking for leaks")(diagnostics.leak_warning)(problem):
        show.warning(f"{warning} The Checks page can leave it out.")


def left_out(study: Study) -> None:
    """Say which columns the variant cannot use."""
    by_reason = defaultdict(list)
    for name, why in study.fitted.left_out.items():
        by_reason[why].append(f"“{name}”")
    for why, names in by_reason.items():
        show.info(f"{VARIANTS[study.recipe.variant]} leaves out {listing(names, 6)}. {why}")
