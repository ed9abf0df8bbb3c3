"""Is Naive Bayes the right model here, or does a rival do better?"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import streamlit as st

from nbcore.charts import contest as charts
from nbcore.charts.base import Palette
from nbcore.comparison import contest, learning, rivals
from nbcore.comparison.contest import BASELINE, NAIVE_BAYES
from nbcore.comparison.rivals import Rival
from nbcore.evaluation.metrics import METRICS
from nbcore.evaluation.study import Study, headline_metric
from nbcore.model.recipe import VARIANTS
from nbcore.wording import number
from pages.ui import controls, decision_map, memory, notices, race, show, state
from pages.ui.cache import cached

FIELDS = {rivals.LOGISTIC: "logistic_c", rivals.TREE: "tree_depth", rivals.KNN: "neighbours"}

study = state.current_study()
problem, metric = study.problem, headline_metric(study.problem)


@cached("Scoring Naive Bayes")
def own_card(study: Study) -> contest.Card:
    return contest.card(study.problem, study.result, study.positive)


def as_set(rival: Rival) -> Rival:
    options = rivals.SETTINGS[rival.name][1]
    return replace(
        rival, setting=memory.recall(FIELDS[rival.name], rival.setting, options.__contains__)
    )


def show_standings(next_up: Rival) -> None:
    so_far = contest.spoken(metric, cards[NAIVE_BAYES].scores[metric])
    with answer:
        show.verdict(f"Naive Bayes gets {so_far}. Its rivals are still running.")
    with standings:
        show.chart(charts.scores(cards, metric), alt=f"The scores before {next_up.name.lower()}")


def panels(names: Iterable[str]) -> Iterator[str]:
    """Go through the panels two to a row, each under its name."""
    for place, name in enumerate(names):
        if place % 2 == 0:
            pair = st.columns(2)
        with pair[place % 2]:
            st.markdown(f"**{name}**")
            yield name


def all_scores() -> None:
    explained = {m.name: st.column_config.TextColumn(help=m.meaning) for m in METRICS.values()}
    show.table(contest.score_table(cards), alt="Every score", column_config=explained)
    whose = (
        f"for “{study.classes[study.positive]}”" if len(study.classes) == 2 else "class averages"
    )
    show.note(
        f"± is the standard deviation between folds. Precision, recall and F1 are {whose}, "
        "taking each row's likeliest class; the Decide page uses a threshold from your costs."
    )


def curves() -> None:
    found = {name: contest.curves(card.result, study.positive) for name, card in cards.items()}
    roc = {name: (alarms, recall) for name, (alarms, recall, _) in found.items()}
    precise = {name: (recall, precision) for name, (_, recall, precision) in found.items()}
    left, right = st.columns(2)
    with left:
        show.chart(charts.shares(roc, "False alarms", "Cases found (recall)"), alt="ROC curves")
    with right:
        chart = charts.shares(precise, "Cases found (recall)", "Flags that are right (precision)")
        show.chart(chart, alt="Precision-recall curves")
    show.note(f"ROC and precision-recall curves for {study.story.cases}. Higher is better.")


def mistakes() -> None:
    shown = Palette.of(problem).shown(study.positive)
    percents = dict.fromkeys(
        ("Precision", "Recall", "F1"), st.column_config.NumberColumn(format="percent")
    )
    for name in panels(name for name in cards if name != BASELINE):
        result = cards[name].result
        chart = charts.confusion(result.confusion, study.classes, shown)
        show.chart(chart, alt=f"{name}: confusion matrix")
        report = contest.class_report(result, study.classes).round(3)
        show.table(report, alt=f"{name}: scores per class", column_config=percents)


def speed() -> None:
    folds = contest.folds_of(problem)
    runs = {NAIVE_BAYES: cached("Timing Naive Bayes")(contest.own_runs)(problem, study.recipe)}
    runs |= {rival.name: [race.run(problem, rival, fold) for fold in folds] for rival in running}
    cost = {name: contest.least_cost(each) for name, each in runs.items()}
    costs = {
        "Time to train": ("ms", {name: 1e3 * c.fit_seconds for name, c in cost.items()}),
        "Time to predict": ("ms", {name: 1e3 * c.predict_seconds for name, c in cost.items()}),
        "Size": ("kB", {name: c.size / 1e3 for name, c in cost.items()}),
    }
    for title in panels(costs):
        unit, amounts = costs[title]
        labels = [f"{number(amount, 2)} {unit}" for amount in amounts.values()]
        show.chart(charts.costs(amounts, labels), alt=title)
    tested = len(problem.scored) // len(folds)
    show.note(
        f"Measured on this computer: the best of {len(folds)} folds, each training on about "
        f"{len(problem.scored) - tested:,} rows and predicting {tested:,}, preparation included."
    )


def learning_curves() -> None:
    counts = cached("Training on more and more rows", 2)(learning.of_naive_bayes)
    results = {NAIVE_BAYES: [f.out_of_fold(study.smoothing) for f in counts(problem, study.recipe)]}
    results |= {rival.name: race.lessons(problem, rival) for rival in running}
    lines = {n: [metric.measure(r, study.positive) for r in each] for n, each in results.items()}
    course = cached("Choosing the rows")(learning.course)(problem)
    show.chart(charts.learning(course.sizes, lines, metric), alt="Learning curves")
    show.note(
        "A line that is still rising would gain from more rows. All models learn from the same "
        f"rows, and are tested on the same {len(course.tested):,} unseen ones."
    )


def maps() -> None:
    if plane := decision_map.pick(study):
        decided = {NAIVE_BAYES: decision_map.naive_bayes(study, plane)}
        decided |= {rival.name: race.decisions(plane, rival) for rival in running}
        for name in panels(decided):
            decision_map.chart(study, plane, decided[name], name, height=330)
        decision_map.explain(plane)


def settings() -> None:
    for column, rival in zip(st.columns(3), rivals.usual(problem), strict=True):
        with column:
            label, options = rivals.SETTINGS[rival.name]
            controls.steps(label, FIELDS[rival.name], options, rival.setting, help=rival.name)


show.title("Which model should we use?")
entered = [as_set(rival) for rival in rivals.usual(problem)]
patient = state.project().slow_rivals
running = [rival for rival in entered if patient or not rivals.is_slow(problem, rival)]
cards = {NAIVE_BAYES: own_card(study), BASELINE: race.baseline(problem, study.positive)}
answer, standings = st.empty(), st.empty()
for rival in running:
    show_standings(rival)
    cards[rival.name] = race.card(problem, rival, study.positive)
cards = {name: cards[name] for name in contest.MODELS if name in cards}

sentence, sureness = contest.verdict(problem, cards)
with answer:
    show.verdict(sentence)
with standings:
    show.chart(charts.scores(cards, metric), alt="Each model's score, with its range")
show.note(
    f"{sureness} Bands run from the worst fold to the best. "
    f"Naive Bayes is the {VARIANTS[study.recipe.variant]} variant."
)
notices.tested(study)
notices.left_out(study)
if study.fitted.left_out:
    show.note("The rivals learn from all the columns, including those.")
if running != entered:
    show.info(f"{rivals.KNN} has not run: on {len(problem.scored):,} rows it can take minutes.")
    controls.button("Run it anyway", {"slow_rivals": True})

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
