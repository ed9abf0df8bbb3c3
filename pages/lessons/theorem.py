"""Bayes' theorem as counting, and why a classifier can drop its denominator."""

import numpy as np

from nbcore.lessons import formulas, pictures, signals, snippets
from nbcore.lessons.signals import HIGH, ORDERS
from nbcore.wording import percent
from pages.ui import controls, course, exercise, memory, show

NO_SIGNAL = "None"
PARTS = {
    "dots": course.Section(
        "Count the dots",
        "Each dot is an order at MercaFresh, a fictional grocer. The share that is fraud is the "
        "prior. Learn one thing about an order, and only the dots like it still count. The share "
        "of fraud among those is the posterior: that is all Bayes' theorem says.",
    ),
    "denominator": course.Section(
        "Drop the denominator",
        "Bayes' theorem divides each class's score by P(signal). That denominator is the same for "
        "every class, so it cannot change which one wins. A classifier only has to compare the "
        "scores before dividing.",
    ),
}


def shares(tally: signals.OrderCounts, signal: str) -> list[str]:
    return [percent(share) for share in np.divide(tally.signals[signal], tally.totals)]


def ask() -> None:
    fraud_share, legitimate_share = shares(ORDERS, HIGH)
    exercise.guess_chance(
        f"{percent(signals.chance(ORDERS, {}))} of orders are fraud. A high amount shows in "
        f"{fraud_share} of fraud and in {legitimate_share} of the rest. How likely is a high "
        "order to be fraud?",
        signals.chance(ORDERS, {HIGH: True}),
        f"Fraud is so rare that its {ORDERS.signals[HIGH][0]} high orders are lost among "
        f"{ORDERS.signals[HIGH][1]} legitimate ones. Most people forget the prior.",
        {"part": None, "fraud": None, "signal": HIGH},
    )


part = course.begin(ask, PARTS)
with course.stage(0.32) as (knobs, picture):
    with knobs:
        about = f"Fraud among {sum(ORDERS.totals):,} orders"
        fraud = controls.slider(about, "fraud", 10, 500, ORDERS.totals[0], step=10)
        if part != "dots" and memory.recall("signal", NO_SIGNAL) == NO_SIGNAL:
            memory.remember("signal", HIGH)  # this view needs one, and the other keeps it
        options = [*[NO_SIGNAL] * (part == "dots"), *ORDERS.signals]
        signal = controls.segments(
            "A signal that the order shows", "signal", options, twin=part, wrap=True
        )
    tally, known = ORDERS.with_fraud(fraud), signal != NO_SIGNAL
    order = {signal: True} if known else {}
    working = signals.work_out(tally, order)
    matching = tally.counts(signal, True) if known else tally.totals
    chance = percent(working.chances[0], 1)
    if part == "dots":
        with picture:
            these = f"orders with “{signal.lower()}”" if known else "orders"
            show.verdict(
                f"{matching[0]} of the {sum(matching):,} {these} are fraud: "
                f"the {'posterior' if known else 'prior'} is {chance}."
            )
            show.chart(pictures.dots(tally.totals, matching), alt="The orders, as dots", key="dots")
        if known:
            with knobs:
                of_fraud, of_legitimate = shares(tally, signal)
                show.say(f"It shows in {of_fraud} of fraud, and in {of_legitimate} of the rest.")
    else:
        with knobs:
            divided = controls.toggle("Divide by P(signal)", "divided")
        with picture:
            winner = signals.CLASSES[working.chances.argmax()]
            show.verdict(
                f"{winner} wins, divided or not. Dividing by {working.total} "
                "only makes the scores add up to 100%."
            )
            show.small_table(working.table(), alt="Each class's score")
            bars = pictures.class_bars(
                pictures.FRAUD, working.chances, () if divided else working.scores
            )
            show.chart(bars, alt="The two classes")
    course.formula(formulas.bayes(working))
    course.code(snippets.fraud, tally, order)
