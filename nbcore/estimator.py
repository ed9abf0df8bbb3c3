"""NaiveBayes: a scikit-learn face on the model core."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from nbcore.arrays import Flags, Floats, largest_column
from nbcore.batches import Batch
from nbcore.encoding.encoder import Encoded
from nbcore.encoding.features import Columns
from nbcore.errors import InputError
from nbcore.inputs import as_columns, as_labels, by_name, indexed_like, stacked
from nbcore.likelihoods.base import Smoothing
from nbcore.model import contributions, labelled, variants
from nbcore.model.columns import as_roles, check_new_levels, keeps_sparse, lay_out
from nbcore.model.model import Model
from nbcore.model.recipe import Recipe
from nbcore.model.saved import HEAD_BYTES, Saved, check_head
from nbcore.tables.schema import Role

_ROWS_TO_SETTLE = 2_000  # until then, a new batch may change what a column seems to be


class NaiveBayes(ClassifierMixin, BaseEstimator):
    """Naive Bayes on DataFrames, arrays and sparse counts. docs/python.md lists the settings.

    >>> reviews = pd.DataFrame({"review": ["This is a good movie", "I love this film",
    ...                                    "This movie is terrible", "Worst movie ever"]})
    >>> model = NaiveBayes("multinomial").fit(reviews, ["good", "good", "bad", "bad"])
    >>> model.predict_proba(pd.DataFrame({"review": ["This is a good film"]})).round(3)
    array([[0.143, 0.857]])
    """

    def __init__(
        self,
        variant: str = "auto",
        alpha: float = 1.0,
        priors: Sequence[float] | Mapping[Any, float] | None = None,
        var_smoothing: float = 1e-9,
        binarize: float | Literal["auto"] | None = 0.0,
        *,
        cuts: Mapping[str, float] | None = None,
        likelihoods: Mapping[str, str] | None = None,
        bins: int = 10,
        roles: Mapping[str, str] | None = None,
        weighting: str | None = None,
        stop_words: bool = False,
        word_pairs: bool = False,
        pairs: bool = True,
    ) -> None:
        self.variant = variant
        self.alpha = alpha
        self.priors = priors
        self.var_smoothing = var_smoothing
        self.binarize = binarize
        self.cuts = cuts
        self.likelihoods = likelihoods
        self.bins = bins
        self.roles = roles
        self.weighting = weighting
        self.stop_words = stop_words
        self.word_pairs = word_pairs
        self.pairs = pairs

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from a table. A row of weight w stands for w copies of it."""
        table, named = as_columns(X)
        classes, labels = as_labels(y, len(table))
        self._held: Batch | None = None
        batch = Batch.of(table, labels, sample_weight)
        return self._learn(batch, named, classes, getattr(y, "name", None))

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Learn from one more batch. A series of batches gives the same model as one `fit`."""
        if not hasattr(self, "saved_"):
            table, named = as_columns(X)
            classes, labels = as_labels(y, len(table), classes)
            held = Batch.of(stacked([table]), labels, sample_weight)
            self._learn(held, named, classes, getattr(y, "name", None))
        else:
            table, saved = self._matched(X), self.saved_
            batch = Batch.of(table, as_labels(y, len(table), self.classes_)[1], sample_weight)
            if self._held is None:
                return self._add(batch)
            held = self._held.then(batch)
            self._learn(held, saved.named, self.classes_, saved.target)
        exact = variants.merges_exactly(self._model.counted, self.saved_.recipe)
        self._held = None if exact and len(held.labels) >= _ROWS_TO_SETTLE else held
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        best = largest_column(self.predict_proba(X))
        return self.classes_[best]

    def predict_proba(self, X: Any) -> Floats:
        return self._model.proba(self._encode(X))

    def predict_log_proba(self, X: Any) -> Floats:
        return self._model.log_proba(self._encode(X))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy on the rows that have a target."""
        y, predicted = np.ravel(np.asarray(y, dtype=object)), self.predict(X)
        if len(y) != len(predicted):
            raise InputError(f"X has {len(predicted)} rows but y has {len(y)}.")
        known, weights = pd.notna(y), np.ones(len(y)) if sample_weight is None else sample_weight
        right = predicted[known].astype(object) == y[known]
        return float(np.average(right, weights=np.asarray(weights)[known]))

    def explain(self, X: Any, for_class: Any = None, against: Any = None) -> pd.DataFrame:
        """Split log P(for_class) - log P(against) into the prior and a push per term."""
        rows, classes = self._encode(X), self.classes_.tolist()
        if len(classes) == 2:
            for_class = classes[classes[1] != against] if for_class is None else for_class
            against = classes[classes[0] == for_class] if against is None else against
        if for_class not in classes or against not in classes:
            raise InputError(f"for_class and against must be among the classes: {classes}.")
        pushes = contributions.pushes(
            self._model, rows, classes.index(for_class), classes.index(against)
        )
        return indexed_like(X, pushes)

    def cell_notes(self, X: Any) -> pd.DataFrame:
        """Mark each cell that is "blank", "unseen" or "out of range"; the rest are empty."""
        table = self._matched(X)
        rows = self._model.counted.encoder.encode(table)
        return indexed_like(X, contributions.cell_notes(self._model, table, rows))

    def vetoed(self, X: Any) -> Flags:
        """Return the rows that every class rules out, at alpha 0. They are given the prior."""
        return self._model.vetoed(self._encode(X))

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        if not self._saved.named:
            raise AttributeError("The model was fitted on columns without names.")
        return np.array(self._saved.columns, dtype=object)

    @property
    def priors_(self) -> pd.Series:
        return pd.Series(self._model.prior, self.classes_, name="prior")

    @property
    def means_(self) -> pd.DataFrame:
        return labelled.bells(self._model, self.classes_.tolist())[0]

    @property
    def variances_(self) -> pd.DataFrame:
        return labelled.bells(self._model, self.classes_.tolist())[1]

    @property
    def tables_(self) -> dict[str, pd.DataFrame]:
        found = {
            name: labelled.probability_table(self._model, part, self.classes_.tolist())
            for name, part in contributions.parts(self._model).items()
        }
        return {name: table for name, table in found.items() if table is not None}

    @property
    def terms_(self) -> pd.DataFrame:
        return labelled.choices(self._model)

    @property
    def pairs_(self) -> pd.DataFrame:
        return labelled.pairs(self._model)

    def save(self, path: str | PathLike[str]) -> None:
        Path(path).write_text(self._saved.to_json(), encoding="utf-8")

    @classmethod
    def load(cls, path: str | PathLike[str], any_size: bool = False) -> Self:
        try:
            with Path(path).open("rb") as file:
                check_head(file.read(HEAD_BYTES), Path(path).stat().st_size, any_size)
            saved = Saved.from_json(Path(path).read_bytes(), any_size)
        except OSError as error:
            raise InputError(f"{path} cannot be opened: {error.strerror}.") from error
        settings = vars(saved.recipe) | vars(saved.model.smoothing)
        for name in "cuts", "likelihoods":
            settings[name] = dict(settings[name]) or None
        estimator = cls(**settings)
        estimator._held, estimator.left_out_, estimator.n_unlabelled_ = None, {}, 0
        return estimator._adopt(saved, np.array(saved.classes))

    def settings(self, classes: Sequence[Any]) -> tuple[Recipe, Smoothing]:
        """Return the settings in the core's terms, with the priors in these classes' order."""
        is_named = isinstance(self.priors, Mapping | pd.Series) or self.priors is None
        order = np.arange(len(classes)) if is_named else np.argsort(np.argsort(classes))
        smoothing = self._smoothing(np.array(classes, dtype=object))
        priors = smoothing.priors and tuple(smoothing.priors[place] for place in order)
        return self._recipe(), replace(smoothing, priors=priors)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        tags.input_tags.positive_only = self.variant == "multinomial"
        tags.input_tags.categorical = self.variant == "categorical"
        tags.classifier_tags.poor_score = self.variant in ("multinomial", "bernoulli")
        return tags

    @property
    def _saved(self) -> Saved:
        if not hasattr(self, "saved_"):
            raise NotFittedError("This NaiveBayes is not fitted yet. Call fit first.")
        return self.saved_

    @property
    def _model(self) -> Model:
        return self._saved.model

    def _learn(self, batch: Batch, named: bool, classes: NDArray[Any], target: object) -> Self:
        recipe, smoothing = self._recipe(), self._smoothing(classes)
        if batch.weights is not None and not batch.weights.any():
            raise InputError("Every sample_weight is zero, so there is nothing to learn from.")
        table, kept, weights = batch.counted_rows()
        if len(classes) < 2 or not len(kept):
            raise InputError("The target has only one class, or none. At least two are needed.")
        table = table if keeps_sparse(table, recipe) else table.dense()
        layout = lay_out(table, recipe, self._roles(table))
        if unusable := [name for name, why in layout.left_out.items() if why.suits_another_variant]:
            warnings.warn(f"The {self.variant} variant leaves out {unusable}.", stacklevel=3)
        encoder, rows = layout.encoder.learn(table)
        model = Model(variants.count(encoder, rows, kept, len(classes), recipe, weights), smoothing)
        self.left_out_ = {name: str(why) for name, why in layout.left_out.items()}
        self.n_unlabelled_ = batch.n_unlabelled
        plain = (c if isinstance(c, str | int | float) else str(c) for c in classes.tolist())
        saved = Saved(model, recipe, tuple(plain), table.names, named, str(target or ""))
        return self._adopt(saved, classes)

    def _add(self, batch: Batch) -> Self:
        table, kept, weights = batch.counted_rows()
        known = self._model.counted.encoder
        encoder, rows = known.learn(table)
        check_new_levels(known, encoder, self.saved_.recipe, self._roles(table))
        self.n_unlabelled_ += batch.n_unlabelled
        counted = self._model.counted.plus(encoder, rows, kept, weights)
        model = Model(counted, self._smoothing(self.classes_))
        return self._adopt(replace(self.saved_, model=model), self.classes_)

    def _adopt(self, saved: Saved, classes: NDArray[Any]) -> Self:
        self.saved_, self.classes_, self.n_features_in_ = saved, classes, len(saved.columns)
        return self

    def _recipe(self) -> Recipe:
        return Recipe(
            self.variant,
            likelihoods=tuple(by_name(self.likelihoods).items()),
            bins=self.bins,
            binarize=0.0 if self.binarize is None else self.binarize,
            cuts=tuple(by_name(self.cuts).items()),
            weighting=self.weighting,
            stop_words=self.stop_words,
            word_pairs=self.word_pairs,
            pairs=self.pairs,
        )

    def _smoothing(self, classes: NDArray[Any]) -> Smoothing:
        priors: Any = self.priors
        if isinstance(priors, Mapping | pd.Series):
            priors = [priors[label] for label in classes.tolist() if label in priors]
        if priors is not None and (
            np.shape(priors) != (len(classes),) or np.asarray(priors).dtype.kind in "US"
        ):
            raise InputError(f"Give one prior for each of the classes {classes.tolist()}.")
        shares = None if priors is None else tuple(map(float, priors))
        return Smoothing(self.alpha, self.var_smoothing, shares)

    def _roles(self, table: Columns) -> dict[str, Role]:
        noted = table.data.attrs.get("roles", {}) if isinstance(table.data, pd.DataFrame) else {}
        given = {name: noted[name] for name in table.names if name in noted} if noted else {}
        return as_roles(given | by_name(self.roles))

    def _matched(self, X: Any) -> Columns:
        """Return X under the training columns' names: matched by name, or else by position."""
        saved, (table, named) = self._saved, as_columns(X)
        if named and saved.named:
            needed = () if table.names == saved.columns else saved.model.counted.encoder.columns
            if missing := [name for name in needed if name not in table.position]:
                raise InputError(f"X lacks {missing}. Add them, as blanks if they are not known.")
            return table
        if len(table.names) != len(saved.columns):
            raise InputError(
                f"X has {len(table.names)} features, but NaiveBayes is expecting "
                f"{len(saved.columns)} features as input."
            )
        table = Columns(table.data, saved.columns)
        return table if variants.reads_sparse(saved.model.counted) else table.dense()

    def _encode(self, X: Any) -> Encoded:
        return self._model.counted.encoder.encode(self._matched(X))
