"""Text classifiers small enough to read word by word."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nbcore.arrays import Floats, Integers
from nbcore.encoding.encoder import Encoder
from nbcore.encoding.features import Columns
from nbcore.encoding.text import Text
from nbcore.errors import InputError
from nbcore.evaluation.study import encode
from nbcore.lessons.material import sample_problem
from nbcore.likelihoods.base import Smoothing
from nbcore.likelihoods.bernoulli import Chances
from nbcore.likelihoods.words import WordScores
from nbcore.model import variants
from nbcore.model.contributions import pushes
from nbcore.model.model import Model
from nbcore.model.recipe import Recipe
from nbcore.wording import counted

POSITIVE = "This is a good movie\nI love this film"
NEGATIVE = "This movie is terrible\nWorst movie ever"
MOST_CHARACTERS, LONGEST_MESSAGE = 2000, 300
_TEXT, _MOST_BARS = "text", 6
_SPAM_CLASSES = ("Spam", "Wanted")


@dataclass(frozen=True, eq=False)
class Reading:
    chance: float  # of the first class
    pushes: pd.Series  # its log-odds, split into the prior and the words
    known: list[str]
    skipped: list[str]


@dataclass(frozen=True, eq=False)
class Reader:
    """A model of one text, in two classes."""

    classes: tuple[str, str]
    model: Model

    @property
    def scorer(self) -> WordScores:
        scorer = self.model.scorers[0]
        assert isinstance(scorer, WordScores)
        return scorer

    @property
    def vocabulary(self) -> pd.Index:
        return pd.Index(self.model.counted.encoder.texts[0].vocabulary)

    def read(self, message: str) -> Reading:
        rows = encode(self.model, pd.DataFrame({_TEXT: [_within_limit(message)]}))
        prior, whole = pushes(self.model, rows, 0, 1).iloc[0]
        weights, inner = self.scorer.source.weigh(rows.words[0]), self.scorer.inner
        log_p = inner.log_yes if isinstance(inner, Chances) else inner.log_p
        each = weights.data * (log_p[0] - log_p[1])[weights.indices]
        by_word = pd.Series(each, self.vocabulary[weights.indices])
        strongest = by_word[by_word.abs().nlargest(_MOST_BARS).index].sort_values(ascending=False)
        bars = {"Prior": prior} | {f"“{word}”": push for word, push in strongest.items()}
        if rest := len(by_word) - len(strongest):
            bars[counted(rest, "more word")] = by_word.sum() - strongest.sum()
        if len(by_word) and isinstance(inner, Chances):
            bars["Absent words"] = whole - by_word.sum()
        skipped = [word for word in dict.fromkeys(_words(message)) if word not in by_word.index]
        chance = float(self.model.proba(rows)[0, 0])
        return Reading(chance, pd.Series(bars), by_word.index.tolist(), skipped)


def reviews(positive: str, negative: str, variant: str) -> Reader:
    """Learn from two lists of reviews, one review a line."""
    classes, lines = ("Positive", "Negative"), []
    for label, text in zip(classes, (positive, negative), strict=True):
        lines.append([line for line in _within_limit(text).splitlines() if line.strip()])
        if not _words(text):
            raise InputError(
                f"Write at least one {label.lower()} review. A word has two letters or more."
            )
    labels = np.repeat(np.arange(2), [len(group) for group in lines])
    return _learn(classes, pd.Series(lines[0] + lines[1]), labels, Recipe(variant))


def spam_filter(tfidf: bool, stop_words: bool) -> Reader:
    inbox = sample_problem("inbox").table.frame
    recipe = Recipe("multinomial", weighting="tfidf" if tfidf else "counts", stop_words=stop_words)
    labels = np.where(inbox["Kind"] == "Spam", 0, 1)
    return _learn(_SPAM_CLASSES, inbox["Message"], labels, recipe)


@dataclass(frozen=True, eq=False)
class LongMessage:
    """Each class's score after each word of a long spam message, classes by words."""

    multiplied: Floats
    added: Floats  # the sum of the logarithms, to base 10

    @property
    def underflow(self) -> int:
        """The number of words at which the spam product becomes 0."""
        return int(np.count_nonzero(self.multiplied[0])) + 1

    def after(self, length: int) -> pd.DataFrame:
        products = [f"{score:.2g}" for score in self.multiplied[:, length - 1]]
        sums = [f"{score:.1f}" for score in self.added[:, length - 1]]
        return pd.DataFrame({"Class": _SPAM_CLASSES, "Product": products, "Sum of logs": sums})

    def verdict(self, length: int) -> str:
        winner = _SPAM_CLASSES[self.added[:, length - 1].argmax()].lower()
        lost = np.count_nonzero(self.multiplied[:, length - 1] == 0)
        states = ("both ways still work", "one product is already 0", "the products are 0 and 0")
        return f"After {counted(length, 'word')}, {states[lost]}. The logarithms say {winner}."


def long_message() -> LongMessage:
    reader, inbox = spam_filter(False, False), sample_problem("inbox").table.frame
    spam = " ".join(inbox["Message"][inbox["Kind"] == "Spam"].head(LONGEST_MESSAGE // 5))
    positions = reader.vocabulary.get_indexer(pd.Index(_words(spam)[:LONGEST_MESSAGE]))
    logs = np.column_stack([reader.model.log_prior, reader.scorer.per_word[:, positions]])
    multiplied, added = np.exp(logs).cumprod(axis=1), logs.cumsum(axis=1) / np.log(10)
    return LongMessage(multiplied[:, 1:], added[:, 1:])


def _learn(classes: tuple[str, str], texts: pd.Series, labels: Integers, recipe: Recipe) -> Reader:
    unread = Encoder(texts=(Text(_TEXT, recipe.stop_words),))
    encoder, rows = unread.learn(Columns.of(texts.to_frame(_TEXT)))
    return Reader(classes, Model(variants.count(encoder, rows, labels, 2, recipe), Smoothing()))


def _words(text: str) -> list[str]:
    return Text(_TEXT).split(pd.Series([text]))[0].to_pylist()


def _within_limit(text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"A text here holds up to {MOST_CHARACTERS:,} characters. Shorten it.")
    return text
