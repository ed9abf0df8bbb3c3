"""Who learns most from a handful of real rows, averaged over many random handfuls."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from nbcore.arrays import Floats, Integers, one_blas_thread
from nbcore.comparison.rivals import KNN, LOGISTIC, TREE, logistic_regression
from nbcore.encoding.encoder import Encoded, Encoder
from nbcore.lessons.race import AUTO, BAYES
from nbcore.likelihoods.base import Smoothing
from nbcore.model import variants
from nbcore.model.model import Model
from nbcore.model.recipe import Recipe
from nbcore.samples import SAMPLES
from nbcore.wording import percent

DATA_SETS = {"iris": "Iris", "wine": "Wines", "breast-cancer": "Tumours"}
PER_CLASS, DRAWS = (2, 3, 5, 10, 20), 100
FREEDOMS, NEIGHBOURS = (0.1, 1, 10, 1000), (1, 3)


def accuracies(key: str, per_class: int, seed: int = 0) -> pd.DataFrame:
    """Return each model's share of right answers (columns) in each draw (rows).

    Each rival has the setting that turned out best on the test rows, which flatters it.
    """
    frame = SAMPLES[key].load()
    X, y = frame.iloc[:, :-1].to_numpy(float), pd.factorize(frame.iloc[:, -1])[0]
    rng = np.random.default_rng(seed)
    right: dict[tuple[str, float], list[float]] = {}
    with one_blas_thread():
        for _ in range(DRAWS):
            drawn = [rng.permutation(np.flatnonzero(y == c))[:per_class] for c in np.unique(y)]
            train = np.isin(np.arange(len(y)), drawn)
            scaled = StandardScaler().fit(X[train]).transform(X)
            for entrant, answers in _answers(scaled[train], y[train], scaled[~train]):
                right.setdefault(entrant, []).append(np.mean(answers == y[~train]))
    best = {
        name: right[name, setting]
        for name, setting in sorted(right, key=lambda e: np.mean(right[e]))
    }
    return pd.DataFrame({name: best[name] for name, _ in right})


def verdict(draws: pd.DataFrame, per_class: int) -> str:
    """Set the best Naive Bayes against the best rival. A gap under two standard errors is a tie."""
    ranked = draws.mean().sort_values(ascending=False, kind="stable").index.tolist()
    first = ranked[0]
    second = next(name for name in ranked if (name in (AUTO, BAYES)) != (first in (AUTO, BAYES)))
    gaps = (draws[first] - draws[second]).to_numpy()
    best, other = (percent(draws[name].mean(), 1) for name in (first, second))
    start = f"With {per_class} rows a class"
    if gaps.mean() <= 2 * gaps.std(ddof=1) / np.sqrt(len(gaps)):
        return f"{start}, {first} and {second} are level: {best} and {other} right."
    return f"{start}, {first} wins: {best} right, against {other} for {second}."


def _answers(
    X: Floats, y: Integers, unseen: Floats
) -> Iterator[tuple[tuple[str, float], Integers]]:
    """Yield each model's name and setting, with its answers."""
    encoder = Encoder(tuple(map(str, range(X.shape[1]))))
    for name, variant in (AUTO, "auto"), (BAYES, "gaussian"):
        counted = variants.count(
            encoder, Encoded.of_numbers(X), y, y.max() + 1, Recipe(variant, pairs=False)
        )
        yield (
            (name, 0),
            Model(counted, Smoothing()).proba(Encoded.of_numbers(unseen)).argmax(axis=1),
        )
    rivals = {(LOGISTIC, c): logistic_regression(c) for c in FREEDOMS}
    rivals[TREE, 0] = DecisionTreeClassifier(random_state=0)
    rivals |= {(KNN, k): KNeighborsClassifier(k) for k in NEIGHBOURS}
    for entrant, model in rivals.items():
        yield entrant, model.fit(X, y).predict(unseen)
