"""What has been computed from one file's content, for everyone who has that content."""

import math
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from typing import TypeVar

from pages.ui import jobs

Result = TypeVar("Result")
MOST_ROOM = 8  # a class of students tries more settings at once than one analyst

of_this_job: ContextVar["Results | None"] = ContextVar("results", default=None)


class Results:
    def __init__(self, room: int = 1) -> None:
        self.room = room  # how many visitors' latest results are kept
        self.last_run = 0.0  # when a page last began on them
        self._shelves: dict[Hashable, OrderedDict[Hashable, jobs.Task]] = {}
        self._lock = threading.Lock()

    def get(
        self, name: Hashable, key: Hashable, entries: int, doing: str, work: Callable[[], Result]
    ) -> Result:
        """Return a kept result, or wait for the one task that computes it."""

        def find() -> jobs.Task:
            with self._lock:
                shelf = self._shelves.setdefault(name, OrderedDict())
                if key not in shelf or shelf[key].is_spoiled:
                    shelf[key] = jobs.Task(doing, self.serving(work))
                shelf.move_to_end(key)
                shelf[key].used = time.monotonic()
                while len(shelf) > entries * self.room:
                    shelf.popitem(last=False)
                return shelf[key]

        return jobs.result_of(find)

    def serving(self, work: Callable[[], Result]) -> Callable[[], Result]:
        """Let work that runs outside a page find these results."""

        def served() -> Result:
            token = of_this_job.set(self)
            try:
                return work()
            finally:
                of_this_job.reset(token)

        return served

    def clear(self, used_before: float = math.inf) -> bool:
        """Drop the results, or the older ones, and return whether there were any."""
        with self._lock:
            old = [
                (shelf, key)
                for shelf in self._shelves.values()
                for key, task in shelf.items()
                if task.used < used_before
            ]
            for shelf, key in old:
                del shelf[key]
        return bool(old)
