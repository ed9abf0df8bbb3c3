"""Choosing the case to explain, editing its values, and showing its words."""

import html
from collections.abc import Sequence
from datetime import date
from typing import Any

import pandas as pd
import streamlit as st

from nbcore.charts.base import faded
from nbcore.charts.decisions import AWAY, TOWARDS
from nbcore.decision import case_selection
from nbcore.decision.cases import Case
from nbcore.decision.plan import Plan
from nbcore.errors import InputError
from nbcore.evaluation.study import Study
from nbcore.export import ranking
from nbcore.tables.schema import Role
from nbcore.wording import listing
from pages.ui import controls, memory, show, state
from pages.ui.cache import cached

OPEN, BY_ID, NEW = "open", "id", "new"
_MOST_LEVELS, _MOST_WORDS = 500, 400
marks = cached("Ranking the list", entries=2)(ranking.marks)
_find = cached("Looking for the row")(case_selection.find)


def pick(plan: Plan) -> tuple[int | None, str]:
    """Return the chosen table row, or None for a new case, and the id that it was looked for by."""
    problem, words, wanted = plan.study.problem, plan.study.words, ""
    ids = listing([words.column(name) for name in case_selection.identifiers(problem)], 3)
    with st.container(horizontal=True, vertical_alignment="center"):
        hidden: dict[str, Any] = {"label_visibility": "collapsed"}
        groups = case_selection.GROUPS | {BY_ID: "By id", NEW: "A new case"}
        groups = {OPEN: "Open cases"} | groups if problem.n_unlabelled else groups
        group = controls.segments("Case", "case", groups, also={"row": None}, wrap=True, **hidden)
        if group == NEW:
            return None, wanted
        row = memory.recall("row", None, lambda row: row < len(problem.labels))
        if group == BY_ID:
            hidden |= {"width": 220}
            hint = f"{ids or 'Row number'}, then Enter"
            wanted = controls.text("Id or row number", "id", placeholder=hint, **hidden).strip()
            rows = _find(problem, wanted) if wanted else [0]
        else:  # a chosen row stays chosen when a new setting moves it out of its group
            rows = (
                case_selection.best_open(problem, marks(plan)[0])
                if group == OPEN
                else case_selection.offered(plan, group)
            )
            rows = rows if row is None or row in rows else [row, *rows]
        row = row if row in rows else next(iter(rows), None)
        if len(rows) > (group == BY_ID):
            names = {row: case_selection.row_name(problem, row) for row in rows}
            row = controls.select("Row", "row", names, row, **hidden | {"width": 220})
    if row is None and group == BY_ID:
        missing = "“{wanted}” was not found: the rows are numbered from 1 to {n:,}."
        if ids:
            missing = "“{wanted}” was not found in {ids}. For a row by its place, type “row 12”."
        raise InputError(words.say(missing, wanted=wanted[:60], ids=ids, n=len(problem.labels)))
    if row is None:
        show.verdict("The decision is right for every row tested. Pick another group.")
        st.stop()
    return int(row), wanted


def edits_to(study: Study, row: int | None) -> dict[str, Any]:
    """Return the values that were typed over this row's own."""
    edits, read = state.project().edits, study.model.counted.encoder.columns
    cells = edits.cells.items() if edits and edits.row == row else ()
    return {name: value for name, value in cells if name in read and _fits(study, name, value)}


def fields(case: Case, names: Sequence[str]) -> None:
    """Draw a field for each of these columns."""
    study, row, values = case.plan.study, case.row, case.values
    encoder = study.model.counted.encoder
    levels = {c.column: c.levels for c in encoder.categories if not c.part}
    for name in names:
        cell = None if pd.isna(values[name].iloc[0]) else values[name].iloc[0]

        def keep(new: Any, name: str = name) -> None:
            typed = {name: new.isoformat() if isinstance(new, date) else new}
            state.change(edits={"row": row, "cells": edits_to(study, row) | typed}, row=row)

        shown: Any
        widget: Any
        more: dict[str, Any] = {"width": 150, "placeholder": "Blank"}
        if study.problem.roles[name] is Role.TEXT:
            widget, shown = st.text_area, "" if cell is None else str(cell)
            more = {"placeholder": "Type a text, then press Ctrl+Enter"}
        elif study.problem.roles[name] is Role.DATE:
            widget, shown = st.date_input, None if cell is None else pd.Timestamp(cell).date()
            more = {"value": None, "min_value": date.min, "max_value": date.max, "width": 150}
        elif _holds_numbers(study, name):
            widget, shown = st.number_input, None if cell is None else float(cell)
            more |= {"value": None, "step": 1.0, "format": "%.10g"}
            if _is_count(study, name) and (shown or 0) >= 0:
                more["min_value"] = 0.0
        else:
            widget, shown = st.selectbox, None if cell is None else str(cell)
            known = [str(level) for level in levels[name][:_MOST_LEVELS]]
            options = known if shown is None or shown in known else [shown, *known]
            more |= {"options": options, "index": None, "accept_new_options": True}
        label = study.words.column(name) + " (no weight)" * (name in case.weightless)
        controls.bound(widget, label, f"cell:{name}", shown, keep, **more)


def show_words(pieces: list[tuple[str, float | None]], label: str) -> None:
    """Colour each word by its push. An arrow or a dotted line says the same without colour."""
    spans = []
    for piece, push in pieces[:_MOST_WORDS]:
        style, mark = "opacity:0.6;text-decoration:underline dotted", ""
        if push is not None:
            colour = faded(TOWARDS if push > 0 else AWAY, round(min(0.65, abs(push) / 2.5), 2))
            style = f"background:{colour};border-radius:4px;padding:1px 3px"
            mark = f"<sup>{'▲' if push > 0 else '▼'}</sup>" * bool(abs(push) > 0.3)
        spans.append(f'<span style="{style}">{html.escape(piece)}{mark}</span>')
    more = "…" * (len(pieces) > _MOST_WORDS)
    st.html(f'<p style="font-size:1.15rem;line-height:1.9">{" ".join(spans)}{more}</p>')
    show.note(
        f"Orange ▲ points to “{label}”, blue ▼ away from it. Dotted words are unknown or skipped."
    )


def _holds_numbers(study: Study, name: str) -> bool:
    return study.problem.table.frame[name].dtype.kind in "biuf"


def _is_count(study: Study, name: str) -> bool:
    is_counted = name in study.parts and study.parts[name].likelihood.shares_one_table
    return is_counted or study.problem.roles[name] is Role.COUNT


def _fits(study: Study, name: str, value: Any) -> bool:
    if value is None:
        return True
    if _holds_numbers(study, name):
        least = 0 if _is_count(study, name) else -1e100
        return isinstance(value, int | float) and least <= value < 1e100
    if study.problem.roles[name] is Role.DATE:
        return isinstance(value, str) and pd.notna(
            pd.to_datetime(value, errors="coerce", format="%Y-%m-%d")
        )
    return isinstance(value, str)
