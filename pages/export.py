"""What can I hand over? A ranked list, a report, a script and the model."""

import re
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import streamlit as st

from nbcore.decision import advice
from nbcore.decision.plan import Plan
from nbcore.errors import InputError
from nbcore.export import ranking, report, script, sheets
from nbcore.export.ranking import Progress, Ranking
from nbcore.model.recipe import VARIANTS
from nbcore.model.saved import Saved
from nbcore.own_words import OwnWords
from nbcore.tables.reader import Table
from nbcore.wording import counted
from pages.ui import controls, decision, files, notices, show, sources, state

THESE, UNKNOWN, ANOTHER, LOADED = "data", "open", "file", "model"
SCORED = {
    THESE: "This data",
    UNKNOWN: "Rows with no target",
    ANOTHER: "Another file",
    LOADED: "Saved model",
}
PREVIEW_ROWS = 8
QUICK_EXCEL_CELLS, QUICK_CSV_CELLS = 300_000, 3_000_000


def stem(table: Table) -> str:
    return re.sub(r"\W+", "-", PurePath(table.name).stem).strip("-")[:60] or "data"


def lead_with(sentence: str) -> None:
    with lead:
        show.verdict(sentence)


def offer_list(
    table: Table, n_rows: int, saved: Saved, rank: Callable[[Progress], Ranking], key: Hashable
) -> None:
    def excel(progress: Progress) -> bytes:
        ranked = rank(lambda done: progress(0.1 * done))
        return sheets.to_excel(ranked, ranked.about(saved), lambda done: progress(0.1 + 0.9 * done))

    def csv(progress: Progress) -> bytes:
        ranked = rank(lambda done: progress(0.8 * done))
        return sheets.to_csv(ranked, lambda done: progress(0.8 + 0.2 * done))

    name, cells = f"{stem(table)}-ranked", n_rows * (table.frame.shape[1] + 6)
    slow = key if cells > QUICK_EXCEL_CELLS else None
    if cells <= sheets.MOST_EXCEL_CELLS:
        files.offer("Excel list", f"{name}.xlsx", excel, slow, type="primary")
    else:
        about = f"An Excel list holds up to {sheets.MOST_EXCEL_CELLS:,} cells. Take the CSV list."
        st.button("Too large for Excel", disabled=True, help=about)
    files.offer("CSV list", f"{name}.csv", csv, key if cells > QUICK_CSV_CELLS else None)


def offer_study(plan: Plan) -> None:
    source, table = sources.current(), plan.study.problem.table
    sample, name = source.sample, stem(table)
    options = replace(state.project().reading, types=table.options.types)
    origin = script.Origin(sample=sample.key) if sample else script.Origin(file=source.table.name)
    credit = sample.credit if sample else ""
    files.offer(
        "Report", f"{name}-report.html", lambda _: report.to_html(plan, credit), type="primary"
    )
    files.offer(
        "Python script",
        "reproduce.py",
        lambda _: script.to_script(plan, options, origin, sample.words if sample else OwnWords()),
    )
    files.offer("Model", f"{name}-model.json", lambda _: ranking.to_saved(plan).to_json())


def show_scored(saved: Saved, table: Table, key: Hashable, rows: np.ndarray | None = None) -> None:
    ranked = files.latest("Scoring", key, lambda bar: ranking.rank_new(saved, table, rows, bar))
    size = counted(len(ranked.rows), "row")
    lead_with(f"The list ranks {size}, and marks {ranked.n_acted:,} to act on.")
    with buttons:
        offer_list(table, len(ranked.rows), saved, lambda _: ranked, key)
    for note in filter(None, [ranked.known_outcomes, *ranked.notes]):
        show.warning(note)
    decision.show_ranking(ranked, "The top of the list", PREVIEW_ROWS)
    if rows is None:
        show.note(" ".join(table.notes))


