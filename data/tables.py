"""The three MercaFresh tables of numbers and categories."""

import numpy as np
import pandas as pd
from numpy.random import RandomState
from scipy.special import expit

PLANS = {"Pay as you go": 0.52, "Monthly pass": 0.30, "Annual pass": 0.172, "Staff": 0.008}
PLAN_RISK = {"Pay as you go": 0.0, "Monthly pass": -0.5, "Annual pass": -1.4, "Staff": -np.inf}

PAYMENTS = ["Card", "Mobile wallet", "Gift card", "Cash on delivery"]
# Relative number of orders in each hour, from midnight.
LEGITIMATE_HOURS = [3, 2, 1, 1, 1, 2, 3, 6, 8, 9, 12, 13, 12, 9, 9, 9, 11, 14, 16, 17, 15, 9, 7, 4]
FRAUD_HOURS = [15, 20, 24, 24, 18, 11, 6, 4, 4, 4, 5, 5, 6, 6, 6, 6, 6, 6, 7, 7, 8, 9, 11, 13]

AISLES = ["Fruit", "Vegetables", "Meat and fish", "Dairy", "Bakery"]
AISLES += ["Ready meals", "Snacks", "Drinks", "Baby", "Household"]
# Share of shoppers, typical number of items, and appetite for each aisle.
SEGMENTS = {
    "Family": (0.34, 30, [11, 10, 11, 16, 9, 6, 9, 7, 8, 13]),
    "Home cook": (0.26, 22, [11, 24, 20, 11, 11, 2, 3, 9, 1, 8]),
    "Student": (0.22, 14, [5, 5, 6, 9, 9, 22, 20, 19, 0.2, 5]),
    "Health fan": (0.18, 19, [29, 28, 6, 13, 3, 4, 5, 6, 1, 5]),
}


def customers(rng: RandomState, n: int = 5000) -> pd.DataFrame:
    """Draw the customers first and their fate second, so that no model is true by construction."""
    appetite = rng.normal(size=n)  # drives both spend and orders, which are therefore correlated
    spend = np.exp(4.8 + 0.75 * appetite + rng.normal(0, 0.35, n))
    monthly_orders = np.exp(1.05 + 0.45 * appetite + rng.normal(0, 0.25, n))
    days_away = np.ceil(np.exp(2.1 - 0.15 * appetite + rng.normal(0, 0.85, n)))
    months = np.ceil(rng.gamma(1.7, 13, n))
    suburban = rng.random(n) < 0.4
    distance = np.where(suburban, rng.normal(14, 2.4, n), rng.gamma(6, 0.65, n))
    late = rng.poisson(np.where(suburban, 1.2, 0.7))
    satisfaction = np.clip(rng.normal(6.9, 1.25, n) - 0.3 * late, 0, 10)
    age = 18 + 68 * rng.beta(3.2, 4.8, n)
    plan = pd.Series(rng.choice(list(PLANS), n, p=list(PLANS.values())))
    uses_app = rng.random(n) < expit((52 - age) / 14)
    coupon = rng.random(n) < 0.3

    log_odds = (
        -1.45
        - 0.85 * (np.log(spend) - 4.8)
        + 0.85 * (np.log(days_away) - 2.1)
        - 0.35 * (np.log(months) - 2.8)
        - 0.65 * (satisfaction - 6.6)
        - 0.4 * uses_app
        + plan.map(PLAN_RISK)
        # Interactions, which Naive Bayes cannot see.
        + 0.6 * late * suburban
        + 1.5 * coupon * (months <= 12)
    )
    left = rng.random(n) < expit(log_odds)

    return pd.DataFrame(
        {
            "Customer ID": row_ids("C", n),
            "Monthly spend (€)": spend.round(2),
            "Orders per month": monthly_orders.round(1),
            "Days since last order": days_away.astype(int),
            "Months as customer": months.astype(int),
            "Satisfaction (0-10)": pd.Series(satisfaction.round(1)).mask(rng.random(n) < 0.03),
            "Distance to store (km)": distance.round(1),
            "Late deliveries": late,
            "Age (years)": pd.Series(age.round(), dtype="Int64").mask(rng.random(n) < 0.015),
            "Plan": plan,
            "Uses the app": yes_or_no(uses_app),
            "Joined with a coupon": yes_or_no(coupon),
            "Churn": np.where(left, "Left", "Stayed"),
        }
    )


def orders(rng: RandomState, n: int = 20_000) -> pd.DataFrame:
    """Fraud favours high amounts, new addresses and the small hours, and never pays in cash."""
    fraud = rng.permutation(n) < 0.02 * n
    amount = rng.lognormal(np.where(fraud, np.log(165), np.log(56)), 0.6)
    item_price = rng.lognormal(np.where(fraud, np.log(5.5), np.log(3.6)), 0.3)

    def draw(if_fraud: list[int], if_legitimate: list[int]) -> np.ndarray:
        draws = [rng.choice(len(w), n, p=shares(w)) for w in (if_fraud, if_legitimate)]
        return np.where(fraud, draws[0], draws[1])

    return pd.DataFrame(
        {
            "Order ID": row_ids("O", n),
            "Amount (€)": amount.round(2),
            "Items": np.ceil(amount / item_price).astype(int),
            "New address": yes_or_no(rng.random(n) < np.where(fraud, 0.8, 0.15)),
            "Hour of day": draw(FRAUD_HOURS, LEGITIMATE_HOURS),
            "Payment method": np.take(PAYMENTS, draw([70, 14, 16, 0], [60, 26, 4, 10])),
            "Fraud": np.where(fraud, "Fraud", "Legitimate"),
        }
    )


def baskets(rng: RandomState, n: int = 3000) -> pd.DataFrame:
    """Items per aisle. Each shopper's taste strays from the segment's, so segments overlap."""
    share, size, appetite = (np.array(part) for part in zip(*SEGMENTS.values(), strict=True))
    segment = rng.choice(len(SEGMENTS), n, p=share)
    taste = rng.gamma(0.35 * appetite[segment])
    items = rng.gamma(8, size[segment] / 8) + 4
    table = pd.DataFrame(rng.poisson(shares(taste) * items[:, None]), columns=AISLES)
    table.insert(0, "Basket ID", row_ids("B", n))
    return table.assign(Segment=np.take(list(SEGMENTS), segment))


def shares(weights: np.ndarray | list[int]) -> np.ndarray:
    return np.asarray(weights) / np.sum(weights, axis=-1, keepdims=True)


def row_ids(prefix: str, n: int) -> list[str]:
    return [f"{prefix}{number:05d}" for number in range(1, n + 1)]


def yes_or_no(flag: np.ndarray) -> np.ndarray:
    return np.where(flag, "Yes", "No")
