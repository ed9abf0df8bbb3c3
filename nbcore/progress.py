"""How far long work has come, and stopping it once nobody waits for it.

Long loops go through `steps`, or call `checkpoint`. Both do nothing unless the work is `tracked`.

>>> job = Job()
>>> with tracked(job):
...     [job.done for fold in steps("AB") for column in steps("xy")]
[0.0, 0.25, 0.5, 0.75]
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Abandoned(BaseException):
    """Nobody waits for this work any more. Like Ctrl+C, it passes `except Exception`."""


@dataclass
class Job:
    """What the worker and those who wait for it share."""

    done: float = 0.0  # from 0 to 1; it never falls
    abandoned: bool = False


@dataclass
class _Span:
    """The stretch of a job that the running step covers."""

    job: Job
    start: float = 0.0
    width: float = 1.0


_span: ContextVar[_Span | None] = ContextVar("span", default=None)


def checkpoint() -> None:
    """Raise `Abandoned` if nobody waits for this work."""
    if (span := _span.get()) and span.job.abandoned:
        raise Abandoned


def report(done: float) -> None:
    """Say what share of the running step is done. It is also a checkpoint."""
    checkpoint()
    if span := _span.get():
        span.job.done = min(max(span.job.done, span.start + span.width * done), 1.0)


def steps(items: Collection[Item]) -> Iterator[Item]:
    """Go through equal steps, with a checkpoint before each. Loops inside one divide it further."""
    for item in items:
        with part(1 / len(items)):
            yield item


@contextmanager
def part(share: float) -> Iterator[None]:
    """Count a block as the next share of the running step, for stages of unequal length."""
    checkpoint()
    if (span := _span.get()) is None:
        yield
        return
    start, width = span.start, span.width
    span.width = width * share
    try:
        yield
    finally:
        span.start, span.width = start + width * share, width
        span.job.done = min(max(span.job.done, span.start), 1.0)


def tracked(job: Job) -> AbstractContextManager[None]:
    """Report the block's progress to a job, and stop the block when the job is abandoned."""
    return _within(_Span(job))


def carried(work: Callable[[Item], Result]) -> Callable[[Item], Result]:
    """Let work on another thread stop with this thread's. Its steps report no progress."""
    if (span := _span.get()) is None:
        return work

    def stoppable(item: Item) -> Result:
        with _within(_Span(span.job, width=0.0)):
            checkpoint()
            return work(item)

    return stoppable


@contextmanager
def _within(span: _Span) -> Iterator[None]:
    token = _span.set(span)
    try:
        yield
    finally:
        _span.reset(token)
