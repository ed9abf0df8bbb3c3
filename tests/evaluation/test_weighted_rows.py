"""Rows whose weights are 0, or hold a whole class. All tables here are synthetic."""

import numpy as np
import pandas as pd
import pytest

import nbcore
from nbcore.evaluation.problem import Framing, pose
from nbcore.tables.reader import table_from_frame


def survey(n=120):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 3, n)
    columns = {"x": rng.normal(y), "z": rng.normal(size=n), "w": rng.uniform(0.5, 2, n)}
    return pd.DataFrame(columns).assign(y=np.array([*"abc"])[y])


def test_rows_of_no_weight_score_as_if_they_were_not_there():
    frame = survey()
    frame.loc[::3, "w"] = 0
    whole, rest = (nbcore.evaluate(f, "y", weight="w") for f in (frame, frame[frame["w"] > 0]))
    pd.testing.assert_frame_equal(whole.probabilities, rest.probabilities)
    assert whole.scores == pytest.approx(rest.scores)
    assert list(whole.decide(5, 50).saving) == pytest.approx(list(rest.decide(5, 50).saving))


def test_a_row_of_no_weight_is_neither_open_nor_learned_from():
    frame = pd.DataFrame({"a": [*"ppqq"], "y": [*"nyny"], "Freq": [30, 10, 0, 20]})
    problem = pose(table_from_frame(frame, "synthetic"), Framing("y", weight="Freq"))
    assert (problem.n_labelled, problem.n_unlabelled, problem.untested.sum()) == (60, 0, 0)


def test_a_weighted_class_of_one_row_is_tested_too():
    frame = survey(12).assign(y=["rare", *["usual"] * 11])
    result = nbcore.evaluate(frame, "y", weight="w")
    assert len(result.probabilities) == 12
    assert np.isfinite(result.scores["auc"])


@pytest.mark.parametrize(("counts", "rare"), [([90, 10, 60, 5], "b"), ([10, 90, 5, 60], "a")])
def test_a_frequency_tables_class_of_interest_is_the_one_with_fewest_cases(counts, rare):
    frame = pd.DataFrame({"x": [*"ppqq"], "y": [*"abab"], "Freq": counts})
    problem = pose(table_from_frame(frame, "synthetic"), Framing("y", weight="Freq"))
    assert problem.classes[problem.usual_positive] == rare
