"""One count of zero overrules every other signal, until smoothing lifts it."""

from nbcore.evaluation.tuning import ALPHAS
from nbcore.lessons import formulas, pictures, signals, snippets
from nbcore.lessons.signals import CASH, WITH_CASH
from nbcore.wording import number
from pages.ui import controls, course, exercise, show


def order(cash: bool) -> signals.Order:
    return dict.fromkeys(WITH_CASH.signals, True) | {CASH: cash}


@course.shared
def chances(cash: bool) -> list[float]:
    return [signals.chance(WITH_CASH, order(cash), alpha) for alpha in ALPHAS]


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
with course.stage(0.36) as (knobs, picture):
    with knobs:
        alpha = controls.steps("Alpha", "alpha", ALPHAS, 0.0, format_func=number)
        cash = controls.toggle(CASH, "cash", True)
        curve = pictures.alpha_curve(ALPHAS, chances(cash), alpha)
        show.chart(curve, alt="The chance of fraud at each alpha")
    working = signals.work_out(WITH_CASH, order(cash), alpha)
    with picture:
        veto = "" if working.chances[0] else " One zero has vetoed three warnings."
        show.verdict(signals.verdict(working) + veto)
        show.small_table(working.table(), alt="Every factor of both scores")
        if drowning := signals.drowning(WITH_CASH, order(cash), alpha):
            show.say(drowning)
    event, frauds = "cash" if cash else "card", WITH_CASH.counts(CASH, cash)[0]
    course.formula(formulas.laplace(event, "fraud", frauds, WITH_CASH.totals[0], alpha, k=2))
    course.code(snippets.fraud, WITH_CASH, order(cash), alpha)
