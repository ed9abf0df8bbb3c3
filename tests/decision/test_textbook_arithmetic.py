"""Explain's table under a textbook variant can be worked out with a calculator."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from blackboard import as_written
from nbcore.decision import textbook
from nbcore.decision.by_hand import Calculation, Factor
from nbcore.evaluation import training
from nbcore.evaluation.problem import Framing, pose
from nbcore.lessons.material import sample_problem
from nbcore.likelihoods.base import Smoothing
from nbcore.model.model import Model
from nbcore.model.recipe import Recipe
from nbcore.tables.reader import table_from_frame


def worked(problem, recipe, smoothing, row):
    fitted = training.fit(problem, recipe)
    model, one = Model(fitted.counted, smoothing), fitted.rows.take(np.array([row]))
    working = textbook.work_out(model, one, problem.classes, recipe.variant == "bernoulli")
    np.testing.assert_allclose(working.log_scores, model.scores(one)[:, 0], rtol=1e-8)
    np.testing.assert_allclose(working.chances, model.proba(one)[0], atol=1e-9)
    return working


def by_calculator(name, origin):
    if bell := re.fullmatch(r"bell\((.+), (.+)\)", origin):
        return norm.pdf(float(name.rpartition(" = ")[2]), float(bell[1]), float(bell[2]) ** 0.5)
    base, _, power = origin.partition("^")
    return as_written(base) ** float(power or 1)


@pytest.mark.parametrize("alpha", [0, 0.5])
@pytest.mark.parametrize(
    ("data", "recipe"),
    [
        *(
            ("customers", Recipe(name, binarize="auto"))
            for name in ("mixed", "bernoulli", "categorical")
        ),
        ("iris", Recipe("gaussian")),
        ("baskets", Recipe("multinomial")),
        ("inbox", Recipe("multinomial")),
        ("inbox", Recipe("multinomial", weighting="tfidf")),
        ("inbox", Recipe("bernoulli")),
    ],
)
def test_every_factor_is_what_its_numbers_give(data, recipe, alpha):
    working = worked(sample_problem(data), recipe, Smoothing(alpha), row=7)
    assert len(working.factors) > 3
    for factor in working.factors:
        if "words not in" not in factor.name:
            written = [by_calculator(factor.name, origin) for origin in factor.origins]
            assert written == pytest.approx(np.exp(factor.logs), rel=0.01), factor.name


def test_priors_set_by_hand_are_not_shown_as_counts():
    working = worked(
        sample_problem("iris"), Recipe("gaussian"), Smoothing(priors=(0.5, 0.3, 0.2)), 0
    )
    assert working.factors[0].written() == ["0.5", "0.3", "0.2"]


def test_a_wide_table_joins_its_weakest_factors_and_its_score_does_not_underflow():
    values = np.random.default_rng(0).normal(scale=1000, size=(40, 120))
    frame = pd.DataFrame(values).add_prefix("x").assign(y=["a", "b"] * 20)
    working = worked(
        pose(table_from_frame(frame, "t"), Framing("y")), Recipe("gaussian"), Smoothing(), 0
    )
    assert working.factors[-1].name == "91 weaker factors"
    assert all(re.search("× 10⁻⁴..$", score) for score in working.scores)


def test_only_a_zero_makes_a_class_certain():
    def chances(logs):
        return Calculation(
            "ab", [Factor.prior([1, 1]), Factor("x", np.array(logs))]
        ).chances.tolist()

    assert chances([0, -np.inf]) == [1, 0]
    assert 0 < min(chances([0, -900])) < max(chances([0, -900])) < 1
    assert chances([-np.inf, -np.inf]) == [0.5, 0.5]
