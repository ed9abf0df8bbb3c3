"""One case in words: its chance and why, its decision, and what to bear in mind."""

import numpy as np
import pandas as pd

from nbcore.decision import case_selection
from nbcore.decision.calibration import OWN, odds_in_percent
from nbcore.decision.cases import Case
from nbcore.decision.costs import ACT, NO_ACTION, NOBODY
from nbcore.encoding.features import Columns
from nbcore.model import contributions
from nbcore.wording import listing, number, percent

_FAINT = 0.05  # log-odds; a smaller push is not worth naming
_NEAR = 0.25  # log-odds; a case that ends this near its start has hardly moved
_NOTES = {
    contributions.BLANK: "Blank, so no evidence: {names}.",
    contributions.UNSEEN: "Never seen in training, so no evidence: {names}.",
    contributions.OUT_OF_RANGE: "Outside the range seen in training, so treat with care: {names}.",
}


def sentence(case: Case, wanted: str = "") -> str:
    """Name the case, by the id that was `wanted` too, and give its chance and the reasons."""
    study, odds, name = case.plan.study, case.steps(most=None), "A new case"
    if case.row is not None:
        name = case_selection.row_name(study.problem, case.row, wanted)
    said = "{name}: the chance that this {row} {outcome_of_one} is {chance}."
    if case.against is not None:
        said = "{name}: between “{first}” and “{second}”, the first has {chance}."
    why, main = _why(odds.clip(-1e9, 1e9), case.is_calibrated)
    return study.words.say(
        f"{said} {why}",
        name=name,
        chance=odds_in_percent(odds.iloc[-1]),
        start=odds_in_percent(odds.iloc[0]),
        first=study.classes[study.positive],
        second=study.classes[case.against or 0],
        main=listing(main),
    )


def _why(odds: pd.Series, is_calibrated: bool) -> tuple[str, list[str]]:
    """Return a template for what took the case from its start to its end, and the main pushes."""
    move, pushes = odds.iloc[-1] - odds.iloc[0], odds.diff().iloc[1 : len(odds) - is_calibrated]
    along = (np.sign(move) * pushes).sort_values(ascending=False, kind="stable")
    main = [str(name)[:110] for name in along.index[along > _FAINT][:2]]
    if abs(move) < _NEAR and (pushes.abs() > _NEAR).any():
        return "Its steps cancel out, which leaves it near the usual {start}.", main
    if abs(move) < _NEAR:
        return "That is near the usual {start}.", main
    if along.clip(lower=0).sum() < abs(move) / 2:
        return "It is mostly calibration that moved it from {start}.", main
    if not main:
        return "Many small pushes together moved it from {start}.", main
    return "It is raised most by {main}." if move > 0 else "It is lowered most by {main}.", main


def figures(case: Case, is_edited: bool, is_marked: bool | None) -> list[tuple[str, str, str]]:
    """Return the probability, the decision and the truth as (label, value, a line below it).

    `is_marked` is the list's decision, which a capacity can set apart from the threshold's.
    """
    plan, study, costs = case.plan, case.plan.study, case.plan.costs
    calibration = plan.calibrations[case.fold]
    priority = costs.priority(np.array([case.chance]), costs.amounts(case.values))[0]
    pays = bool(priority >= plan.threshold)
    acts = pays if is_marked is None or is_edited else is_marked
    usual = percent(plan.base_rate, 1)
    if study.problem.design.time and not costs.base_rate:  # each period has its own past
        usual = percent(case.model.prior[study.positive], 1)
    on_chance = {
        f"{OWN}: {odds_in_percent(case.own[0])}.": calibration.alters,
        f"Likeliest class: “{study.classes[case.log_proba.argmax()]}”.": len(study.classes) > 2,
        f"Usually {usual}.": True,
    }
    on_decision = {
        f"{costs.stake}: {costs.level(priority)}.": bool(costs.loss_column),
        f"Threshold: {costs.level(plan.threshold)}.": plan.threshold < NOBODY,
        "The plan acts on nobody.": plan.threshold >= NOBODY,
        "It rests on example costs.": costs.are_placeholders,
        f"Better cases fill the capacity of {costs.capacity:,}.": pays and not acts,
    }
    found = [
        (calibration.name, odds_in_percent(calibration.log_odds(case.own)[0]), _due(on_chance)),
        ("Decision", ACT if acts else NO_ACTION, _due(on_decision)),
    ]
    label = -1 if case.row is None or is_edited else study.problem.labels[case.row]
    if label >= 0:
        told = "The model learned from this row." if case.is_untested else "The model was not told."
        found.append(("What happened", study.classes[label], told))
    return found


def notes(case: Case) -> list[str]:
    if case.is_vetoed:
        return ["At alpha 0 every class rules this case out, so it is given the prior."]
    words = case.plan.study.words
    marks = contributions.cell_notes(case.model, Columns.of(case.values), case.encoded).iloc[0]
    columns = {said: marks.index[marks == mark].tolist() for mark, said in _NOTES.items()}
    columns["No weight in this model, so a change does nothing: {names}."] = case.weightless
    found = [
        words.say(said, names=listing([f"“{words.column(name)}”" for name in names], most=12))
        for said, names in columns.items()
        if names
    ]
    untested = "Not tested: the model learned from this row, so its score may flatter."
    return [untested, *found] if case.is_untested else found


def arithmetic(case: Case) -> pd.DataFrame:
    odds = case.steps(most=None)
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


def _due(sentences: dict[str, bool]) -> str:
    return " ".join(sentence for sentence, is_due in sentences.items() if is_due)
