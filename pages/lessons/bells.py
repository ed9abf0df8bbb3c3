"""Measurements: a bell per class, what to do about skew, and why units do not matter."""

import pandas as pd

from nbcore.arrays import Integers
from nbcore.charts.base import Palette
from nbcore.evaluation.problem import Problem
from nbcore.lessons import bells, pictures, snippets
from nbcore.lessons.bells import MEASURES, PER_CENTIMETRE
from nbcore.lessons.material import sample_problem
from nbcore.live import faces
from nbcore.live.dial import Face, verdict
from nbcore.model.model import Model
from nbcore.wording import percent
from pages.ui import controls, course, exercise, memory, show, state
from pages.ui.cache import cached
from pages.ui.live import dials

PETAL, ASKED_LENGTH = "Petal length", 5.1
PARTS = {
    "curves": course.Section(
        "Drag a value",
        "A measurement seldom repeats, so there is nothing to count. Instead, each class, such as "
        "a species of Fisher's irises, gets a bell curve. Drag across the chart: a bell's height "
        "at our value is its factor.",
    ),
    "model": course.Section(
        "The model",
        "A mean and a variance fix a bell, so this small table and the priors are the whole "
        "model. We test it on rows that it has never seen. Take measurements away, and see "
        "which classes it confuses.",
    ),
    "skew": course.Section(
        "Skew",
        "Money and waiting times have a long tail, which a bell fits badly. The Yeo-Johnson "
        "transform pulls the tail in before the bell is fitted. Here the result is drawn back in "
        "real units.",
    ),
    "units": course.Section(
        "Units",
        "Change the unit of petal length, and leave the other columns in centimetres. Its bells "
        "all stretch alike, so no species gains. Naive Bayes needs no scaling.",
    ),
}
trained = course.shared(bells.iris)
own_column = cached("Fitting the bells")(bells.Measurement.of)


@course.shared
def of_flowers(measure: str, unit: str = "cm") -> bells.Measurement:
    return bells.Measurement.of(trained(unit).problem, measure)


@course.shared
def of_customers(column: str, kind: str) -> bells.Measurement:
    return bells.Measurement.of(sample_problem("customers"), column, kind)


@cached("Looking for measurements")
def own_measures(problem: Problem) -> list[str]:
    """Return the number columns, the most telling first. Those that draw as a spike come last."""
    names = bells.measures(problem)
    spikes = {name: bells.is_spike(problem.table.frame[name]) for name in names}
    telling = (name for name in state.telling_columns(problem).index if name in names)
    return sorted(telling, key=spikes.__getitem__)


def own_measure(label: str, own: course.OwnData) -> str:
    return controls.select(label, f"{own.prefix}own_measure", own_measures(own.problem))


def face(column: bells.Measurement, label: str, stops: list[float], unit: str) -> Face:
    drawn = column.drawn
    subject = f"A {drawn.name.lower()}" if unit else f"“{drawn.name}”"
    return faces.value_on_bells(
        label,
        pictures.bells(drawn, unit),
        drawn.data,
        Palette.of(drawn.problem),
        column.chances,
        lambda value, winner, chance: verdict(
            f"{subject} of {value} points to {winner}: {chance}."
        ),
        stops=stops,
        unit=unit,
    )


def show_formula(column: bells.Measurement, value: float) -> None:
    with knobs:
        course.formula(column.formula(value, int(column.chances(value).argmax())))


def show_curves(own: course.OwnData | None) -> None:
    with knobs:
        if own:
            measure = own_measure("Measurement", own)
            column, name = own_column(own.problem, measure), f"{own.prefix}at {measure}"
        else:
            measure = controls.select("Measurement", "measure", MEASURES, PETAL)
            column, name = of_flowers(measure), measure.lower().replace(" ", "_")
    label, unit = ("Our value", "") if own else ("Our flower", "cm")
    stops = faces.stops_along(column.drawn.data)
    with picture:
        value = dials.setting(name, face(column, label, stops, unit), column.usual(stops))
    show_formula(column, value)
    if not own:
        course.code(snippets.flower, measure, value)
        course.code(snippets.from_scratch, [measure], value, title="From scratch")
    elif column.is_textbook:
        course.code(snippets.own_bells, column, value)


