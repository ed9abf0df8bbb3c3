"""The whole calculation for one order, from counts that can be edited."""

import streamlit as st

from nbcore.lessons import pictures, signals
from nbcore.lessons.signals import CLASSES, FIRST_ORDER, HIGH, NEW, NIGHT, ORDERS, decimal
from pages.ui import controls, course, show

MOST_ORDERS = 100_000
NAMES = {HIGH: "high", NEW: "new", NIGHT: "night"}  # of the settings


def counts(title: str, name: str, usual: signals.Pair) -> signals.Pair:
    fraud, legitimate = (
        controls.number(
            f"{title}: {label.lower()}",
            f"{name}_{label.lower()}",
            0,
            MOST_ORDERS,
            count,
            label_visibility="collapsed",
        )
        for label, count in zip(CLASSES, usual, strict=True)
    )
    return fraud, legitimate


def row(name: str) -> st.delta_generator.DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", key=f"counts-{name}")


def exercise() -> None:
    second_order = {HIGH: False, NEW: True, NIGHT: True}
    asked = signals.work_out(ORDERS, second_order)
    course.guess_chance(
        "With the original counts: an ordinary amount goes to a new address in the small hours. "
        "How likely is it to be fraud?",
        asked.chance,
        f"The scores are {decimal(asked.scores[0])} against {decimal(asked.scores[1])}. The "
        f"ordinary amount counts too, as {asked.fractions[1][0]} against {asked.fractions[1][1]}.",
        {f"{name}_{label.lower()}": None for name in (*NAMES.values(), "all") for label in CLASSES}
        | {NAMES[signal]: present for signal, present in second_order.items()},
    )


course.begin(
    exercise,
    "Start from each class's prior, and multiply in one factor per signal: how often that class "
    "looks like this order. An absent signal is evidence too. Each score's share of the two is "
    "its probability. Switch the order's signals, or edit the counts.",
)
with course.stage(0.42) as (knobs, picture):
    order, tallied = {}, {}
    with knobs:
        with row("head"):
            for heading in ("This order has", *CLASSES):
                show.note(heading)
        for signal, name in NAMES.items():
            with row(name):
                order[signal] = controls.toggle(signal, name, FIRST_ORDER[signal])
                tallied[signal] = counts(signal, name, ORDERS.signals[signal])
        with row("all"):
            show.say("All orders")
            totals = counts("All orders", "all", ORDERS.totals)
    working = signals.work_out(signals.Tally(totals, tallied), order)
    with picture:
        show.verdict(working.verdict())
        show.small_table(working.written_out(), alt="Every factor of both scores")
        show.chart(pictures.running_chance(working), alt="The chance of fraud after each factor")
