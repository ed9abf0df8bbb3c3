"""The story of a plan for people who decide: one set of facts, and six screens made from it.

The Story page, the slides and the report all show these screens, so they cannot disagree.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from nbcore.charts import columns, decisions, distributions
from nbcore.charts.base import Palette
from nbcore.checks import findings, leaks
from nbcore.checks.finding import Finding
from nbcore.comparison import contest, verdict
from nbcore.decision import advice, case_selection, cases, reasons
from nbcore.decision.calibration import odds_in_percent
from nbcore.decision.plan import Plan
from nbcore.evaluation import densities, histograms, readings, summary, telling
from nbcore.evaluation.design import wording
from nbcore.evaluation.histograms import SQUEEZED
from nbcore.evaluation.phrasing import is_frequency_table
from nbcore.evaluation.study import Study
from nbcore.export import model_choice
from nbcore.wording import counted, listing, percent

NO_GOOD = "This model does no better than guessing. Do not base a decision on it."
_UNPROVEN = "With so few {rows}, this model may only be lucky. Do not base a decision on it."
_MOST_DRIVERS, _RISKS_ON_SCREEN = 5, 3
_RISKS = {  # by kind of finding; None keeps its headline. The questions also stand by the money.
    "dominant": "The model leans on “{column}”, which must be known before the outcome is.",
    "row-order": "If the {rows} are in time order, the model does clearly worse on later ones.",
    "odd-values": None,
    "rare": None,
}
_FAINT = 0.05  # a column whose usual push is smaller, in log-odds, tells nothing


@dataclass(frozen=True, eq=False)
class Screen:
    title: str
    sentence: str
    picture: go.Figure
    alt: str
    remarks: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # for the speaker


def _directly(work: Callable[..., Any], *arguments: Any) -> Any:
    return work(*arguments)


@dataclass(frozen=True, eq=False)
class Facts:
    """Each is worked out when first asked for. A caller with a cache gives it as `remembered`."""

    plan: Plan
    source: str  # the name of the data
    credit: str = ""
    known_beforehand: tuple[str, ...] = ()  # columns that the user has vouched for
    remembered: Callable[..., Any] = _directly
    compare: Callable[[], contest.Comparison] | None = None  # under other than the usual settings

    @property
    def study(self) -> Study:
        return self.plan.study

    @cached_property
    def is_useful(self) -> bool:
        return bool(self.remembered(summary.beats_chance, self.study))

    @cached_property
    def pushes(self) -> pd.Series:
        """The usual size of each column's push, largest first."""
        return self.remembered(reasons.importance, self.study)

    @property
    def drivers(self) -> list[str]:
        return list(self.pushes.index[self.pushes > _FAINT][:_MOST_DRIVERS]) * self.is_useful

    @cached_property
    def comparison(self) -> contest.Comparison:
        return self.compare() if self.compare else self.remembered(contest.compare, self.study)

    @cached_property
    def doubts(self) -> tuple[str, ...]:
        """What a reader must know before believing any score."""
        problem, words = self.study.problem, self.study.words
        found = [words.column(each.column) for each in self.remembered(leaks.leaks, problem)]
        useless = words.say(_UNPROVEN) if summary.is_thin(problem) else NO_GOOD
        return _lines(useless * (not self.is_useful), leaks.warning_about(found))

    @property
    def testing(self) -> str:
        return wording.how_tested(self.study.problem, self.study.words)

    @property
    def pairing(self) -> str:
        """Own up to a model that reads columns together."""
        model = self.study.model.counted
        is_paired = any(len(set(pair.names(model.encoder))) > 1 for pair in model.pairs)
        return "This model is not strictly naive: it also reads some columns in pairs." * is_paired

    @property
    def data(self) -> str:
        study = self.study
        return study.words.say(
            "{name}: {n:,} {rows}, and {columns} to learn from.",
            name=self.source,
            n=study.problem.n_labelled,
            columns=counted(len(study.model.counted.encoder.columns), "column"),
        )

    @cached_property
    def open_findings(self) -> list[tuple[str, str]]:
        """Each as its kind and a sentence."""
        return list(self.remembered(_open_findings, self.study, self.known_beforehand))

    @cached_property
    def risks(self) -> tuple[str, ...]:
        """What could go wrong, the most particular first."""
        study, shown = self.study, self.study.words.column
        left_out = listing([f"“{shown(name)[:40]}”" for name in study.fitted.left_out])
        return _lines(
            *(line for _, line in self.open_findings),
            *wording.snags(study.problem, study.words),
            *advice.caveats(self.plan),
            f"This kind of model cannot use {left_out}." * bool(left_out),
            "The future may differ from the past, and the costs may be wrong.",
            "A sign need not be a cause.",
        )

    def histogram(self, name: str) -> histograms.Histogram:
        return self.remembered(histograms.histogram, self.study.problem, name)

    def reading(self, name: str) -> str:
        """Say which values of a column go with the class of interest."""
        study = self.study
        source = study.parts[name].term.source
        if source == "words":
            return readings.of_words(study, densities.telling_words(study, name, study.positive))
        if source == "numbers":
            return readings.of_number(study, name, self.histogram(name))
        return readings.of_levels(study, name, densities.chances(study, name)[1])

    def screens(self) -> list[Screen]:
        return [screen(self) for screen in SCREENS]


