"""What is the question, and how well does the model answer it?"""

import streamlit as st

from nbcore.charts.base import Palette
from nbcore.evaluation import summary
from nbcore.evaluation.telling import worth_showing
from pages.ui import notices, show, sources, state, testing, views

NEXT_STEPS = (
    ("story.py", "Present it as a story", "co_present"),
    ("data.py", "Use your own spreadsheet", "upload_file"),
    ("checks.py", "Can the model be trusted?", "fact_check"),
    ("decide.py", "How many should we act on?", "euro"),
    ("export.py", "Get a ranked list and a report", "download"),
    ("lessons/index.py", "Learn how Naive Bayes works", "school"),
)

study = state.current_study()
problem, source = study.problem, sources.current()

show.title(study.words.question)
show.verdict(summary.verdict(study))
notices.left_out(study)
show.figures(*summary.headlines(study))
notices.tested(study)
other_tests = st.container()

show.heading("What tells the classes apart")
shown = Palette.of(study).shown(study.positive, most=3)
n_charts = 3 if len(shown) == 2 and not show.presenting() else 2  # a legend needs its room
weights = {name: part.term.weight for name, part in study.parts.items()}
telling = worth_showing(state.telling_columns(problem), weights)[:n_charts]
for column, name in zip(st.columns(max(len(telling), 2)), telling, strict=False):
    with column:
        views.column_chart(study, name, shown, height=290 if len(telling) == 3 else 350)

testing.timeline(study)

show.heading("Where next")
with st.container(horizontal=True, gap="small"):
    for page, label, icon in NEXT_STEPS:
        st.page_link(page, label=label, icon=f":material/{icon}:")

if source.sample:
    show.note(source.sample.credit)
with other_tests:
    testing.other_tests(study)
