"""Does anything in the data mislead the model, and what mends it?"""

from contextlib import suppress
from dataclasses import replace

import plotly.graph_objects as go
import streamlit as st

from nbcore.charts import checks as charts
from nbcore.charts import distributions, maps
from nbcore.charts.base import Palette
from nbcore.checks import diagnostics, findings, leaks
from nbcore.checks.finding import Finding, Fix
from nbcore.checks.reliability import Reliability, reliability
from nbcore.errors import InputError
from nbcore.evaluation import densities, summary
from nbcore.evaluation.design.wording import how_tested
from nbcore.model.recipe import VARIANTS
from nbcore.tables.schema import Role
from pages.ui import controls, decision_map, markdown, show, state, testing, views
from pages.ui.cache import cached

HEIGHT = 380 if show.presenting() else 300
CHECKED = (
    "columns that give away the answer or carry the score, the order of the rows, copied rows, "
    "codes among numbers, zero counts, rare classes, probabilities, double counting and bells "
    "that do not fit"
)
level_shares = cached("Counting the levels")(leaks.level_shares)

project, study = state.project(), state.current_study()
problem, palette = study.problem, Palette.of(study)
shown, now = palette.shown(study.positive), (study.result, study.positive)


def textbook_and_auto() -> dict[str, Reliability]:
    textbook = "mixed" if study.is_calibrated else study.recipe.variant
    recipes = (replace(study.recipe, variant=variant) for variant in (textbook, "auto"))
    return {
        recipe.variant: reliability(
            state.out_of_fold(problem, recipe, study.smoothing),
            study.positive,
            problem.tested.dependence,
        )
        for recipe in recipes
    }


def picture(finding: Finding) -> None:
    if chart := of_the_data(finding) or of_the_model(finding):
        show.chart(chart, alt=finding.headline)
    elif finding.kind in ("zeros", "leak"):
        name = finding.columns[0] if finding.columns else ""
        name = name or densities.most_smoothed(study, study.parts, alpha=True)
        if name in study.parts:
            views.column_chart(study, name, shown)


def of_the_data(finding: Finding) -> go.Figure | None:
    if finding.contrast:
        return charts.contrast(finding.contrast, finding.kind)
    if finding.kind == "copies":
        return charts.copies(problem.design.n_copies, len(problem.labelled))
    if finding.kind == "rare":
        return charts.smallest_classes(problem.class_count, palette)
    if finding.kind != "leak":
        return None
    (leak,) = (each for each in testing.survey(problem).leaks if each.column in finding.columns)
    if not (leak.is_by_blanks or problem.roles[leak.column] in (Role.CATEGORY, Role.FLAG)):
        return None
    name, shares = study.words.column(leak.column), level_shares(problem, leak)
    return distributions.chances(name, shares, None, palette, shown, HEIGHT)


def of_the_model(finding: Finding) -> go.Figure | None:
    name = finding.columns[0] if finding.columns else ""
    if finding.kind == "link":
        plane = decision_map.plane(problem, *finding.columns)
        return maps.plane(plane, palette, shown, height=HEIGHT)
    if finding.kind == "confidence":
        return charts.reliability(textbook_and_auto(), HEIGHT)
    if finding.kind == "zeros" and name:
        shares = densities.chances(study, name)
        return distributions.chances(study.words.column(name), *shares, palette, shown, HEIGHT)
    if name and problem.roles.get(name, Role.CATEGORY).is_amount and finding.kind != "test":
        data = views.histogram(problem, name)
        classes = shown if finding.label is None else [finding.label]
        bells = densities.plain_bells(data, study.smoothing)
        return distributions.bells(name, data, bells, palette, classes, height=HEIGHT)
    return None


def preview(fix: Fix) -> None:
    try:
        after = state.result(project.changed(**testing.applying(fix)))
    except InputError as error:
        show.note(f"“{fix.label}” would not work here. {error}")
    else:
        show.note("With the fix below:")
        for line in summary.changes(problem, now, after):
            show.note(f"{line}.")


def applied() -> None:
    for place, fix in enumerate(project.fixes):
        changes = project.unfixing(fix)
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            show.say(f"Applied: {fix.label}.")
            if fix == project.fixes[-1]:
                with suppress(InputError):
                    moved = summary.changes(problem, state.result(project.changed(**changes)), now)
                    show.note(f"{'. '.join(moved)}.")
            controls.button("Take it back", changes, key=f"undo:{place}", icon=":material/undo:")


def card(finding: Finding, is_open: bool) -> None:
    fold = st.expander(
        markdown.label(finding.headline),
        expanded=is_open,
        icon=":material/check_circle:" if finding.handled else ":material/warning:",
        key=f"finding:{is_open}:{finding.headline}",
        on_change="rerun",
    )
    if not fold.open:
        return
    words, chart = fold.columns([2, 3], gap="large")
    with words:
        show.say(finding.detail)
        if not finding.handled:
            show.say(finding.advice)
        if finding.fix and not finding.contrast:
            preview(finding.fix)
        testing.answers(finding, key=finding.headline)
    with chart:
        picture(finding)


def all_findings() -> None:
    found = testing.all_findings(study)
    with answer:
        show.verdict(findings.verdict(found))
    applied()
    handled = [finding for finding in found if finding.handled]
    for place, finding in enumerate(found[: len(found) - len(handled)]):
        card(finding, is_open=place == 0)
    if handled and (fold := show.folded(f"Already dealt with: {len(handled)}")).open:
        with fold:
            for finding in handled:
                card(finding, is_open=False)
    most = diagnostics.MOST_COLUMNS
    among = f" The last two look at the {most} most telling columns." * (len(problem.roles) > most)
    show.note(
        f"Checked: {CHECKED}.{among} No check can see a leak that is spread over several columns, "
        "or a future unlike the past."
    )


def probabilities() -> None:
    tested = textbook_and_auto()
    textbook, auto = (each.sentence(study, VARIANTS[name]) for name, each in tested.items())
    with answer:
        show.verdict(auto if study.is_calibrated else textbook)
        show.say(textbook if study.is_calibrated else auto)
    show.chart(charts.reliability(tested), alt="Reliability diagram: textbook against Auto")
    show.note(
        "An honest model follows the dotted line. Each dot is a group of unseen rows with about "
        "the same probability, and larger dots hold more rows."
    )


show.title("Can we trust the model?")
answer = st.container()
show.note(how_tested(problem, study.words))
VIEWS = {"findings": ("Findings", all_findings), "probabilities": ("Probabilities", probabilities)}
controls.view("checks", VIEWS)()
