"""Is Naive Bayes the right model here, or does a rival do better?"""

from collections.abc import Iterable, Iterator
from statistics import mode
from typing import TypeVar

import streamlit as st

from nbcore.charts import contest as charts
from nbcore.charts.base import Palette
from nbcore.comparison import details, learning, rivals, verdict
from nbcore.comparison.contest import Card, Outcome, Side
from nbcore.comparison.rivals import Rival
from nbcore.decision.savings import Saving
from nbcore.evaluation.metrics import METRICS
from nbcore.evaluation.study import headline_metric
from nbcore.evaluation.yardstick import Yardstick
from nbcore.project import pins
from nbcore.project.settings import MOST_PINS, SAVING
from nbcore.wording import listing, number
from pages.ui import controls, decision_map, notices, race, show, state
from pages.ui.cache import cached

Panel = TypeVar("Panel", str, Card)
SETTING_NAMES = {
    rivals.LOGISTIC: "Logistic regression's freedom (C)",
    rivals.TREE: "Depth of the tree",
    rivals.KNN: "Neighbours (k)",
}


def panels(items: Iterable[Panel]) -> Iterator[Panel]:
    """Go through the panels two to a row, each under its name."""
    for place, item in enumerate(items):
        if place % 2 == 0:
            pair = st.columns(2)
        with pair[place % 2]:
            st.markdown(f"**{show.safe(item if isinstance(item, str) else item.name)}**")
            yield item


def choices() -> None:
    scores = {name: Yardstick(metric).title for name, metric in METRICS.items()}
    usual = next(name for name, m in METRICS.items() if m is headline_metric(study.problem))
    scores[SAVING] = "Saving a month (from Decide)"
    controls.select("The score that decides", "deciding_metric", scores, usual, width=340)
    is_pinned = any(pins.is_current(pin, project, study.recipe.variant) for pin in project.pins)
    controls.button(
        "Pin this set-up",
        {"pins": [*project.pins, pins.new_pin(project, study.recipe.variant, study.words)]},
        icon=":material/keep:",
        disabled=is_pinned or len(project.pins) >= MOST_PINS,
        help="Keep this Naive Bayes in the chart while you change its columns or settings.",
    )


def pinned() -> None:
    cards = {card.name: card for card in found.on(Side.PINNED)}
    for place, pin in enumerate(project.pins):
        is_current = pins.is_current(pin, project, study.recipe.variant)
        with st.container(horizontal=True, vertical_alignment="center"):
            if is_current:
                show.say(f"“{pin.name}” is the present set-up. Now change a column or a setting.")
            elif pin.name in cards:
                show.say(verdict.of_pin(found, cards[pin.name]))
                controls.button("Return to it", dict(pin.settings), key=f"return:{place}")
            else:
                show.say(f"“{pin.name}” cannot be used on the present columns.")
            others = [other for other in project.pins if other is not pin]
            controls.button("Unpin", {"pins": others}, key=f"unpin:{place}", type="tertiary")


def all_scores() -> None:
    explained = {m.name: st.column_config.TextColumn(help=m.meaning) for m in METRICS.values()}
    show.table(details.score_table(found.cards), alt="Every score", column_config=explained)
    whose = "Precision, recall and F1 are averages over the classes."
    if len(study.classes) == 2:
        whose = study.words.say("Precision, recall and F1 are for {rows} that {outcome}.")
    show.note(
        f"± is the standard deviation between splits. {whose} They take the likeliest class, "
        "where Decide uses a threshold from your costs."
    )


def curves() -> None:
    lines = {card: details.curves(card.result, study.positive) for card in found.cards}
    roc = {card: (alarms, recall) for card, (alarms, recall, _) in lines.items()}
    precise = {card: (recall, precision) for card, (_, recall, precision) in lines.items()}
    left, right = st.columns(2)
    with left:
        show.chart(charts.shares(roc, "False alarms", "Cases found (recall)"), alt="ROC curves")
    with right:
        chart = charts.shares(precise, "Cases found (recall)", "Flags that are right (precision)")
        show.chart(chart, alt="Precision-recall curves")
    template = "ROC and precision-recall curves for {rows} that {outcome}. Higher is better."
    show.note(study.words.say(template))


def mistakes() -> None:
    shown = Palette.of(study).shown(study.positive)
    percents = dict.fromkeys(
        ("Precision", "Recall", "F1"), st.column_config.NumberColumn(format="percent")
    )
    for card in panels(found.cards[:-1]):
        chart = charts.confusion(card.result.confusion, study.classes, shown)
        show.chart(chart, alt=f"{card.name}: confusion matrix")
        report = details.class_report(card.result, study.classes).round(3)
        show.table(report, alt=f"{card.name}: scores per class", column_config=percents)


