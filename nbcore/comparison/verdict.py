"""A comparison's facts, put into sentences."""

from nbcore.comparison.contest import Card, Comparison, Outcome, Side
from nbcore.comparison.rivals import KNN, LOGISTIC, TREE
from nbcore.evaluation.yardstick import Yardstick

_IN_A_SENTENCE = {
    LOGISTIC: "logistic regression",
    TREE: "a decision tree",
    KNN: "nearest neighbours",
}
_ANSWERS = {
    Outcome.AHEAD: "Use Naive Bayes: {best}, against {theirs} for {rival}.",
    Outcome.BEHIND: "Use {rival}: {best}, against {ours} for Naive Bayes.",
    Outcome.LEVEL: "Too close to call: Naive Bayes and {rival} do about as well as each other.",
    Outcome.NO_SIGNAL: "No model clearly beats guessing: {best} at best, against {guess}.",
    Outcome.TOO_FEW: "There are too few {rows} to tell which model is best.",
}
_REASONS = {
    Outcome.AHEAD: "Naive Bayes leads by {gap}, where luck alone could open a gap of {luck}.",
    Outcome.BEHIND: "Staying with Naive Bayes costs {gap}, where luck alone could open a gap of "
    "{luck}.",
    Outcome.LEVEL: "On these {rows}, luck alone could open a gap of {luck}. So keeping Naive "
    "Bayes, which explains every answer, costs nothing we can see.",
    Outcome.NO_SIGNAL: "Against guessing, luck alone could open a gap of {luck}.",
    Outcome.TOO_FEW: "Only {tested:,} were tested, and just {rarest:,} of the smallest class. "
    "Any of these scores could be luck: add more {rows}.",
}


def answer(found: Comparison) -> str:
    stick, rival = found.yardstick, found.best_rival
    assert rival.entry
    return found.ours.study.words.say(
        _ANSWERS[found.outcome],
        rival=_IN_A_SENTENCE[rival.entry.rival.name],
        best=stick.spoken(found.winner.score),
        ours=stick.text(found.ours.score),
        theirs=stick.text(rival.score),
        guess=stick.text(found.guess.score),
    )


def reasons(found: Comparison, money: Yardstick | None = None) -> str:
    """Say how sure the answer is and, if a rival wins, what staying costs: in `money` too."""
    stick, say, gap = found.yardstick, found.ours.study.words.say, found.staying_costs
    if found.outcome is Outcome.NO_SIGNAL:
        gap = found.gap(found.winner, found.guess)
    sizes = found.ours.result.confusion.sum(axis=1)
    slots = {"gap": stick.gap_text(abs(gap.size)), "luck": stick.gap_text(gap.luck)}
    lines = [say(_REASONS[found.outcome], tested=sizes.sum(), rarest=sizes.min(), **slots)]
    if found.outcome is Outcome.BEHIND and money and money != stick:
        lost = found.gap_in(money, found.best_rival, found.ours)
        template = "With your costs, the rival saves no more that we can see."
        if lost.is_clear and lost.size > 0:
            template = "With your costs, that is about {amount}."
        lines.append(say(template, amount=money.gap_text(lost.size)))
    (other,) = found.on(Side.OTHER_BAYES)
    lead = found.gap(other, found.ours)
    if found.outcome is not Outcome.TOO_FEW and lead.is_clear and lead.size > 0:
        template = "{name} does better than your set-up, with {score}."
        lines.append(say(template, name=other.name, score=stick.spoken(other.score)))
    return " ".join(lines)


def sample(found: Comparison) -> str:
    whole, stick = found.whole, Yardstick(found.yardstick.metric)
    return whole.words.say(
        "To answer quickly, every model uses the same sample of {n:,} of the {total:,} {rows}. "
        "On the other pages, Naive Bayes learns from more and gets {score}.",
        score=stick.spoken(stick.metric.measure(whole.result, whole.positive)),
        n=len(found.problem.cases),
        total=found.problem.n_labelled,
    )


def of_pin(found: Comparison, pin: Card) -> str:
    stick, gap = found.yardstick, found.gap(pin, found.ours)
    template = "“{name}” gets {score}, within luck of the present set-up."
    if found.outcome is Outcome.TOO_FEW:
        template = "“{name}” gets {score}, on too few {rows} to tell."
    elif gap.is_clear and gap.size > 0:
        template = "“{name}” gets {score}, better than the present set-up by {gap}."
    elif gap.is_clear:
        template = "“{name}” gets {score}, worse than the present set-up by {gap}."
    slots = {"score": stick.spoken(pin.score), "gap": stick.gap_text(abs(gap.size))}
    return found.ours.study.words.say(template, name=pin.name, **slots)
