"""Does anything in the data mislead the model, and what mends it?"""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from nbcore.charts import checks as charts
from nbcore.charts import distributions, maps
from nbcore.charts.base import Palette
from nbcore.checks import diagnostics, findings
from nbcore.checks.findings import Finding, Fix
from nbcore.checks.reliability import Reliability, reliability
from nbcore.errors import InputError
from nbcore.evaluation import densities, summary
from nbcore.evaluation.problem import Problem
from nbcore.model.recipe import VARIANTS
from nbcore.tables.schema import Role
from pages.ui import controls, decision_map, notices, show, state, views
from pages.ui.cache import cached

HEIGHT = 380 if show.presenting() else 300
level_shares = cached("Counting the levels")(diagnostics.level_shares)

project, study = state.project(), state.current_study()
problem, palette = study.problem, Palette.of(study.problem)
shown, now = palette.shown(study.positive), (study.result, study.positive)


@cached("Checking the data")
def surveyed(problem: Problem) -> diagnostics.Survey:
    return diagnostics.survey(problem, list(state.telling_columns(problem).index))


def textbook_and_auto() -> dict[str, Reliability]:
    textbook = "mixed" if study.is_calibrated else study.recipe.variant
    recipes = (replace(study.recipe, variant=variant) for variant in (textbook, "auto"))
    return {
        recipe.variant: reliability(
            state.out_of_fold(problem, recipe, study.smoothing), study.positive
        )
        for recipe in recipes
    }


def picture(finding: Finding) -> None:
    name = finding.columns[0] if finding.columns else ""
    if finding.kind == "link":
        plane = decision_map.plane(problem, *finding.columns)
        chart = maps.plane(plane, palette, shown, height=HEIGHT)
    elif finding.kind == "confidence":
        chart = charts.reliability(textbook_and_auto(), HEIGHT)
    elif finding.kind == "copies":
        chart = charts.copies(problem.design.n_copies, len(problem.labelled))
    elif finding.kind == "rare":
        chart = charts.smallest_classes(problem.class_count, palette)
    elif problem.roles.get(name, Role.CATEGORY).is_amount and finding.kind != "zeros":
        data = views.histogram(problem, name)
        classes = shown if finding.label is None else [finding.label]
        bells = densities.plain_bells(data, study.smoothing)
        chart = distributions.bells(name, data, bells, palette, classes, height=HEIGHT)
    elif finding.kind == "leak":
        chart = distributions.chances(
            name, level_shares(problem, name), None, palette, shown, HEIGHT
        )
    else:
        name = name or densities.most_smoothed(study, study.parts, alpha=True)
        if study.parts[name].term.source != "codes":
            views.column_chart(study, name, shown)
            return
        chart = distributions.chances(name, *densities.chances(study, name), palette, shown, HEIGHT)
    show.chart(chart, alt=finding.headline)


def offer(fix: Fix, key: str) -> None:
    changes = project.fixing(fix.label, fix.setting, fix.value, fix.column)
    try:
        after = state.result(project.changed(**changes))
    except InputError as error:
        show.note(f"“{fix.label}” would not work here. {error}")
        return
    show.note("With the fix below:")
    for line in summary.changes(problem, now, after):
        show.note(f"{line}.")
    controls.button(fix.label, changes, key=key, icon=":material/build:")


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


def all_findings() -> None:
    found = findings.findings(study, surveyed(problem))
    with answer:
        show.verdict(findings.verdict(found))
    applied()
    for place, finding in enumerate(found):
        card = st.expander(
            show.safe(finding.headline + (" (dealt with)" if finding.handled else "")),
            expanded=place == 0,
            icon=":material/check_circle:" if finding.handled else ":material/warning:",
            key=f"finding:{place}:{finding.headline}",
            on_change="rerun",
        )
        if card.open:
            words, chart = card.columns([2, 3], gap="large")
            with words:
                show.say(finding.detail)
                if finding.fix:
                    offer(finding.fix, f"fix:{place}")
            with chart:
                picture(finding)
    wide = len(problem.roles) > diagnostics.MOST_COLUMNS
    among = (
        f" The last two look at the {diagnostics.MOST_COLUMNS} most telling columns."
        if wide
        else ""
    )
    show.note(
        "Checked: columns that give away the answer, copied rows, zero counts, rare classes, "
        f"double counting and bells that do not fit.{among} Up to {findings.MOST_OF_A_KIND} of "
        "a kind show at once. Scores are cross-validated."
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
notices.sample(problem)
VIEWS = {"findings": ("Findings", all_findings), "probabilities": ("Probabilities", probabilities)}
controls.view("checks", VIEWS)()
