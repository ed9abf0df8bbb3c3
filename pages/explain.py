"""Why does this case get this score?"""

import pandas as pd
import streamlit as st

from nbcore.charts import columns, decisions
from nbcore.charts.base import Palette
from nbcore.decision import advice, case_wording, cases, reasons
from nbcore.wording import number
from pages.ui import blackboard, controls, decision, notices, show, state, views
from pages.ui import case as editing
from pages.ui.cache import cached

FIRST_FIELDS, MOST_FIELDS = 6, 100
importance = cached("Weighing the columns")(reasons.importance)


def show_bells(case: cases.Case) -> None:
    curved = [name for name in ranked if columns.has_bells(study, name)][:3]
    if not curved:
        show.note("This model draws no curves: it has only tables, counts and words.")
        return
    show.note("The dotted line is this case.")
    for column, name in zip(st.columns(len(curved)), curved, strict=True):
        value = case.values[name].iloc[0]
        lines = [] if pd.isna(value) else [(float(value), number(value))]
        shown = Palette.of(study.problem).shown(study.positive)
        with column:
            views.column_chart(
                study, name, shown if against is None else [study.positive, against], lines
            )


def show_log_odds(case: cases.Case) -> None:
    """Auto weighs its columns, so it adds log-odds where the textbook multiplies."""
    show.table(case_wording.arithmetic(case), alt="Each step in log-odds")
    show.note(
        "Probability = 1 / (1 + exp(−log-odds)). A tested row is scored by the model that was "
        "trained without it, even when edited; a new case, by the one trained on all. "
        f"{advice.two_numbers(plan.policy())}"
    )


plan = decision.current_plan()
study, label = plan.study, plan.study.classes[plan.study.positive]
# The fields keep their places whatever alpha does, so this order must not depend on it.
ranked = [name for name in state.telling_columns(study.problem).index if name in study.parts]
ranked += [name for name in study.parts if name not in ranked]
ranked.sort(key=lambda name: not study.parts[name].term.weight)
editable = list(dict.fromkeys(study.parts[name].column for name in ranked))

show.title("Why this score?")
row, wanted = editing.pick(plan)
edits = editing.edits_to(study, row)
values = cases.values_of(study.problem, row, edits)
lead = st.container()
picture, form = st.columns([5, 3], gap="medium")

with form:
    st.markdown("**Change a value to see what it does**")
    against = None
    if len(study.classes) > 2:
        labels = study.problem.classes
        others = {name: study.classes[c] for c, name in enumerate(labels) if c != study.positive}
        rival = controls.select("Against", "against", {"": "All other classes"} | others)
        against = labels.index(rival) if rival else None
    case = cases.Case(plan, row, values, against)
    with st.container(horizontal=True):
        editing.fields(case, editable[:FIRST_FIELDS])
    if len(editable) > FIRST_FIELDS and (more := show.folded("More columns")).open:
        with more, st.container(horizontal=True):
            editing.fields(case, editable[FIRST_FIELDS:MOST_FIELDS])
    if edits:
        controls.button("Undo my changes", {"edits": None}, type="tertiary", icon=":material/undo:")

with lead:
    show.verdict(case_wording.sentence(case, wanted))
with picture:
    for name, part in study.parts.items():
        if part.term.source == "words" and (pieces := case.reading(name)):
            editing.show_words(pieces, label)
    last = plan.policy().calibration.name if against is None else "Between these two"
    title = study.words.say("Chance that this {row} {outcome_of_one}")
    show.chart(
        decisions.waterfall(case.steps(), last, title, show.presenting()),
        alt="From the prior to this case",
    )
    if notes := case_wording.notes(case):
        show.note(" ".join(notes))
is_marked = bool(editing.marks(plan)[1][row]) if plan.costs.capacity and row is not None else None
show.figures(*case_wording.figures(case, bool(edits), is_marked))
notices.tested(study)
notices.left_out(study)

if (bells := show.folded("Where this case stands on the curves")).open:
    with bells:
        show_bells(case)
if (overall := show.folded("Which columns matter most overall")).open:
    with overall:
        show.chart(
            decisions.importance(importance(study, against), study.words),
            alt="Each column's usual push",
        )
if (working := show.folded("The arithmetic")).open:
    with working:
        (show_log_odds if study.is_calibrated else blackboard.draw)(case)