def speed() -> None:
    cost = {card: race.cost(problem, card.study.recipe) for card in bayes}
    for card, entry in entries.items():
        cost[card] = race.cost(problem, Rival(entry.rival.name, mode(card.settings)))
    costs = {
        "Time to train": ("ms", {card: 1e3 * c.fit_seconds for card, c in cost.items()}),
        "Time to predict": ("ms", {card: 1e3 * c.predict_seconds for card, c in cost.items()}),
        "Size": ("kB", {card: c.size / 1e3 for card, c in cost.items()}),
    }
    for title in panels(costs):
        unit, amounts = costs[title]
        labels = [f"{number(amount, 2)} {unit}" for amount in amounts.values()]
        show.chart(charts.costs(amounts, labels), alt=title)
    template = (
        "Measured on this computer, training on {train:,} {rows} and predicting {test:,}. "
        "Preparation is included, and the rivals' tuning is not."
    )
    last = problem.splits[-1]
    show.note(study.words.say(template, train=len(last.train), test=len(last.test)))


def learning_curves() -> None:
    results = {
        card: [
            counts.out_of_fold(card.study.smoothing)
            for counts in race.counts_by_size(problem, card.study.recipe)
        ]
        for card in bayes
    }
    results |= {card: race.lessons(problem, entry) for card, entry in entries.items()}
    metric = found.yardstick.metric
    lines = {c: [metric.measure(r, study.positive) for r in each] for c, each in results.items()}
    course = cached("Choosing the rows")(learning.course)(problem)
    show.chart(charts.learning(course.sizes, lines, Yardstick(metric)), alt="Learning curves")
    template = (
        "A line that is still improving would gain from more {rows}. All models learn from the "
        "same ones, and are tested on the same {n:,} unseen ones."
    )
    show.note(study.words.say(template, n=len(course.tested)))


def maps() -> None:
    if plane := decision_map.pick(found.ours.study):
        decided = {found.ours: decision_map.naive_bayes(study, plane)}
        decided |= {card: race.decisions(plane, entry) for card, entry in entries.items()}
        for card in panels(decided):
            decision_map.chart(study, plane, decided[card], card.name, height=330)
        decision_map.explain(plane)


def settings() -> None:
    for column, (card, entry) in zip(st.columns(3), entries.items(), strict=True):
        name = entry.rival.name
        values = sorted({*rivals.SETTINGS[name], *card.settings})
        with column:
            options = {None: "Tuned"} | {value: number(value) for value in values}
            controls.select(SETTING_NAMES[name], race.FIELDS[name], options)
            if entry.goal:
                chosen = listing([number(value) for value in sorted(set(card.settings))], 6)
                show.note(f"Chosen within each split's training rows: {chosen}.")


show.title("Which model should we use?")
study, project = state.current_study(), state.project()
answer = st.container()
notices.tested(study)
with st.container(horizontal=True, vertical_alignment="bottom"):
    choices()
found = race.comparison(study, with_pins=True)
problem, bayes = found.problem, [found.ours, *found.on(Side.OTHER_BAYES)]
entries = {card: card.entry for card in found.cards if card.entry}
with answer:
    show.verdict(verdict.answer(found))
    show.say(verdict.reasons(found, race.money() if found.outcome is Outcome.BEHIND else None))
    if isinstance(found.yardstick, Saving) and found.yardstick.costs.are_placeholders:
        show.warning("These savings rest on made-up costs. Enter your own on the Decide page.")
    if found.is_sampled:
        with st.container(horizontal=True, vertical_alignment="center"):
            show.note(verdict.sample(found))
            controls.button("Compare on all (slow)", {"slow_rivals": True}, type="tertiary")
show.chart(charts.scores(found), alt="Each model's score, with its range")
if all(entry.goal for entry in entries.values()):
    show.note("Bands are 95% ranges. Each rival is tuned within its training rows.")
else:
    show.note("Bands are 95% ranges. Rivals that you have not set are tuned within training rows.")
pinned()
notices.left_out(study)
if study.fitted.left_out:
    show.note("The rivals learn from all the columns, including those.")

VIEWS = {
    "scores": ("All scores", all_scores),
    "curves": ("Curves", curves),
    "mistakes": ("Mistakes", mistakes),
    "speed": ("Speed and size", speed),
    "learning": ("Learning curves", learning_curves),
    "maps": ("Decision maps", maps),
}
controls.view("compare", VIEWS)()
if not show.presenting():
    with show.folded("The rivals' settings"):
        settings()
