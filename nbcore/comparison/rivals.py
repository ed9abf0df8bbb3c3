"""Logistic regression, a tree and KNN. This module imports scikit-learn, which takes a second."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from nbcore.arrays import Floats, Matrix, one_blas_thread
from nbcore.comparison.preparation import Preparation
from nbcore.encoding.encoder import Encoded, Encoder
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.sampling import Cases
from nbcore.evaluation.training import encode_cases
from nbcore.model.recipe import Recipe
from nbcore.progress import checkpoint
from nbcore.tables.schema import Role

# Set once, because `catch_warnings` is not safe on a server's threads.
warnings.filterwarnings("ignore", category=ConvergenceWarning, module=r"sklearn\.linear_model")
warnings.filterwarnings("ignore", "The number of unique classes", module=r"sklearn\.")


class Family(StrEnum):
    """Code goes by the member. Its text is only shown, and never stored."""

    LOGISTIC = "Logistic regression"
    TREE = "Decision tree"
    KNN = "Nearest neighbours"


LOGISTIC, TREE, KNN = Family.LOGISTIC, Family.TREE, Family.KNN
SETTINGS: dict[Family, Sequence[float]] = {
    LOGISTIC: (0.001, 0.01, 0.1, 1, 10, 100, 1000),  # C
    TREE: (1, 2, 3, 4, 5, 6, 8, 12, 20, 50, 200),  # depth
    KNN: (1, 3, 5, 9, 15, 25, 51, 101),  # k
}
_TAKES_ALPHA = "alpha" in LogisticRegression().get_params()  # 1 / C, from scikit-learn 1.10
_DISTANCES_AT_ONCE = 10_000_000
Votes = tuple[Floats, Floats | float]  # each class's share, and how many rows voted


@dataclass(frozen=True)
class Rival:
    name: Family
    setting: float


def usual(problem: Problem) -> list[Rival]:
    """Return the rivals with settings that suit the data's shape. No score has a say in them."""
    has_text, k = Role.TEXT in problem.roles.values(), len(problem.classes)
    per_class = len(problem.cases) / k
    return [
        Rival(LOGISTIC, 10 if has_text else 1),  # TF-IDF values are small
        Rival(TREE, 200 if has_text else 20 if k > 6 else 5),
        Rival(KNN, 25 if per_class > 1000 else 15 if per_class > 100 else 5),
    ]


def encode(problem: Problem) -> tuple[Encoder, Encoded]:
    """Return the cases with every column in use, whatever the variant leaves out."""
    return encode_cases(problem, Recipe("mixed"))


def logistic_regression(c: float, **more: Any) -> LogisticRegression:
    return LogisticRegression(**_freedom(c), **more)


class Trained:
    """A rival fitted to some rows, which need not hold every class."""

    def __init__(self, rival: Rival, rows: Encoded, cases: Cases, n_classes: int) -> None:
        self.rival, self.cases = rival, cases
        sizes = np.bincount(cases.labels, cases.weights, n_classes)
        self.shares = sizes / sizes.sum()
        # A tree would try every TF-IDF value of every word as a cut, which takes too long.
        self.preparation = Preparation(
            rows, n_classes, cases.labels if rival.name is TREE else None
        )
        self.seen = self.preparation.matrix(rows)
        self.model: Any = _model(rival, rows) if self.shares.max() < 1 else None
        if self.model is not None:
            self._fit()

    def log_proba(self, rows: Encoded) -> Floats:
        return next(self.path(rows, [self.rival.setting]))

    def path(self, rows: Encoded, settings: Sequence[float]) -> Iterator[Floats]:
        """Yield the log-probabilities at each setting, sooner than separate fits would.

        A tree is cut back and neighbours are dropped, so neither can pass its own setting.
        Logistic regression is refitted from where it stands, and stays at the last setting.
        """
        ask = {LOGISTIC: self._refitted, TREE: self._cut_back, KNN: self._nearest}[self.rival.name]
        if self.model is None:
            yield from (self._finished(np.ones((len(rows), 1)), np.inf) for _ in settings)
        else:
            yield from (self._finished(*v) for v in ask(self.preparation.matrix(rows), settings))

    def _fit(self) -> None:
        checkpoint()
        weights = {} if self.rival.name is KNN else {"sample_weight": self.cases.weights}
        with one_blas_thread():
            self.model.fit(self.seen, self.cases.labels, **weights)

    def _finished(self, votes: Floats, voters: Floats | float) -> Floats:
        proba = np.zeros((len(votes), len(self.shares)))
        proba[:, np.unique(self.cases.labels)] = votes
        # One imagined average row joins each vote, so that a few rows never claim certainty.
        proba += (self.shares - proba) / (voters + 1)
        if self.cases.class_scale is not None:  # a sample misstates the classes' sizes
            proba *= self.cases.class_scale
        proba /= proba.sum(axis=1, keepdims=True)
        return np.log(np.maximum(proba, np.finfo(float).tiny))

    def _refitted(self, X: Matrix, freedoms: Sequence[float]) -> Iterator[Votes]:
        for c in freedoms:
            if c != self.rival.setting:
                self.rival = Rival(LOGISTIC, c)
                self.model.set_params(warm_start=True, **_freedom(c))
                self._fit()
            yield self.model.predict_proba(X), np.inf

    def _cut_back(self, X: Matrix, depths: Sequence[float]) -> Iterator[Votes]:
        tree, paths = self.model.tree_, self.model.decision_path(X)
        for depth in depths:
            nodes = paths.indices[np.minimum(paths.indptr[:-1] + int(depth), paths.indptr[1:] - 1)]
            yield tree.value[nodes, 0], tree.n_node_samples[nodes, None]

    def _nearest(self, X: Matrix, counts: Sequence[float]) -> Iterator[Votes]:
        n_rows, block = X.shape[0], max(1, _DISTANCES_AT_ONCE // len(self.cases))
        found = []
        for start in range(0, n_rows, block):
            checkpoint()
            with one_blas_thread():
                found.append(self.model.kneighbors(X[start : start + block])[1])
        labels, k = np.unique_inverse(self.cases.labels)[1], len(self.model.classes_)
        weights = np.ones(len(labels)) if self.cases.weights is None else self.cases.weights
        weights = np.maximum(weights, 1e-12)  # all of a row's neighbours may weigh nothing
        for count in counts:
            nearest = np.vstack(found)[:, : int(count)]
            cells = labels[nearest] + k * np.arange(n_rows)[:, None]
            votes = np.bincount(cells.ravel(), weights[nearest].ravel(), n_rows * k).reshape(-1, k)
            yield votes / votes.sum(axis=1, keepdims=True), nearest.shape[1]


def _freedom(c: float) -> dict[str, float]:
    return {"alpha": 1 / c} if _TAKES_ALPHA else {"C": c}


def _model(rival: Rival, rows: Encoded) -> Any:
    if rival.name is LOGISTIC:
        solver = "newton-cg" if rows.words else "lbfgs"  # the same answer, sooner on many words
        return logistic_regression(rival.setting, solver=solver, max_iter=300)
    if rival.name is TREE:
        leaf = 1 if rows.words else int(np.clip(len(rows) // 300, 1, 20))
        return DecisionTreeClassifier(
            max_depth=int(rival.setting), min_samples_leaf=leaf, random_state=0
        )
    metric = "cosine" if rows.words else "euclidean"
    return KNeighborsClassifier(min(int(rival.setting), len(rows)), metric=metric)
