"""The fields in which a user says what rows, classes and the action are called."""

from typing import Any

import pandas as pd
import streamlit as st

from nbcore.evaluation.phrasing import usual_words
from nbcore.evaluation.problem import Problem
from pages.ui import controls, show, sources, state

MOST_LETTERS = 60


def fields(problem: Problem) -> None:
    usual = usual_words(problem, state.positive(problem), sources.current().sample)
    words, label = state.phrasing(problem), problem.classes[state.positive(problem)]
    both = "If the plural comes out wrong, give both forms, as in “{}”."
    asked = (
        ("Each row is one…", "row_word", usual.row or "e.g. customer", "mouse / mice"),
        (
            words.say("“{label}” means that it…", label=label),
            "outcome_word",
            usual.outcome or "e.g. leaves",
            "goes and stays away / go and stay away",
        ),
        ("We act with…", "action_word", usual.action or "e.g. a call", "a proof / proofs"),
    )
    for column, (name, setting, hint, example) in zip(st.columns(3), asked, strict=True):
        with column:
            about = both.format(example)
            controls.text(name, setting, placeholder=hint, max_chars=MOST_LETTERS, help=about)
    show.say(f"The headline reads: {words.question}")
    if (fold := show.folded("Give the classes other names")).open:
        with fold:
            _class_names(problem)


def rename(setting: str, name: str, shown: str | None) -> None:
    """Keep a column's or a class's display name. An empty one removes it."""
    shown = " ".join((shown or "").split())[:MOST_LETTERS]
    state.change(**state.project().with_entry(setting, name, shown))


def name_column() -> Any:
    return st.column_config.TextColumn(
        max_chars=MOST_LETTERS, help="The name to use in headlines, charts, lists and reports."
    )


def _class_names(problem: Problem) -> None:
    shown = [state.project().class_names.get(label, "") for label in problem.classes]
    controls.editor(
        pd.DataFrame({"Class": problem.classes, "Shown as": shown}),
        lambda row, _, name: rename("class_names", problem.classes[row], name),
        alt="Each class's display name",
        disabled=["Class"],
        column_config={"Shown as": name_column()},
        width=520,
    )
