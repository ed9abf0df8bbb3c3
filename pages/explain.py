"""Why does this case get this score?"""

import pandas as pd
import streamlit as st

from nbcore.charts import decisions
from nbcore.charts.base import Palette
from nbcore.decision import advice, cases, reasons
from nbcore.evaluation import densities
from nbcore.wording import number
from pages.ui import case as editing
from pages.ui import controls, decision, notices, show, state, views
from pages.ui.cache import cached

FIRST_FIELDS, MOST_FIELDS = 6, 100
importance = cached("Weighing the columns")(reasons.importance)


def show_bells(case: cases.Case) -> None:
    curved = [name for name in ranked if study.parts[name].likelihood.kind in densities.CURVED][:3]
    if not curved:
        show.note("This model draws no curves: it has only tables, counts and words.")
        return
    show.note("The dotted line is this case.")
    for column, name in zip(st.columns(len(curved)), curved, strict=True):
        value = case.values[name].iloc[0]
        marks = [] if pd.isna(value) else [(float(value), number(value))]
        shown = Palette.of(study.problem).shown(study.positive)
        with column:
            views.column_chart(
                study, name, shown if against is None else [study.positive, against], marks
            )


plan = decision.current_plan()
study, label = plan.study, plan.study.classes[plan.study.positive]
# The fields keep their places whatever alpha does, so this order must not depend on it.
ranked = [name for name in state.telling_columns(study.problem).index if name in study.parts]
ranked += [name for name in study.parts if name not in ranked]
ranked.sort(key=lambda name: not study.parts[name].term.weight)
columns = list(dict.fromkeys(study.parts[name].column for name in ranked))

show.title("Why this score?")
row = editing.pick(plan)
edits = editing.edits_to(study, row)
values = cases.values_of(study.problem, row, edits)
lead = st.container()
picture, form = st.columns([5, 3], gap="medium")

with form:
    against = None
    if len(study.classes) > 2:
        others = [name for name in study.classes if name != label]
        spelled = {"": "All other classes"} | {name: name for name in others}
        rival = controls.select("Against", "against", list(spelled), format_func=spelled.get)
        against = study.classes.index(rival) if rival else None
    with st.container(horizontal=True):
        editing.fields(study, row, values, columns[:FIRST_FIELDS])
    if len(columns) > FIRST_FIELDS and (more := show.folded("More columns")).open:
        with more, st.container(horizontal=True):
            editing.fields(study, row, values, columns[FIRST_FIELDS:MOST_FIELDS])
    if edits:
        controls.button("Undo my changes", {"edits": None}, type="tertiary", icon=":material/undo:")
    else:
        show.note("Change a value to see what it does.")

case = cases.Case(plan, row, values, against)
with lead:
    show.verdict(case.sentence())
with picture:
    for name, part in study.parts.items():
        if part.term.source == "words" and (pieces := case.reading(name)):
            editing.show_words(pieces, label)
    last = plan.policy().calibration.name if against is None else "Between these two"
    show.chart(
        decisions.waterfall(case.steps(), last, cases.event(study), show.presenting()),
        alt="From the prior to this case",
    )
    for note in case.notes():
        show.note(note)
show.figures(*case.figures(is_edited=bool(edits)))
if two_numbers := advice.two_numbers(plan.policy()):
    show.note(two_numbers)
if plan.costs.are_placeholders:
    show.note("The threshold rests on placeholder costs. The Decide page takes your own.")
notices.left_out(study)

if (bells := show.folded("Where this case stands on the curves")).open:
    with bells:
        show_bells(case)
if (overall := show.folded("Which columns matter most overall")).open:
    with overall:
        show.chart(decisions.importance(importance(study, against)), alt="Each column's usual push")
if (working := show.folded("The arithmetic")).open:
    with working:
        show.table(case.arithmetic(), alt="Each step in log-odds")
        show.note(
            "Probability = 1 / (1 + exp(−log-odds)). A row from the file is scored by the model "
            "that was trained without it, even when edited; a new case, by the one trained on all."
        )