def show_test(problem: Problem, model: Model, confusion: Integers, rows: str) -> None:
    shown = sorted(Palette.of(problem).shown(problem.usual_positive, 4))
    names = [problem.classes[c] for c in shown]
    called = pd.DataFrame(
        confusion[shown][:, shown].round().astype(int),
        pd.Index(names),
        [f"Called {n}" for n in names],
    )
    with picture:
        show.verdict(f"It names {confusion.trace():,.0f} of {confusion.sum():,.0f} {rows} rightly.")
        show.small_table(
            bells.bell_table(model, problem.classes, shown), alt="Each bell's mean and variance"
        )
        show.small_table(called.reset_index(names="Really"), alt="The confusion matrix")
        if len(shown) < len(problem.classes):
            show.note(f"The tables show {len(shown)} of the {len(problem.classes)} classes.")


def show_model(own: course.OwnData | None) -> None:
    if own:
        names = own_measures(own.problem)
        with knobs:
            used = controls.several(
                "Measurements",
                f"{own.prefix}own_measures",
                names,
                names[:4],
                max_selections=8,
                wrap=True,
            )
        tested = cached("Testing the bells")(bells.tested)(own.problem, tuple(used))
        show_test(own.problem, *tested, "unseen rows")
        return
    with knobs:
        used = [m for m in MEASURES if controls.toggle(m, f"use_{MEASURES.index(m)}", True)]
    iris = trained("cm")
    show_test(iris.problem, iris.model, iris.confusion(used), "new flowers")
    if used:
        course.code(snippets.flowers, used)
        course.code(snippets.from_scratch, used, title="From scratch")


def show_skew(own: course.OwnData | None) -> None:
    with knobs:
        if own:
            name = own_measure("Column", own)
        else:
            name = controls.select("Column", "column", bells.SKEWED)
            show.note("From MercaFresh's synthetic customers.")
        straightened = controls.toggle("Yeo-Johnson", "yeo_johnson")
    kind = "yeo-johnson" if straightened else "bell"
    drawn = (own_column(own.problem, name, kind) if own else of_customers(name, kind)).drawn
    with picture:
        curves = "After Yeo-Johnson, the curves" if straightened else "Plain bells"
        show.verdict(f"{curves} cover {percent(drawn.overlap)} of the real shape.")
        show.chart(pictures.bells(drawn), alt="A skewed column under its curves")


def show_units() -> None:
    with knobs:
        unit = controls.segments("Unit of petal length", "unit", list(PER_CENTIMETRE), "cm")
    column, confusion = of_flowers(PETAL, unit), trained(unit).confusion()
    # The flower is kept in centimetres, so that it stays the same flower in every unit.
    in_cm = {
        cm * PER_CENTIMETRE[unit]: cm for cm in faces.stops_along(of_flowers(PETAL).drawn.data)
    }
    length = memory.recall("length", ASKED_LENGTH, lambda cm: cm in in_cm.values())
    value = length * PER_CENTIMETRE[unit]
    with picture:
        flower = face(column, "Our flower", list(in_cm), unit)
        dials.bound("length", flower, value, lambda new: memory.remember("length", in_cm[new]))
    show_formula(column, value)
    with knobs:
        show.say(f"With all columns: {confusion.trace()} of {confusion.sum()} right.")
    course.code(snippets.flower, PETAL, value, unit)


def ask() -> None:
    exercise.guess_chance(
        f"A petal is {ASKED_LENGTH} cm long. From that alone, what is the chance of Virginica?",
        of_flowers(PETAL).chances(ASKED_LENGTH)[trained("cm").problem.classes.index("Virginica")],
        "Two bells overlap there, and they share the probability by their heights and priors.",
        {"part": None, "measure": None, "petal_length": ASKED_LENGTH} | course.EXAMPLE,
    )


part = course.begin(ask, PARTS)
with course.stage(0.35) as (knobs, picture):
    if part == "units":
        show_units()
    else:
        with knobs:
            own = course.own_data()
        {"curves": show_curves, "model": show_model, "skew": show_skew}[part](own)
