"""Text in any alphabet to a sparse matrix of word counts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from nbcore.arrays import Integers, Matrix

# Scripts that put no spaces between words: each character stands as a word.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_NOT_A_LETTER = r"[^\pL\pN\pM_]+"


@dataclass(frozen=True)
class Text:
    """A text column. A word is two or more letters or digits, in lower case."""

    name: str
    stop_words: bool = False
    pairs: bool = False
    vocabulary: tuple[str, ...] = ()

    def learn(self, column: pd.Series) -> tuple["Text", Matrix]:
        """Return this column with its vocabulary, and its counts."""
        words, rows = self.split(column)
        order = pc.sort_indices(words.dictionary).to_numpy()
        used = order[np.bincount(words.indices.to_numpy(), minlength=len(order))[order] > 0]
        vocabulary = tuple(words.dictionary.take(used).to_pylist())
        learned = Text(self.name, self.stop_words, self.pairs, vocabulary)
        return learned, learned._count(words, rows, len(column))

    def encode(self, column: pd.Series) -> Matrix:
        return self._count(*self.split(column), len(column))

    def split(self, column: pd.Series) -> tuple[pa.DictionaryArray, Integers]:
        """Return all the words in reading order, then any pairs, and the row of each."""
        cells = pa.chunked_array(pa.array(column.astype("str")), pa.large_string()).combine_chunks()
        chunks = pc.ascii_split_whitespace(cells)
        distinct = chunks.flatten().dictionary_encode()
        # The slow steps run once per distinct chunk, not once per occurrence.
        tidy = pc.utf8_lower(pc.utf8_normalize(distinct.dictionary, "NFKC"))
        spaced = pc.replace_substring_regex(tidy, f"({_UNSPACED})", r" \1 ")
        pieces = pc.split_pattern_regex(spaced, _NOT_A_LETTER)
        found = pieces.flatten().dictionary_encode()
        in_order = pa.LargeListArray.from_arrays(pieces.offsets, found.indices).take(
            distinct.indices
        )
        codes = in_order.flatten().to_numpy()
        rows = pc.list_parent_indices(chunks).take(pc.list_parent_indices(in_order)).to_numpy()
        wanted = self._is_word(found.dictionary)[codes]
        words, rows = pa.DictionaryArray.from_arrays(codes[wanted], found.dictionary), rows[wanted]
        if not self.pairs or len(words) < 2:
            return words, rows
        plain, same_row = words.dictionary_decode(), rows[1:] == rows[:-1]
        pairs = pc.binary_join_element_wise(plain[:-1], plain[1:], pa.scalar(" ", plain.type))
        both = pa.concat_arrays([plain, pairs.filter(same_row)])
        return both.dictionary_encode(), np.concatenate([rows, rows[1:][same_row]])

    def _is_word(self, pieces: pa.Array) -> np.ndarray:
        is_word = pc.match_substring_regex(pieces, f"..|{_UNSPACED}")
        if self.stop_words:
            from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # slow to import

            common = pa.array(list(ENGLISH_STOP_WORDS), pieces.type)
            is_word = pc.and_not(is_word, pc.is_in(pieces, common))
        return np.asarray(is_word)

    def _count(self, words: pa.DictionaryArray, rows: Integers, n_rows: int) -> Matrix:
        positions = pc.index_in(words.dictionary, self._vocabulary).fill_null(-1).to_numpy()
        columns = positions[words.indices.to_numpy()]
        known = columns >= 0
        cells = np.ones(known.sum()), (rows[known].astype(np.int32), columns[known])
        return sparse.csr_array(cells, shape=(n_rows, len(self.vocabulary)))

    @cached_property
    def _vocabulary(self) -> pa.Array:
        return pa.array(self.vocabulary, pa.large_string())
