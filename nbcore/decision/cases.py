"""One case, step by step from the prior to its probability."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from nbcore.arrays import Floats
from nbcore.decision import reasons
from nbcore.decision.calibration import OWN, odds_in_percent, own_odds
from nbcore.decision.costs import ACT, NO_ACTION
from nbcore.decision.plan import Plan
from nbcore.encoding.encoder import Encoded
from nbcore.encoding.features import Columns
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.study import FINAL, Story, Study, encode
from nbcore.model import contributions
from nbcore.model.model import Model
from nbcore.wording import listing, number, percent

_MOST_STEPS = 8
_NOTES = {
    contributions.BLANK: "Blank, so no evidence",
    contributions.UNSEEN: "Never seen in training, so no evidence",
    contributions.OUT_OF_RANGE: "Outside the range seen in training, so treat with care",
}


def event(study: Study) -> str:
    """Name the class of interest, with its column where “Yes” or “1” alone might say nothing."""
    target, label = study.problem.framing.target, study.classes[study.positive]
    has_own_words = study.story.outcome != Story.of(study.problem, study.positive).outcome
    return f"“{label}”" if has_own_words else f"“{target} = {label}”"


def values_of(problem: Problem, row: int | None, edits: Mapping[str, Any]) -> pd.DataFrame:
    """Return a table row, or a blank one, with some cells replaced."""
    frame = problem.table.frame
    case = frame.iloc[:0].reindex([0]) if row is None else frame.iloc[row : row + 1].copy()
    for name, value in edits.items():
        is_number = frame[name].dtype.kind in "biuf"
        case[name] = pd.Series([value], case.index, float if is_number else object)
    return case


@dataclass(frozen=True, eq=False)
class Case:
    """A table row keeps the model that never saw it, however its values are edited."""

    plan: Plan
    row: int | None
    values: pd.DataFrame
    against: int | None = None  # one class to compare with; None for all the others

    @cached_property
    def fold(self) -> int:
        return FINAL if self.row is None else int(self.plan.study.fold_of(np.array([self.row]))[0])

    @cached_property
    def model(self) -> Model:
        return self.plan.study.model_of(self.fold)

    @cached_property
    def encoded(self) -> Encoded:
        return encode(self.model, self.values)

    @cached_property
    def _parts(self) -> dict[str, contributions.Part]:
        return contributions.parts(self.model)

    @cached_property
    def log_proba(self) -> Floats:
        return self.model.log_proba(self.encoded)

    @cached_property
    def own(self) -> Floats:
        return own_odds(self.log_proba, self.plan.study.positive)

    @cached_property
    def chance(self) -> float:
        return float(self.plan.calibrations[self.fold].chance(self.own)[0])

    @cached_property
    def _contest(self) -> reasons.Contest:
        return reasons.Contest.of(self.model, self.plan.study.positive, self.against)

    @cached_property
    def is_vetoed(self) -> bool:
        return bool(self.model.vetoed(self.encoded)[0])

    def _push(self, evidence: Floats) -> float:
        return float(self._contest.push(evidence[:, None])[0])

    def _words(self, part: contributions.Part) -> dict[str, Floats]:
        vocabulary = self.model.counted.encoder.texts[part.term.positions[0]].vocabulary
        _, words, evidence = reasons.word_evidence(part, self.encoded)
        return {vocabulary[word]: evidence[:, place] for place, word in enumerate(words)}

    @cached_property
    def _evidence(self) -> list[tuple[str, Floats]]:
        """What each column or word adds to every class's score, strongest first."""
        found = []
        for name, part in self._parts.items():
            whole = part.evidence(self.encoded)[:, 0]
            if part.term.source != "words":
                label = reasons.values_in_words(self.model, part, self.encoded, np.array([0]))
                found.append((label[0].as_py(), whole))
                continue
            words = self._words(part) if part.term.weight else {}
            with np.errstate(invalid="ignore"):
                rest = whole - sum(words.values())
            if np.isfinite(rest).all():
                found += [
                    (self._word_step(name, word), evidence) for word, evidence in words.items()
                ]
                found.append((f"the rest of {name}" if words else name, rest))
            else:  # a veto cannot be shared out among words
                found.append((name, whole))
        found = [] if self.is_vetoed else [step for step in found if np.abs(step[1]).max() > 1e-12]
        return sorted(found, key=lambda step: -abs(self._push(step[1])))

    def steps(self, most: int | None = _MOST_STEPS) -> pd.Series:
        """Return the log-odds after each step: the prior, the pushes, then any calibration."""
        positive = self.plan.study.positive
        found = self._evidence
        if most and len(found) > most + 1:
            rest = np.sum([evidence for _, evidence in found[most:]], axis=0)
            found = [*found[:most], (f"{len(found) - most} smaller pushes", rest)]
        names = ["Before any evidence", *(name for name, _ in found)]
        scores = np.cumsum([self.model.log_prior, *(evidence for _, evidence in found)], axis=0)
        others = scores[:, self._contest.rivals]
        with np.errstate(invalid="ignore"):
            odds = pd.Series(scores[:, positive] - logsumexp(others, axis=1), names)
        odds = odds.ffill().fillna(0)
        if self.is_calibrated:
            last = self.plan.calibrations[self.fold].log_odds(self.own)
            odds = pd.concat([odds, pd.Series(last, ["Calibration"])])
        return odds

    @property
    def is_calibrated(self) -> bool:
        """Whether the steps end with a calibration, which only exists against all the others."""
        return self.against is None and self.plan.calibrations[self.fold].alters

    def arithmetic(self) -> pd.DataFrame:
        odds = self.steps(most=None)
        with np.errstate(invalid="ignore", over="ignore"):
            pushes = np.diff(odds.to_numpy(), prepend=0)
            pushes[np.isnan(pushes)] = 0
            return pd.DataFrame(
                {
                    "Step": odds.index,
                    "Adds to log-odds": [f"{push:+.3f}" for push in pushes],
                    "Multiplies odds by": [number(factor) for factor in np.exp(pushes)],
                    "Log-odds so far": [f"{total:.3f}" for total in odds],
                    "Probability so far": [odds_in_percent(total) for total in odds],
                }
            )

    def sentence(self) -> str:
        study, odds = self.plan.study, self.steps()
        label, pushes = study.classes[study.positive], odds.clip(-1e9, 1e9).diff().iloc[1:]
        pushes = pushes.iloc[: min(_MOST_STEPS, len(pushes) - self.is_calibrated)]
        start = f"The chance of {event(study)} is {odds_in_percent(odds.iloc[-1])}"
        if self.against is not None:
            share = odds_in_percent(odds.iloc[-1])
            start = f"Between “{label}” and “{study.classes[self.against]}”, the first has {share}"
        sign = 1 if pushes.sum() >= 0 else -1
        main = [name[:60] for name, push in pushes.items() if sign * push > 0.05][:2]  # type: ignore[index]
        if not main:
            return f"{start}: nothing here moves it far from where every case starts."
        return f"{start}, {'raised' if sign > 0 else 'lowered'} most by {listing(main)}."

    def figures(self, is_edited: bool) -> list[tuple[str, str, str]]:
        """Return the probability, the decision and the truth as (label, value, a line below it)."""
        plan, study, policy = self.plan, self.plan.study, self.plan.policy(self.fold)
        priority = plan.costs.priority(np.array([self.chance]), plan.costs.amounts(self.values))
        acts = bool(priority[0] >= plan.threshold)
        if not is_edited and (places := np.flatnonzero(plan.rows == self.row)).size:
            acts = bool(plan.acted[places[0]])  # the capacity may cut through a tie
        own = f"{OWN}: {odds_in_percent(self.own[0])}. " * policy.calibration.alters
        if len(study.classes) > 2:
            own += f"Likeliest class: “{study.classes[self.log_proba.argmax()]}”. "
        loss = f"Expected loss: {plan.costs.level(priority[0])}. " * bool(plan.costs.loss_column)
        found = [
            (
                policy.calibration.name,
                odds_in_percent(policy.calibration.log_odds(self.own)[0]),
                f"{own}Usually {percent(plan.base_rate, 1)}.",
            ),
            (
                "Decision",
                ACT if acts else NO_ACTION,
                f"{loss}Threshold: {plan.costs.level(plan.threshold)}.",
            ),
        ]
        if (
            self.row is not None
            and not is_edited
            and (label := study.problem.labels[self.row]) >= 0
        ):
            found.append(("What happened", study.classes[label], "The model was not told."))
        return found

    def notes(self) -> list[str]:
        if self.is_vetoed:
            return ["At alpha 0 every class rules this case out, so it is given the prior."]
        marks = contributions.cell_notes(self.model, Columns.of(self.values), self.encoded).iloc[0]
        return [
            f"{meaning}: {listing([f'“{name}”' for name in marks.index[marks == mark]])}."
            for mark, meaning in _NOTES.items()
            if (marks == mark).any()
        ]

    def reading(self, name: str) -> list[tuple[str, float | None]]:
        """Split a text into pieces, each with its push, or None where it has no known word."""
        part, cell = self._parts[name], self.values[name].iloc[0]
        if pd.isna(cell) or not (pieces := str(cell).split()):
            return []
        # Among many classes a push depends on those before it, so take the waterfall's own.
        moves = self.steps(most=None).diff()
        drawn = moves[np.isfinite(moves)].to_dict()
        known = {
            word: drawn.get(self._word_step(name, word), self._push(evidence))
            for word, evidence in self._words(part).items()
        }
        text = self.model.counted.encoder.texts[part.term.positions[0]]
        words, homes = text.split(pd.Series(pieces, dtype="str"))
        spelled = pd.Series(words.to_pylist(), dtype=object)
        shares = spelled.map(known).astype(float) / spelled.map(spelled.value_counts())
        totals = shares.groupby(homes).sum(min_count=1).dropna()
        return [(piece, totals.get(place)) for place, piece in enumerate(pieces)]

    def _word_step(self, name: str, word: str) -> str:
        return f"“{word}”{f' in {name}' * (len(self.model.counted.encoder.texts) > 1)}"
