"""One case, step by step from the prior to its probability."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from nbcore.arrays import Floats
from nbcore.decision import case_selection, reasons
from nbcore.decision.calibration import OWN, odds_in_percent, own_odds
from nbcore.decision.costs import ACT, NO_ACTION
from nbcore.decision.plan import Plan
from nbcore.encoding.encoder import Encoded
from nbcore.encoding.features import Columns
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.study import FINAL, encode
from nbcore.model import contributions
from nbcore.model.model import Model
from nbcore.wording import listing, number, percent

_MOST_STEPS = 8
_FAINT = 0.05  # log-odds; a smaller push is not worth naming
_NEAR = 0.25  # log-odds; a case that ends this near its start has hardly moved
_NOTES = {
    contributions.BLANK: "Blank, so no evidence",
    contributions.UNSEEN: "Never seen in training, so no evidence",
    contributions.OUT_OF_RANGE: "Outside the range seen in training, so treat with care",
}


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
    def _parts(self) -> dict[str, contributions.Contribution]:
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

    def _words(self, part: contributions.Contribution) -> dict[str, Floats]:
        vocabulary = self.model.counted.encoder.texts[part.term.positions[0]].vocabulary
        _, words, evidence = reasons.word_evidence(part, self.encoded)
        return {vocabulary[word]: evidence[:, place] for place, word in enumerate(words)}

    @cached_property
    def _evidence(self) -> list[tuple[str, Floats]]:
        """What each column or word adds to every class's score, strongest first."""
        found, shown = [], self.plan.study.words.column
        for name, part in self._parts.items():
            whole = part.evidence(self.encoded)[:, 0]
            if part.term.source != "words":
                label = reasons.values_in_words(
                    self.model, part, self.encoded, np.array([0]), shown
                )
                found.append((label[0].as_py(), whole))
                continue
            words = self._words(part) if part.term.weight else {}
            with np.errstate(invalid="ignore"):
                rest = whole - sum(words.values())
            if np.isfinite(rest).all():
                found += [
                    (self._word_step(name, word), evidence) for word, evidence in words.items()
                ]
                found.append((f"the rest of {shown(name)}" if words else shown(name), rest))
            else:  # a veto cannot be shared out among words
                found.append((shown(name), whole))
        found += reasons.pair_steps(self.model, self.encoded, shown)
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

    def outline(self, most: int = 4) -> pd.Series:
        """Return the log-odds at the start, after each main push, and after all the rest."""
        odds, start = self.steps(most=None), self.plan.study.words.say("Any {row}")
        main = odds.iloc[: min(most + 1, len(odds) - self.is_calibrated)]
        main = main.set_axis([start, *main.index[1:]])
        rest = odds.iloc[-1:].set_axis(["Everything else"])
        return pd.concat([main, rest]) if len(main) < len(odds) else main

    def sentence(self, wanted: str = "") -> str:
        """Name the case, by the id that was `wanted` too, and give its chance and the reasons."""
        study, odds = self.plan.study, self.steps(most=None).clip(-1e9, 1e9)
        said = "{name}: the chance that this {row} {outcome_of_one} is {chance}."
        if self.against is not None:
            said = "{name}: between “{first}” and “{second}”, the first has {chance}."
        move, pushes = (
            odds.iloc[-1] - odds.iloc[0],
            odds.diff().iloc[1 : len(odds) - self.is_calibrated],
        )
        along = (np.sign(move) * pushes).sort_values(ascending=False, kind="stable")
        main = [str(name)[:110] for name in along.index[along > _FAINT][:2]]
        if abs(move) < _NEAR:
            why = "That is near the usual {start}."
            if (pushes.abs() > _NEAR).any():
                why = "Its signs cancel out, which leaves it near the usual {start}."
        elif main:
            why = "It is raised most by {main}." if move > 0 else "It is lowered most by {main}."
        elif along.sum() > abs(move) / 2:
            why = "Many small signs together moved it from {start}."
        else:
            why = "Calibration moved it from {start}: that is how such scores turn out."
        return study.words.say(
            f"{said} {why}",
            name="A new case"
            if self.row is None
            else case_selection.row_name(study.problem, self.row, wanted),
            chance=odds_in_percent(self.steps().iloc[-1]),
            start=odds_in_percent(self.steps().iloc[0]),
            first=study.classes[study.positive],
            second=study.classes[self.against or 0],
            main=listing(main),
        )

    def figures(self, is_edited: bool, is_marked: bool | None = None) -> list[tuple[str, str, str]]:
        """Return the probability, the decision and the truth as (label, value, a line below it).

        `is_marked` is the list's decision, which a capacity can set apart from the threshold's.
        """
        plan, study, policy = self.plan, self.plan.study, self.plan.policy(self.fold)
        priority = plan.costs.priority(np.array([self.chance]), plan.costs.amounts(self.values))
        pays = bool(priority[0] >= plan.threshold)
        acts = pays if is_marked is None or is_edited else is_marked
        own = f"{OWN}: {odds_in_percent(self.own[0])}. " * policy.calibration.alters
        if len(study.classes) > 2:
            own += f"Likeliest class: “{study.classes[self.log_proba.argmax()]}”. "
        loss = f"{plan.costs.stake}: {plan.costs.level(priority[0])}. " * bool(
            plan.costs.loss_column
        )
        example = " It rests on example costs." * plan.costs.are_placeholders
        full = f" Better cases fill the capacity of {plan.costs.capacity:,}." * (pays and not acts)
        found = [
            (
                policy.calibration.name,
                odds_in_percent(policy.calibration.log_odds(self.own)[0]),
                f"{own}Usually {percent(plan.base_rate, 1)}.",
            ),
            (
                "Decision",
                ACT if acts else NO_ACTION,
                f"{loss}Threshold: {plan.costs.level(plan.threshold)}.{example}{full}",
            ),
        ]
        if (
            self.row is not None
            and not is_edited
            and (label := study.problem.labels[self.row]) >= 0
        ):
            told = (
                "The model learned from this row."
                if self.is_untested
                else "The model was not told."
            )
            found.append(("What happened", study.classes[label], told))
        return found

    @property
    def is_untested(self) -> bool:
        return self.row is not None and bool(self.plan.study.problem.untested[self.row])

    def notes(self) -> list[str]:
        if self.is_vetoed:
            return ["At alpha 0 every class rules this case out, so it is given the prior."]
        marks = contributions.cell_notes(self.model, Columns.of(self.values), self.encoded).iloc[0]
        found = {meaning: marks.index[marks == mark].tolist() for mark, meaning in _NOTES.items()}
        found["No weight in this model, so changing it does nothing"] = self.weightless
        shown = self.plan.study.words.column
        return [
            *["Not tested: the model learned from this row, so its score may flatter."]
            * self.is_untested,
            *(
                f"{meaning}: {listing([f'“{shown(name)}”' for name in names])}."
                for meaning, names in found.items()
                if names
            ),
        ]

    @cached_property
    def weightless(self) -> list[str]:
        """The table's columns that this case's model reads, but gives no say."""
        counted = self.model.counted
        paired = {name for pair in counted.pairs for name in pair.names(counted.encoder)}
        heard = {p.column for name, p in self._parts.items() if p.term.weight or name in paired}
        return [name for name in counted.encoder.columns if name not in heard]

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
        column = self.plan.study.words.column(name)
        return f"“{word}”{f' in {column}' * (len(self.model.counted.encoder.texts) > 1)}"
