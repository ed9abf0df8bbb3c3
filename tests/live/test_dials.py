"""Dials, the figures that they redraw, and what goes over the wire."""

from base64 import b64decode

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dials import text_of
from nbcore.charts import distributions
from nbcore.charts.base import Palette, axis, figure
from nbcore.evaluation.histograms import histogram
from nbcore.evaluation.problem import Framing, pose
from nbcore.live import faces
from nbcore.live.dial import SLIDER, Chart, Dial, Face, say, stack
from nbcore.live.figures import Plot
from nbcore.live.picture import Event, Node, Viewport, changes, node
from nbcore.tables.reader import table_from_frame
from pages.ui.live.channel import Channel, Request

SCREEN = Viewport(sizes={"chart1": (500, 300)})
LINE = figure([{"type": "scatter", "x": [0, 4], "y": [1, 3]}], xaxis=axis(range=[0, 4]))
FACE = Face(
    "Alpha",
    (0, 1, 10, 100, 1000),
    lambda v: stack(SLIDER, Chart(LINE, "", range(5)), say(f"at {v}")),
)


def at_stop(kind, place):
    return Event(kind=kind, name="chart1", x=Plot(LINE, (500, 300), 16).x(place))


def test_a_drag_moves_the_picture_and_only_the_release_is_to_be_saved():
    dial = Dial(FACE, 1)
    dial.picture(SCREEN)
    dial.handle(at_stop("press", 2.4), SCREEN)
    assert "at 10" in text_of(dial.picture(SCREEN))
    dial.follow(FACE, 1)  # the page runs again meanwhile
    dial.picture(Viewport())
    dial.handle(at_stop("drag", 2.6), SCREEN)
    assert (dial.value, dial.is_unsaved) == (100, False)
    dial.handle(at_stop("release", 9), SCREEN)
    assert (dial.value, dial.is_unsaved) == (1000, True)
    dial.follow(FACE, 0)  # Undo, or another control
    assert (dial.value, dial.is_unsaved) == (0, False)


def test_a_finger_that_only_scrolls_changes_nothing():
    dial = Dial(FACE, 1)
    dial.picture(SCREEN)
    for kind in "press", "cancel":
        dial.handle(at_stop(kind, 3), SCREEN)
    assert (dial.value, dial.is_unsaved) == (1, False)


def test_a_repeated_request_is_applied_once_and_a_resting_channel_holds_nothing():
    channel = Channel()
    channel.live = dial = Dial(FACE, 1)
    events = [Event(kind="choose", name="value", value="3")]
    request = Request(token=channel.token, batch="a", events=events, screen=SCREEN)
    assert channel.answer(request)[1] == {"again": False, "save": True}
    dial.follow(FACE, 10)
    channel.answer(request)
    assert dial.value == 10
    channel.rest(channel.runs)
    assert channel.answer(request) is None


def test_a_figure_is_redrawn_to_scale_with_its_text_as_text():
    shares = pd.DataFrame([[0.2, 0.8], [0.6, 0.4]], columns=["<b>a</b>", "$1 & up"])
    chart = distributions.chances("%{x}", shares, None, Palette(("<i>", "no"), (0, 1)), [0, 1])
    plot = Plot(chart, (600, 300), 16)
    shapes = plot.canvas.shapes
    assert {"<b>a</b>", "$1 & up", "%{x}", "80%"} <= {shape.get("text") for shape in shapes}
    assert text_of(plot.legend()) == "<i> no"
    heights = np.array([shape["place"][3] for shape in shapes if shape["shape"] == "box"])
    assert heights / heights.max() == pytest.approx(np.array([0.2, 0.8, 0.6, 0.4]) / 0.8)
    line = Plot(LINE, (500, 300), 16)
    ends = np.frombuffer(
        b64decode(next(s for s in line.canvas.shapes if s.get("width") == 2)["points"]), "<f4"
    )
    assert ends == pytest.approx([line.box.left, line.y(1), line.box.right, line.y(3)])


@pytest.mark.parametrize(
    "make",
    [
        lambda r: r.normal(5, 1, 400).round(1),
        lambda r: r.lognormal(3, 2, 400),
        lambda r: r.normal(1.7e9, 20, 400).round(),
        lambda r: r.normal(0, 1e-7, 400),
    ],
)
def test_a_columns_stops_are_round_and_cover_its_chart(make):
    frame = pd.DataFrame({"x": make(np.random.default_rng(0)), "kind": ["a", "b"] * 200})
    data = histogram(pose(table_from_frame(frame, ""), Framing("kind")), "x")
    stops, ends = faces.stops_along(data), data.stretch.place(data.edges[[0, -1]])
    places = np.r_[ends[0], data.stretch.place(np.array(stops)), ends[1]]
    assert np.diff(places).min() >= 0
    assert np.diff(places).max() < np.ptp(ends) / 25
    assert len(stops) <= 200
    assert data.stretch.scale or np.diff(stops) == pytest.approx(
        stops[1] - stops[0], rel=1e-6, abs=0
    )


TREES = st.recursive(
    st.sampled_from("ab"),
    lambda inner: st.builds(
        lambda tag, kids: node(tag, "", *kids), st.sampled_from("pq"), st.lists(inner, max_size=3)
    ),
    max_leaves=8,
)


def patched(shown, sent):
    """Do as the browser does."""
    if not isinstance(sent, Node):
        return shown if sent is None else sent
    old = [*(shown.children if getattr(shown, "tag", "") == sent.tag else ()), None, None, None]
    return sent._replace(children=tuple(map(patched, old, sent.children)))


@settings(max_examples=100, derandomize=True)
@given(TREES, TREES)
def test_the_changes_turn_the_old_picture_into_the_new(old, new):
    assert patched(old, changes(old, new)) == new
    assert changes(new, new) is None
