"""One count of zero overrules every other signal, until smoothing lifts it."""

from nbcore.evaluation.tuning import ALPHAS
from nbcore.lessons import pictures, signals
from nbcore.lessons.signals import CASH, WITH_CASH
from nbcore.wording import number, percent
from pages.ui import controls, course, show


def order(cash: bool) -> signals.Order:
    return dict.fromkeys(WITH_CASH.signals, True) | {CASH: cash}


@course.shared
def chances(cash: bool) -> list[float]:
    return [signals.chance(WITH_CASH, order(cash), alpha) for alpha in ALPHAS]


def exercise() -> None:
    asked = signals.work_out(WITH_CASH, order(True), 1)
    course.guess_chance(
        f"An order shows all three signs of fraud, but none of our {WITH_CASH.totals[0]} frauds "
        "paid cash as it does. At alpha 0 it cannot be fraud. How likely is it at alpha 1?",
        asked.chance,
        f"The zero becomes {asked.fractions[-1][0]}: rare, but possible. So the other three "
        "signals are heard again.",
        {"alpha": 1.0, "cash": None},
    )


course.begin(
    exercise,
    f"This order shows all three signs of fraud. But none of our {WITH_CASH.totals[0]} frauds paid "
    "cash on delivery, and anything times zero is zero. Laplace's cure is to add alpha imagined "
    "orders to every count: (count + alpha) ÷ (total + 2 × alpha). Try a little, then far too "
    "much.",
)
with course.stage(0.36) as (knobs, picture):
    with knobs:
        alpha = controls.steps("Alpha", "alpha", ALPHAS, 0.0, format_func=number)
        cash = controls.toggle(CASH, "cash", True)
        curve = pictures.alpha_curve(ALPHAS, chances(cash), alpha)
        show.chart(curve, alt="The chance of fraud at each alpha")
    working = signals.work_out(WITH_CASH, order(cash), alpha)
    with picture:
        veto = "" if working.chance else " One zero has vetoed three warnings."
        show.verdict(working.verdict() + veto)
        show.small_table(working.written_out(), alt="Every factor of both scores")
        if alpha > WITH_CASH.totals[0]:
            prior = percent(working.factors[0, 0])
            show.say(f"The real counts drown, and the answer sinks to the prior of {prior}.")
