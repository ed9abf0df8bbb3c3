"""The visitor's Playground, kept in step with their settings and the address bar."""

import streamlit as st
from pydantic import ValidationError

from nbcore.errors import InputError
from nbcore.playground import link
from nbcore.playground.board import Board
from nbcore.playground.drawing import Drawing
from nbcore.playground.fit import Setup
from nbcore.playground.link import DrawingLink
from nbcore.playground.view import Playground
from pages.ui import memory, show, sources
from pages.ui.live import component

_KEY = "playground"


def current() -> Playground:
    """Return the Playground as it was left, unless its settings have changed elsewhere."""
    kept, uploads = _kept_link(), sources.titles()
    playground: Playground | None = st.session_state.get(_KEY)
    if playground is None or not playground.board.uploads <= {*uploads}:
        playground = st.session_state[_KEY] = Playground(Board(_setup(kept), kept.rivals), kept)
    elif playground.link != kept:  # in another tab, so Undo must bring this one's work back
        playground.board.load(_setup(kept))
        playground.board.with_rivals = kept.rivals
        _save(playground)
    return playground


def draw(playground: Playground) -> None:
    component.show(_KEY, lambda _: playground, _save)


def open_drawing(drawing: Drawing) -> None:
    playground = current()
    playground.board.open(drawing)
    _save(playground)


def _save(playground: Playground) -> None:
    memory.remember_all(playground.save().values())


def _setup(kept: DrawingLink) -> Setup:
    try:
        return kept.setup(sources.titles())
    except InputError as error:
        show.error(error)
        return DrawingLink().setup(())


def _kept_link() -> DrawingLink:
    values = {name: memory.recall(name, None, lambda _: True) for name in link.NAMES}
    values = {name: value for name, value in values.items() if value is not None}
    try:
        return DrawingLink.model_validate(values)
    except ValidationError as error:
        for name in {str(fault["loc"][0]) for fault in error.errors()}:
            memory.reject(name)
            del values[name]
        return DrawingLink.model_validate(values)
