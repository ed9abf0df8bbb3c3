"""One memory budget for the whole server. Past it, idle work goes first, and then new work."""

import ctypes
import gc
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path

import psutil

from nbcore.cli import MEMORY
from nbcore.errors import InputError
from pages.ui import contents, jobs, workspace

IDLE_SECONDS = 15  # off every screen; a reload takes less
_SECONDS_RESULTS_WAIT = 15 * 60
_SECONDS_ALWAYS_ALLOWED = 1  # quick work needs little, and must go on however full the server is
_SMALL_FILE = 2**20
_lock = threading.RLock()
_promised: list[int] = []  # to the files that are being read


@cache
def limit() -> int:
    """Return the budget in bytes: as given, or else half of what the machine or container has."""
    if given := os.environ.get(MEMORY):
        return int(given) * 2**20
    total = psutil.virtual_memory().total
    with suppress(OSError, ValueError):
        total = min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return int(total // 2)


def in_use() -> int:
    return int(psutil.Process().memory_info().rss)


@contextmanager
def room_for(data: bytes) -> Iterator[None]:
    """Hold room for reading a file and training on it, or raise InputError."""
    is_packed = data.startswith((b"PK", b"PAR1"))
    needed = 0 if contents.is_held(data) else len(data) * (15 if is_packed else 6)
    with _lock:
        # What has been freed is not always given back, so a small file gets a little leeway.
        leeway = limit() // 10 if len(data) < _SMALL_FILE else 0
        if needed > limit() or (needed and not make_room(needed - leeway)):
            raise InputError(
                f"The server has no room for it now: it needs about {needed // 2**20 + 1:,} MB, "
                f"and the work in progress fills the limit of {limit() // 2**20:,} MB. "
                "Try again later, or with fewer rows."
            )
        _promised.append(needed)
    try:
        yield
    finally:
        _promised.remove(needed)


def make_room(needed: int) -> bool:
    """Drop idle work, the longest idle first, until there is room. Return whether there is."""

    def fits() -> bool:
        return in_use() + sum(_promised) + needed <= limit()

    with _lock:
        for drop in _idle_work():
            if fits():
                break
            if drop() is not False:
                release()
        return fits()


def enforce() -> None:
    """Keep to the budget, and to the time for which things are kept. The server calls it often."""
    stale = time.monotonic() - _SECONDS_RESULTS_WAIT
    uploads = [content for content in contents.everything() if not content.sample]
    is_freed = [workspace.expire(), *(c.results.clear() for c in uploads if c.seen < stale)]
    del uploads
    if any(is_freed):
        release()
    if in_use() > limit() and not make_room(-sum(_promised)):
        begun = time.monotonic() - _SECONDS_ALWAYS_ALLOWED
        slow = [task for task in list(jobs.running) if task.started < begun and not task.is_nested]
        if slow:
            release()
        if slow and in_use() > limit():
            max(slow, key=lambda task: task.started).refuse()


def release() -> None:
    """Hand freed memory back to the system, which the allocators do not do by themselves."""
    gc.collect()
    if sys.platform == "linux":
        with suppress(AttributeError):  # only glibc has it
            ctypes.CDLL(None).malloc_trim(0)


def _idle_work() -> Iterator[Callable[[], object]]:
    """Yield ways to free memory: results, which can be computed again, and then the files."""
    idle = time.monotonic() - IDLE_SECONDS
    # Taken off the list one by one, so that the list does not keep a dropped file alive.
    by_age = sorted(contents.everything(), key=lambda content: -content.seen)
    while by_age:
        yield _idle_results(by_age.pop(), idle)
    uploads = [
        (source.seen, partial(work.drop, key))
        for work in workspace.everyone()
        for key, source in list(work.uploads.items())
        if source.seen < idle and source.content.seen < idle
    ]
    for _, drop in sorted(uploads, key=lambda pair: pair[0]):
        yield drop
    for work in workspace.everyone():
        if work.files and work.seen < idle:
            yield work.files.clear


def _idle_results(content: contents.Content, idle: float) -> Callable[[], bool]:
    """Of a data set that is on screen, only the results of earlier settings are idle."""
    before = idle if content.seen < idle else min(idle, content.results.last_run)
    return partial(content.results.clear, before)
