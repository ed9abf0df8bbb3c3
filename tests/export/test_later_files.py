"""A later file is compared with the training data, and graded if it has outcomes."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from nbcore import NaiveBayes
from nbcore.checks import drift
from nbcore.checks.drift import Shift
from nbcore.export import ranking, sheets
from nbcore.model.recipe import VARIANTS
from nbcore.model.saved import Saved
from nbcore.tables.reader import open_table
from plans import plan_of
from studies import study_of


def month(n=2000, seed=0):
    """Synthetic customers, of whom the new ones leave."""
    rng = np.random.default_rng(seed)
    tenure = np.ceil(rng.gamma(2, 12, n))
    left = rng.random(n) < 1 / (1 + np.exp(tenure / 8 - 1.5))
    return pd.DataFrame(
        {
            "tenure": tenure,
            "spend": rng.lognormal(4, 0.6, n).round(2),
            "plan": rng.choice(["basic", "plus", "family"], n),
            "left": np.where(left, "yes", "no"),
        }
    )


def reloaded(data, target="left", variant="auto", **framing):
    plan = plan_of(study_of(data, target, variant, **framing))
    return Saved.from_json(ranking.to_saved(plan).to_json().encode())


SAVED = reloaded(month())


def scored(data, saved=SAVED):
    content = data.to_csv(index=False).encode()
    return ranking.rank_new(saved, open_table(content, "next.csv", schema=saved.schema))


@pytest.mark.filterwarnings("ignore:The .* variant leaves out")
@pytest.mark.parametrize("variant", VARIANTS)
def test_any_model_notices_a_new_unit_and_passes_a_like_file(variant):
    data = month()
    model = NaiveBayes(variant, binarize="auto").fit(data.drop(columns="left"), data.left)
    for n in 1, 8, 3000:
        assert drift.drifts(model.saved_.model, month(n, seed=1)) == []
    (found,) = drift.drifts(model.saved_.model, month(seed=1).eval("tenure = tenure * 30"))
    assert (found.column, found.change) == ("tenure", Shift.SCALE)
    assert found.now == pytest.approx(30, rel=0.25)


@pytest.mark.parametrize(
    ("changed", "said"),
    [
        ({"spend": lambda rows: rows.spend * 1.5}, "“spend” has moved up"),
        ({"spend": lambda rows: rows.spend / 100}, "“spend” is about 0.01"),
        ({"plan": lambda rows: rows.plan.replace("plus", "basic")}, "are “basic”, against 3"),
        ({"spend": lambda rows: rows.spend.mask(rows.index % 2 == 0)}, "“spend” is blank in 50%"),
        (
            {"spend": lambda rows: rows.spend.astype(str).mask(rows.index < 9, "ask")},
            "such as “ask”",
        ),
    ],
)
def test_a_change_is_named_beside_the_list_and_inside_both_files(changed, said):
    ranked = scored(month(500, seed=1).assign(**changed))
    (note,) = ranked.notes
    assert said in note
    assert note in ranked.about("next.csv")
    assert note in sheets.to_csv(ranked).decode()


def test_a_leak_warning_follows_a_saved_model_into_its_lists():
    leaky = month().assign(refund=lambda rows: rows.spend * (rows.left == "yes"))
    ranked = scored(leaky.drop(columns="left"), reloaded(leaky))
    assert "read from “refund”" in sheets.to_csv(ranked).decode()
    assert "read from “refund”" in " ".join(ranked.about("next.csv"))


def test_a_file_with_outcomes_is_graded_against_the_promise():
    later = month(seed=1)
    later.loc[:99, "left"] = "pending"
    ranked = scored(later)
    grade, known = ranked.grade, ranked.frame().query("left != 'pending'")
    real, acted, costs = known.left == "yes", known.Decision == "Act", ranked.policy.costs
    assert (grade.n_rows, grade.cases.achieved) == (1900, real.sum())
    assert grade.cases.promised == pytest.approx(known.Probability.sum())
    assert grade.ranking.achieved == pytest.approx(roc_auc_score(real, known.Probability))
    assert grade.ranking.promised == pytest.approx(grade.ranking.achieved, abs=0.03)
    saved = (acted & real).sum() * costs.loss * costs.prevented - acted.sum() * costs.action_cost
    assert grade.saving.achieved == pytest.approx(saved)
    assert "as well as it promised" in grade.verdict(ranked.policy)
    assert scored(later.drop(columns="left")).grade is None


def test_a_broken_promise_is_said():
    ranked = scored(month(seed=1).assign(left=month(seed=2).left))
    assert ranked.grade.verdict(ranked.policy).endswith("missed its promise: ranking, saving.")


def test_a_target_that_was_cut_into_classes_is_graded_by_the_same_cuts():
    data = month().drop(columns="left").eval("spend = spend + tenure")
    grade = scored(data, reloaded(data, "spend", target_cuts=(90.0,))).grade
    assert grade.n_real in ((data.spend < 90).sum(), (data.spend >= 90).sum())


def test_a_later_frequency_table_is_graded_and_compared_case_by_case():
    def counted(data):
        cells = data.assign(is_new=data.tenure < 5)[["plan", "is_new", "left"]]
        return cells.value_counts().rename("Freq").reset_index()

    later = month(3000, seed=1)
    ranked = scored(counted(later), reloaded(counted(month())))
    assert not ranked.notes
    assert (ranked.grade.n_rows, ranked.grade.n_real) == (3000, (later.left == "yes").sum())
    assert "did as well as it promised" in ranked.grade.verdict(ranked.policy)
    assert "of the 3,000 cases" in ranked.verdict


def test_a_later_survey_is_graded_by_its_weights():
    def weighted(data):
        return data.assign(**{"Survey weight": np.where(data.left == "yes", 0.5, 2.5)})

    later = weighted(month(seed=1))
    grade = scored(later, reloaded(weighted(month()))).grade
    share = np.average(later.left == "yes", weights=later["Survey weight"])
    assert grade.cases.achieved == pytest.approx(2000 * share)
    assert not grade.cases.is_off
