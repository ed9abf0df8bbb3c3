"""The catalogue of built-in data sets."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from nbcore.errors import InputError
from nbcore.locations import APP_FOLDER
from nbcore.own_words import OwnWords

SYNTHETIC = "Synthetic data about MercaFresh, a fictional online grocer."
SYNTHETIC_TEXT = "Synthetic, model-labelled text about MercaFresh, a fictional online grocer."


@dataclass(frozen=True)
class Sample:
    """A built-in data set, with the settings it opens with and the words that describe it."""

    key: str
    title: str
    question: str
    target: str
    positive: str  # the class of interest
    variant: str
    words: OwnWords
    credit: str
    costs: dict[str, Any]  # starting inputs for a decision in money; may be empty
    load: Callable[[], pd.DataFrame]


def _mercafresh(name: str) -> pd.DataFrame:
    return pd.read_csv(APP_FOLDER / "data" / f"{name}.csv")


def _classic(name: str, target: str, classes: list[str]) -> pd.DataFrame:
    from sklearn import datasets  # slow to import, and only these three sets need it

    bunch = getattr(datasets, f"load_{name}")(as_frame=True)
    table = bunch.data.rename(columns=lambda column: column.replace("_", " ").capitalize())
    return table.assign(**{target: bunch.target.map(dict(enumerate(classes)))})


_CATALOGUE = [
    Sample(
        key="customers",
        title="MercaFresh customers",
        question="Which customers will leave?",
        target="Churn",
        positive="Left",
        variant="auto",
        words=OwnWords("customer", "leaves", "a call"),
        credit=SYNTHETIC,
        costs={
            "action_cost": 20.0,
            "loss": 200.0,
            "loss_column": None,
            "prevented": 0.3,
            "monthly_volume": 5000,
            "currency": "€",
        },
        load=partial(_mercafresh, "customers"),
    ),
    Sample(
        key="months",
        title="MercaFresh customers by month",
        question="Which customers will leave?",
        target="Churn",
        positive="Left",
        variant="auto",
        words=OwnWords("monthly record", "belongs to a leaver", "a call"),
        credit=SYNTHETIC,
        costs={},
        load=partial(_mercafresh, "months"),
    ),
    Sample(
        key="orders",
        title="MercaFresh orders",
        question="Which orders are fraud?",
        target="Fraud",
        positive="Fraud",
        variant="auto",
        words=OwnWords("order", "is fraud", "a review"),
        credit=SYNTHETIC,
        costs={
            "action_cost": 8.0,
            "loss": 200.0,
            "loss_column": "Amount (€)",
            "prevented": 0.9,
            "monthly_volume": 20_000,
            "currency": "€",
        },
        load=partial(_mercafresh, "orders"),
    ),
    Sample(
        key="baskets",
        title="MercaFresh baskets",
        question="What kind of shopper filled this basket?",
        target="Segment",
        positive="Family",
        variant="multinomial",
        words=OwnWords("basket", "belongs to a family"),
        credit=SYNTHETIC,
        costs={},
        load=partial(_mercafresh, "baskets"),
    ),
    Sample(
        key="reviews",
        title="MercaFresh reviews",
        question="Which reviews are negative?",
        target="Sentiment",
        positive="Negative",
        variant="auto",
        words=OwnWords("review", "is negative"),
        credit=SYNTHETIC_TEXT,
        costs={},
        load=partial(_mercafresh, "reviews"),
    ),
    Sample(
        key="inbox",
        title="MercaFresh inbox",
        question="Which messages are spam?",
        target="Kind",
        positive="Spam",
        variant="auto",
        words=OwnWords("message", "is spam"),
        credit=SYNTHETIC_TEXT,
        costs={},
        load=partial(_mercafresh, "inbox"),
    ),
    Sample(
        key="iris",
        title="Iris flowers",
        question="Which species is this iris?",
        target="Species",
        positive="Virginica",
        variant="gaussian",
        words=OwnWords("flower", "is Virginica"),
        credit="Published by R. A. Fisher in 1936, and supplied with scikit-learn.",
        costs={},
        load=partial(_classic, "iris", "Species", ["Setosa", "Versicolor", "Virginica"]),
    ),
    Sample(
        key="wine",
        title="Italian wines",
        question="Which cultivar is this wine made from?",
        target="Cultivar",
        positive="Cultivar 1",
        variant="auto",
        words=OwnWords("wine", "comes from cultivar 1"),
        credit="Collected by M. Forina and colleagues in Genoa, and supplied with scikit-learn.",
        costs={},
        load=partial(_classic, "wine", "Cultivar", ["Cultivar 1", "Cultivar 2", "Cultivar 3"]),
    ),
    Sample(
        key="breast-cancer",
        title="Wisconsin breast cancer",
        question="Which tumours are malignant?",
        target="Diagnosis",
        positive="Malignant",
        variant="auto",
        words=OwnWords("tumour", "is malignant"),
        credit="Made by W. H. Wolberg, W. N. Street and O. L. Mangasarian, and supplied with "
        "scikit-learn.",
        costs={},
        load=partial(_classic, "breast_cancer", "Diagnosis", ["Malignant", "Benign"]),
    ),
]
SAMPLES: dict[str, Sample] = {sample.key: sample for sample in _CATALOGUE}


def load_sample(key: str) -> pd.DataFrame:
    """Return a built-in data set by the key that links use, such as "customers"."""
    if key not in SAMPLES:
        raise InputError(f"There is no built-in set {key!r}. They are {', '.join(SAMPLES)}.")
    return SAMPLES[key].load()
