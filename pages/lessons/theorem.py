"""Bayes' theorem as counting, and why a classifier can drop its denominator."""

from nbcore.lessons import pictures, signals
from nbcore.lessons.signals import HIGH, ORDERS, decimal
from nbcore.wording import percent
from pages.ui import controls, course, show

NO_SIGNAL = "None"
PARTS = {
    "dots": course.Part(
        "Count the dots",
        "Each dot is an order at MercaFresh, a fictional grocer. The share that is fraud is the "
        "prior. Learn one thing about an order, and only the dots like it still count. The share "
        "of fraud among those is the posterior: that is all Bayes' theorem says.",
    ),
    "denominator": course.Part(
        "Drop the denominator",
        "P(class | signal) = P(class) × P(signal | class) ÷ P(signal). The denominator is the "
        "same for every class, so it cannot change which one wins. A classifier only has to "
        "compare the scores before dividing.",
    ),
}


def exercise() -> None:
    asked = signals.work_out(ORDERS, {HIGH: True})
    fraud_share, legitimate_share = map(percent, asked.factors[1])
    course.guess_chance(
        f"{percent(asked.factors[0, 0])} of orders are fraud. A high amount shows in "
        f"{fraud_share} of fraud and in {legitimate_share} of the rest. How likely is a high "
        "order to be fraud?",
        asked.chance,
        f"Fraud is so rare that its {ORDERS.signals[HIGH][0]} high orders are lost among "
        f"{ORDERS.signals[HIGH][1]} legitimate ones. Most people forget the prior.",
        {"part": None, "fraud": None, "signal": HIGH},
    )


part = course.begin(exercise, PARTS)
with course.stage(0.32) as (knobs, picture):
    with knobs:
        about = f"Fraud among {sum(ORDERS.totals):,} orders"
        fraud = controls.slider(about, "fraud", 10, 500, ORDERS.totals[0], step=10)
        options = [*[NO_SIGNAL] * (part == "dots"), *ORDERS.signals]
        signal = controls.segments(
            "A signal that the order shows", "signal", options, twin=part, wrap=True
        )
    tally, known = ORDERS.with_fraud(fraud), signal != NO_SIGNAL
    working = signals.work_out(tally, {signal: True} if known else {})
    matching = tally.counts(signal, True) if known else tally.totals
    chance = percent(working.chance, 1)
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
                of_fraud, of_legitimate = map(percent, working.factors[1])
                show.say(f"It shows in {of_fraud} of fraud, and in {of_legitimate} of the rest.")
    else:
        with knobs:
            divided = controls.toggle("Divide by P(signal)", "divided")
        with picture:
            winner = signals.CLASSES[working.scores.argmax()]
            show.verdict(
                f"{winner} wins, divided or not. Dividing by {decimal(working.scores.sum())} "
                "only makes the scores add up to 100%."
            )
            show.small_table(working.written_out(), alt="Each class's score")
            sizes = working.running[-1] if divided else working.scores
            labels = [percent(size, 1) if divided else decimal(size) for size in sizes]
            show.chart(pictures.class_bars(pictures.FRAUD, sizes, labels), alt="The two classes")
