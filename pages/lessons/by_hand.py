"""The whole calculation for one order, from counts that can be edited."""

import streamlit as st

from nbcore.charts.base import Palette
from nbcore.lessons import formulas, pictures, signals, snippets, tallies
from nbcore.lessons.signals import CLASSES, FIRST_ORDER, HIGH, NEW, NIGHT, ORDERS
from pages.ui import controls, course, exercise, memory, show, state
from pages.ui.cache import cached

MOST_ORDERS = 100_000
NAMES = {HIGH: "high", NEW: "new", NIGHT: "night"}  # of the settings
tally = cached("Counting", 4 * tallies.MOST_COLUMNS)(tallies.tally)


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


def ask() -> None:
    second_order = {HIGH: False, NEW: True, NIGHT: True}
    asked = signals.work_out(ORDERS, second_order)
    exercise.guess_chance(
        "With the original counts: an ordinary amount goes to a new address in the small hours. "
        "How likely is it to be fraud?",
        asked.chances[0],
        f"The scores are {' against '.join(asked.scores)}. The ordinary amount counts too, as "
        f"{' against '.join(asked.factors[1].origins)}.",
        {f"{name}_{label.lower()}": None for name in (*NAMES.values(), "all") for label in CLASSES}
        | {NAMES[signal]: present for signal, present in second_order.items()}
        | course.EXAMPLE,
    )


def show_orders() -> None:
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
    edited = signals.OrderCounts(totals, tallied)
    working = signals.work_out(edited, order)
    with picture:
        show.verdict(signals.verdict(working))
        show.small_table(working.table(), alt="Every factor of both scores")
        show.chart(pictures.running_chance(working), alt="The chance of fraud after each factor")
    if not working.is_vetoed:
        with knobs:
            course.formula(formulas.share(working, 0))
        course.code(snippets.fraud, edited, order)


def show_own(own: course.OwnData) -> None:
    problem, case = own.problem, {}
    columns = tallies.countable(problem)
    telling = [name for name in state.telling_columns(problem).index if name in columns]
    with knobs:
        usual, most = telling[: tallies.MOST_COLUMNS - 1], tallies.MOST_COLUMNS
        chosen = controls.several(
            "Columns", f"{own.prefix}columns", columns, usual, max_selections=most, wrap=True
        )
        with st.container(horizontal=True):
            for name in chosen:
                if values := tallies.choices(counted := tally(problem, name)):
                    value = controls.select(name, f"{own.prefix}is {name}", values, width=170)
                    case[name] = counted, value
    working = tallies.work_out(problem, case)
    with picture:
        show.verdict(tallies.verdict(working))
        shown = tallies.likeliest(working)
        show.small_table(working.table(shown), alt="Every factor of each score")
        if len(shown) < len(problem.classes):
            show.note(f"These are the likeliest {len(shown)} of {len(problem.classes)} classes.")
        show.chart(
            pictures.class_bars(Palette.of(problem), working.chances), alt="Each class's chance"
        )
    if not working.is_vetoed:
        with knobs:
            course.formula(formulas.share(working, int(working.chances.argmax())))


course.begin(
    ask,
    "Start from each class's prior, and multiply in one factor per signal: how often that class "
    "looks like this case. An absent signal is evidence too. Each score's share of the sum is "
    "its probability.",
)
is_on_own = any(memory.recall(name, False) for name in course.EXAMPLE)
with course.stage(0.3 if is_on_own else 0.42) as (knobs, picture):
    with knobs:
        own = course.own_data()
    if own:
        show_own(own)
    else:
        show_orders()