def score_a_file(saved: Saved, model_key: Hashable, data_key: str = "") -> None:
    upload = files.take(
        "A file to score, with the same column names as in training", "File to score", data_key
    )
    if upload and (table := files.read(upload, saved.schema)):
        show_scored(saved, table, (model_key, upload.key, table.options))
    elif upload:
        lead_with("Answer the question below, and the file will be ranked.")
    else:
        lead_with("Upload a file of new cases below, to get them ranked with reasons.")


def use_a_saved_model() -> None:
    upload = files.take("A model saved from this page, or from Python (.json)", "Model file")
    if not upload:
        lead_with("Upload a saved model below, and then a file of cases for it to rank.")
        return
    saved = files.latest("Opening the model", upload.key, lambda _: Saved.from_json(upload.data))
    policy = ranking.policy_of(saved)
    event = f"{saved.target} = " * bool(saved.target) + str(saved.classes[policy.positive])
    show.note(
        f"{VARIANTS[saved.recipe.variant]} model for “{event}”. "
        f"{policy.rule} {advice.two_numbers(policy)} The sidebar's settings do not apply to it."
    )
    if assumed := advice.placeholders(policy.costs, saved.model.counted.class_count.sum()):
        show.warning(assumed)
    if not saved.decision and saved.recipe.variant != "auto":
        show.warning(
            "This is a textbook model saved from Python: its probabilities are uncalibrated."
        )
    score_a_file(saved, upload.key)


def use_the_study(plan: Plan, what: str) -> None:
    problem, saved, policy = plan.study.problem, ranking.to_saved(plan), plan.policy()
    try:
        if what == ANOTHER:
            score_a_file(saved, (sources.current().key, plan.key), sources.current().key)
        elif what == UNKNOWN:
            key = sources.current().key, plan.key
            show_scored(saved, problem.table, key, np.flatnonzero(problem.labels < 0))
        else:
            show_training(plan, saved)
    finally:  # a file that cannot be scored takes nothing away
        with buttons:
            offer_study(plan)
    show.note(f"{policy.rule} {advice.two_numbers(policy)}")
    if assumed := advice.placeholders(plan.costs, problem.n_labelled):
        show.warning(assumed)
    st.page_link("decide.py", label="Set the costs and the threshold", icon=":material/tune:")
    show.note(
        "The report opens offline, and its first page prints as a summary. The model file holds "
        "the decision and what was learned, category names and words included, but no rows."
    )


def show_training(plan: Plan, saved: Saved) -> None:
    problem = plan.study.problem
    n_rows = len(problem.labels)
    marked = f"marks {plan.n_acted:,} to act on"
    if len(plan.rows) < n_rows:
        marked = f"marks about {plan.n_acted * n_rows / len(plan.rows):,.0f} to act on"
    lead_with(f"The list ranks all {n_rows:,} {plan.study.story.rows}, and {marked}, with reasons.")
    show.warning(advice.known_outcomes(problem.framing.target, problem.n_labelled, n_rows))
    with buttons:
        key = sources.current().key, plan.key, THESE
        offer_list(problem.table, n_rows, saved, lambda bar: ranking.rank_training(plan, bar), key)
    decision.show_rows(plan, np.arange(min(PREVIEW_ROWS, len(plan.rows))), "The top of the list")
    if len(plan.rows) < n_rows:
        show.note(
            f"This preview ranks the {len(plan.rows):,} rows tested. The files hold every row."
        )
    notices.tested(plan.study)
    notices.left_out(plan.study)


show.title("Hand it over")
lead, buttons = st.container(), st.container(horizontal=True)
choices = [THESE, ANOTHER, LOADED]
with suppress(InputError):  # a saved model needs no usable data
    if state.problem().n_unlabelled:
        choices.insert(1, UNKNOWN)
what = controls.segments("What to score", "score", {key: SCORED[key] for key in choices}, wrap=True)
if what == LOADED:
    use_a_saved_model()
else:
    use_the_study(decision.current_plan(), what)
