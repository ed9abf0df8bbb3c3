"""Every model on the same rows and splits, and which is really ahead. Facts only: no sentences."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple

from nbcore.comparison import budget, entries, rivals
from nbcore.comparison.entries import Entry
from nbcore.comparison.rivals import Family, Rival
from nbcore.evaluation import luck, summary, training
from nbcore.evaluation.metrics import OutOfFold
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.study import Study, headline_metric
from nbcore.evaluation.yardstick import Mark, Yardstick
from nbcore.likelihoods.base import Smoothing
from nbcore.model.recipe import VARIANTS, Recipe
from nbcore.progress import part, steps

NAIVE_BAYES = "Naive Bayes"
_CONFIDENCE = 1 - 0.05 / len(Family)  # the best of several rivals is partly lucky
Keep = Callable[[Callable[..., Any]], Callable[..., Any]]  # may remember a step's results


class Side(Enum):
    OURS = auto()
    OTHER_BAYES = auto()  # the textbook's beside Auto, and Auto beside any other
    PINNED = auto()
    RIVAL = auto()
    GUESS = auto()


class Outcome(Enum):
    """How the user's Naive Bayes stands against the best rival."""

    AHEAD = auto()
    LEVEL = auto()
    BEHIND = auto()
    NO_SIGNAL = auto()  # neither clearly beats guessing
    TOO_FEW = auto()


@dataclass(frozen=True, eq=False)
class Card:
    side: Side
    name: str
    study: Study  # a Naive Bayes's own; for other models, ours
    result: OutOfFold
    mark: Mark
    entry: Entry | None = None
    settings: tuple[float, ...] = ()  # a rival's, by split

    @property
    def score(self) -> float:
        return self.mark.score


class Gap(NamedTuple):
    size: float  # how much better the first model is
    luck: float  # how large a gap chance could open
    is_clear: bool

    @property
    def is_lead(self) -> bool:
        return self.is_clear and self.size > 0


@dataclass(frozen=True, eq=False)
class Comparison:
    yardstick: Yardstick
    cards: tuple[Card, ...]  # in the order of `Side`
    whole: Study  # on the rows that other pages use

    def on(self, side: Side) -> list[Card]:
        return [card for card in self.cards if card.side is side]

    @property
    def ours(self) -> Card:
        return self.cards[0]

    @property
    def guess(self) -> Card:
        return self.cards[-1]

    @property
    def problem(self) -> Problem:
        return self.ours.study.problem

    @property
    def is_sampled(self) -> bool:
        return self.problem.key != self.whole.problem.key

    @property
    def best_rival(self) -> Card:
        return max(self.on(Side.RIVAL), key=self._merit)

    @property
    def winner(self) -> Card:
        """The better of ours and the best rival, even if only by luck."""
        return max(self.ours, self.best_rival, key=self._merit)

    @cached_property
    def staying_costs(self) -> Gap:
        """The best rival's lead over ours; negative where ours is ahead."""
        return self.gap(self.best_rival, self.ours)

    @cached_property
    def outcome(self) -> Outcome:
        if luck.too_few(self.ours.result, self.problem.tested.dependence):
            return Outcome.TOO_FEW
        if not self.gap(self.winner, self.guess).is_lead:
            return Outcome.NO_SIGNAL
        if not self.staying_costs.is_clear:
            return Outcome.LEVEL
        return Outcome.AHEAD if self.winner is self.ours else Outcome.BEHIND

    @cached_property
    def better_bayes(self) -> Card | None:
        """The other Naive Bayes, if it clearly beats both ours and guessing."""
        (other,) = self.on(Side.OTHER_BAYES)
        beats_both = all(self.gap(other, card).is_lead for card in (self.ours, self.guess))
        return other if beats_both and self.outcome is not Outcome.TOO_FEW else None

    def gap(self, one: Card, other: Card) -> Gap:
        stick = self.yardstick
        size = stick.gain(one.score, other.score)
        chance = stick.margin(self.ours.study, one.mark.credit - other.mark.credit, _CONFIDENCE)
        looks_different = stick.text(one.score) != stick.text(other.score)
        return Gap(size, chance, abs(size) > chance and looks_different)

    def interval(self, card: Card) -> tuple[float, float]:
        """Return the 95% range of one model's score."""
        half = self.yardstick.margin(self.ours.study, card.mark.credit, 0.95)
        return self.yardstick.bounded(card.score - half), self.yardstick.bounded(card.score + half)

    def gap_in(self, yardstick: Yardstick, one: Card, other: Card) -> Gap:
        """Return the gap by another score, such as money, with the models as they are."""
        marked = (replace(c, mark=yardstick.mark(c.study, c.result)) for c in (one, other))
        return replace(self, yardstick=yardstick).gap(*marked)

    def _merit(self, card: Card) -> float:
        return self.yardstick.gain(card.score, 0)


