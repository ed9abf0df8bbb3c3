"""Timing two things side by side, and printing their ratio."""

import time
import tracemalloc
from collections.abc import Callable, Sequence
from statistics import geometric_mean

Work = Callable[[], object]


def race(ours: Work, peer: Work) -> tuple[float, float]:
    """Run both in turn, at least three times, and return each one's best time."""
    best, rounds, deadline = [float("inf")] * 2, 0, time.perf_counter() + 0.5
    while rounds < 3 or time.perf_counter() < deadline:
        for place, work in enumerate((ours, peer)):
            if best[1] > 0.02:
                time.sleep(0.15)  # the other's BLAS threads spin for a while after their work
            start = time.perf_counter()
            work()
            best[place] = min(best[place], time.perf_counter() - start)
        rounds += 1
    return best[0], best[1]


def extra_memory(work: Work) -> int:
    """Return the peak of the bytes that the work allocates, its result included."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def report(name: str, ours: float, peer: float) -> float:
    print(f"  {name:<62}{ours * 1e3:9.1f} ms {peer * 1e3:9.1f} ms {peer / ours:7.1f}x", flush=True)
    return peer / ours


def conclude(name: str, ratios: Sequence[float]) -> None:
    print(f"{name}: least {min(ratios):.1f}x, geometric mean {geometric_mean(ratios):.1f}x\n")