def question(facts: Facts) -> Screen:
    study, problem = facts.study, facts.study.problem
    count = int(problem.class_count[study.positive])
    sentence = study.words.say(
        "Out of {n:,} {rows}, {count:,} {outcome}: that is {share}."
        if count != 1
        else "Out of {n:,} {rows}, one {outcome_of_one}: that is {share}.",
        n=problem.n_labelled,
        count=count,
        share=percent(problem.shares[study.positive]),
    )
    if problem.design.weight and not is_frequency_table(problem):
        sentence = study.words.say(
            "Weighted by “{column}”, {share} of the {rows} {outcome}.",
            column=problem.design.weight,
            share=percent(problem.shares[study.positive]),
        )
    picture = distributions.balance(problem.class_count, Palette.of(study), study.positive, most=7)
    source = f"{facts.data} {facts.credit}".strip()
    notes = _lines(sentence, summary.verdict(study), *facts.doubts, source)
    alt = "The size of each class"
    return Screen(study.words.question, sentence, picture, alt, (source,), facts.doubts, notes)


def signs(facts: Facts) -> Screen:
    study, words, drivers = facts.study, facts.study.words, facts.drivers
    told = facts.remembered(telling.telling_columns, study.problem)
    told = told[told.index.isin(drivers or study.parts)]
    strong = told.index[told > told.max() / 2]
    curved = (n for n in strong if columns.has_bells(study, n) and not facts.histogram(n).ranges)
    name = next(curved, next(iter(told.index), facts.pushes.index[0]))
    data = facts.histogram(name) if columns.has_bells(study, name) else None
    picture = columns.picture(study, name, data, Palette.of(study).shown(study.positive, most=3))
    sentence = facts.reading(name)
    if not drivers:
        sentence = words.say(
            "Nothing here clearly sets apart {rows} that {outcome}, not even “{column}”.",
            column=name,
        )
    others = listing([words.column(other) for other in drivers if other != name])
    remarks = _lines(
        f"Other signs: {others}." * bool(others),
        SQUEEZED if data and data.stretch.scale and not data.ranges else "",
    )
    notes = _lines(
        *map(facts.reading, dict.fromkeys([name, *drivers])),
        "The less the colours overlap, the more this tells. A sign need not be a cause.",
    )
    alt = f"{words.column(name)}, class by class"
    return Screen("What sets them apart?", sentence, picture, alt, remarks, facts.doubts, notes)


