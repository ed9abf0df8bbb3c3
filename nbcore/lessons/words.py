"""What counts as a word, a spam filter that can be read word by word, and underflow."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.arrays import Floats
from nbcore.decision.by_hand import Calculation, Factor
from nbcore.encoding.encoder import Encoded, Encoder
from nbcore.encoding.features import Columns
from nbcore.encoding.text import Text
from nbcore.errors import InputError
from nbcore.evaluation.study import encode
from nbcore.lessons.material import sample_problem
from nbcore.likelihoods.base import Smoothing
from nbcore.model import variants
from nbcore.model.contributions import parts
from nbcore.model.model import Model
from nbcore.model.recipe import Recipe
from nbcore.wording import counted, listing

MOST_CHARACTERS, LONGEST_MESSAGE = 2000, 300
CLASSES = ("Spam", "Wanted")
_MESSAGE, _MOST_BARS = "Message", 6


class _WithSingleLetters(Text):
    def _is_word(self, pieces: pa.Array) -> np.ndarray:
        return np.asarray(pc.not_equal(pieces, ""))


def split_words(
    texts: Sequence[str], one_letter: bool = False, stop: bool = False
) -> list[list[str]]:
    """Split each text as the explorer does, or with its one-letter words kept.

    >>> split_words(["I, a fan!"]), split_words(["I, a fan!"], one_letter=True)
    ([['fan']], [['i', 'a', 'fan']])
    """
    splitter = _WithSingleLetters(_MESSAGE) if one_letter else Text(_MESSAGE, stop)
    words, rows = splitter.split(pd.Series(texts))
    found: list[list[str]] = [[] for _ in texts]
    for row, word in zip(rows, words.to_pylist(), strict=True):
        found[row].append(word)
    return found


def skipped(text: str, used: Collection[str], one_letter: bool = False, stop: bool = False) -> str:
    """List all of a text's words that were not `used`, under the reason for each."""
    long, uncommon = (set(split_words([text], one_letter, drop)[0]) for drop in (False, stop))
    reasons: dict[str, list[str]] = {}
    for word in dict.fromkeys(split_words([text], one_letter=True)[0]):
        if word not in used:
            why = (
                "never seen" if word in uncommon else "stop words" if word in long else "one letter"
            )
            reasons.setdefault(why, []).append(f"“{word[:30]}”")
    return " ".join(f"Skipped, {why}: {listing(w, len(w))}." for why, w in reasons.items())


def within_limit(text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"A text here holds up to {MOST_CHARACTERS:,} characters. Shorten it.")
    return text


def pushes(working: Calculation) -> pd.Series:
    """Split the first class's log-odds into the prior, the strongest words and the rest."""
    each = pd.Series({factor.name: factor.logs[0] - factor.logs[1] for factor in working.factors})
    by_word = each.iloc[1:]
    strongest = by_word[by_word.abs().nlargest(_MOST_BARS).index].sort_values(ascending=False)
    bars = pd.concat([each.iloc[:1], strongest])
    if rest := len(by_word) - len(strongest):
        bars[counted(rest, "more word")] = by_word.sum() - strongest.sum()
    return bars


def inbox() -> pd.DataFrame:
    return sample_problem("inbox").table.frame[[_MESSAGE, "Kind"]]


@dataclass(frozen=True, eq=False)
class SpamFilter:
    model: Model

    @classmethod
    def train(cls, tfidf: bool, stop_words: bool) -> "SpamFilter":
        weighting, labels = (
            "tfidf" if tfidf else "counts",
            np.where(inbox()["Kind"] == "Spam", 0, 1),
        )
        recipe = Recipe("multinomial", weighting=weighting, stop_words=stop_words)
        encoder, rows = Encoder(texts=(Text(_MESSAGE, stop_words),)).learn(Columns.of(inbox()))
        return cls(Model(variants.count(encoder, rows, labels, 2, recipe), Smoothing()))

    def encode(self, messages: Sequence[str]) -> Encoded:
        return encode(self.model, pd.DataFrame({_MESSAGE: messages}))

    def read(self, message: str) -> tuple[Calculation, list[str]]:
        """Return a message's calculation, and the words that it knows."""
        rows, vocabulary = (
            self.encode([within_limit(message)]),
            self.model.counted.encoder.texts[0].vocabulary,
        )
        _, places, evidence = self.model.scorers[0].words(rows.words[0])
        known = [vocabulary[place] for place in places]
        factors = [Factor(f"“{word}”", logs) for word, logs in zip(known, evidence.T, strict=True)]
        return Calculation(CLASSES, [Factor("Prior", self.model.log_prior), *factors]), known


@dataclass(frozen=True, eq=False)
class LongMessage:
    """Each class's score after each word of a long spam message, classes by words."""

    words: list[str]
    multiplied: Floats
    added: Floats  # the sum of the logarithms, to base 10

    @property
    def underflow(self) -> int:
        """The number of words at which the spam product becomes 0."""
        return int(np.count_nonzero(self.multiplied[0])) + 1

    def after(self, length: int) -> pd.DataFrame:
        products = [f"{score:.2g}" for score in self.multiplied[:, length - 1]]
        sums = [f"{score:.1f}" for score in self.added[:, length - 1]]
        return pd.DataFrame({"Class": CLASSES, "Product": products, "Sum of logs": sums})

    def verdict(self, length: int) -> str:
        winner = CLASSES[self.added[:, length - 1].argmax()].lower()
        lost = np.count_nonzero(self.multiplied[:, length - 1] == 0)
        states = ("both ways still work", "one product is already 0", "the products are 0 and 0")
        return f"After {counted(length, 'word')}, {states[lost]}. The logarithms say {winner}."


def long_message() -> LongMessage:
    trained, messages = SpamFilter.train(False, False), inbox()
    spam = " ".join(messages[_MESSAGE][messages["Kind"] == "Spam"].head(LONGEST_MESSAGE // 5))
    words = split_words([spam])[0][:LONGEST_MESSAGE]
    evidence = parts(trained.model)[_MESSAGE].evidence(trained.encode(words))
    logs = np.column_stack([trained.model.log_prior, evidence])
    multiplied, added = np.exp(logs).cumprod(axis=1), logs.cumsum(axis=1) / np.log(10)
    return LongMessage(words, multiplied[:, 1:], added[:, 1:])
