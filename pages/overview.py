"""What is the question, and how well does the model answer it?"""

import streamlit as st

from nbcore.charts import distributions
from nbcore.charts.base import Palette
from nbcore.evaluation import summary
from nbcore.evaluation.problem import N_FOLDS
from pages.ui import notices, show, sources, state, views

study = state.current_study()
problem, story, source = study.problem, study.story, sources.current()
palette = Palette.of(problem)

show.title(story.question)
show.verdict(summary.verdict(study))
notices.sample(problem)
notices.left_out(study)
show.figures(*summary.headlines(study))

show.heading("What tells the classes apart")
telling = [name for name in state.telling_columns(problem).index if name in study.parts][:3]
for column, name in zip(st.columns(len(telling)), telling, strict=True):
    with column:
        views.column_chart(study, name, palette.shown(study.positive))

balance, onward = st.columns([3, 2], gap="large")
with balance:
    show.heading(f"How the {problem.n_labelled:,} {story.rows} divide")
    show.chart(distributions.balance(problem.class_count, palette), alt="The size of each class")
with onward:
    show.heading("Where next")
    st.page_link("data.py", label="Use your own spreadsheet", icon=":material/upload_file:")
    st.page_link(
        "distributions.py", label="See what each column tells", icon=":material/area_chart:"
    )

credit = f"{source.sample.credit} " if source.sample else ""
show.note(f"{credit}Every score comes from rows that the model had not seen, in {N_FOLDS} folds.")
