import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbcore.charts import distributions
from nbcore.charts.base import Palette, literals
from nbcore.evaluation import densities
from nbcore.evaluation.histograms import histogram
from nbcore.evaluation.problem import Framing, pose
from nbcore.likelihoods.base import Smoothing
from nbcore.samples import SAMPLES
from nbcore.tables.options import ReadOptions
from nbcore.tables.reader import table_from_frame
from nbcore.tables.schema import Role

RNG = np.random.default_rng(0)


def histogram_of(x, y=None):
    frame = pd.DataFrame({"x": x, "y": np.arange(len(x)) % 2 if y is None else y})
    table = table_from_frame(frame, "test", ReadOptions(types=(("x", Role.NUMBER),)))
    return histogram(pose(table, Framing("y", group=None, time=None, weight=None)), "x")


def test_rows_heaped_at_the_start_of_the_axis_are_spread_out():
    x = np.random.default_rng(0).gamma(0.45, 20, 3000)
    data = histogram_of(np.minimum(x, np.quantile(x, 0.97)))
    assert data.stretch.scale
    assert (data.density * np.diff(data.edges)).max() < 0.3


def test_a_rare_class_in_the_tail_stays_on_the_axis():
    fraud = np.arange(5000) < 40
    data = histogram_of(RNG.lognormal(3 + 3 * fraud, 0.7), fraud.astype(int))
    assert data.stretch.scale
    assert data.hidden[1] == 0
    assert data.hidden[0] <= 0.02 * 4960


@pytest.mark.parametrize(
    "x",
    [
        np.where(RNG.random(2000) < 0.9, 999, RNG.integers(0, 30, 2000)),
        RNG.choice([1.1, 1.4, -0.1, -1.8, -3.4], 2000),
        RNG.choice(RNG.normal(93, 1, 26).round(3), 2000, p=RNG.dirichlet(np.full(26, 0.4))),
    ],
)
def test_a_column_of_spikes_becomes_named_bars_that_hold_every_row(x):
    shares = histogram_of(x).ranges.shares
    assert shares.sum(axis=1).tolist() == pytest.approx([1, 1])
    assert shares.columns.is_unique


@pytest.mark.parametrize(
    "x", [RNG.normal(size=150), SAMPLES["iris"].load().iloc[:, 3], RNG.normal(50, 9, 3000).round()]
)
def test_a_bell_keeps_its_even_axis(x):
    data = histogram_of(x)
    assert (data.ranges, data.stretch.scale) == (None, 0)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 999), st.floats(0.1, 3), st.sampled_from([-1e6, 0, 50]), st.integers(0, 3))
def test_the_bars_and_the_hidden_rows_add_up_and_ticks_differ(seed, spread, shift, digits):
    x = (np.random.default_rng(seed).lognormal(2, spread, 300) + shift).round(digits)
    data = histogram_of(x)
    assert (data.density @ np.diff(data.edges) * 150 + data.hidden).tolist() == pytest.approx(
        [150, 150]
    )
    curves, palette = densities.plain_bells(data, Smoothing()), Palette(("a", "b"), (0, 1))
    ticks = distributions.bells("x", data, curves, palette, [0, 1]).layout.xaxis.ticktext or ()
    assert len(set(ticks)) == len(ticks)


@settings(derandomize=True, max_examples=200)
@given(
    st.lists(st.text("ab", min_size=1, max_size=3), min_size=2, max_size=6, unique=True),
    st.sampled_from(["", " "]),
)
def test_no_two_labels_are_shortened_alike(middles, gap):
    names = [f"{'x' * 30}{gap}{middle}{gap}{'y' * 30}" for middle in middles]
    assert len(set(literals(names, 16))) == len(names)


def test_values_past_the_last_bar_are_gathered_and_not_dropped():
    shares = pd.DataFrame(RNG.dirichlet(np.ones(20), 2), columns=[f"v{n}" for n in range(20)])
    chart = distributions.chances("x", shares, None, Palette(("a", "b"), (0, 1)), [0, 1])
    assert chart.layout.xaxis.ticktext[-1] == "8 others"
    assert [sum(trace["y"]) for trace in chart._data] == pytest.approx([1, 1])