def one_case(facts: Facts) -> Screen:
    plan, words, row = facts.plan, facts.study.words, case_selection.typical(facts.plan)
    case = cases.Case(plan, row, cases.values_of(plan.study.problem, row, {}))
    odds = case.outline()
    start, end = (odds_in_percent(odds.iloc[place], None) for place in (0, -1))
    said = "At first, the chance that this {row} {outcome_of_one} is {start}; the facts say {end}."
    if start == end:
        said = "The chance that this {row} {outcome_of_one} stays at the usual {start}."
    sentence = words.say(said, start=start, end=end)
    remark = words.say(
        "{name} is one of the {rows} that {outcome}. The model was not told.",
        name=case_selection.row_name(plan.study.problem, row),
    )
    notes = _lines(
        sentence,
        "Read from the top: each bar is one fact, which moves the chance up or down.",
        remark,
        "It was picked as a good case, not the best: a quarter of the real cases score higher.",
    )
    title, alt = words.say("How is one {row} judged?"), "From the usual chance to this case's"
    return Screen(
        title, sentence, decisions.outline(odds, words), alt, (remark,), facts.doubts, notes
    )


def who_is_found(facts: Facts) -> Screen:
    plan, words = facts.plan, facts.study.words
    sentence, (caught, alarms, missed, ignored) = advice.thousand(plan), plan.monthly
    found = words.say(
        "The model finds {ours} of them, where picking as many at random finds {luck}.",
        ours=percent(caught / (caught + missed)),
        luck=percent((caught + alarms) / (caught + alarms + missed + ignored)),
    )
    example = "How many to pick follows from example costs."
    remarks = _lines(
        found * bool(plan.n_acted), advice.moved_rate(plan), example * plan.costs.are_placeholders
    )
    key = words.say("Each mark is one {row}. Diamonds are those that {outcome}.")
    notes = _lines(sentence, key, *remarks, advice.reach(plan))
    picture, alt = decisions.thousand(plan, size=13), "The outcomes of 1,000 cases"
    return Screen(
        "Who gets found?", sentence, picture, alt, (" ".join([key, *remarks]),), facts.doubts, notes
    )


def worth(facts: Facts) -> Screen:
    plan, policy = facts.plan, facts.plan.policy()
    sentence, assumed = advice.verdict(plan), advice.assumptions(policy)
    unanswered = (line for kind, line in facts.open_findings if _RISKS[kind])
    warnings = _lines(*facts.doubts, *unanswered, advice.placeholders(policy))
    notes = _lines(
        sentence,
        "The line rises while acting brings in more than it costs, and falls after that.",
        assumed,
        *(f"{label}: {value}. {below}" for label, value, below in advice.headlines(plan)),
        *warnings,
        *advice.caveats(plan),
    )
    title = "What does it earn?" if plan.costs.is_sale else "What does it save?"
    alt = "The gain by the number acted on"
    blind = plan.costs.estimate(plan.saving.value - plan.added.value)
    beside = f"The best plan with no model comes to {blind}." * (plan.added != plan.saving)
    remarks = _lines(assumed, beside)
    return Screen(title, sentence, decisions.money(plan), alt, remarks, warnings, notes)


def trust(facts: Facts) -> Screen:
    found, risks = facts.comparison, facts.risks
    sentence, picture = model_choice.sentence(found), model_choice.picture(found)
    sampled = f"The models are compared on a sample of {len(found.problem.cases):,}."
    testing = " ".join(_lines(facts.testing, sampled * found.is_sampled, facts.pairing))
    remarks = (testing, f"What could go wrong: {' '.join(risks[:_RISKS_ON_SCREEN])}")
    notes = _lines(
        sentence,
        verdict.reasons(found),
        summary.verdict(facts.study),
        testing,
        *facts.doubts,
        *risks,
    )
    title, alt = "Why this model, and can we trust it?", "Each model's score"
    return Screen(title, sentence, picture, alt, remarks, facts.doubts, notes)


SCREENS = (question, signs, one_case, who_is_found, worth, trust)


def _open_findings(study: Study, known_beforehand: tuple[str, ...]) -> list[tuple[str, str]]:
    def line(found: Finding) -> str:
        said, column = _RISKS[found.kind], next(iter(found.columns), "")
        return study.words.say(said, column=column) if said else f"{found.headline}."

    every = findings.findings(study, known_beforehand=known_beforehand)
    return [(each.kind, line(each)) for each in every if each.kind in _RISKS and not each.handled]


def _lines(*lines: str) -> tuple[str, ...]:
    return tuple(filter(None, lines))
