"""A case's arithmetic under a textbook variant, as in the lesson “By hand”."""

import numpy as np

from nbcore.decision import textbook
from nbcore.decision.calibration import odds_in_percent
from nbcore.decision.cases import Case
from pages.ui import show

_MOST_CLASSES = 4


def draw(case: Case) -> None:
    study = case.plan.study
    is_bernoulli = study.recipe.variant == "bernoulli"
    working = textbook.work_out(
        case.model, case.encoded, study.classes, is_bernoulli, study.words.column
    )
    asked = [study.positive] if case.against is None else [study.positive, case.against]
    shown = list(dict.fromkeys([*asked, *np.argsort(-working.chances).tolist()]))[:_MOST_CLASSES]
    show.small_table(working.table(shown, digits=4, divided=True), alt="Prior times likelihoods")
    if working.is_vetoed:
        show.say("A zero rules out every class, so only the prior is left.")
    show.note(
        "A fraction is (count + alpha) / (total + alpha for each possible value). bell(mean, "
        "variance) is that curve's height at the value. Blanks and unknown values are left out. "
        "A tested row's counts come from the model that was trained without it."
    )
    if (calibration := case.plan.calibrations[case.fold]).alters:
        own, final = (
            odds_in_percent(odds[0]) for odds in (case.own, calibration.log_odds(case.own))
        )
        label = study.classes[study.positive]
        show.say(
            f"Naive Bayes ends there, at {own} for “{label}”. Calibration is a separate step: "
            f"it adjusts to how often such cases really turn out so, and gives {final}."
        )
