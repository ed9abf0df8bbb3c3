"""How many cases should we act on, and what does that save?"""

import numpy as np
import streamlit as st

from nbcore.decision import advice
from nbcore.decision.plan import OUTCOMES, Plan
from nbcore.wording import counted
from pages.ui import controls, decision, notices, show, testing
from pages.ui.cache import cached

VIEWS = {"money": "Money", "thousand": "Out of 1,000", "reach": "Reach", "what-if": "What if"}
MOST_ROWS = 100
what_if = cached("Trying other inputs")(advice.what_if)


def show_outcomes(plan: Plan) -> None:
    counts = dict(zip(OUTCOMES, np.bincount(plan.outcomes, minlength=4).tolist(), strict=True))
    opened = st.pills(
        f"The {len(plan.rows):,} rows tested. Pick a group to see its rows.",
        OUTCOMES,
        format_func=lambda name: f"{name}: {counts[name]:,}",
        key="outcome",
    )
    if opened and counts[opened]:
        places = np.flatnonzero(plan.outcomes == OUTCOMES.index(opened))[:MOST_ROWS]
        decision.show_rows(plan, places, alt="The rows of this group")
        show.note(f"The top {counted(len(places), 'row')}. The Export page lists them all.")


plan = decision.current_plan()

show.title(plan.study.words.say("How many {rows} should we act on?"))
show.verdict(advice.verdict(plan))
with st.container():  # it holds the warnings' place, so that the controls keep the focus
    notices.tested(plan.study)
    if assumed := advice.placeholders(plan.policy()):
        show.warning(assumed)
    questions = st.container()
if not show.presenting():
    decision.cost_controls(plan)

with st.container(horizontal=True, vertical_alignment="center"):
    view = controls.segments("View", "decide_view", VIEWS, label_visibility="collapsed")
    decision.back_to_recommended(plan)
decision.threshold_dial(plan, view)
if view == "thousand":
    show_outcomes(plan)
elif view == "what-if":
    show.say("The recommended plan, with one input at a time halved or doubled.")
    show.table(what_if(plan), alt="The plan under other inputs")

if show.presenting() and (costs := show.folded("Change the costs")).open:
    with costs:
        decision.cost_controls(plan)
for caveat in advice.caveats(plan):
    show.info(caveat)
if (working := show.folded("How this was worked out")).open:
    with working:
        show.say(f"{plan.policy().rule} {advice.assumptions(plan.policy())}")
        show.say(
            "The recommended threshold is where acting brings in just what it costs. It was not "
            "tuned to flatter the result. "
            f"Ranges are 95% intervals. {advice.two_numbers(plan.policy())}"
        )
st.page_link("export.py", label="Get the ranked list and the report", icon=":material/download:")
with questions:
    testing.open_questions(plan.study)
