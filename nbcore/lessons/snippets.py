"""Each lesson as a few lines of Python, with its current settings. They print what it shows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
import sklearn

from nbcore.comparison.rivals import logistic_regression
from nbcore.evaluation.study import Study
from nbcore.lessons import batches, naive, reviews, scarce, signals, words
from nbcore.lessons.bells import MEASURES, PER_CENTIMETRE, Measurement

DATA_FILE = "lesson.csv"
_IRIS = """X, y = load_iris(return_X_y=True)
X, new, y, truth = train_test_split(X, y, test_size=0.2, random_state=42)"""
_LOAD_IRIS = """from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split"""


@dataclass(frozen=True, eq=False)
class Snippet:
    code: str
    data: pd.DataFrame | None = None  # what the code reads from DATA_FILE


def fraud(tally: signals.OrderCounts, order: signals.Order, alpha: float = 0) -> Snippet:
    counts = [[tally.signals[name][c] for name in order] for c in (0, 1)]
    smoothing = f"alpha={alpha:g})" if alpha else "alpha=1e-12)  # at exactly 0, it can give NaN"
    answer = f"model.predict_proba([{[int(present) for present in order.values()]}])[0, 0]"
    if not order:
        counts, answer = (
            [[n] for n in tally.signals[signals.HIGH]],
            "np.exp(model.class_log_prior_[0])",
        )
    return Snippet(f"""import numpy as np
from sklearn.naive_bayes import BernoulliNB

totals = {list(tally.totals)}  # fraud, legitimate
counts = {counts}  # of each, those with: {", ".join(order or [signals.HIGH]).lower()}
X = np.vstack([np.arange(n)[:, None] < seen for n, seen in zip(totals, counts)])
y = np.repeat(["Fraud", "Legitimate"], totals)

