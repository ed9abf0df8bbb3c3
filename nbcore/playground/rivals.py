"""Naive Bayes beside the other models, each tested on points that it did not learn from."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from nbcore.arrays import Floats
from nbcore.comparison.rivals import KNN, LOGISTIC, TREE, Rival, Trained
from nbcore.encoding.encoder import Encoded
from nbcore.evaluation.sampling import Cases
from nbcore.live.canvas import Box, Canvas
from nbcore.live.picture import Node, node
from nbcore.playground import regions
from nbcore.playground.drawing import Drawing
from nbcore.playground.fit import DrawnModel, Setup, grid
from nbcore.splits import Dependence
from nbcore.wording import percent

RIVALS = Rival(LOGISTIC, 1), Rival(TREE, 5), Rival(KNN, 5)
_GRID, _TILE = (60, 36), Box(0, 0, 160, 84)
Train = Callable[[Drawing], Callable[[Floats], Floats]]  # gives a model's log_proba


def contest(setup: Setup, with_scores: bool) -> Node:
    """Return each model's small map and its score."""

    def naive_bayes(seen: Drawing) -> Callable[[Floats], Floats]:
        return DrawnModel(replace(setup, drawing=seen)).log_proba

    ours = "Auto" if setup.variant == "auto" else "Naive Bayes"  # with pairs, it is not naive
    models = {ours: naive_bayes} | {r.name: partial(_trained, r) for r in RIVALS}
    tiles = (_tile(name, train, setup.drawing, with_scores) for name, train in models.items())
    return node("div", "tiles", *tiles)


def _trained(rival: Rival, seen: Drawing) -> Callable[[Floats], Floats]:
    labels = np.searchsorted(seen.present, seen.labels)
    cases = Cases(np.arange(len(labels)), labels, Dependence())
    trained = Trained(rival, Encoded.of_numbers(seen.values), cases, len(seen.present))
    return lambda values: trained.log_proba(Encoded.of_numbers(values))


def _unseen_accuracy(train: Train, drawing: Drawing) -> float:
    right = 0
    for split in Dependence().splits(drawing.labels):
        seen = replace(
            drawing, cells=drawing.cells[split.train], labels=drawing.labels[split.train]
        )
        picks = train(seen)(drawing.values[split.test]).argmax(axis=1)
        right += int((seen.present[picks] == drawing.labels[split.test]).sum())
    return right / len(drawing.labels)


def _tile(name: str, train: Train, drawing: Drawing, with_score: bool) -> Node:
    canvas = Canvas(_TILE.right, _TILE.bottom)
    plane = train(drawing)(grid(drawing.sheet, *_GRID)).T.reshape(-1, *_GRID[::-1])
    regions.shade(canvas, _TILE, plane, drawing.present, 1.2, smooth=True)
    regions.small_dots(canvas, drawing, 1.4)
    score = percent(_unseen_accuracy(train, drawing), 1) if with_score else "…"
    caption = node("p", "", node("span", "", name), " ", node("b", "", score))
    return node("div", "", canvas.node(aria_hidden="true"), caption)
