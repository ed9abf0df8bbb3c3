"""Why the model treats its columns as independent, and what happens when they are not."""

import numpy as np

from nbcore.lessons import naive, pictures, snippets
from nbcore.lessons.signals import ORDERS
from nbcore.wording import percent
from pages.ui import controls, course, exercise, show

MOST_SIGNALS, MOST_COPIES = 30, 6
CORRELATIONS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
PARTS = {
    "table": course.Section(
        "What it saves",
        "To be exact, we would count every combination of signals, and each new signal doubles "
        "them. The naive shortcut assumes that, within a class, one signal says nothing about "
        "another. Then each can be counted on its own.",
    ),
    "copies": course.Section(
        "Copies",
        "A copy of a column brings no news, but the model hears a second witness. Its "
        "probabilities run towards 0% and 100%. Yet few lines cross, so a list of the riskiest "
        "orders changes little.",
    ),
    "correlation": course.Section(
        "Correlation",
        f"Real columns are partial copies. These {naive.N_COLUMNS} synthetic ones hold the same "
        "information in all, however correlated they are. The model grows surer without growing "
        "better: trust its ranking more than its probabilities.",
    ),
}
with_copies = course.shared(naive.with_copies)


def ask() -> None:
    exercise.guess_chance(
        f"Our first order was {percent(with_copies(1)[naive.FIRST_KIND], 1)} likely to be fraud. "
        "By mistake, “high amount” is in the table twice. What does the model say now?",
        with_copies(2)[naive.FIRST_KIND],
        "The same evidence is multiplied in twice, and the model cannot tell.",
        {"part": "copies", "copies": 2},
    )


part = course.begin(ask, PARTS)
with course.stage() as (knobs, picture):
    if part == "table":
        with knobs:
            n_signals = controls.slider("Yes-or-no signals", "signals", 1, MOST_SIGNALS, 10)
            show.say(f"We have {sum(ORDERS.totals):,} orders to learn from.")
        joint, apart = naive.table_sizes(n_signals)
        with picture:
            show.verdict(f"The full table needs {joint:,} chances. The naive one needs {apart}.")
            show.chart(pictures.table_growth(MOST_SIGNALS, n_signals), alt="How both tables grow")
        course.code(snippets.table_size, n_signals)
    elif part == "copies":
        with knobs:
            copies = controls.slider("Times to count “high amount”", "copies", 1, MOST_COPIES, 3)
        chances = np.array([with_copies(n + 1) for n in range(copies)])
        once, now = (percent(p, 1) for p in chances[[0, -1], naive.FIRST_KIND])
        kept, pairs = naive.pairs_kept(chances[0], chances[-1])
        with picture:
            show.verdict(
                f"Our order goes from {once} to {now}. Of {pairs} pairs of orders, {kept} keep "
                "their ranking."
                if copies > 1
                else f"Counted once, our order is {once} likely to be fraud."
            )
            show.chart(pictures.copies(chances), alt="Each kind of order, as copies are added")
        course.code(snippets.fraud, *naive.copied(copies))
    else:
        with knobs:
            correlation = controls.steps("Correlation", "correlation", CORRELATIONS, 0.0)
            echo = course.shared(naive.correlated)(correlation)
            show.say(f"Ranking quality (ROC AUC): {echo.auc:.3f}")
        with picture:
            show.verdict(
                f"It is over {naive.SURE:.0%} sure of {percent(echo.sure)} of orders, and right "
                f"about {percent(echo.right_when_sure)} of those."
            )
            show.chart(pictures.confidence(echo.counts), alt="The probabilities that it gives")
        course.code(snippets.correlated, correlation)
