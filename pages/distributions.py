"""What does each column tell about the classes?"""

from dataclasses import replace
from functools import partial

import streamlit as st

from nbcore.charts import distributions
from nbcore.charts.base import ACCENT, MOST_CLASSES_SHOWN, Palette
from nbcore.evaluation import densities, readings, summary
from nbcore.live import faces
from nbcore.model import labelled
from nbcore.model.recipe import KINDS, NUMBER_KINDS
from nbcore.model.why import LeftOut
from nbcore.project.settings import MOST_BINS
from nbcore.wording import listing, number, percent
from pages.ui import controls, decision_map, naive_wrong, notices, show, state, views
from pages.ui.live import dials

MOST_RANKED = 20

study = state.current_study()
problem, palette = study.problem, Palette.of(study)
telling = state.telling_columns(problem)
# A number that cannot be counted stays on offer, so that it can be given another curve.
uncounted = [name for name, why in study.fitted.left_out.items() if why == LeftOut.NEGATIVE]
on_offer = {n: study.words.column(n) for n in telling.index if n in study.parts or n in uncounted}
telling = telling[telling.index.isin(study.parts)]


def classes_to_show() -> list[int]:
    usual = palette.shown(study.positive)
    if len(study.classes) <= MOST_CLASSES_SHOWN or show.presenting():
        return usual
    labels = problem.classes
    chosen = controls.several(
        "Classes shown",
        "classes",
        labels,
        [labels[c] for c in usual],
        max_selections=MOST_CLASSES_SHOWN,
        format_func=study.words.label,
    )
    return [labels.index(label) for label in chosen] or usual


def choose_curve(name: str) -> None:
    chosen = dict(study.recipe.likelihoods)
    spelled = {"": "The variant's choice"} | {kind: KINDS[kind] for kind in NUMBER_KINDS}
    if problem.table.frame[name].min() < 0 and name not in uncounted:
        del spelled["counts"]
    controls.entry("Curve", "likelihoods", name, spelled, width=230)
    is_stepped = name in study.parts and study.parts[name].likelihood.is_stepped
    if is_stepped and (name in chosen or not study.is_calibrated):
        controls.number("Bins", "bins", 2, MOST_BINS, 10, width=130)


def effect_of_curve(name: str) -> None:
    others = tuple(pair for pair in study.recipe.likelihoods if pair[0] != name)
    if others != study.recipe.likelihoods:
        before = state.out_of_fold(
            problem, replace(study.recipe, likelihoods=others), study.smoothing
        )
        show.info(f"With your choice of curve: {summary.change(study, before)}")
        notices.tested(study)


def show_number(name: str, shown: list[int], weighted: bool) -> None:
    part, data = study.parts[name], views.histogram(problem, name)
    bells, likelihood = densities.plain_bells(data, study.smoothing), part.likelihood
    draw = partial(distributions.bells, name, data, priors=study.model.prior if weighted else None)
    with answer:
        show.verdict(readings.of_number(study, name, data))
    if likelihood.is_curve:
        flips = densities.flips(part, data, study.model.log_prior * weighted)
        marks = [(x, number(x)) for x, _ in flips[1:] if len(flips) <= readings.MOST_FLIPS + 1]
        beside = None if likelihood.is_plain_bell or not data.has_curves else bells
        chart = draw(densities.model_curves(part, data), palette, shown, beside=beside, marks=marks)
        dials.setting("at", faces.value_in_column(study, name, chart, data, part.scorer, weighted))
        show.say(readings.of_flips(study, flips, weighted))
        key = " Thick lines are in use; thin lines are the plain Gaussian bells." if beside else ""
    else:
        left, right = st.columns(2)
        with left:
            show_chances(name, shown)
        with right:
            chart, plain = draw(bells, palette, shown), data.bell.smooth(study.smoothing)
            dials.setting("at", faces.value_in_column(study, name, chart, data, plain, weighted))
        key = " The bars on the left are in use; the other chart is for comparison."
    key += " Alpha does not act on a bell." * (not likelihood.uses_alpha)
    show.note(f"In use: {KINDS[likelihood.kind]}. {part.term.why}{key} {data.remark()}")
    effect_of_curve(name)
    statistics = data.statistics(study.classes).iloc[shown]
    show.small_table(statistics, alt="Each class's mean and standard deviation")


def show_chances(name: str, shown: list[int]) -> str:
    smoothed, raw = densities.chances(study, name)
    title = "Share of all the counts" if study.parts[name].likelihood.shares_one_table else name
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
            "Column, most telling first", "column", on_offer, also={"at": None}, width=320
        )
        is_number = name in uncounted or problem.roles[study.parts[name].column].is_amount
        if is_number and (name in uncounted or not show.presenting()):
            choose_curve(name)
        if is_number and name not in uncounted:
            about = "Scale each class by how common it is, as the decision does."
            weighted = controls.toggle("Weight by the priors", "weighted", help=about)
    if name in uncounted:
        with answer:
            show.verdict(
                f"“{on_offer[name]}” has negative values, which cannot be counts. "
                "Choose another curve to use it."
            )
        return
    part = study.parts[name]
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
        found = (pair.names(study.fitted.counted.encoder) for pair in study.fitted.counted.pairs)
        partners = [
            f"“{study.words.column(n)}”"
            for both in found
            if name in both
            for n in both
            if n != name
        ]
        paired = f" It also acts together with {listing(partners)}." if partners else ""
        show.note(
            f"Auto gives this column's evidence a weight of {part.term.weight:.2f}, "
            f"where the textbook gives 1.{paired}"
        )


def all_columns() -> None:
    with answer:
        show.verdict(
            f"“{on_offer[telling.index[0]]}” tells most: alone, it removes "
            f"{percent(telling.iloc[0])} of the uncertainty."
        )
    top = telling.head(MOST_RANKED)
    bars = distributions.named_bars(
        [on_offer[name] for name in top.index],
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
        choices.rename(index=on_offer).reset_index(names="Column"),
        alt="Each column's likelihood, weight and reason",
    )


def wrong_pairs() -> None:
    naive_wrong.view(study, answer)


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
    "pairs": ("Where naive is wrong", wrong_pairs),
    "map": ("Decision map", two_columns),
}
controls.view("distributions", VIEWS)()
