"""The public Python calls beside scikit-learn's, on synthetic data. Ratios above 1 favour us."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import naive_bayes
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder

from benchmarks.timing import conclude, extra_memory, race, report
from nbcore import NaiveBayes
from nbcore.encoding.encoder import Encoded, Encoder
from nbcore.evaluation import training, tuning
from nbcore.evaluation.metrics import METRICS
from nbcore.evaluation.problem import Framing, pose
from nbcore.likelihoods.base import Smoothing
from nbcore.model import variants
from nbcore.model.recipe import Recipe
from nbcore.samples import SAMPLES
from nbcore.splits import Dependence
from nbcore.tables.reader import table_from_frame

Shape = tuple[int, int, int]  # rows, columns, classes
PEERS = {
    "gaussian": naive_bayes.GaussianNB,
    "multinomial": naive_bayes.MultinomialNB,
    "bernoulli": naive_bayes.BernoulliNB,
    "categorical": naive_bayes.CategoricalNB,
}
LARGE = (1_000_000, 5, 2), (300_000, 50, 5), (50_000, 500, 20)
SMALL = (1_000, 5, 2), (1_000, 50, 5), (1_000, 500, 20)


def data(variant: str, shape: Shape) -> tuple[np.ndarray, np.ndarray]:
    (n_rows, width, n_classes), rng = shape, np.random.default_rng(0)
    y = rng.integers(0, n_classes, n_rows)
    level = rng.uniform(0.3, 0.6, (n_classes, width))[y]
    if variant in ("gaussian", "auto"):
        X = rng.normal(level * 2)
        X[:, ::3] = np.exp(X[:, ::3])
        return X, y
    counts = rng.binomial(1 if variant == "bernoulli" else 5, level)
    return (counts if variant == "categorical" else counts.astype(float)), y


def forms(variant: str, shape: Shape) -> Iterator[tuple[str, Any, np.ndarray]]:
    X, y = data(variant, shape)
    yield "array", X, y
    yield "DataFrame", pd.DataFrame(X).add_prefix("column "), y
    if variant in ("multinomial", "bernoulli") and shape[1] >= 50:
        counts = sparse.random_array((len(y), 20 * shape[1]), density=0.01, format="csr", rng=0)
        yield "sparse, 20x the columns", counts.ceil(), y


def fit_and_predict(name: str, ours: Any, peer: Any, X: Any, y: Any) -> dict[str, float]:
    calls = {"fit": (X, y), "predict_proba": (X,)}
    return {
        call: report(
            f"{name}, {call}",
            *race(*(partial(getattr(m, call), *given) for m in (ours, peer))),
        )
        for call, given in calls.items()
    }


def textbook(title: str, shapes: tuple[Shape, ...]) -> None:
    ratios = defaultdict(list)
    for variant, peer in PEERS.items():
        for shape in shapes:
            for form, X, y in forms(variant, shape):
                name = f"{variant} {shape} {form}"
                for call, ratio in fit_and_predict(name, NaiveBayes(variant), peer(), X, y).items():
                    ratios[f"{variant} {call}"].append(ratio)
    for name, found in ratios.items():
        print(f"  {name}: {min(found):.1f}x to {max(found):.1f}x")
    conclude(title, [ratio for found in ratios.values() for ratio in found])


class MixedPeer:
    """What a scikit-learn user writes for numbers beside text categories."""

    def fit(self, X: pd.DataFrame, y: np.ndarray) -> None:
        self.bells = naive_bayes.GaussianNB().fit(X.select_dtypes("number"), y)
        self.tables = make_pipeline(OrdinalEncoder(), naive_bayes.CategoricalNB())
        self.tables.fit(X.select_dtypes(exclude="number"), y)

    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        joint = self.bells.predict_proba(X.select_dtypes("number")) / self.bells.class_prior_
        joint *= self.tables.predict_proba(X.select_dtypes(exclude="number"))
        return joint / joint.sum(axis=1, keepdims=True)


def mixed() -> None:
    ratios: list[float] = []
    for shape in (5_000, 10, 2), (500_000, 5, 3), (50_000, 40, 10):
        (numbers, y), codes = data("gaussian", shape), data("categorical", shape)[0]
        names = np.array(["north", "south", "east", "west", "centre", "islands"])
        X = pd.DataFrame(numbers).add_prefix("x").join(pd.DataFrame(names[codes]).add_prefix("c"))
        ratios += fit_and_predict(f"mixed {shape}", NaiveBayes("mixed"), MixedPeer(), X, y).values()
    conclude("Mixed, beside encoders with GaussianNB and CategoricalNB", ratios)


def text() -> None:
    reviews = pd.concat([SAMPLES["reviews"].load()] * 25)
    ours, peer = (
        NaiveBayes("multinomial"),
        make_pipeline(CountVectorizer(), naive_bayes.MultinomialNB()),
    )
    ratios = fit_and_predict("50,000 reviews", ours, peer, reviews["Review"], reviews["Sentiment"])
    conclude("Text, beside CountVectorizer with MultinomialNB", list(ratios.values()))


def alpha_search() -> None:
    alphas, ratios = np.geomspace(1e-3, 1e3, 30).tolist(), []
    for variant in "multinomial", "bernoulli", "categorical":
        for shape in (2_000, 10, 2), (40_000, 30, 4):
            X, y = data(variant, shape)
            table = table_from_frame(pd.DataFrame(X).add_prefix("x").assign(y=y), "synthetic")

            def ours(table: Any = table, variant: str = variant) -> None:
                folded = training.fold(pose(table, Framing("y")), Recipe(variant))
                tuning.sweep(folded, Smoothing(), "alpha", alphas, METRICS["accuracy"], 1)

            folds = PredefinedSplit(pose(table, Framing("y")).folds)
            search = GridSearchCV(PEERS[variant](), {"alpha": alphas}, cv=folds, refit=False)
            ratios.append(report(f"{variant} {shape}", *race(ours, partial(search.fit, X, y))))
    conclude("30 alphas by 5 folds, beside GridSearchCV", ratios)


def entangled(shape: Shape) -> tuple[np.ndarray, np.ndarray]:
    """Return columns that all go together and matter in pairs: the most work for Auto."""
    (n_rows, width, n_classes), rng = shape, np.random.default_rng(0)
    X = rng.normal(size=(n_rows, width)) + rng.normal(size=(n_rows, 1))
    signal = X[:, 0] + (X[:, :-1] * X[:, 1:])[:, :8] @ rng.normal(size=min(8, width - 1))
    noisy = signal + rng.logistic(size=n_rows)
    return X, np.digitize(noisy, np.quantile(noisy, np.arange(1, n_classes) / n_classes))


def auto() -> None:
    shapes = (30_000, 5, 2), (30_000, 25, 2), (30_000, 200, 2), (100_000, 20, 6)
    cases = {f"auto {shape}": partial(data, "auto", shape) for shape in (*shapes, (10**6, 12, 2))}
    cases |= {f"auto {shape}, with many pairs": partial(entangled, shape) for shape in shapes}
    ratios = []
    for name, make in cases.items():
        X, y = make()
        models = NaiveBayes(), HistGradientBoostingClassifier(max_iter=60, random_state=0)
        ratios.append(report(name, *race(*(partial(m.fit, X, y) for m in models))))
    conclude("Auto's fit, beside HistGradientBoostingClassifier(max_iter=60)", ratios)


def dependent_rows() -> None:
    ratios = []
    for shape in (2_000, 10, 2), (30_000, 25, 2), (20_000, 10, 6):
        (X, y), order = data("auto", shape), np.arange(shape[0])
        encoder = Encoder(tuple(f"x{j}" for j in range(shape[1])))
        rows = Encoded(X, np.zeros((len(y), 0), int), ())
        fit = partial(variants.count, encoder, rows, y, shape[2], Recipe(), None)
        for name, by in ("groups", Dependence(order // 10)), ("times", Dependence(None, order)):
            ratios.append(report(f"{shape} by {name}", *race(partial(fit, by), fit)))
    conclude("Auto's fit on groups or times, beside leave-one-out", ratios)


def memory() -> None:
    shares = []
    for variant, peer in PEERS.items():
        for shape in (1_000_000, 5, 2), (1_000_000, 30, 8):
            X, y = data(variant, shape)
            models = NaiveBayes(variant), peer()
            for call, given in ("fit", (X, y)), ("predict_proba", (X,)):
                ours, theirs = (extra_memory(partial(getattr(m, call), *given)) for m in models)
                shares.append(ours / theirs)
                print(f"  {variant} {shape}, {call}: {ours / 1e6:.0f} of {theirs / 1e6:.0f} MB")
    print(f"Extra memory as a share of scikit-learn's: {min(shares):.2f} to {max(shares):.2f}\n")


def main() -> None:
    textbook("Textbook variants, large inputs", LARGE)
    textbook("Textbook variants, 1,000 rows", SMALL)
    for benchmark in mixed, text, alpha_search, auto, dependent_rows, memory:
        benchmark()
