"""Work that is too slow for every frame. It trails the hand, and the picture does not wait."""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

Result = TypeVar("Result")
# One for all visitors, so that however many wait here, frames keep their share of the processor.
_worker = ThreadPoolExecutor(1, thread_name_prefix="trailing")
_PAUSE = 0.1  # seconds between jobs, in which frames have the interpreter to themselves


class Trailing(Generic[Result]):
    """Runs one job at a time, and skips those that were wished for in between."""

    def __init__(self) -> None:
        self.is_behind, self._next_start = False, 0.0
        self._running: tuple[Hashable, Future[Result]] | None = None
        self._done: tuple[Hashable, Future[Result]] | None = None

    def latest(self, key: Hashable, work: Callable[[], Result]) -> Result | None:
        """Return the newest finished result, and start the work unless that is its own."""
        if self._running and self._running[1].done():
            self._done, self._running = self._running, None
            self._next_start = time.monotonic() + _PAUSE
        self.is_behind = self._done is None or self._done[0] != key
        if self.is_behind and not self._running and time.monotonic() >= self._next_start:
            self._running = key, _worker.submit(work)
        if self._done is None or (self.is_behind and self._done[1].exception()):
            return None
        return self._done[1].result()
