"""The matrix that a rival reads. Every step is learned from the training rows alone."""

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.feature_selection import chi2

from nbcore.arrays import Floats, Integers, Matrix
from nbcore.encoding.encoder import Encoded

MOST_LEVELS, MOST_WORDS = 50, 20_000
_MOST_WORD_WEIGHTS = 800_000  # logistic regression learns one per word and class
_MOST_DENSE_LEVELS = 300
_FEWEST_TELLING_WORDS, _TELLING_PER_CLASS = 500, 20


class Preparation:
    """Numbers filled in and scaled, categories one-hot, and words as TF-IDF.

    With `labels`, only the words that tell them apart best are kept, each as present or not.
    """

    def __init__(self, rows: Encoded, n_classes: int = 2, labels: Integers | None = None) -> None:
        numbers = _dense(rows.numbers)
        blank = np.isnan(numbers)
        self.has_blanks = blank.any(axis=0)
        self.medians = np.nanmedian(np.where(blank.all(axis=0), 0, numbers), axis=0)
        filled = self._filled(numbers)
        self.means = filled.mean(axis=0)
        self.spreads = np.where(np.ptp(filled, axis=0) > 0, filled.std(axis=0), 1)
        self.levels = [_largest(np.bincount(c + 1), MOST_LEVELS) for c in _columns(rows.codes)]
        self.words = []
        for counts in rows.words:
            most = min(MOST_WORDS, _MOST_WORD_WEIGHTS // n_classes // len(rows.words))
            kept, weights = _largest(np.bincount(counts.indices), most), None
            if len(kept) and labels is None:
                weights = TfidfTransformer(sublinear_tf=True).fit(counts[:, kept])
            elif len(kept) > (most := max(_FEWEST_TELLING_WORDS, _TELLING_PER_CLASS * n_classes)):
                kept = kept[_largest(np.nan_to_num(chi2(counts[:, kept] > 0, labels)[0]), most)]
            self.words.append((kept, weights))

    def matrix(self, rows: Encoded) -> Matrix:
        blocks = [(self._filled(_dense(rows.numbers)) - self.means) / self.spreads]
        is_wide = sum(map(len, self.levels)) > _MOST_DENSE_LEVELS
        for levels, codes in zip(self.levels, _columns(rows.codes), strict=True):
            one_hot = codes[:, None] + 1 == levels
            blocks.append(sparse.csr_array(one_hot) if is_wide else one_hot)
        for (kept, weights), counts in zip(self.words, rows.words, strict=True):
            blocks.append(weights.transform(counts[:, kept]) if weights else counts[:, kept] > 0)
        if not any(block.shape[1] for block in blocks):
            return np.zeros((len(rows), 1))
        if not any(map(sparse.issparse, blocks)):
            return np.hstack(blocks)
        joined = sparse.hstack([sparse.csr_array(b, dtype=np.float32) for b in blocks], "csr")
        joined.indices, joined.indptr = sparse.safely_cast_index_arrays(joined)  # as trees need
        return joined

    def _filled(self, numbers: Floats) -> Floats:
        blank = np.isnan(numbers)
        return np.hstack([np.where(blank, self.medians, numbers), blank[:, self.has_blanks]])


def _dense(numbers: Matrix) -> Floats:
    return np.asarray(numbers.toarray() if sparse.issparse(numbers) else numbers, float)


def _columns(codes: Integers) -> Integers:
    return codes.T.astype(np.intp)


def _largest(counts: Integers | Floats, most: int) -> Integers:
    return np.sort(np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts))])
