"""A text classifier small enough to count by hand, from reviews that a student types."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nbcore.arrays import Integers
from nbcore.decision.by_hand import Calculation, Factor
from nbcore.errors import InputError
from nbcore.lessons.words import split_words, within_limit

POSITIVE = "This is a good movie\nI love this film"
NEGATIVE = "This movie is terrible\nWorst movie ever"
CLASSES, ALPHA = ("Positive", "Negative"), 1


@dataclass(frozen=True, eq=False)
class Corpus:
    lines: list[str]  # one review each
    labels: Integers
    is_bernoulli: bool
    one_letter: bool  # whether a single letter is a word
    counts: pd.DataFrame  # words by classes: occurrences or, under Bernoulli, reviews that hold it

    @classmethod
    def of(cls, positive: str, negative: str, variant: str, one_letter: bool = False) -> "Corpus":
        lines: list[str] = []
        labels: list[int] = []
        for c, text in enumerate(map(within_limit, (positive, negative))):
            if not split_words([text], one_letter)[0]:
                rule = "" if one_letter else " A word has two letters or more."
                raise InputError(f"Write at least one {CLASSES[c].lower()} review.{rule}")
            own = [line.strip() for line in text.splitlines() if line.strip()]
            lines, labels = lines + own, labels + [c] * len(own)
        is_bernoulli = variant == "bernoulli"
        counts: dict[str, list[int]] = {}
        for c, words in zip(labels, split_words(lines, one_letter), strict=True):
            for word in dict.fromkeys(words) if is_bernoulli else words:
                counts.setdefault(word, [0, 0])[c] += 1
        table = pd.DataFrame(list(counts.values()), pd.Index(list(counts)), pd.Index(CLASSES))
        return cls(lines, np.array(labels), is_bernoulli, one_letter, table)

    @property
    def totals(self) -> Integers:
        """What each class's counts are out of: its reviews under Bernoulli, or else its words."""
        return np.bincount(self.labels) if self.is_bernoulli else self.counts.to_numpy().sum(axis=0)

    @property
    def outcomes(self) -> int:
        return 2 if self.is_bernoulli else len(self.counts)

    def known_words(self, review: str) -> list[str]:
        words = split_words([within_limit(review)], self.one_letter)[0]
        return [word for word in words if word in self.counts.index]

    def work_out(self, review: str) -> Calculation:
        known, totals = self.known_words(review), self.totals
        counts = dict(zip(self.counts.index, self.counts.to_numpy(), strict=True))
        factors = [Factor.prior(np.bincount(self.labels))]
        for word in dict.fromkeys(known):
            factor = Factor.counted(f"“{word}”", counts.pop(word), totals, ALPHA, self.outcomes)
            factors.append(factor if self.is_bernoulli else factor.repeated(known.count(word)))
        if self.is_bernoulli:
            factors += [
                Factor.counted(f"no “{w}”", totals - n, totals, ALPHA) for w, n in counts.items()
            ]
        return Calculation(CLASSES, factors)

    def rule(self) -> str:
        """Say what the fractions count."""
        positive, negative = self.totals
        if self.is_bernoulli:
            return (
                f"Each fraction counts reviews, out of {positive} positive and {negative} "
                "negative. A word is there or not, so k is 2."
            )
        return (
            f"The positive reviews hold {positive} words, and the negative ones {negative}. "
            f"Together they have {self.outcomes} different words: that is k."
        )
