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
from nbcore.decision.calibration import own_odds
from nbcore.decision.plan import Plan
from nbcore.encoding.encoder import Encoded
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.study import FINAL, encode
from nbcore.model import contributions
from nbcore.model.model import Model

_MOST_STEPS = 8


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

    def outline(self, most: int = 4) -> pd.Series:
        """Return the log-odds at the start, after each main push, and after all the rest."""
        odds, start = self.steps(most=None), self.plan.study.words.say("Any {row}")
        main = odds.iloc[: min(most + 1, len(odds) - self.is_calibrated)]
        main = main.set_axis([start, *main.index[1:]])
        rest = odds.iloc[-1:].set_axis(["Everything else"])
        return pd.concat([main, rest]) if len(main) < len(odds) else main

    @property
    def is_untested(self) -> bool:
        return self.row is not None and bool(self.plan.study.problem.untested[self.row])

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
