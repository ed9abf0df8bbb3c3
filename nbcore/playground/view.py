"""The whole Playground as one live picture."""

import numpy as np

from nbcore.errors import InputError
from nbcore.live.picture import Event, Node, Viewport, node
from nbcore.playground import controls, panels, stage
from nbcore.playground.board import ERASE, MOVE, PAINT, PROBE, SHORTCUTS, STAGE, STAGE_KEYS, Board
from nbcore.playground.drawing import MOST_POINTS
from nbcore.playground.fit import BELLS, DrawnModel
from nbcore.playground.link import DrawingLink
from nbcore.playground.scenes import SCENES
from nbcore.playground.wording import about_pulled
from nbcore.wording import listing

_HINTS = {
    PAINT: "Press and drag to paint.",
    MOVE: "Drag a point, or a whole class by its cross.",
    ERASE: "Press and drag to erase.",
    PROBE: "Press anywhere to see the calculation there.",
}
_KEYS = (
    "Arrows move the probe. Enter uses the tool there; Space holds it down. "
    "1–4: class. M, E, R: tool. B: next bell."
)


class Playground:
    def __init__(self, board: Board, link: DrawingLink) -> None:
        self.board, self.link = board, link  # the link is what the page last kept
        self._saved = board.setup, board.with_rivals

    @property
    def is_behind(self) -> bool:
        return self.board.is_behind

    @property
    def is_unsaved(self) -> bool:
        return not self.board.is_held and self._saved != (self.board.setup, self.board.with_rivals)

    def save(self) -> DrawingLink:
        self._saved = self.board.setup, self.board.with_rivals
        self.link = DrawingLink.of(*self._saved)
        return self.link

    def handle(self, event: Event, screen: Viewport) -> None:
        self.board.handle(event, screen)

    def picture(self, screen: Viewport) -> Node:
        board, drawing = self.board, self.board.setup.drawing
        wrong, at = np.zeros(len(drawing.labels), bool), None
        try:
            if fits := board.fits():
                wrong = fits[0].picks(drawing.values) != drawing.labels
                at = fits[0].working(*board.probe_values)
            waiting = "Training…" if board.is_behind else "Paint two classes to see a border."
        except InputError as error:
            fits, waiting = None, str(error)
        canvas = stage.draw(board, board.layout(screen), fits, wrong, at)
        if STAGE not in screen.sizes:
            canvas.shapes.clear()
        sizes = np.bincount(drawing.labels)
        contents = listing([f"{sizes[c]} of {drawing.sheet.classes[c]}" for c in drawing.present])
        surface = canvas.node(
            f"draggable sheet {board.tool.lower()}",
            data_name=STAGE,
            data_keys=" ".join(STAGE_KEYS),
            tabindex=0,
            role="application",
            aria_label=f"Drawing of {drawing.sheet.y.name} against {drawing.sheet.x.name}. "
            f"Points: {contents or 'none'}.",
            aria_describedby="keys results",
        )
        is_split = fits is not None and len(drawing.present) > 1
        results = node(
            "div",
            "results behind" if fits and fits[0].setup != board.setup else "results",
            panels.score(drawing, wrong) if is_split else node("p", "card", waiting),
            panels.working(board, fits[0], at) if fits and at else None,
            id="results",
            aria_live="polite",
        )
        keys = node("p", "note keys", _KEYS, id="keys")
        return node(
            "div",
            "playground",
            controls.scenes(board.setup.scene),
            node(
                "div",
                "middle",
                self._lead(fits),
                controls.toolbar(board),
                surface,
                self._hint(),
                keys,
            ),
            controls.model(board, fits[0] if fits else None),
            node("div", "side", results, panels.rivals(board, is_split)),
            data_keys=" ".join(SHORTCUTS),
        )

    def _lead(self, fits: tuple[DrawnModel, DrawnModel] | None) -> Node:
        setup = self.board.setup
        if fits and fits[0] is not fits[1]:
            sentence = about_pulled(fits[1].log_likelihood - fits[0].log_likelihood)
            refit = controls.button("refit", "Fit them again", look="link")
            return node("p", "challenge", node("span", "", sentence, " ", refit), role="status")
        if setup.scene:
            return node("p", "challenge", node("span", "", SCENES[setup.scene].challenge))
        has_levels = any(axis.levels for axis in setup.drawing.sheet.axes)
        sentence = "Where do the bells miss the histograms, and does the border suffer there?"
        if has_levels:
            sentence = "A category's levels stand in a row here, scattered, and count as numbers."
        return node("p", "challenge", node("span", "", sentence))

    def _hint(self) -> Node:
        board = self.board
        hint = _HINTS[board.tool]
        if len(board.setup.drawing.labels) == MOST_POINTS and board.tool == PAINT:
            hint = f"The sheet is full, at {MOST_POINTS:,} points. Erase some to paint more."
        hint += " Drag the round probe." * (board.tool != PROBE)
        hint += " Pull a bell by its top or its flank." * (board.setup.variant == BELLS)
        return node("p", "note hint", hint)
