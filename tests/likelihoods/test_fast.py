"""Each fast operation against its plain formula, in every layout that takes a path of its own."""

import numpy as np
import pytest
from scipy import sparse

from nbcore.likelihoods import fast
from nbcore.likelihoods.base import NegativeCount
from nbcore.likelihoods.gaussian import log_bell

LAYOUTS = {"rows": np.ascontiguousarray, "columns": np.asfortranarray, "sparse": sparse.csr_array}
layouts = pytest.mark.parametrize("layout", LAYOUTS)
shapes = pytest.mark.parametrize(
    ("n_rows", "width", "k"), [(50, 1, 2), (50, 1, 9), (50, 60, 5), (50, 200, 2), (2100, 260, 13)]
)


def counts(n_rows, width):
    rng = np.random.default_rng(0)
    values = rng.integers(0, 3, (n_rows, width)) * 1.0
    return np.where(rng.random(values.shape) < 0.02, np.nan, values), rng


@layouts
@shapes
@pytest.mark.parametrize("weighted", [False, True])
def test_class_sums(layout, n_rows, width, k, weighted):
    values, rng = counts(n_rows, width)
    labels, weights = rng.integers(0, k, n_rows), rng.random(n_rows) if weighted else None
    weighed = np.nan_to_num(values) * (weights[:, None] if weighted else 1)
    plain = [weighed[labels == c].sum(axis=0) for c in range(k)]
    found = fast.class_sums_checked(LAYOUTS[layout](values), labels, k, weights)
    np.testing.assert_allclose(found, plain, atol=1e-9)


@layouts
@shapes
def test_counts_times_log_probabilities(layout, n_rows, width, k):
    values, rng = counts(n_rows, width)
    log_p = np.log(rng.random((k, width)))
    plain = log_p @ np.nan_to_num(values).T
    log_p[0, 0], plain[0, values[:, 0] > 0] = -np.inf, -np.inf
    table = fast.LogTable(log_p)
    np.testing.assert_allclose(table.times_checked(LAYOUTS[layout](values)), plain)
    values[-1, -1] = -1
    with pytest.raises(NegativeCount) as refusal:
        table.times_checked(LAYOUTS[layout](values))
    assert refusal.value.position == width - 1


@layouts
@pytest.mark.parametrize("cuts", [[0, 0, 0], [0.5] * 3, [0, 1, 1.5]])
def test_above(layout, cuts):
    values = counts(200, 3)[0]
    found = fast.above(LAYOUTS[layout](values), np.array(cuts, float))
    yes, blank = (sparse.csr_array(part).toarray() for part in found)
    np.testing.assert_array_equal(yes, values > cuts)
    np.testing.assert_array_equal(blank, np.isnan(values))


@pytest.mark.parametrize("n_rows", [100, 3000])
def test_bin_of(n_rows):
    x, edges = counts(n_rows, 1)[0][:, 0], np.array([0.5, 1, 7])
    plain = np.where(np.isnan(x), -1, np.searchsorted(edges, x, "right"))
    np.testing.assert_array_equal(fast.bin_of(x, edges), plain)


@pytest.mark.parametrize("width", [1, 3])
@pytest.mark.parametrize("order", ["C", "F"])
def test_slot_counts_and_sums(width, order):
    rng = np.random.default_rng(0)
    codes, firsts = np.asarray(rng.integers(0, 4, (40, width)), order=order), 4 * np.arange(width)
    labels, weights, log_p = np.arange(40) % 2, rng.random(40), rng.random((2, 4 * width))
    plain = np.zeros(log_p.shape)
    np.add.at(plain, (labels[:, None], codes + firsts), weights[:, None])
    np.testing.assert_allclose(
        fast.slot_counts(codes + firsts, 4 * width, labels, 2, weights), plain
    )
    sums = log_p[:, codes + firsts].sum(axis=-1)
    np.testing.assert_allclose(fast.slot_sums(log_p, codes, firsts), sums)


@pytest.mark.parametrize("narrowest", [1, 1e-12])
def test_the_sum_of_log_bells(narrowest):
    x, rng = counts(100, 4)
    mean, variance = rng.integers(0, 3, (3, 4)) * 1.0, np.tile([narrowest, 2, 3, 4], (3, 1))
    used = np.array([True, True, False, True])
    plain = np.nansum(log_bell(x, mean[:, None], variance[:, None]) * used, axis=-1)
    np.testing.assert_allclose(fast.LogBellSum(log_bell, mean, variance, used).of(x), plain)
