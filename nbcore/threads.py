"""Work on the spare cores. It pays inside NumPy and Arrow, which release the interpreter lock."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from nbcore.progress import carried

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORKERS = min(4, os.cpu_count() or 1)


def on_spare_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    with ThreadPoolExecutor(_WORKERS) as pool:
        yield from pool.map(carried(work), items)
