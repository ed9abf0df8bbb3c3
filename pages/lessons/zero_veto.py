"""One count of zero overrules every other signal, until smoothing lifts it."""

from functools import partial

import streamlit as st

from nbcore.evaluation.tuning import ALPHAS
from nbcore.lessons import formulas, pictures, signals, snippets
from nbcore.lessons.signals import CASH, WITH_CASH
from nbcore.live.dial import SLIDER, Chart, Face, beside, say, stack, table, verdict
from nbcore.live.picture import Node
from pages.ui import controls, course, exercise
from pages.ui.live import dials


def order(cash: bool) -> signals.Order:
    return dict.fromkeys(WITH_CASH.signals, True) | {CASH: cash}


@course.shared
def chances(cash: bool) -> list[float]:
    return [signals.chance(WITH_CASH, order(cash), alpha) for alpha in ALPHAS]


def view(cash: bool, curve: list[float], alpha: float) -> Node:
    working = signals.work_out(WITH_CASH, order(cash), alpha)
    veto = "" if working.chances[0] else " One zero has vetoed three warnings."
    figure = pictures.alpha_curve(ALPHAS, curve, alpha)
    chart = Chart(figure, "The chance of fraud at each alpha", range(len(ALPHAS)))
    drowning = signals.drowning(WITH_CASH, order(cash), alpha)
    return beside(
        stack(SLIDER, chart),
        stack(
            verdict(signals.verdict(working) + veto),
            table(working.table(), "Every factor of both scores"),
            say(drowning) if drowning else None,
        ),
        0.36,
    )


def ask() -> None:
    asked = signals.work_out(WITH_CASH, order(True), 1)
    exercise.guess_chance(
        f"An order shows all three signs of fraud, but none of our {WITH_CASH.totals[0]} frauds "
        "paid cash as it does. At alpha 0 it cannot be fraud. How likely is it at alpha 1?",
        asked.chances[0],
        f"The zero becomes {asked.factors[-1].origins[0]}: rare, but possible. So the other three "
        "signals are heard again.",
        {"alpha": 1.0, "cash": None},
    )


course.begin(
    ask,
    f"This order shows all three signs of fraud. But none of our {WITH_CASH.totals[0]} frauds paid "
    "cash on delivery, and anything times zero is zero. Laplace's cure is to add alpha imagined "
    "orders to every count, for each of the k possible answers. Try a little, then far too much.",
)
with st.container(key="stage"):
    cash = controls.toggle(CASH, "cash", True)
    alpha = dials.setting("alpha", Face("Alpha", ALPHAS, partial(view, cash, chances(cash))), 0.0)
    event, frauds = "cash" if cash else "card", WITH_CASH.counts(CASH, cash)[0]
    course.formula(formulas.laplace(event, "fraud", frauds, WITH_CASH.totals[0], alpha, k=2))
    course.code(snippets.fraud, WITH_CASH, order(cash), alpha)
