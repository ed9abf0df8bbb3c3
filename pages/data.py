"""What is in the data, and was it read right?"""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from nbcore.charts import distributions
from nbcore.charts.base import Palette
from nbcore.errors import InputError
from nbcore.evaluation import column_summary
from nbcore.evaluation.phrasing import Phrasing
from nbcore.project.settings import MOST_CUTS
from nbcore.tables.schema import Role
from nbcore.tables.targets import suggest_cuts
from nbcore.wording import counted, listing
from pages.ui import (
    controls,
    own_words,
    reading,
    show,
    sidebar,
    sources,
    state,
    testing,
    upload,
)
from pages.ui.cache import cached

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 100
MOST_LISTED = 100  # any more columns, and their table scrolls
unusable_columns = cached("Laying out the columns")(column_summary.unusable)
listed_columns = cached("Counting blanks")(column_summary.columns)


def edit_column(row: int, field: str, value: Any) -> None:
    column, changes = table.schema.columns[row], {}
    if field == "Shown as":
        own_words.rename("column_names", column.name, value)
        return
    if field == "Use":
        if value and column.name in unusable:
            st.session_state["refusal"] = f"“{column.name}” cannot be used. {unusable[column.name]}"
        changes = state.project().with_entry("left_out", column.name, not value)
        if not value or column.role.is_evidence:
            state.change(**changes)
            return
        value = "number" if table.frame[column.name].dtype.kind in "iuf" else "category"
    try:
        state.retype(column.name, value, **changes)
    except InputError as error:
        st.session_state["refusal"] = str(error)


def move_cut(place: int, to: float) -> None:
    cuts = framing.target_cuts
    state.change(target_cuts=sorted({*cuts[:place], to, *cuts[place + 1 :]}))


def cut_target() -> None:
    """Let a number be cut into classes, at places that the user may move."""
    cuts, values = framing.target_cuts, table.frame[framing.target]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for place, cut in enumerate(cuts):
            moved = partial(move_cut, place)
            controls.bound(
                st.number_input, "Cut at", f"cut {place}", float(cut), moved, format="%g", width=140
            )
        if len(cuts) < MOST_CUTS:
            controls.action(
                "One more class" if cuts else "Cut into ranges",
                lambda: state.change(target_cuts=suggest_cuts(values, len(cuts) + 2)),
            )
        if cuts and not state.needs_cuts(table, framing.target):
            controls.button("One class per value", {"target_cuts": []})
        if state.project().target_cuts is not None:
            controls.button("Reset", {"target_cuts": None}, type="tertiary")


source = sources.current()
show.title("What is in the data?")
answer = st.container()
upload.take()
try:
    table, framing = state.table(), state.framing()
except InputError:
    reading.overrides(source.table)
    raise
reading.ask(table.doubts)

problem, unusable = None, {}
try:
    problem = state.problem()
    unusable = unusable_columns(problem, state.recipe())
except InputError as error:
    with answer:
        show.error(error)
else:
    with answer:
        show.verdict(
            f"{source.title} has {counted(len(table.frame), 'row')}. "
            f"{counted(len(problem.roles.keys() - unusable), 'column')} can help to predict "
            f"“{state.phrasing(problem).column(framing.target)}”."
        )
        is_given = source.sample or framing.target == table.declared_target
        if not is_given and state.project().target != framing.target:
            show.note(
                f"“{framing.target}” is a guess at what you want to predict. "
                "If it is wrong, choose another under “What to predict”."
            )
    with st.container(horizontal=True, gap="medium"):
        st.page_link(
            "overview.py", label="See how good the model is", icon=":material/arrow_forward:"
        )
        st.page_link("export.py", label="Get a ranked list", icon=":material/arrow_forward:")

if source.sample:
    show.note(source.sample.credit)
else:
    show.heading("How it was read")
    reading.account(table)
    with show.folded("Read it another way"):
        reading.overrides(source.table)

show.heading("What to predict")
choice, classes = st.columns([2, 3], gap="large")
with choice:
    sidebar.target_control()
    if table.schema.roles[framing.target].is_amount:
        cut_target()
    if problem and (unlabelled := problem.n_unlabelled):
        marks = table.frame[framing.target][problem.labels < 0].dropna().unique().tolist()
        which = f", counting those marked {listing([*map(str, marks)])}" if marks else ""
        show.note(
            f"Kept out of training, for want of a target: {counted(unlabelled, 'row')}{which}. "
            "The Export page scores them."
        )
if problem:
    with classes:
        names = tuple(map(state.phrasing(problem).label, problem.classes))
        palette = replace(Palette.of(problem), classes=names)
        show.chart(distributions.balance(problem.class_count, palette), "The size of each class")
        if len(names) > distributions.MOST_BARS + 1:
            with show.folded(f"All {len(names)} classes"):
                show.table(
                    pd.DataFrame({"Class": names, "Rows": problem.class_count}), "All classes"
                )

testing.question(table, framing, problem, state.phrasing(problem) if problem else Phrasing())

if problem:
    show.heading("In your own words", help="All optional. Headlines, lists and slides use them.")
    own_words.fields(problem)

show.heading("Columns")
show.say(
    "Tick the columns to use. Double-click a cell to change a type, or to give a clearer name."
)
with st.container():  # it holds the message's place, so that the table is not drawn anew
    if refusal := st.session_state.pop("refusal", None):
        show.error(refusal)
listed = listed_columns(table).copy()
used = problem.roles.keys() - unusable if problem else set()
listed.insert(0, "Use", listed["Column"].isin(used))
listed.insert(
    2, "Shown as", [state.project().column_names.get(name, "") for name in table.schema.roles]
)
why = listed["Column"].map(unusable | {framing.target: "This is the target."})
listed["Why this type"] = why.fillna(listed["Why this type"])
controls.editor(
    listed,
    edit_column,
    alt="Each column's type and use",
    disabled=["Column", "Blanks", "Examples", "Why this type"],
    column_config={
        "Type": st.column_config.SelectboxColumn(options=[r.value for r in Role], required=True),
        "Shown as": own_words.name_column(),
    },
    height=35 * min(len(listed), MOST_LISTED) + 38,
)

show.heading("The first rows")
top = column_summary.with_plain_days(table.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS])
show.table(top, alt="The first rows", height=280)
