"""The Playground's buttons and sliders. Each reports its name, and the place of its option."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from nbcore.charts.base import COLOURS
from nbcore.evaluation.tuning import ALPHAS, VARIANCE_SMOOTHINGS
from nbcore.live.canvas import Canvas
from nbcore.live.picture import Node, node, slider
from nbcore.model import recipe
from nbcore.playground import regions
from nbcore.playground.board import PAINT, PRIORS, TOOLS, Board
from nbcore.playground.fit import BELLS, VARIANTS, DrawnModel
from nbcore.playground.scenes import SCENES
from nbcore.wording import number, percent

_GLYPHS = "●■◆▲"
_READS = {
    BELLS: "bells",
    "categorical": "ten ranges",
    "bernoulli": "high or low",
    "multinomial": "counts",
    "auto": "curves and pairs",
}


def button(
    name: str, *label: str | Node, look: str = "", on: bool | None = None, **more: object
) -> Node:
    pressed = None if on is None else str(on).lower()
    return node("button", look, *label, data_name=name, aria_pressed=pressed, **more)


@lru_cache(maxsize=256)
def class_name(label: int, name: str) -> Node:
    glyph = node(
        "span", "glyph", _GLYPHS[label], style=f"color:{COLOURS[label]}", aria_hidden="true"
    )
    return node("span", "class", glyph, node("span", "", name), title=name)


@cache
def scenes(chosen: str | None) -> Node:
    tiles = []
    for place, (key, scene) in enumerate(SCENES.items()):
        canvas = Canvas(96, 56)
        regions.small_dots(canvas, scene.drawing, 1.3 if len(scene.drawing.labels) > 100 else 2)
        label = canvas.node(aria_hidden="true"), node("span", "", scene.title)
        tiles.append(button("scene", *label, on=key == chosen, value=place))
    return node("div", "scenes", *tiles, role="group", aria_label="Scenes")


def toolbar(board: Board) -> Node:
    drawing = board.setup.drawing
    possible = bool(board.past), bool(board.future), bool(len(drawing.labels)), True
    return _toolbar(drawing.sheet.classes, board.tool, board.label, possible)


@lru_cache(maxsize=256)
def _toolbar(classes: tuple[str, ...], tool: str, label: int, possible: tuple[bool, ...]) -> Node:
    paints = (
        button(
            "class",
            class_name(c, name),
            on=c == label and tool == PAINT,
            value=c,
            aria_label=f"Paint {name}",
            style=f"--accent:{COLOURS[c]}",
        )
        for c, name in enumerate(classes)
    )
    others = (button("tool", t, on=t == tool, value=TOOLS.index(t)) for t in TOOLS if t != PAINT)
    steps = (
        button(text.lower(), text, aria_disabled=str(not is_possible).lower())
        for text, is_possible in zip(("Undo", "Redo", "Clear", "Reset"), possible, strict=True)
    )
    return node(
        "div",
        "toolbar",
        node("div", "group paints", node("span", "note", PAINT), *paints),
        node("div", "group", *others),
        node("div", "steps", *steps),
    )


def model(board: Board, fit: DrawnModel | None) -> Node:
    setup = board.setup
    if setup.variant == BELLS:
        smoothing = _steps(
            "var_smoothing", "Variance smoothing", VARIANCE_SMOOTHINGS, setup.var_smoothing
        )
        about = "Bells count nothing, so alpha has no part here."
    else:
        smoothing = _steps("alpha", "Alpha", ALPHAS, setup.alpha)
        about = "Imagined points, added to every count."
    parts = [_variants(setup.variant), smoothing, node("p", "note", about)]
    if fit and board.label in fit.classes and len(fit.classes) > 1:
        share = float(fit.model.prior[np.searchsorted(fit.classes, board.label)])
        if setup.prior and setup.prior[0] == board.label:
            share = setup.prior[1]  # Auto's model may still be on its way
        label = f"Prior of {setup.drawing.sheet.classes[board.label]}"
        parts.append(_steps("prior", label, PRIORS, share, percent(share)))
    if setup.prior:
        parts.append(button("own_priors", "Count the priors again", look="link"))
    return node("div", "model", *parts)


@cache
def _variants(chosen: str) -> Node:
    options = (
        node("option", "", f"{recipe.VARIANTS[variant]}: {_READS[variant]}", value=place)
        for place, variant in enumerate(VARIANTS)
    )
    box = node("select", "", *options, data_name="variant", value=VARIANTS.index(chosen))
    return node("label", "", "Variant", box)


def _steps(name: str, label: str, stops: Sequence[float], value: float, text: str = "") -> Node:
    place = min(range(len(stops)), key=lambda i: abs(stops[i] - value))
    return slider(name, label, place, len(stops), text or number(value))
