"""MercaFresh with a row per customer and month, where a shuffled test flatters every model."""

import numpy as np
import pandas as pd
from numpy.random import RandomState
from scipy.special import expit

from data.tables import row_ids

STORES = [f"Store {number}" for number in range(1, 13)]


def customer_months(rng: RandomState, n: int = 400, n_months: int = 12) -> pd.DataFrame:
    """Only complaints and falling orders tell who leaves. The rest merely identifies a customer."""
    discontent = rng.gamma(2, 0.3, n)
    left = rng.random(n) < expit(2.4 * discontent - 2.5)
    age, distance = rng.randint(20, 80, n), rng.gamma(2, 2.4, n).round(2)
    first_order, store = rng.lognormal(3.8, 0.5, n).round(2), rng.choice(STORES, n)
    who = np.repeat(np.arange(n), n_months)
    months = pd.date_range("2025-01-01", periods=n_months, freq="MS").strftime("%Y-%m-%d")
    return pd.DataFrame(
        {
            "Customer ID": np.array(row_ids("C", n))[who],
            "Month": np.tile(months, n),
            "Age (years)": age[who],
            "Distance to store (km)": distance[who],
            "First order (€)": first_order[who],
            "Store": store[who],
            "Orders": rng.poisson(np.where(left, 2.6, 3.6)[who]),
            "Complaints": rng.poisson(discontent[who]),
            "Churn": np.where(left, "Left", "Stayed")[who],
        }
    )
