"""A rival as it enters the contest: its main setting chosen within the rows that it learns from."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from nbcore.comparison import rivals
from nbcore.comparison.rivals import LOGISTIC, SETTINGS, Family, Rival, Trained
from nbcore.encoding.encoder import Encoded
from nbcore.evaluation.design.choice import usable_splits
from nbcore.evaluation.folds import train_on_splits
from nbcore.evaluation.metrics import METRICS, Metric, OutOfFold
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.sampling import Cases
from nbcore.progress import part
from nbcore.splits import Split

_ENOUGH_JUDGES, _MOST_INNER_SPLITS = 300, 3
_LOSS = METRICS["log_loss"]


@dataclass(frozen=True)
class Entry:
    rival: Rival  # its setting stands where there is no goal, or too few rows to tune on
    goal: Metric | None = None
    positive: int = 0

    def train(self, rows: Encoded, cases: Cases, n_classes: int) -> Trained:
        with part(0.6):
            rival = replace(self.rival, setting=self._best_setting(rows, cases, n_classes))
        return Trained(rival, rows, cases, n_classes)

    def _best_setting(self, rows: Encoded, cases: Cases, n_classes: int) -> float:
        """Try the settings on splits of the training rows, made as the outer splits are."""
        if self.goal is None or not (splits := _inner_splits(cases)):
            return self.rival.setting
        name, settings = self.rival.name, _worth_trying(self.rival.name, rows)
        start = Rival(name, settings[0 if name is LOGISTIC else -1])
        folded = train_on_splits(cases, rows, splits, partial(Trained, start, n_classes=n_classes))
        judges = cases.take(np.concatenate([split.test for split in splits]))
        marks: list[tuple[float, float]] = []
        for answers in zip(*(f.learned.path(f.rows, settings) for f in folded.folds), strict=True):
            result = OutOfFold(judges.labels, np.vstack(answers), judges.rows, judges.stands_for)
            score = np.nan_to_num(self.goal.gain(self.goal.measure(result, self.positive), 0))
            marks.append((float(score), -_LOSS.measure(result, self.positive)))  # settles ties
            if name is LOGISTIC and len(marks) > 1 and np.less_equal(marks[-1], marks[-2]).all():
                break  # past the peak, and each freer fit takes longer
        return settings[marks.index(max(marks))]


class Run(NamedTuple):
    result: OutOfFold
    settings: list[float]  # by split


def run(problem: Problem, rows: Encoded, entry: Entry) -> Run:
    learn = partial(entry.train, n_classes=len(problem.classes))
    with part(0.7):
        folded = train_on_splits(problem.cases, rows, problem.splits, learn)
    result = folded.pooled(folded.answers(Trained.log_proba))
    return Run(result, [fold.learned.rival.setting for fold in folded.folds])


def of(problem: Problem, by_hand: tuple[Rival, ...], goal: Metric, positive: int) -> list[Entry]:
    chosen = {rival.name: Entry(rival) for rival in by_hand}
    return [chosen.get(r.name, Entry(r, goal, positive)) for r in rivals.usual(problem)]


def _worth_trying(name: Family, rows: Encoded) -> list[float]:
    if name is not LOGISTIC:
        return list(SETTINGS[name])
    # TF-IDF values are small, so words alone need a freer fit. The freest is too slow on them.
    least = 0.01 if rows.numbers.shape[1] + rows.codes.shape[1] else 1
    return [c for c in SETTINGS[name] if least <= c <= (100 if rows.words else np.inf)]


def _inner_splits(cases: Cases) -> list[Split]:
    """Return as few as give enough rows to judge by. With dates, they are the latest."""
    splits = usable_splits(cases.dependence, cases.labels)[::-1][:_MOST_INNER_SPLITS]
    judges = np.cumsum([len(split.test) for split in splits])
    return splits[: np.searchsorted(judges, _ENOUGH_JUDGES) + 1]
