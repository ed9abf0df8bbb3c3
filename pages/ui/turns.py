"""Explorer pages are drawn a few at a time, so that thirty at once cannot hold up a lesson.

All pages share one interpreter, which divides its time evenly among the threads that want it.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_WAIT_SECONDS = 3  # so that a slow page cannot stop the others
_places = threading.Semaphore(2)
_own = threading.local()


@contextmanager
def taking() -> Iterator[None]:
    _take()
    try:
        yield
    finally:
        _give_back()


@contextmanager
def given_up() -> Iterator[None]:
    """Let others draw while this page waits."""
    had_one = _give_back()
    yield
    if had_one:
        _take()


def _take() -> None:
    _own.has_place = _places.acquire(timeout=_LONGEST_WAIT_SECONDS)


def _give_back() -> bool:
    if had_one := vars(_own).pop("has_place", False):
        _places.release()
    return bool(had_one)
