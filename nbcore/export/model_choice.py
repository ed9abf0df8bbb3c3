"""The comparison of models, for people who have not heard of any of them."""

import plotly.graph_objects as go

from nbcore.charts.base import ACCENT, MUTED, pale
from nbcore.charts.distributions import named_bars
from nbcore.comparison.contest import Card, Comparison, Outcome, Side
from nbcore.evaluation.metrics import METRICS
from nbcore.wording import percent

_VERDICTS = {
    Outcome.AHEAD: "This model beat {n} well-known rivals, and it can explain every answer.",
    Outcome.LEVEL: "None of {n} well-known rivals clearly beats this model, and it can explain "
    "every answer.",
    Outcome.BEHIND: "A rival, “{rival}”, does better than this model: {theirs} against {ours}.",
    Outcome.NO_SIGNAL: "Neither this model nor any of {n} rivals clearly beats guessing.",
    Outcome.TOO_FEW: "There are too few {rows} to tell which model is best.",
}
_MEASURES = {
    METRICS["auc"]: "How often a real case is ranked above another {row}",
    METRICS["accuracy"]: "Share of {rows} that get the right answer",
    METRICS["balanced"]: "Share of right answers, in the average class",
}


def sentence(found: Comparison) -> str:
    return found.ours.study.words.say(
        _VERDICTS[found.outcome],
        n=len(found.on(Side.RIVAL)),
        rival=found.best_rival.name,
        ours=_score(found, found.ours),
        theirs=_score(found, found.best_rival),
    )


def picture(found: Comparison) -> go.Figure:
    rivals, stick = found.on(Side.RIVAL), found.yardstick
    rivals.sort(key=lambda card: -stick.gain(card.score, 0))
    cards = [found.ours, *rivals, found.guess]
    names = ["This model (Naive Bayes)", *(card.name for card in rivals), "Guessing"]
    colours = [ACCENT, *[MUTED] * len(rivals), pale(MUTED)]
    measure = _MEASURES.get(stick.metric)
    title = found.ours.study.words.say(measure) if measure else stick.title
    labels = [_score(found, card) for card in cards]
    return named_bars(names, [card.score for card in cards], labels, colours, title)


def _score(found: Comparison, card: Card) -> str:
    stick = found.yardstick
    return percent(card.score, 1) if stick.metric in _MEASURES else stick.text(card.score)
