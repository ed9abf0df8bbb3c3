"""The Playground's numbers, tools and links, with no browser."""

import time
from base64 import urlsafe_b64encode
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic_core import to_json
from scipy.stats import norm
from sklearn.naive_bayes import GaussianNB

from dials import text_of
from nbcore import NaiveBayes
from nbcore.errors import InputError
from nbcore.evaluation.problem import Framing, pose
from nbcore.live.picture import Event, Viewport
from nbcore.playground import regions, scenes, strips
from nbcore.playground.board import PRIORS, SHORTCUTS, STAGE, STAGE_KEYS, Board
from nbcore.playground.drawing import MOST_POINTS, Drawing
from nbcore.playground.fit import VARIANTS, DrawnModel, Pull, Setup
from nbcore.playground.link import DrawingLink
from nbcore.playground.scenes import SCENES
from nbcore.playground.view import Playground
from nbcore.tables.reader import table_from_frame

SCREEN = Viewport(sizes={STAGE: (700, 500)})


def opened(scene="clouds", **more):
    return Playground(Board(DrawingLink(scene=scene, **more).setup(())), DrawingLink())


def choose(playground, name, value=""):
    playground.handle(Event(kind="choose", name=name, value=str(value)), SCREEN)


def keys(playground, *pressed):
    for key in pressed:
        playground.handle(Event(kind="key", name=STAGE, value=key), SCREEN)


def stroke(playground, *pixels):
    kinds = ["press", *["drag"] * (len(pixels) - 1), "release"]
    for kind, (x, y) in zip(kinds, [*pixels, pixels[-1]], strict=True):
        playground.handle(Event(kind=kind, name=STAGE, x=x, y=y), SCREEN)


def pixel(playground, x, y):
    return playground.board.layout(SCREEN).pixels(np.array([x, y]))


def words(playground):
    while (text := text_of(playground.picture(SCREEN))) and playground.is_behind:
        time.sleep(0.005)
    return text


def right(setup):
    return np.mean(DrawnModel(setup).picks(setup.drawing.values) == setup.drawing.labels)


@pytest.mark.parametrize("scene", SCENES)
def test_the_probe_is_prior_times_height_times_height(scene):
    drawing = SCENES[scene].drawing
    at, peer = (
        DrawnModel(Setup(drawing)).working(7.3, 4.1),
        GaussianNB().fit(drawing.values, drawing.labels),
    )
    heights = norm.pdf([7.3, 4.1], peer.theta_, np.sqrt(peer.var_))
    assert np.exp(at.heights.T) == pytest.approx(heights, rel=1e-5)
    assert np.exp(at.score) == pytest.approx(peer.class_prior_ * heights.prod(axis=1), rel=1e-5)
    assert at.chance == pytest.approx(peer.predict_proba([[7.3, 4.1]])[0], abs=1e-6)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_drawing_as_a_table_gives_the_same_chances(variant):
    drawing = SCENES["spreads"].drawing
    table, at = (
        drawing.table(),
        DrawnModel(Setup(drawing, variant=variant, alpha=2.0)).working(7.3, 4.1),
    )
    model = NaiveBayes(variant, alpha=2.0, binarize="auto").fit(table[["x", "y"]], table["Class"])
    assert at.chance == pytest.approx(
        model.predict_proba(pd.DataFrame({"x": [7.3], "y": [4.1]}))[0]
    )
    product = np.exp(at.prior + at.heights.sum(axis=0) + at.together)
    assert at.chance == pytest.approx(product / product.sum())


def test_the_border_lies_where_the_classes_are_equally_likely():
    fit = DrawnModel(Setup(SCENES["rings"].drawing))
    across, down = regions.border(fit.plane, fit.plane.argmax(axis=0), smooth=True)
    x, y = across[:, 0] * 15 / 89, 10 - down[:, 0] * 10 / 59
    assert len(x) > 100
    assert [fit.working(*place).chance[0] for place in zip(x, y, strict=True)] == pytest.approx(
        [0.5] * len(x), abs=0.01
    )


