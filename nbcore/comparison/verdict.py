"""A comparison's facts, put into sentences."""

from nbcore.comparison.contest import Card, Comparison, Outcome
from nbcore.comparison.rivals import KNN, LOGISTIC, TREE
from nbcore.evaluation.luck import FEWEST_OF_A_KIND, FEWEST_ROWS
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
_SWITCH = "Use {other}: {best}, against {ours} for your set-up and {theirs} for {rival}."
_WHY_SWITCH = "Keeping your set-up costs {gap}, where luck alone could open a gap of {luck}."
_REASONS = {
    Outcome.AHEAD: "Naive Bayes leads by {gap}, where luck alone could open a gap of {luck}.",
    Outcome.BEHIND: "Staying with Naive Bayes costs {gap}, where luck alone could open a gap of "
    "{luck}.",
    Outcome.LEVEL: "On these {rows}, luck alone could open a gap of {luck}. So keeping Naive "
    "Bayes, which explains every answer, costs nothing we can see.",
    Outcome.NO_SIGNAL: "Against guessing, luck alone could open a gap of {luck}.",
    Outcome.TOO_FEW: "Any of these scores could be luck. A verdict takes {fewest} tested {rows}, "
    "with {of_a_kind} in each of two classes. If they come in groups, it takes {of_a_kind} groups.",
}


def answer(found: Comparison) -> str:
    stick, rival = found.yardstick, found.best_rival
    assert rival.entry
    template, best = _ANSWERS[found.outcome], found.winner
    if other := _bayes_to_switch_to(found):
        template, best = _SWITCH, other
    return found.ours.study.words.say(
        template,
        other=best.name,
        rival=_IN_A_SENTENCE[rival.entry.rival.name],
        best=stick.spoken(best.score),
        ours=stick.text(found.ours.score),
        theirs=stick.text(rival.score),
        guess=stick.text(found.guess.score),
    )


def reasons(found: Comparison, money: Yardstick | None = None) -> str:
    """Say how sure the answer is and, if a rival wins, what staying costs: in `money` too."""
    stick, say, gap = found.yardstick, found.ours.study.words.say, found.staying_costs
    if other := _bayes_to_switch_to(found):
        gap = found.gap(other, found.ours)
        return say(_WHY_SWITCH, gap=stick.spoken_gap(gap.size), luck=stick.gap_text(gap.luck))
    if found.outcome is Outcome.NO_SIGNAL:
        gap = found.gap(found.winner, found.guess)
    slots = {"gap": stick.spoken_gap(abs(gap.size)), "luck": stick.gap_text(gap.luck)}
    lines = [say(_REASONS[found.outcome], fewest=FEWEST_ROWS, of_a_kind=FEWEST_OF_A_KIND, **slots)]
    if found.outcome is Outcome.BEHIND and money and money != stick:
        lost = found.gap_in(money, found.best_rival, found.ours)
        template = "With your costs, the rival saves no more that we can see."
        if lost.is_lead:
            template = "With your costs, that is about {amount}."
        lines.append(say(template, amount=money.gap_text(lost.size)))
    if other := found.better_bayes:
        template = "{name} comes closer, with {score}."
        lines.append(say(template, name=other.name, score=stick.spoken(other.score)))
    return " ".join(lines)


def sample(found: Comparison) -> str:
    whole, stick = found.whole, Yardstick(found.yardstick.metric)
    return whole.words.say(
        "To answer quickly, every model uses the same sample of {n:,} of the {total:,} {rows}, "
        "and is tested on {tested:,}. Without that limit, Naive Bayes gets {score}.",
        score=stick.spoken(stick.metric.measure(whole.result, whole.positive)),
        n=len(found.problem.cases),
        tested=len(found.problem.tested),
        total=found.problem.n_labelled,
    )


def of_pin(found: Comparison, pin: Card) -> str:
    stick, gap = found.yardstick, found.gap(pin, found.ours)
    template = "“{name}” gets {score}, within luck of the present set-up."
    if found.outcome is Outcome.TOO_FEW:
        template = "“{name}” gets {score}, on too few {rows} to tell."
    elif gap.is_lead:
        template = "“{name}” gets {score}, better than the present set-up by {gap}."
    elif gap.is_clear:
        template = "“{name}” gets {score}, worse than the present set-up by {gap}."
    slots = {"score": stick.spoken(pin.score), "gap": stick.gap_text(abs(gap.size))}
    return found.ours.study.words.say(template, name=pin.name, **slots)


def _bayes_to_switch_to(found: Comparison) -> Card | None:
    other = found.better_bayes
    return other if other and not found.gap(found.best_rival, other).is_lead else None