model = BernoulliNB({smoothing}
model.fit(X, y)
print(f"{{{answer}:.1%}}")""")


def table_size(n_signals: int) -> Snippet:
    return Snippet(f"""import numpy as np
from sklearn.naive_bayes import BernoulliNB

X = np.random.default_rng(0).integers(2, size=(1000, {n_signals}))  # made-up signals
y = np.arange(1000) % 2
print("needs", BernoulliNB().fit(X, y).feature_log_prob_.size)""")


def correlated(correlation: float) -> Snippet:
    return Snippet(
        f"""import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB

X = pd.read_csv("{DATA_FILE}")  # synthetic orders, with a correlation of {correlation:g}
y = X.pop("Fraud")
model = GaussianNB().fit(X[:{naive.ROWS}], y[:{naive.ROWS}])
chances = model.predict_proba(X[{naive.ROWS}:])[:, 1]
print(f"{{roc_auc_score(y[{naive.ROWS}:], chances):.3f}}")""",
        naive.correlated_orders(correlation),
    )


def flower(measure: str, value: float, unit: str = "cm") -> Snippet:
    scale = "" if unit == "cm" else f" * {PER_CENTIMETRE[unit]:.9g}"
    return Snippet(f"""{_LOAD_IRIS}
from sklearn.naive_bayes import GaussianNB

{_IRIS}
column = X[:, [{MEASURES.index(measure)}]]{scale}  # {measure.lower()}, in {unit}
model = GaussianNB().fit(column, y)
print(f"{{model.predict_proba([[{value:.9g}]]).max():.1%}}")""")


def own_bells(column: Measurement, value: float) -> Snippet:
    return Snippet(
        f"""import pandas as pd
from sklearn.naive_bayes import GaussianNB

rows = pd.read_csv("{DATA_FILE}")  # the measurement, and the number of each row's class
priors = rows["Class"].value_counts(normalize=True).sort_index()
rows = rows.dropna()  # a blank counts in the priors only
model = GaussianNB(priors=priors).fit(rows[["Value"]].to_numpy(), rows["Class"])
print(f"{{model.predict_proba([[{value:.14g}]]).max():.1%}}")""",
        column.rows,
    )


def flowers(used: list[str]) -> Snippet:
    return Snippet(f"""{_LOAD_IRIS}
from sklearn.naive_bayes import GaussianNB

{_IRIS}
used = {[MEASURES.index(measure) for measure in used]}  # {", ".join(used).lower()}
model = GaussianNB().fit(X[:, used], y)
print((model.predict(new[:, used]) == truth).sum(), "of", len(truth))""")


def from_scratch(used: list[str], value: float | None = None) -> Snippet:
    """Gaussian Naive Bayes in NumPy. It scores one flower's value, or else the unseen flowers."""
    result = 'print((chances(new[:, used]).argmax(axis=1) == truth).sum(), "of", len(truth))'
    if value is not None:
        result = f'print(f"{{chances(np.array([[{value:.9g}]])).max():.1%}}")'
    return Snippet(
        f"""import numpy as np
{_LOAD_IRIS}

{_IRIS}
used = {[MEASURES.index(measure) for measure in used]}  # {", ".join(used).lower()}

# Training: each species' share of the flowers, and its mean and variance in each column.
species = [X[y == label][:, used] for label in np.unique(y)]
prior = np.array([len(rows) / len(X) for rows in species])
mean = np.array([rows.mean(axis=0) for rows in species])
variance = np.array([rows.var(axis=0) for rows in species])

def chances(flowers):
    distance = flowers[:, None, :] - mean  # flowers by species by columns
    height = np.exp(-(distance**2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)
    score = prior * height.prod(axis=2)  # the naive step: multiply the columns
    return score / score.sum(axis=1, keepdims=True)

{result}"""
    )


def variant(study: Study) -> Snippet:
    problem, name = study.problem, study.recipe.variant
    X = problem.features(problem.scored)
    data = X.assign(Class=problem.labels[problem.scored], Fold=study.result.folds)
    cut = """
    # Yes or no: above the median or, for a column that is often 0, above 0.
    cut = X[train].quantile(0.5, interpolation="lower").where((X[train] == 0).mean() < 0.2, 0)"""
    cut, rows = (cut, "(X > cut)") if name == "bernoulli" else ("", "X")
    return Snippet(
        f"""import pandas as pd
from sklearn.naive_bayes import {name.title()}NB

X = pd.read_csv("{DATA_FILE}")
y, folds, right = X.pop("Class"), X.pop("Fold"), 0
for fold in folds.unique():
    train = folds != fold{cut}
    model = {name.title()}NB().fit({rows}[train], y[train])
    right += (model.predict({rows}[~train]) == y[~train]).sum()
print(f"{{right / len(y):.1%}}")""",
        data,
    )


def review(corpus: reviews.Corpus, text: str) -> Snippet:
    texts, pattern = [*corpus.lines, text], r"\w+" if corpus.one_letter else r"\w\w+"
    split = words.split_words(texts, corpus.one_letter)
    if split != [re.findall(pattern, text.lower()) for text in texts]:
        # scikit-learn cuts words at accent marks, and cannot split Chinese.
        texts, pattern = [" ".join(found) for found in split], r"\S+"
    model = "BernoulliNB" if corpus.is_bernoulli else "MultinomialNB"
    lines = "".join(f"    {line!r},\n" for line in texts[:-1])
    return Snippet(f"""from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import {model}
from sklearn.pipeline import make_pipeline

reviews = [
{lines}]
is_positive = {(corpus.labels == 0).tolist()}
model = make_pipeline(CountVectorizer(token_pattern=r"{pattern}"), {model}(alpha={reviews.ALPHA}))
model.fit(reviews, is_positive)
new = {texts[-1]!r}
print(f"{{model.predict_proba([new])[0, 1]:.1%}}")""")


def spam(message: str, tfidf: bool, stop_words: bool) -> Snippet:
    counter = "TfidfVectorizer" if tfidf else "CountVectorizer"
    return Snippet(
        f"""import pandas as pd
from sklearn.feature_extraction.text import {counter}
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

inbox = pd.read_csv("{DATA_FILE}")
model = make_pipeline({counter}({'stop_words="english"' * stop_words}), MultinomialNB())
model.fit(inbox["Message"], inbox["Kind"] == "Spam")
new = {message!r}
print(f"{{model.predict_proba([new])[0, 1]:.1%}}")""",
        words.inbox(),
    )


def logarithms(message: Sequence[str]) -> Snippet:
    return Snippet(
        f"""import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

inbox, counter = pd.read_csv("{DATA_FILE}"), CountVectorizer()
model = MultinomialNB().fit(counter.fit_transform(inbox["Message"]), inbox["Kind"] != "Spam")
new = {" ".join(message)!r}
places = [counter.vocabulary_[word] for word in new.split()]
for prior, each_word in zip(model.class_log_prior_, model.feature_log_prob_):
    factors = np.exp([prior, *each_word[places]])
    print(f"{{factors.prod():.2g}}\\n{{np.log10(factors).sum():.1f}}")""",
        words.inbox(),
    )


def in_batches(n_batches: int) -> Snippet:
    size = batches.BATCH_ROWS
    return Snippet(
        f"""import numpy as np
import pandas as pd
from sklearn.naive_bayes import GaussianNB

X = pd.read_csv("{DATA_FILE}")[:{n_batches * size}]  # the column in the picture
y, model = X.pop("Class"), GaussianNB()
for start in range(0, len(X), {size}):
    model.partial_fit(X[start : start + {size}], y[start : start + {size}], classes=np.unique(y))
in_one_go = GaussianNB().fit(X, y)
print("match" if np.allclose(model.predict_proba(X), in_one_go.predict_proba(X)) else "differ")""",
        batches.pictured_column(),
    )


def few_rows(key: str, per_class: int) -> Snippet:
    rivals = [logistic_regression(c) for c in scarce.FREEDOMS]  # spelled as this version takes them
    return Snippet(f"""import numpy as np
from sklearn.datasets import load_{key.replace("-", "_")}
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import StandardScaler

# The race under “Few rows”: Naive Bayes, then logistic regression at its best setting.
X, y = load_{key.replace("-", "_")}(return_X_y=True)
models = [GaussianNB()]
models += {rivals}  # for scikit-learn {sklearn.__version__}
rng, right = np.random.default_rng(0), []
for draw in range({scarce.DRAWS}):
    drawn = [rng.permutation(np.flatnonzero(y == c))[:{per_class}] for c in np.unique(y)]
    train = np.isin(np.arange(len(y)), drawn)
    Z = StandardScaler().fit(X[train]).transform(X)
    right.append([m.fit(Z[train], y[train]).score(Z[~train], y[~train]) for m in models])
bayes, *logistic = np.mean(right, axis=0)
print(f"{{bayes:.1%}}\\n{{max(logistic):.1%}}")""")