def test_the_scenes_pose_the_challenges_that_they_claim():
    assert right(Setup(SCENES["rings"].drawing)) > 0.97
    assert right(Setup(SCENES["chequerboard"].drawing)) < 0.65
    assert right(Setup(SCENES["chequerboard"].drawing, variant="auto")) > 0.9
    rare = SCENES["rare"].drawing
    found = [
        (DrawnModel(Setup(rare, prior=p)).picks(rare.values[:12]) == 0).sum()
        for p in (None, (0, 0.9))
    ]
    assert found[0] < 4
    assert found[1] == 12


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 1), st.integers(0, 1), st.floats(0, 10), st.floats(0.1, 10))
def test_a_pulled_bell_is_as_set_and_never_fits_better(label, axis, mean, spread):
    fitted = DrawnModel(Setup(SCENES["ten"].drawing))
    pulled = DrawnModel(replace(fitted.setup, pulls=(Pull(label, axis, mean, spread),)))
    along, curves = pulled.curves[axis]
    assert curves[label] == pytest.approx(norm.pdf(along, mean, spread), abs=1e-4)
    assert pulled.log_likelihood <= fitted.log_likelihood + 1e-6


def test_a_bell_is_pulled_by_its_top_and_fitted_again():
    playground = opened()
    board = playground.board
    top = strips.Strip(board.layout(SCREEN), 0, board.setup.drawing, *board.fits()).handles()[0]
    stroke(playground, top[2:], (pixel(playground, 7.2, 0)[0], top.y))
    assert board.setup.pulls[0] == pytest.approx((0, 0, 7.2, 1.5), abs=0.01)
    # 70 points, each 2 / 1.5 standard deviations off: 70 × (4/3)² / 2 = 62.2, or 27.0 powers of ten
    assert "about 10²⁷ times less likely" in words(playground)
    choose(playground, "refit")
    assert not board.setup.pulls


def test_a_fast_stroke_paints_as_many_points_as_a_slow_one_and_is_one_undo():
    fast, slow = opened("ten"), opened("ten")
    stroke(fast, (100, 200), (400, 200))
    stroke(slow, *((x, 200) for x in range(100, 401, 2)))
    assert len(fast.board.setup.drawing.labels) == len(slow.board.setup.drawing.labels) == 44
    choose(slow, "undo")
    assert slow.board.setup.drawing is SCENES["ten"].drawing
    choose(slow, "redo")
    assert len(slow.board.setup.drawing.labels) == 44
    choose(slow, "reset")
    assert slow.board.setup == DrawingLink(scene="ten").setup(())


def test_moving_and_erasing_touch_only_what_is_under_the_hand():
    playground, before = opened("outlier"), SCENES["outlier"].drawing.values
    choose(playground, "tool", 1)
    stroke(playground, pixel(playground, 14, 9.2), pixel(playground, 12, 8))
    after = playground.board.setup.drawing.values
    assert after[(after != before).any(axis=1)].tolist() == [[12, 8]]
    choose(playground, "tool", 2)
    stroke(playground, pixel(playground, 9, 8), pixel(playground, 15, 8))
    assert playground.board.setup.drawing.values.tolist() == np.delete(before, 24, 0).tolist()


def test_the_keyboard_paints_moves_and_pulls():
    playground = opened("ten")
    keys(playground, "Digit3", "shift+ArrowUp", "Enter")
    assert playground.board.setup.drawing.table().iloc[-1].tolist() == [8.4, 4.6, "C"]
    keys(playground, "KeyM", "Space", "shift+ArrowRight", "Space")
    assert playground.board.setup.drawing.table().iloc[-1].tolist() == [9.9, 4.6, "C"]
    keys(playground, "KeyB", "shift+ArrowRight", "Escape")
    assert playground.board.setup.pulls[0] == pytest.approx((0, 0, 6.5, 1.3), abs=0.01)


def test_the_sheet_says_when_it_is_full():
    playground = opened()
    stroke(playground, *[(60, 200), (560, 400)] * 12)
    assert len(playground.board.setup.drawing.labels) == MOST_POINTS
    assert "The sheet is full" in words(playground)


def test_rivals_are_scored_on_points_left_out():
    playground = opened("correlated")
    choose(playground, "rivals")
    scores = words(playground).split("Rivals on the same points")[1].split("%")[:4]
    ours, logistic = (float(text.split()[-1]) for text in scores[:2])
    assert logistic > 95 > 80 > ours


