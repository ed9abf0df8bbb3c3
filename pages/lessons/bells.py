"""Measurements: a bell per class, what to do about skew, and why units do not matter."""

import pandas as pd

from nbcore.charts.base import Palette
from nbcore.lessons import bells, pictures
from nbcore.lessons.bells import MEASURES, PER_CENTIMETRE
from nbcore.wording import number, percent
from pages.ui import controls, course, show

PETAL, ASKED_LENGTH = "Petal length", 5.1
PARTS = {
    "curves": course.Part(
        "Drag a value",
        "A measurement seldom repeats, so there is nothing to count. Instead, each species of "
        "Fisher's irises gets a bell curve. The bell's height at our flower's value is its factor.",
    ),
    "model": course.Part(
        "The model",
        "A mean and a variance fix a bell, so this small table and the priors are the whole "
        "model. We test it on flowers that it has never seen. Take measurements away, and see "
        "which species it confuses.",
    ),
    "skew": course.Part(
        "Skew",
        "Money and waiting times have a long tail, which a bell fits badly. The Yeo-Johnson "
        "transform pulls the tail in before the bell is fitted. Here the result is drawn back in "
        "real units, for MercaFresh's synthetic customers.",
    ),
    "units": course.Part(
        "Units",
        "Change the unit of petal length, and leave the other columns in centimetres. Its bells "
        "all stretch alike, so no species gains. Naive Bayes needs no scaling.",
    ),
}
trained = course.shared(bells.iris)


def show_flower(iris: bells.Iris, measure: str, value: float, unit: str) -> None:
    chances, palette = iris.chances(measure, value), Palette.of(iris.problem)
    with knobs:
        bars = pictures.class_bars(palette, chances, [percent(p, 1) for p in chances])
        show.chart(bars, alt="Each species' probability")
    with picture:
        show.verdict(
            f"A {measure.lower()} of {number(value)} {unit} points to "
            f"{palette.classes[chances.argmax()]}: {percent(chances.max(), 1)}."
        )
        show.chart(pictures.bells(iris.drawn[measure], unit, value), alt="A bell per species")


def exercise() -> None:
    iris = trained("cm")
    course.guess_chance(
        f"A petal is {ASKED_LENGTH} cm long. From that alone, what is the chance of Virginica?",
        iris.chances(PETAL, ASKED_LENGTH)[iris.problem.classes.index("Virginica")],
        "Two bells overlap there, and they share the probability by their heights and priors.",
        {"part": None, "measure": None, "petal_length": ASKED_LENGTH},
    )


part = course.begin(exercise, PARTS)
iris = trained("cm")
with course.stage() as (knobs, picture):
    if part == "curves":
        with knobs:
            measure = controls.select("Measurement", "measure", MEASURES, PETAL)
            seen = iris.problem.table.frame[measure]
            low, usual, high = (round(x, 1) for x in seen.quantile([0, 0.6, 1]))
            name = measure.lower().replace(" ", "_")
            value = controls.slider(
                "Our flower", name, low, high, usual, step=0.1, format="%.1f cm"
            )
        show_flower(iris, measure, value, "cm")
    elif part == "model":
        with knobs:
            used = [m for m in MEASURES if controls.toggle(m, f"use_{MEASURES.index(m)}", True)]
        confusion, species = iris.test(tuple(used)).confusion, iris.problem.classes
        with picture:
            show.verdict(f"It names {confusion.trace()} of {confusion.sum()} new flowers rightly.")
            show.small_table(iris.learned, alt="Each bell's mean and variance")
            called = pd.DataFrame(confusion, pd.Index(species), [f"Called {s}" for s in species])
            show.small_table(called.reset_index(names="Really"), alt="The confusion matrix")
    elif part == "skew":
        with knobs:
            column = controls.select("Column", "column", bells.SKEWED)
            straightened = controls.toggle("Yeo-Johnson", "yeo_johnson")
        drawn = course.shared(bells.skewed)(column, straightened)
        with picture:
            curves = "After Yeo-Johnson, the curves" if straightened else "Plain bells"
            show.verdict(f"{curves} cover {percent(drawn.overlap)} of the real shape.")
            show.chart(pictures.bells(drawn), alt="A skewed column under its curves")
    else:
        with knobs:
            unit = controls.segments("Unit of petal length", "unit", list(PER_CENTIMETRE), "cm")
        show_flower(trained(unit), PETAL, ASKED_LENGTH * PER_CENTIMETRE[unit], unit)
        with knobs:
            confusion = trained(unit).test().confusion
            show.say(f"With all columns: {confusion.trace()} of {confusion.sum()} right.")
