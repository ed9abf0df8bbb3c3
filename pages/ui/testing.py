"""What the model will be used for, which decides how it is tested: the question and its effects."""

from typing import Any

import streamlit as st

from nbcore.charts import checks as charts
from nbcore.charts.base import Palette
from nbcore.checks import contrasts, diagnostics, findings, of_data
from nbcore.checks.finding import Finding, Fix
from nbcore.evaluation import periods, training
from nbcore.evaluation.design import offers, wording
from nbcore.evaluation.design.choice import AUTO, ROW_ORDER
from nbcore.evaluation.metrics import OutOfFold
from nbcore.evaluation.phrasing import Phrasing
from nbcore.evaluation.problem import Framing, Problem
from nbcore.evaluation.study import Study
from nbcore.tables.table import Table
from pages.ui import controls, show, state
from pages.ui.cache import cached

_USES = {  # each with whether it follows a group, and a time
    "More {rows} like these": (False, False),
    "New customers, patients or machines": (True, False),
    "Later dates": (False, True),
    "Both": (True, True),
}
_offers = cached("Looking for groups and dates")(offers.offers)
_periods = cached("Dividing the rows by date")(periods.periods)
_survey = cached("Checking the data")(lambda p: diagnostics.survey(p, state.telling_columns(p)))


def question(table: Table, framing: Framing, problem: Problem | None, words: Phrasing) -> None:
    """Ask what the user will predict for, with the file's own answer filled in."""
    show.heading("What will you predict for?")
    offered, design = _offers(table, framing.target), problem.design if problem else None
    chosen = [
        None if name == AUTO else name for name in (framing.group, framing.time, framing.weight)
    ]
    group, time, weight = (
        (design.wished_group, design.wished_time, design.weight) if design else chosen
    )
    groups = _among(group, offered.groups, but=(time, weight))
    times = _among(time, offered.times, but=(group or next(iter(groups), None), weight))
    uses = {words.say(label): use for label, use in _USES.items() if groups or not use[0]}

    def choose(label: str) -> None:
        has_group, has_time = uses[label]
        state.change(group=groups[0] if has_group else None, time=times[0] if has_time else None)

    def column(label: str, setting: str, names: list[Any], none: str = "") -> None:
        spelled = {None: none, ROW_ORDER: "The order of the rows"}
        controls.bound(
            st.selectbox,
            label,
            setting,
            names[0] or "",
            lambda name: state.change(**{setting: name or None}),
            options=sorted((name or "" for name in names), key=_place_in(table)),
            format_func=lambda name: spelled.get(name or None) or words.column(name),
            width=260,
        )

    now = next(label for label, use in uses.items() if use == (bool(group), bool(time)))
    hidden: dict[str, Any] = {"label_visibility": "collapsed", "required": True, "wrap": True}
    controls.bound(
        st.segmented_control, "Predict for", "use", now, choose, options=list(uses), **hidden
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if group:
            column("Each is named by", "group", groups)
        if time:
            column("Time is given by", "time", times)
        if weights := _among(weight, offered.weights, but=(group, time)):
            names = [*weights, None] if weight else [None, *weights]
            column("Each row counts as", "weight", names, none="One case")
        if (framing.group, framing.time, framing.weight) != (AUTO, AUTO, AUTO):
            automatic = dict.fromkeys(("group", "time", "weight"), AUTO)
            controls.button("Answer from the file", automatic, type="tertiary")
    if problem:
        for snag in wording.snags(problem, words):
            show.warning(snag)
        show.note(wording.how_tested(problem, words))


def other_tests(study: Study) -> None:
    """Ask whether the rows are in time order, or say what shuffling would claim, if either matters.

    Both train the model again, so a page calls this last, into a place kept higher up.
    """
    if order := contrasts.against_row_order(study, retest):
        _ask(of_data.row_order(study, order))
    elif shuffled := contrasts.against_shuffled(study, retest):
        found = of_data.shuffled(study, shuffled)
        show.info(f"{found.headline}. {found.detail}")


def open_questions(study: Study) -> None:
    """Ask what could undo the money. It trains again too, so a page calls it last."""
    for asked in _questions(study, state.project().known_beforehand):
        if not asked.handled:
            _ask(asked)


@cached("Checking what the money rests on")
def _questions(study: Study, confirmed: tuple[str, ...]) -> list[Finding]:
    return list(findings.questions(study, survey(study.problem), retest, confirmed))


def _ask(asked: Finding) -> None:
    with st.container(border=True):
        show.warning(f"{asked.headline} {asked.detail} {asked.advice}")
        answers(asked)


def answers(finding: Finding, key: str = "") -> None:
    with st.container(horizontal=True):
        for fix in filter(None, (finding.fix, finding.dismissal)):
            controls.button(fix.label, applying(fix), key=f"fix:{key}:{fix.label}")


def applying(fix: Fix) -> dict[str, Any]:
    return state.project().fixing(fix.label, fix.setting, fix.value, fix.column)


def timeline(study: Study) -> None:
    """For dated data, show the score and the class's share period by period."""
    if study.problem.design.time:
        show.heading("Does it hold over time?")
        line = periods.timeline(study, _periods(study.problem))
        chart = charts.timeline(line, Palette.of(study), study.positive)
        show.chart(chart, alt="The score and the class's share, by period")


def survey(problem: Problem) -> diagnostics.Survey:
    return _survey(problem)


def all_findings(study: Study) -> list[Finding]:
    confirmed = state.project().known_beforehand
    return findings.findings(study, survey(study.problem), retest, confirmed)


def retest(study: Study, framing: Framing) -> tuple[Problem, OutOfFold]:
    problem = state.problem_of(study.problem.table, framing)
    recipe = training.narrowed(study.recipe, set(problem.roles))
    return problem, state.out_of_fold(problem, recipe, study.smoothing)


def _among(current: str | None, offered: list[str], but: tuple[str | None, ...]) -> list[str]:
    """Return the columns to offer, the current one first."""
    return [name for name in dict.fromkeys([current, *offered]) if name and name not in but]


def _place_in(table: Table) -> Any:
    places = {name: place for place, name in enumerate(table.frame.columns)}
    return lambda name: places.get(name, -1)
