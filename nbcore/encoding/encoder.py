"""A typed table to the arrays that likelihoods count, the same way for every later table."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from nbcore.arrays import Integers, Matrix, Rows, smallest_integers, take_rows, width
from nbcore.encoding.features import Category, Columns
from nbcore.encoding.text import Text

ValueKind: TypeAlias = Literal["numbers", "codes", "words"]


@dataclass(frozen=True, eq=False)
class Encoded:
    numbers: Matrix  # NaN for a blank
    codes: Integers  # -1 for a blank or an unknown level
    words: tuple[Matrix, ...]  # sparse counts, one matrix per text column

    @classmethod
    def of_numbers(cls, values: Matrix) -> "Encoded":
        """Return rows that hold numbers alone."""
        values = np.asarray(values, np.float64)
        return cls(values, np.zeros((len(values), 0), np.int8), ())

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def width(self) -> int:
        return sum(map(width, (self.numbers, self.codes, *self.words)))

    def take(self, rows: Rows) -> "Encoded":
        words = tuple(take_rows(counts, rows) for counts in self.words)
        return Encoded(take_rows(self.numbers, rows), take_rows(self.codes, rows), words)

    def values(self, source: ValueKind, positions: tuple[int, ...]) -> Matrix:
        """Return some columns, given in rising order, without copying where they are adjacent."""
        if source == "words":
            return self.words[positions[0]]
        matrix = self.numbers if source == "numbers" else self.codes
        if len(positions) == matrix.shape[1]:
            return matrix
        adjacent = positions[-1] - positions[0] + 1 == len(positions)
        return matrix[:, slice(positions[0], positions[-1] + 1) if adjacent else list(positions)]


@dataclass(frozen=True, eq=False)
class Encoder:
    """Levels and words that a model never counted give no evidence, so folds can share one."""

    numbers: tuple[str, ...] = ()
    categories: tuple[Category, ...] = ()
    texts: tuple[Text, ...] = ()

    def learn(self, table: Columns) -> tuple["Encoder", Encoded]:
        """Return an encoder that also knows this table's levels, and the encoded table."""
        if (codes := self._ready_codes(table)) is not None:
            learned, columns = self.categories, []
        else:
            found = [category.learn(table.series(category.column)) for category in self.categories]
            learned, columns = tuple(f[0] for f in found), [f[1] for f in found]
        texts = [
            (text, text.encode(column)) if text.vocabulary else text.learn(column)
            for text in self.texts
            for column in [table.series(text.name)]
        ]
        encoder = replace(self, categories=learned, texts=tuple(t[0] for t in texts))
        codes = encoder._stack(columns, len(table)) if codes is None else codes
        return encoder, Encoded(table.numbers(self.numbers), codes, tuple(t[1] for t in texts))

    def encode(self, table: Columns) -> Encoded:
        if (codes := self._ready_codes(table)) is None:
            columns = [c.encode(table.series(c.column)) for c in self.categories]
            codes = self._stack(columns, len(table))
        words = tuple(text.encode(table.series(text.name)) for text in self.texts)
        return Encoded(table.numbers(self.numbers), codes, words)

    @cached_property
    def names(self) -> dict[ValueKind, tuple[str, ...]]:
        return {
            "numbers": self.numbers,
            "codes": tuple(category.name for category in self.categories),
            "words": tuple(text.name for text in self.texts),
        }

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The table's columns that are read."""
        read = (*self.numbers, *(c.column for c in self.categories), *self.names["words"])
        return tuple(dict.fromkeys(read))

    @cached_property
    def sizes(self) -> Integers:
        return np.array([len(category.levels) for category in self.categories], np.intp)

    @cached_property
    def _levels_are_codes(self) -> bool:
        return bool(self.categories) and all(
            c.levels and not c.part and c.levels == tuple(range(len(c.levels)))
            for c in self.categories
        )

    def _ready_codes(self, table: Columns) -> Integers | None:
        """Return the category columns as they are, if they already hold the level numbers."""
        if not (self._levels_are_codes and table.numeric.issuperset(self.names["codes"])):
            return None
        values = table.numbers(self.names["codes"])
        if values.dtype.kind == "f":
            with np.errstate(invalid="ignore"):
                codes = values.astype(smallest_integers(int(self.sizes.max())))
            if not np.array_equal(codes, values):
                return None
            values = codes
        # Read as unsigned, a negative code is too large as well.
        unsigned = values.view(f"u{values.itemsize}")
        fits = unsigned.max(initial=0) < self.sizes.min() or (unsigned < self.sizes).all()
        return (
            values.view(f"i{values.itemsize}")
            if fits and self.sizes.max() <= np.iinfo(f"i{values.itemsize}").max
            else None
        )

    def _stack(self, columns: list[Integers], n_rows: int) -> Integers:
        dtype = smallest_integers(int(self.sizes.max(initial=0)))
        return np.array(columns, dtype).reshape(len(columns), n_rows).T
