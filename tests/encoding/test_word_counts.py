import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from nbcore.encoding.text import Text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Где МОЙ заказ?", ["где", "заказ", "мой"]),
        ("Cafe\u0301\u00a0café", ["café"]),
        ("नमस्ते दुनिया", ["दुनिया", "नमस्ते"]),
        ("很好 ok", ["ok", "好", "很"]),
        ("a ? !", []),
    ],
)
def test_words_in_any_alphabet(text, words):
    learned, counts = Text("t").learn(pd.Series([text, None, ""]))
    assert list(learned.vocabulary) == words
    assert counts[1:].nnz == 0


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text("abAB1_ ,'\n-éЖ", max_size=30), max_size=8), st.booleans())
def test_counts_equal_scikit_learns(texts, pairs):
    texts = [*texts, "ab ba"]
    learned, counts = Text("t", pairs=pairs).learn(pd.Series(texts))
    oracle = CountVectorizer(ngram_range=(1, 1 + pairs))
    np.testing.assert_array_equal(counts.toarray(), oracle.fit_transform(texts).toarray())
    assert (learned.encode(pd.Series(texts)) != counts).nnz == 0
