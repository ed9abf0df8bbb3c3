"""Logistic regression, a tree and KNN, each with its preparation learned from its training rows.

This module imports scikit-learn, which takes a second.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from nbcore.arrays import Floats, Matrix, one_blas_thread
from nbcore.encoding.encoder import Encoded, Encoder
from nbcore.evaluation.problem import Problem
from nbcore.evaluation.sampling import Cases
from nbcore.evaluation.training import encode_cases
from nbcore.model.recipe import Recipe
from nbcore.tables.schema import Role

LOGISTIC, TREE, KNN = "Logistic regression", "Decision tree", "Nearest neighbours"
SETTINGS: dict[str, tuple[str, Sequence[float]]] = {
    LOGISTIC: ("Freedom to fit (C)", (0.001, 0.01, 0.1, 1, 10, 100, 1000)),
    TREE: ("Depth of the tree", (1, 2, 3, 4, 5, 6, 8, 12, 20, 50, 200)),
    KNN: ("Neighbours (k)", (1, 3, 5, 9, 15, 25, 51, 101)),
}
MOST_LEVELS, MOST_WORDS = 50, 20_000
_MOST_DENSE_LEVELS = 300
_MOST_ROWS_FOR_KNN, _MOST_TEXTS_FOR_KNN = 60_000, 25_000


@dataclass(frozen=True)
class Rival:
    name: str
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


def is_slow(problem: Problem, rival: Rival) -> bool:
    """Whether it could take minutes: KNN measures the distance between every two rows."""
    most = _MOST_TEXTS_FOR_KNN if Role.TEXT in problem.roles.values() else _MOST_ROWS_FOR_KNN
    return rival.name == KNN and len(problem.cases) > most


def encode(problem: Problem) -> tuple[Encoder, Encoded]:
    """Return the scored rows with every column in use, whatever the variant leaves out."""
    return encode_cases(problem, Recipe("mixed"))


class Preparation:
    """Numbers filled in and scaled, categories one-hot, and words as TF-IDF."""

    def __init__(self, rows: Encoded) -> None:
        self.numbers = self.levels = None
        if rows.numbers.shape[1]:
            fill = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
            self.numbers = make_pipeline(fill, StandardScaler()).fit(rows.numbers.astype(float))
        if rows.codes.shape[1]:
            one_hot = OneHotEncoder(max_categories=MOST_LEVELS, handle_unknown="ignore")
            self.levels = one_hot.fit(rows.codes)
        self.words = []
        for counts in rows.words:
            documents = np.bincount(counts.indices, minlength=counts.shape[1])
            kept = np.argsort(-documents, kind="stable")[: min(MOST_WORDS, (documents > 0).sum())]
            weights = TfidfTransformer(sublinear_tf=True)
            self.words.append((kept, weights.fit(counts[:, kept]) if len(kept) else None))

    def matrix(self, rows: Encoded) -> Matrix:
        blocks = [self.numbers.transform(rows.numbers.astype(float))] if self.numbers else []
        if self.levels:
            one_hot = self.levels.transform(rows.codes)
            blocks.append(one_hot if one_hot.shape[1] > _MOST_DENSE_LEVELS else one_hot.toarray())
        for (kept, weights), counts in zip(self.words, rows.words, strict=True):
            blank = np.zeros((len(rows), 1))
            blocks.append(weights.transform(counts[:, kept]) if weights else blank)
        if not any(map(sparse.issparse, blocks)):
            return np.hstack(blocks)
        joined = sparse.hstack([sparse.csr_array(block) for block in blocks], format="csr")
        joined.indices, joined.indptr = sparse.safely_cast_index_arrays(joined)  # as trees need
        return joined


class Trained:
    """A rival fitted to some rows, which need not hold every class."""

    def __init__(self, rival: Rival, rows: Encoded, cases: Cases, n_classes: int) -> None:
        labels = cases.labels
        self.shares = np.bincount(labels, minlength=n_classes) / len(labels)
        # Weighted or sampled rows misstate the classes' sizes, which is put right afterwards.
        true_sizes = np.bincount(labels, cases.stands_for, n_classes)
        self.scale = true_sizes / np.maximum(self.shares * len(labels), 1)
        self.preparation, self.model = Preparation(rows), None
        if self.shares.max() < 1:
            with warnings.catch_warnings(), one_blas_thread():
                warnings.simplefilter("ignore", ConvergenceWarning)
                warnings.filterwarnings("ignore", "The number of unique classes")
                self.model = _model(rival, rows).fit(self.preparation.matrix(rows), labels)

    def log_proba(self, rows: Encoded) -> Floats:
        proba = np.tile(self.shares, (len(rows), 1))
        if self.model is not None:
            X = self.preparation.matrix(rows)
            proba[:, self.model.classes_] = self.model.predict_proba(X)
            # One imagined average row joins each vote, so that a few rows never claim certainty.
            proba += (self.shares - proba) / (self._voters(self.model, X) + 1)
        proba *= self.scale
        proba /= proba.sum(axis=1, keepdims=True)
        return np.log(np.maximum(proba, np.finfo(float).tiny))

    @staticmethod
    def _voters(model: Any, X: Matrix) -> Floats | float:
        if isinstance(model, DecisionTreeClassifier):
            return np.asarray(model.tree_.n_node_samples[model.apply(X), None], float)
        return float(getattr(model, "n_neighbors", np.inf))


def _model(rival: Rival, rows: Encoded) -> Any:
    if rival.name == LOGISTIC:
        solver = "newton-cg" if rows.words else "lbfgs"  # the same answer, sooner on many words
        return LogisticRegression(C=rival.setting, solver=solver, max_iter=300)
    if rival.name == TREE:
        leaf = 1 if rows.words else int(np.clip(len(rows) // 300, 1, 20))
        return DecisionTreeClassifier(
            max_depth=int(rival.setting), min_samples_leaf=leaf, random_state=0
        )
    metric = "cosine" if rows.words else "euclidean"
    return KNeighborsClassifier(min(int(rival.setting), len(rows)), metric=metric)
