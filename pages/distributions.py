"""What does each column tell about the classes?"""

from dataclasses import replace
from functools import partial

import streamlit as st

from nbcore.charts import distributions
from nbcore.charts.base import ACCENT, MOST_CLASSES_SHOWN, Palette
from nbcore.evaluation import densities, readings, summary
from nbcore.model import labelled
from nbcore.model.recipe import KINDS, NUMBER_KINDS
from nbcore.project.settings import MOST_BINS
from nbcore.wording import number, percent
from pages.ui import controls, decision_map, notices, show, state, views

MOST_RANKED = 20

study = state.current_study()
problem, palette = study.problem, Palette.of(study.problem)
telling = state.telling_columns(problem)
telling = telling[telling.index.isin(study.parts)]


def classes_to_show() -> list[int]:
    usual = palette.shown(study.positive)
    if len(study.classes) <= MOST_CLASSES_SHOWN or show.presenting():
        return usual
    default = [study.classes[c] for c in usual]
    chosen = controls.several(
        "Classes shown", "classes", study.classes, default, max_selections=MOST_CLASSES_SHOWN
    )
    return [study.classes.index(label) for label in chosen] or usual


def choose_curve(name: str) -> None:
    chosen = dict(study.recipe.likelihoods)
    spelled = {"": "The variant's choice"} | {kind: KINDS[kind] for kind in NUMBER_KINDS}
    controls.entry("Curve", "likelihoods", name, spelled, width=230)
    if study.parts[name].likelihood.kind == "bins" and (name in chosen or not study.is_calibrated):
        controls.number("Bins", "bins", 2, MOST_BINS, 10, width=130)


def effect_of_curve(name: str) -> None:
    others = tuple(pair for pair in study.recipe.likelihoods if pair[0] != name)
    if others != study.recipe.likelihoods:
        before = state.out_of_fold(
            problem, replace(study.recipe, likelihoods=others), study.smoothing
        )
        show.info(f"With your choice of curve: {summary.change(study, before)}")


def show_number(name: str, shown: list[int], weighted: bool) -> None:
    part, data = study.parts[name], views.histogram(problem, name)
    bells, kind = densities.plain_bells(data, study.smoothing), part.likelihood.kind
    draw = partial(distributions.bells, name, data, priors=study.model.prior if weighted else None)
    with answer:
        show.verdict(readings.of_number(study, name, data))
    if kind in densities.CURVED:
        flips = densities.flips(part, data, study.model.log_prior * weighted)
        marks = [(x, number(x)) for x, _ in flips[1:] if len(flips) <= readings.MOST_FLIPS + 1]
        beside = None if kind == "bell" else bells
        chart = draw(densities.model_curves(part, data), palette, shown, beside=beside, marks=marks)
        show.chart(chart, alt="Each class's histogram and curve")
        show.say(readings.of_flips(study, flips, weighted))
        key = " Thick lines are in use; thin lines are the plain Gaussian bells." if beside else ""
    else:
        left, right = st.columns(2)
        with left:
            show_chances(name, shown)
        with right:
            show.chart(draw(bells, palette, shown), alt="Plain bells")
        key = " The bars are in use; the Gaussian bells are for comparison."
    key += " Alpha does not act on a bell." * (kind in ("bell", "yeo-johnson"))
    show.note(f"In use: {KINDS[kind]}. {part.term.why}{key} {data.remark()}")
    effect_of_curve(name)
    statistics = data.statistics(study.classes).iloc[shown]
    show.small_table(statistics, alt="Each class's mean and standard deviation")


def show_chances(name: str, shown: list[int]) -> str:
    smoothed, raw = densities.chances(study, name)
    title = "Share of all the counts" if study.parts[name].likelihood.kind == "counts" else name
    show.chart(
        distributions.chances(title, smoothed, raw, palette, shown), alt="Probabilities per class"
    )
    return readings.of_levels(study, name, raw)


def show_words(name: str, shown: list[int]) -> None:
    ratios = {c: densities.telling_words(study, name, c) for c in {*shown, study.positive}}
    with answer:
        show.verdict(readings.of_words(study, ratios[study.positive]))
    for start in range(0, len(shown), 3):
        for column, c in zip(
            st.columns(min(3, len(shown))), shown[start : start + 3], strict=False
        ):
            with column:
                show.say(f"Times likelier in “{study.classes[c]}”")
                show.chart(
                    distributions.words(ratios[c], palette, c), alt=f"Telling words, class {c + 1}"
                )
    show.note(f"{study.parts[name].term.why} The Tune page has the settings for words.")


def one_column() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = controls.select(
            "Column, most telling first", "column", list(telling.index), width=320
        )
        part = study.parts[name]
        is_number = problem.roles[part.column].is_amount
        if is_number:
            if not show.presenting():
                choose_curve(name)
            about = "Scale each class by how common it is, as the decision does."
            weighted = controls.toggle("Weight by the priors", "weighted", help=about)
    shown = classes_to_show()
    if is_number:
        show_number(name, shown, weighted)
    elif part.term.source == "words":
        show_words(name, shown)
    else:
        reading = show_chances(name, shown)
        show.note(
            "Bars are the probabilities that the model uses, after alpha. "
            "Diamonds are the raw shares."
        )
        with answer:
            show.verdict(reading)
    if study.is_calibrated:
        show.note(
            f"Auto gives this column's evidence a weight of {part.term.weight:.2f}, "
            "where the textbook gives 1."
        )


def all_columns() -> None:
    with answer:
        show.verdict(
            f"{telling.index[0]} tells most: alone, it removes {percent(telling.iloc[0])} of the "
            "uncertainty."
        )
    top = telling.head(MOST_RANKED)
    bars = distributions.named_bars(
        top.index.tolist(),
        top.tolist(),
        top.map(percent).tolist(),
        ACCENT,
        "Uncertainty removed by the column alone",
    )
    show.chart(bars, alt="The columns, most telling first")
    show.heading("How the model reads each column")
    choices = (
        labelled.choices(study.model).loc[telling.index].round(2).rename(columns=str.capitalize)
    )
    show.table(
        choices.reset_index(names="Column"), alt="Each column's likelihood, weight and reason"
    )


def two_columns() -> None:
    if plane := decision_map.pick(study):
        log_proba = decision_map.naive_bayes(study, plane)
        with answer:
            show.verdict(readings.of_map(study, list(plane.problem.roles), log_proba))
        decision_map.chart(study, plane, log_proba, "Naive Bayes")
        decision_map.explain(plane)
    else:
        with answer:
            show.verdict("This data has no two columns to make a map of.")


show.title("What does each column tell?")
answer = st.container()
notices.left_out(study)
VIEWS = {
    "one": ("One column", one_column),
    "all": ("All columns", all_columns),
    "map": ("Decision map", two_columns),
}
controls.view("distributions", VIEWS)()
