"""What can I hand over? A ranked list first; then the report, slides, a script and the model."""

import zlib
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace

import numpy as np
import streamlit as st

from nbcore.decision import advice
from nbcore.decision.grading import Promise
from nbcore.decision.plan import Plan
from nbcore.errors import InputError
from nbcore.export import ranking, script, sheets
from nbcore.export.ranked_list import Ranking
from nbcore.model.recipe import VARIANTS
from nbcore.model.saved import HEAD_BYTES, Saved, check_head
from pages.ui import controls, decision, files, handouts, notices, show, sources, state
from pages.ui.cache import cached

OPEN, THESE, ANOTHER, LOADED = "open", "data", "file", "model"
SCORED = {OPEN: "Open cases", THESE: "This data", ANOTHER: "Another file", LOADED: "Saved model"}
PREVIEW_ROWS = 8
QUICK_EXCEL_CELLS, QUICK_CSV_CELLS = 300_000, 3_000_000
top_of_training = cached("Ranking the rows", entries=2)(ranking.rank_training)


def to_saved(plan: Plan) -> Saved:
    return ranking.to_saved(plan, notices.leak_warning(plan.study))


def show_list(
    top: Ranking,
    whole: Callable[[], Ranking],
    name: str,
    key: Hashable,
    plan: Plan | None,
) -> None:
    """Show a list's top, and offer the whole of it."""
    counts = top.tally.cases or (top.tally.rows, top.tally.marked)
    beside = advice.beside_list(plan, *counts) if plan else ""
    show.verdict(top.verdict)
    if beside:
        show.say(beside)
    if plan:
        notices.tested(plan.study)
    known = "" if top.grade else top.known_outcomes
    if warnings := [*top.notes, *filter(None, [known, advice.placeholders(top.policy)])]:
        show.warnings(warnings)
    if top.grade:
        show.say(f"{top.grade.verdict(top.policy)} {top.known_outcomes}")
        show.small_table(top.grade.table(top.policy), alt="Promised against achieved")

    def excel() -> bytes:
        return sheets.to_excel(whole(), top.about(name, beside))

    stem, cells = f"{files.stem(name)}-ranked", top.tally.rows * (top.table.frame.shape[1] + 6)
    fits = cells <= sheets.MOST_EXCEL_CELLS
    with st.container(horizontal=True, vertical_alignment="center"):
        if fits:
            slow = key if cells > QUICK_EXCEL_CELLS else None
            files.offer("Excel list", f"{stem}.xlsx", excel, slow, type="primary")
        slow, look = key if cells > QUICK_CSV_CELLS else None, "tertiary" if fits else "primary"
        files.offer("CSV list", f"{stem}.csv", lambda: sheets.to_csv(whole()), slow, type=look)
        if not fits:
            show.note(f"Too large for Excel, which takes {sheets.MOST_EXCEL_CELLS:,} cells here.")
    decision.show_ranking(top, "The top of the list", PREVIEW_ROWS)
    show.say(f"{top.policy.rule} {top.testing if top.tally.untested else ''}")


def score_a_file(saved: Saved, model_key: Hashable, plan: Plan | None = None) -> None:
    label = "A file to score, with the same column names as in training"
    upload = files.take(label, "File to score", sources.current().key if plan else "")
    if not upload:
        show.verdict("Upload a file of new cases, to get them ranked with reasons.")
    elif table := files.read(upload, saved.schema):
        key = model_key, upload.key, table.options
        ranked = files.latest("Scoring", key, lambda: ranking.rank_new(saved, table))
        show_list(ranked, lambda: ranked, upload.name, key, plan)
        with show.folded("How the file was read"):
            show.say(" ".join(table.notes))
    else:
        show.verdict("Answer the question above, and the file will be ranked.")


def use_a_saved_model() -> None:
    upload = files.take(
        "A model saved from this page, or from Python (.json)",
        "Model file",
        check=lambda data: check_head(data[:HEAD_BYTES], len(data)),
    )
    if not upload:
        show.verdict("Upload a saved model, and then a file of cases for it to rank.")
        return
    saved = files.latest("Opening the model", upload.key, lambda: Saved.from_json(upload.data))
    policy = ranking.policy_of(saved)
    about = "{variant} model of {rows} that {outcome}. The sidebar's settings do not apply to it."
    promise = Promise.from_dict(saved.baseline)
    show.say(f"{policy.words.say(about, variant=VARIANTS[saved.recipe.variant])} {promise.tested}")
    if promise.leak:
        show.warning(promise.leak)
    if not saved.decision and saved.recipe.variant != "auto":
        show.warning(
            "This textbook model was saved from Python: its probabilities are uncalibrated."
        )
    policy = decision.saved_cost_controls(policy, f"{zlib.crc32(upload.data):08x}")
    score_a_file(replace(saved, decision=saved.decision | policy.to_dict()), (upload.key, policy))


def use_the_study(plan: Plan, what: str) -> None:
    problem, saved, source = plan.study.problem, to_saved(plan), sources.current()
    key = source.key, plan.key, what
    if what == ANOTHER:
        score_a_file(saved, key, plan)
    elif what == OPEN:
        rows = np.flatnonzero(problem.labels < 0)
        ranked = files.latest("Scoring", key, lambda: ranking.rank_new(saved, problem.table, rows))
        show_list(ranked, lambda: ranked, source.title, key, plan)
    else:
        top = top_of_training(plan, PREVIEW_ROWS, notices.leak_warning(plan.study))
        show_list(top, lambda: ranking.rank_training(plan), source.title, key, plan)
    notices.left_out(plan.study)
    st.page_link("decide.py", label="Set the costs and the threshold", icon=":material/tune:")


def offer_study(plan: Plan) -> None:
    source, table = sources.current(), plan.study.problem.table
    options = replace(state.project().reading, types=table.options.types)
    origin = (
        script.Origin(pasted=source.data) if source.is_pasted else script.Origin(file=source.name)
    )
    origin = script.Origin(sample=source.sample.key) if source.sample else origin
    saved, own = to_saved(plan), state.own_words(plan.study.problem)
    show.heading("Other things to hand over")
    with st.container(horizontal=True, gap="medium"):
        about = "One page to print, and the details behind it. It opens offline."
        handouts.offer_report(plan, "Report", type="tertiary", help=about)
        handouts.offer_slides(plan, "Slides", type="tertiary", help="The story, for PowerPoint.")
        files.offer(
            "Python script",
            "reproduce.py",
            lambda: script.to_script(plan, options, origin, own),
            type="tertiary",
        )
        files.offer(
            "Model",
            f"{files.stem(source.title)}-model.json",
            saved.to_json,
            type="tertiary",
            help="The decision and what was learned, with category names and words, but no rows.",
        )


show.title("Hand it over")
choices = {key: label for key, label in SCORED.items() if key != OPEN}
with suppress(InputError):  # a saved model needs no usable data
    choices = SCORED if state.problem().n_unlabelled else choices
what = controls.segments("What to score", "score", choices, wrap=True)
if what == LOADED:
    use_a_saved_model()
else:
    plan, main = decision.current_plan(), st.container()
    offer_study(plan)  # first, so that a file that cannot be scored takes nothing away
    with main:
        try:
            use_the_study(plan, what)
        except InputError as error:
            show.error(error)
