"""A slip in `evaluate` or `decide` gives a message, never a figure. The table is synthetic."""

import numpy as np
import pandas as pd
import pytest

from nbcore import InputError, NaiveBayes, evaluate

Y = np.arange(60) % 2
FRAME = pd.DataFrame({"noise": np.random.default_rng(0).normal(size=60), "leak": Y * 1.0, "y": Y})


def test_one_column_to_leave_out_needs_no_list():
    result = evaluate(FRAME, "y", leave_out="leak")
    assert result.scores == evaluate(FRAME.drop(columns="leak"), "y").scores


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"leave_out": ["Leak"]}, "no column “Leak”"),
        ({"target": Y}, "name of one"),
        ({"model": NaiveBayes(roles={"noise": "amount of"})}, "The roles are"),
        ({"model": NaiveBayes(priors=0.5)}, "one prior for each"),
    ],
)
def test_a_wrong_argument_is_named(given, message):
    with pytest.raises(InputError, match=message):
        evaluate(FRAME, **{"target": "y"} | given)


def test_costs_out_of_range_are_refused():
    result = evaluate(FRAME, "y")
    wrong = {"action_cost": -5, "loss": np.nan, "prevented": 30, "base_rate": 3, "capacity": -1}
    for name, value in wrong.items():
        with pytest.raises(InputError, match=f"^{name} must be"):
            result.decide(**{"action_cost": 5, "loss": 50, name: value})
