"""Lines that several pages owe their reader about what a result rests on."""

from collections import defaultdict

import streamlit as st

from nbcore.checks import leaks
from nbcore.evaluation.design import wording
from nbcore.evaluation.study import Study
from nbcore.model.recipe import VARIANTS
from nbcore.wording import listing
from pages.ui import controls, show
from pages.ui.cache import cached

_MOST_NAMED = 6
_leaks = cached("Looking for leaks")(leaks.leaks)


def tested(study: Study) -> None:
    """Stand beside every score: how it was tested, and any reason not to believe it."""
    problem, words = study.problem, study.words
    with st.container():  # it holds the warnings' place, so that later controls keep the focus
        leak(study)
        for snag in wording.snags(problem, words):
            show.warning(snag)
        with st.container(horizontal=True, vertical_alignment="center"):
            show.note(wording.how_tested(problem, words))
            if problem.is_sampled and not problem.framing.all_rows:
                controls.button(
                    "Use all rows",
                    {"all_rows": True},
                    type="tertiary",
                    icon=":material/select_all:",
                )


def leak(study: Study) -> None:
    if warning := leak_warning(study):
        show.warning(f"{warning} The Checks page can leave it out.")


def leak_warning(study: Study) -> str:
    return leaks.warning_about([study.words.column(each.column) for each in _leaks(study.problem)])


def left_out(study: Study) -> None:
    """Say which columns the variant cannot use."""
    by_reason = defaultdict(list)
    for name, why in study.fitted.left_out.items():
        by_reason[why].append(f"“{study.words.column(name)}”")
    for why, names in by_reason.items():
        rest = " The Data page lists them all." * (len(names) > _MOST_NAMED)
        variant = VARIANTS[study.recipe.variant]
        show.info(f"{variant} leaves out {listing(names, _MOST_NAMED)}. {why}{rest}")