EVENTS = st.one_of(
    st.builds(
        Event,
        kind=st.sampled_from(["press", "drag", "release", "cancel"]),
        name=st.just(STAGE),
        x=st.floats(-50, 800),
        y=st.floats(-50, 600),
    ),
    st.builds(
        Event,
        kind=st.just("key"),
        name=st.just(STAGE),
        value=st.sampled_from([*STAGE_KEYS, *SHORTCUTS, "?"]),
    ),
    st.builds(
        Event,
        kind=st.sampled_from(["choose", "slide"]),
        name=st.sampled_from(
            ["scene", "tool", "class", "variant", "alpha", "prior", "undo", "redo", "clear", "?"]
        ),
        value=st.sampled_from(["0", "1", "2", "3", "999", "-1", "²", ""]),
    ),
)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(EVENTS, max_size=14), st.sampled_from([(700, 500), (1, 1)]))
def test_any_events_leave_a_picture_and_a_link_that_gives_it_back(events, size):
    playground, screen = opened("ten"), Viewport(sizes={STAGE: size})
    for event in events:
        playground.handle(event, screen)
        assert b'"shapes"' in to_json(playground.picture(screen))
    values = {
        name: value for name, value in playground.save().values().items() if value is not None
    }
    again, setup = DrawingLink.model_validate(values).setup(()), playground.board.setup
    assert again.drawing.table().equals(setup.drawing.table())
    assert replace(again, drawing=setup.drawing, pulls=setup.pulls) == setup


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_first_points_on_an_empty_sheet_have_a_picture(variant):
    playground = opened(variant=variant, alpha=0.0, prior=(0, PRIORS[0]))
    choose(playground, "clear")
    for label, place in (0, (100, 200)), (0, (100, 200)), (3, (300, 400)), (3, (500, 200)):
        assert "nan" not in words(playground)
        choose(playground, "class", label)
        stroke(playground, place)
    assert "of these 4 points are right" in words(playground)


def problem_of(**columns):
    return pose(table_from_frame(pd.DataFrame(columns), "test"), Framing("kind"))


def test_two_columns_keep_their_values_and_an_upload_stays_out_of_the_link():
    size, town = np.arange(40) / 10 + 2000, ["Leeds", "York", "York", None] * 10
    problem = problem_of(size=size, town=town, kind=["<b>", "A"] * 20)
    drawing = scenes.from_columns(problem, "size", "town", upload="key")
    assert drawing.values[:, 0].tolist() == size[np.arange(40) % 4 != 3].tolist()
    assert drawing.sheet.y.levels == ("Leeds", "York")
    assert sorted(drawing.sheet.classes) == ["<b>", "A", "B", "C"]
    link = DrawingLink.of(Setup(drawing), rivals=False)
    assert [name for name, value in link.values().items() if value] == ["_drawing"]
    assert link.setup(["key"]).drawing.table().equals(drawing.table())
    with pytest.raises(InputError, match="is gone"):
        link.setup([])


@pytest.mark.parametrize("scale", [1e-30, 1e-3, 1e9, 1e40])
def test_columns_of_any_size_can_be_drawn(scale):
    x = np.random.default_rng(0).normal(5, 1, 50) * scale
    drawing = scenes.from_columns(problem_of(x=x, y=-x[::-1], kind=["a", "b"] * 25), "x", "y")
    assert drawing.values[:, 0] == pytest.approx(x, rel=2e-3, abs=0)
    assert "of these 50 points" in words(Playground(Board(Setup(drawing)), DrawingLink()))


def packed(sheet, points):
    return ".".join(urlsafe_b64encode(part).decode().rstrip("=") for part in (sheet, points))


@pytest.mark.parametrize(
    "text",
    [
        "nonsense",
        "é.é",
        SCENES["ten"].drawing.packed()[:-1],
        packed(b"{}", b"\xff\xff\xff"),
        packed(b"{}", b"\0\0\0" * (MOST_POINTS + 1)),
        packed(b'{"x":{"name":"x","step":0}}', b""),
        packed(b'{"x":{"name":"y"}}', b""),
    ],
    ids=range(7),
)
def test_a_damaged_link_is_refused(text):
    with pytest.raises(InputError, match="damaged"):
        Drawing.unpacked(text)


def test_counts_can_be_drawn_on_a_sheet_that_reaches_below_zero():
    problem = problem_of(x=np.arange(40) * 1.5, y=np.arange(40)[::-1] * 0.5, kind=["a", "b"] * 20)
    setup = Setup(scenes.from_columns(problem, "x", "y"), variant="multinomial")
    playground = Playground(Board(setup, with_rivals=True), DrawingLink())
    assert "Scored on points left out" in words(playground)
    stroke(playground, pixel(playground, -3, 5))
    assert "cannot be a count" in words(playground)
    choose(playground, "undo")
    assert "of these 40 points" in words(playground)
