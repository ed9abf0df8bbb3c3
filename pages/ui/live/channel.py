"""One visitor's live picture, and the unguessable token by which their browser reaches it."""

import secrets
import threading
from typing import Annotated, Any
from weakref import WeakValueDictionary

from pydantic import BaseModel, Field

from nbcore.errors import InputError
from nbcore.live.picture import MOST_EVENTS, Event, Live, Node, Viewport, node

_Name = Annotated[str, Field(max_length=64)]


class Request(BaseModel, frozen=True):
    token: _Name
    batch: _Name  # the same again if a cut connection makes the browser repeat itself
    events: Annotated[list[Event], Field(max_length=MOST_EVENTS)]
    screen: Viewport


class Channel:
    """Its session holds the only lasting reference, so it ends when the visit does."""

    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(24)
        self.lock = threading.RLock()
        self.live: Live | None = None
        self.browser: object | None = None  # its newest connection, the only one answered
        self.runs = 0  # of the page
        self._batch, self._runs_answered = "", 0
        OPEN[self.token] = self

    def answer(self, request: Request) -> tuple[Node, dict[str, Any]] | None:
        """Apply every event and draw once. Return the picture and what the browser should do."""
        with self.lock:
            if (live := self.live) is None:
                return None
            events, self._batch = request.events * (request.batch != self._batch), request.batch
            for event in events:
                live.handle(event, request.screen)
            try:
                picture = live.picture(request.screen)
            except InputError as error:
                picture = node("p", "problem", str(error), role="alert")
            # A page that has run without keeping the change never heard of it, and is told again.
            is_news = bool(request.events) or self._runs_answered != self.runs
            self._runs_answered = self.runs
            return picture, {"again": live.is_behind, "save": is_news and live.is_unsaved}

    def rest(self, runs: int) -> None:
        """Let go of a picture that has left the screen, since it may hold on to an upload."""
        if self.browser is None and runs == self.runs:
            self.live = None


OPEN: WeakValueDictionary[str, Channel] = WeakValueDictionary()
