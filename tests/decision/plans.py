"""Build a plan without the app."""

from dataclasses import replace

import numpy as np
import pandas as pd

from nbcore.decision.calibration import calibrations
from nbcore.decision.costs import Costs
from nbcore.decision.plan import Plan

COSTS = Costs(action_cost=20.0, loss=200.0, prevented=0.3, monthly_volume=1000)


def plan_of(study, **costs):
    """Unless told otherwise, a month has as many cases as were scored."""
    costs = replace(COSTS, **{"monthly_volume": len(study.problem.scored)} | costs)
    return Plan.of(study, calibrations(study), costs)


def leavers(n_rows=1000, signal=1.2, share=0.3, seed=0):
    """Return synthetic rows in which one signal appears twice, so that a textbook model boasts."""
    rng = np.random.default_rng(seed)
    left = rng.random(n_rows) < share
    gap = rng.normal(signal * left)
    return pd.DataFrame(
        {
            "id": [f"C{row:05}" for row in range(n_rows)],
            "gap": gap.round(3),
            "gap again": (gap + rng.normal(0, 0.1, n_rows)).round(3),
            "plan": np.where(rng.random(n_rows) < 0.4 + 0.2 * signal * left, "basic", "plus"),
            "amount": rng.lognormal(5, 0.7, n_rows).round(2),
            "left": np.where(left, "yes", "no"),
        }
    )