class SetUp(NamedTuple):
    """Another Naive Bayes for the same question, such as one without some column."""

    name: str
    problem: Problem
    recipe: Recipe
    smoothing: Smoothing

    @property
    def key(self) -> Hashable:
        return self.name, self.problem.key, self.recipe, self.smoothing


def compare(
    study: Study,
    yardstick: Yardstick | None = None,
    by_hand: tuple[Rival, ...] = (),
    pinned: tuple[SetUp, ...] = (),
    all_rows: bool = False,
    keep: Keep = lambda step: step,
) -> Comparison:
    """Run the whole comparison. Rivals are tuned for the yardstick, unless set `by_hand`."""
    stick = yardstick or Yardstick(headline_metric(study.problem))
    allowed = (budget.everything if all_rows else keep(budget.allowance))(study.problem)

    def bayes(side: Side, set_up: SetUp) -> Card:
        problem, folded = keep(budget.sampled)(set_up.problem, allowed), study.folded
        if (problem.key, set_up.recipe) != (study.problem.key, study.recipe):
            folded = keep(training.fold)(problem, set_up.recipe)
        result = folded.out_of_fold(set_up.smoothing)
        own = replace(study, problem=problem, recipe=set_up.recipe, smoothing=set_up.smoothing)
        own = replace(own, folded=folded, result=result)
        return Card(side, set_up.name, own, result, stick.mark(own, result))

    with part(0.2):
        set_ups = [*_own_set_ups(study), *((Side.PINNED, pin) for pin in pinned)]
        cards = [bayes(*each) for each in steps(set_ups)]
    ours = cards[0].study
    with part(0.8):
        for entry in steps(entries.of(ours.problem, by_hand, stick.metric, study.positive)):
            result, settings = keep(_run)(ours.problem, entry)
            mark, name = stick.mark(ours, result), entry.rival.name.value
            cards.append(Card(Side.RIVAL, name, ours, result, mark, entry, tuple(settings)))
    guess = summary.baseline(ours.problem)
    cards.append(Card(Side.GUESS, "Always the commonest", ours, guess, stick.mark(ours, guess)))
    return Comparison(stick, tuple(cards), study)


def _own_set_ups(study: Study) -> list[tuple[Side, SetUp]]:
    problem, variant = study.problem, study.recipe.variant
    ours = SetUp(f"{NAIVE_BAYES} ({VARIANTS[variant]})", problem, study.recipe, study.smoothing)
    other = SetUp(f"{NAIVE_BAYES} (Auto)", problem, Recipe("auto"), Smoothing())
    if variant == "auto":
        other = other._replace(name="Textbook Naive Bayes", recipe=Recipe("mixed"))
    return [(Side.OURS, ours), (Side.OTHER_BAYES, other)]


def _run(problem: Problem, entry: Entry) -> entries.Run:
    return entries.run(problem, rivals.encode(problem)[1], entry)
