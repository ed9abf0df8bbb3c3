"""One visitor's Playground: what is on it, what the hand does to it, and the way back."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from nbcore.arrays import Floats
from nbcore.evaluation.tuning import ALPHAS, VARIANCE_SMOOTHINGS
from nbcore.live.picture import Event, Node, Viewport
from nbcore.live.trailing import Trailing
from nbcore.playground import rivals, strips, tools
from nbcore.playground.drawing import MOST_CLASSES, Drawing, Sheet
from nbcore.playground.fit import BELLS, VARIANTS, DrawnModel, Setup
from nbcore.playground.layout import StagePlan
from nbcore.playground.scenes import SCENES

STAGE = "stage"
TOOLS = PAINT, MOVE, ERASE, PROBE = "Paint", "Move", "Erase", "Probe"
PRIORS = tuple(share / 100 for share in range(1, 100))
_ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, 1), "ArrowDown": (0, -1)}
STAGE_KEYS = (*_ARROWS, *(f"shift+{key}" for key in _ARROWS), "Space", "Enter", "KeyB", "Escape")
# Keys that stand for a button, as its name and value.
SHORTCUTS = {
    "ctrl+KeyZ": ("undo", ""),
    "ctrl+shift+KeyZ": ("redo", ""),
    **{f"Digit{c + 1}": ("class", str(c)) for c in range(MOST_CLASSES)},
    **{f"Key{key}": ("tool", str(tool)) for tool, key in enumerate("PMER")},
}
_OPTIONS: dict[str, Sequence[Any]] = {
    "scene": tuple(SCENES),
    "tool": TOOLS,
    "class": range(MOST_CLASSES),
    "variant": VARIANTS,
    "alpha": ALPHAS,
    "var_smoothing": VARIANCE_SMOOTHINGS,
    "prior": PRIORS,
}
_MOST_UNDONE = 100
_PROBE_REACH, _EDGE_REACH = 13, 10  # pixels


@lru_cache(maxsize=256)
def _on_lattice(sheet: Sheet, across: float, up: float) -> Floats:
    cells = np.array([[round(across * sheet.x.steps), round(up * sheet.y.steps)]])
    return sheet.values(cells).ravel()


class Board:
    def __init__(self, setup: Setup, with_rivals: bool = False) -> None:
        self.setup, self.with_rivals = setup, with_rivals
        self.tool, self.label = PAINT, 0
        self.probe = np.array([0.56, 0.36])  # as shares of the axes
        self.past: deque[Setup] = deque(maxlen=_MOST_UNDONE)
        self.future: list[Setup] = []
        self.stroke: tools.Stroke | None = None
        self.bell: tuple[int, int] | None = None  # the class and axis of the one in hand
        self.is_held = self.is_pen_down = False
        self._rested = setup  # as it was when the hand last let go
        self._random = np.random.default_rng(0)
        self._layout = lru_cache(maxsize=1)(StagePlan)
        self._fits: dict[Setup, DrawnModel] = {}
        self._auto: Trailing[DrawnModel] = Trailing()
        self._contest: Trailing[Node] = Trailing()
        self.is_behind = False

    def open(self, drawing: Drawing, scene: str | None = None) -> None:
        """Start from another drawing, under the same variant and smoothing."""
        start = replace(self.setup, prior=None, pulls=())
        self.load(replace(start, drawing=drawing, scene=scene, origin=drawing))

    def load(self, setup: Setup) -> None:
        """Replace everything, as one step of Undo."""
        self.setup = setup
        self._let_go()

    @property
    def uploads(self) -> set[str]:
        """The uploads that its drawings were made from, those behind Undo included."""
        return {setup.drawing.upload for setup in (self.setup, *self.past, *self.future)} - {""}

    def handle(self, event: Event, screen: Viewport) -> None:
        if event.kind == "key" and event.value in SHORTCUTS:
            name, value = SHORTCUTS[event.value]
            self._choose(Event(kind="choose", name=name, value=value))
        elif event.kind in ("slide", "choose"):
            self._choose(event)
        elif event.kind == "key":
            self._key(event.value, self.layout(screen))
        else:
            self._point(event.kind, np.array([event.x, event.y]), self.layout(screen))

    def layout(self, screen: Viewport) -> StagePlan:
        return self._layout(
            self.setup.drawing.sheet, screen.sizes.get(STAGE, (700, 500)), screen.font
        )

    @property
    def probe_values(self) -> Floats:
        """Where the probe stands. It keeps to the lattice, so that its place can be written out."""
        return _on_lattice(self.setup.drawing.sheet, *self.probe)

    def fits(self) -> tuple[DrawnModel, DrawnModel] | None:
        """Return the model, and the same with no bell pulled. Auto may trail the drawing."""
        setup, self.is_behind = self.setup, False
        if len(setup.drawing.present) < (2 if setup.variant == "auto" else 1):
            return None
        if setup.variant == "auto":
            fit = self._auto.latest(setup, lambda: DrawnModel(setup))
            self.is_behind = self._auto.is_behind
            return (fit, fit) if fit and fit.sheet == setup.drawing.sheet else None
        wanted = setup, replace(setup, pulls=())
        self._fits = {s: self._fits.get(s) or DrawnModel(s) for s in set(wanted)}
        return self._fits[wanted[0]], self._fits[wanted[1]]

    def contest(self) -> Node | None:
        """Return the rivals. Their scores take five times as long, so they wait for the release."""
        wish = replace(self.setup, pulls=()), self.setup.drawing is self._rested.drawing
        tiles = self._contest.latest(wish, lambda: rivals.contest(*wish))
        self.is_behind |= self._contest.is_behind
        return tiles

    def _point(self, kind: str, pixel: Floats, layout: StagePlan) -> None:
        if kind == "press":
            self._let_go()
            self._press(pixel, layout)
        if self.is_held and kind != "cancel":
            if self.stroke:
                self.setup = self.stroke.to(self.setup, layout, pixel)
            elif not self.bell:
                box = np.array(layout.box)
                shares = (layout.on_sheet(pixel) - box[:2]) / (box[2:] - box[:2])
                self.probe = np.array([shares[0], 1 - shares[1]])
        if kind in ("release", "cancel"):
            self._let_go()

    def _press(self, pixel: Floats, layout: StagePlan) -> None:
        if (axis := layout.strip_at(*pixel)) is None:
            self.is_held = bool(np.abs(layout.on_sheet(pixel) - pixel).max() < _EDGE_REACH)
            is_on_probe = np.hypot(*(layout.pixels(self.probe_values) - pixel)) < _PROBE_REACH
            self.stroke = None if is_on_probe else self._tool_at(pixel, layout)
        elif self.setup.variant == BELLS and (fits := self.fits()):
            handles = strips.Strip(layout, axis, self.setup.drawing, *fits).handles()
            if handles:
                bell, side, *_ = min(handles, key=lambda h: np.hypot(*(pixel - h[2:])))
                self.is_held, self.bell = True, bell[:2]
                self.stroke = tools.PullBell(bell, side, pixel)

    def _tool_at(self, pixel: Floats, layout: StagePlan) -> tools.Stroke | None:
        if self.tool == PAINT:
            return tools.Paint(self.label, self._random)
        if self.tool == MOVE:
            return tools.Move(self.setup, layout, pixel)
        return tools.Erase(pixel) if self.tool == ERASE else None

    def _key(self, key: str, layout: StagePlan) -> None:
        """The probe is the keyboard's pointer: Enter clicks there, and Space holds the button."""
        bells = {b[:2]: b for axis in (0, 1) for b in strips.bells(self.setup, axis)}
        if way := _ARROWS.get(key.removeprefix("shift+")):
            step = np.array(way) * (0.1 if key.startswith("shift+") else 0.02)
            if self.bell in bells:
                bell = bells[self.bell]
                span = np.ptp(self.setup.drawing.sheet.axes[bell.axis].ends)
                slide, widen = span * step[bell.axis], span * step[1 - bell.axis] / 2
                self.setup = tools.pulled(self.setup, bell, slide, widen)
                self._rest()
            else:
                self.probe = (self.probe + step).clip(0, 1)
        elif key == "KeyB":
            later = [*bells, None][[None, *bells].index(self.bell if self.bell in bells else None)]
            self._let_go()
            self.bell = later
        elif key in ("Space", "Enter") and not self.is_pen_down:
            self._let_go()
            self.stroke = self._tool_at(layout.pixels(self.probe_values), layout)
            self.is_pen_down = self.stroke is not None
        else:
            self._let_go()
        if self.is_pen_down and self.stroke:
            self.setup = self.stroke.to(self.setup, layout, layout.pixels(self.probe_values))
            if key == "Enter":
                self._let_go()

    def _choose(self, event: Event) -> None:
        setup, name = self.setup, event.name
        options = _OPTIONS.get(name, ())
        if event.kind == "choose":
            self._let_go(rest=False)
        if (place := event.pick(len(options))) is None:
            self._command(name)
        elif name == "scene":
            self.open(SCENES[options[place]].drawing, options[place])
        elif name == "tool":
            self.tool = TOOLS[place]
        elif name == "class":
            self.tool, self.label = PAINT, place
        elif name == "prior":
            self.setup = replace(setup, prior=(self.label, PRIORS[place]))
        else:
            self.setup = replace(
                setup, **{name: options[place]}, pulls=setup.pulls * (name != "variant")
            )
        self.is_held = event.kind == "slide"
        if not self.is_held:
            self._rest()

    def _command(self, name: str) -> None:
        self._rest()
        setup, drawing = self.setup, self.setup.drawing
        if name == "undo" and self.past:
            self.future.append(setup)
            self.setup = self._rested = self.past.pop()
        elif name == "redo" and self.future:
            self.past.append(setup)
            self.setup = self._rested = self.future.pop()
        elif name == "reset":
            self.setup = Setup(setup.origin or drawing, setup.scene, setup.origin)
        elif name == "clear":
            empty = drawing.without(drawing.labels >= 0)
            self.setup = replace(setup, drawing=empty, prior=None, pulls=())
        elif name == "refit":
            self.setup = replace(setup, pulls=())
        elif name == "own_priors":
            self.setup = replace(setup, prior=None)
        elif name == "rivals":
            self.with_rivals = not self.with_rivals

    def _let_go(self, rest: bool = True) -> None:
        self.stroke = self.bell = None
        self.is_held = self.is_pen_down = False
        if rest:
            self._rest()

    def _rest(self) -> None:
        """Make all that has changed since the last rest one step of Undo."""
        if self.setup != self._rested:
            self.past.append(self._rested)
            self.future.clear()
            self._rested = self.setup
