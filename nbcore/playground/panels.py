"""What stands beside the canvas: the score, the probe's calculation and the rivals."""

import numpy as np

from nbcore.arrays import Flags
from nbcore.charts.base import COLOURS
from nbcore.live.picture import Node, meter, node
from nbcore.playground.board import Board
from nbcore.playground.controls import button, class_name
from nbcore.playground.drawing import Drawing
from nbcore.playground.fit import BELLS, DrawnModel, Working
from nbcore.playground.wording import factor
from nbcore.wording import counted, number, percent

_FEWEST_TO_TEST = 2  # points in each of two classes
_HEIGHTS = {BELLS: "height", "categorical": "share", "bernoulli": "share"}


def score(drawing: Drawing, wrong: Flags) -> Node:
    total, right = len(wrong), int((~wrong).sum())
    sizes, found = np.bincount(drawing.labels), np.bincount(drawing.labels, ~wrong)
    bars = (
        meter(
            class_name(c, drawing.sheet.classes[c]),
            COLOURS[c],
            found[c] / sizes[c],
            f"{found[c]:.0f} of {sizes[c]}",
        )
        for c in drawing.present.tolist()
    )
    lead = f"of these {counted(total, 'point')} are right. Rings mark the rest."
    headline = node("p", "headline", node("b", "figure", percent(right / total, 1)), " ", lead)
    return node("div", "card score", headline, node("div", "meters", *bars))


def working(board: Board, fit: DrawnModel, at: Working) -> Node:
    def row(label: str, cells: list[str], look: str = "") -> Node:
        head = node("th", "", label, scope="row")
        return node("tr", look, head, *(node("td", "", cell) for cell in cells))

    sheet, height = fit.sheet, _HEIGHTS.get(fit.setup.variant, "factor")
    rows = [row("prior", list(map(factor, at.prior)))]
    for name, heights in zip(("top", "side"), at.heights, strict=True):
        rows.append(row(f"× {name} {height}", list(map(factor, heights))))
    if fit.setup.variant == "auto" and np.abs(at.together).max() > 1e-6:
        rows.append(row("× pair", list(map(factor, at.together))))
    rows.append(row("= score", list(map(factor, at.score)), "sum"))
    chances = [percent(p, 1).replace("under ", "<").replace("over ", ">") for p in at.chance]
    rows.append(row("chance", chances, "answer"))
    names = (node("th", "", class_name(c, sheet.classes[c])) for c in fit.classes.tolist())
    head = node("thead", "", node("tr", "", node("td"), *names))
    place = ", ".join(
        f"{axis.name} = {number(value, 13)}"
        for axis, value in zip(sheet.axes, board.probe_values, strict=True)
    )
    vetoed = None if np.isfinite(at.score).any() else "Every score is 0, so the priors decide."
    return node(
        "div",
        "card working",
        node("p", "", node("b", "", "The probe"), " ", node("span", "note", f"at {place}")),
        node("table", f"of-{len(fit.classes)}", head, node("tbody", "", *rows)),
        vetoed and node("p", "note", vetoed),
    )


def rivals(board: Board, is_modelled: bool) -> Node:
    switch = button("rivals", "Rivals on the same points", look="switch", on=board.with_rivals)
    if not board.with_rivals:
        return node("div", "rivals", switch)
    sizes = np.bincount(board.setup.drawing.labels)
    if not is_modelled or np.count_nonzero(sizes >= _FEWEST_TO_TEST) < 2:
        lack = "They need two classes, with two points or more in each."
        return node("div", "rivals", switch, node("p", "note", lack))
    tiles = board.contest()
    about = "Scored on points left out of training." if tiles else "Training…"
    return node("div", "rivals", switch, tiles, node("p", "note", about))
