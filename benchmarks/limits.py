"""The heaviest work within the stated limits, on a real server, at a tenth and at full size.

Each line gives the server's processor time and its peak memory. A server that passes the cap is
killed. To run a part: `CASES=students,model SIZES=0.1 make bench ARGS=limits`.
"""

import asyncio
import os
import sys
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, contextmanager
from functools import partial

import numpy as np
import psutil
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.exceptions import ConnectionClosed

import driver
from benchmarks import uploads
from benchmarks.tabs import WITHOUT_XSRF, tab
from pages.ui.budget import IDLE_SECONDS

CAP_MB, BUDGET_MB, STUDENTS = 6000, 1500, 30
PATIENCE_SECONDS = 240


class Meter:
    def __init__(self, server: driver.Server) -> None:
        self.url, self._process = server.url, psutil.Process(server.process.pid)

    def seconds(self) -> float:
        return float(sum(self._process.cpu_times()[:2]))

    @contextmanager
    def measuring(self, name: str) -> Iterator[None]:
        peak, done = [0.0], threading.Event()

        def watch() -> None:
            while not done.wait(0.02) and peak[0] <= CAP_MB:
                peak[0] = max(peak[0], self._process.memory_info().rss / 2**20)
            if peak[0] > CAP_MB:
                self._process.kill()

        used, start = self.seconds(), time.perf_counter()
        threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            done.set()
            waited = time.perf_counter() - start
            print(
                f"  {name:<52}{self.seconds() - used:6.1f} s of processor,{waited:6.1f} s in all,"
                f"{peak[0]:6.0f} MB",
                flush=True,
            )


async def one_page(
    path: str, make: Callable[[int], bytes], rows: int, meter: Meter, size: float
) -> None:
    data = make(n := int(rows * size))
    async with tab(meter.url) as visitor:
        with meter.measuring(f"{n:,} rows ({len(data) / 2**20:.0f} MB): upload"):
            await visitor.upload(data)
        with meter.measuring(f"{n:,} rows: /{path}"):
            await visitor.go(path)
        assert not visitor.errors, visitor.errors


async def students(meter: Meter, size: float) -> None:
    rows = int(80_000 * size)
    async with AsyncExitStack() as stack:
        lesson = await stack.enter_async_context(tab(meter.url, "by-hand"))
        await lesson.run()
        for count in 1, STUDENTS:
            data = uploads.customers(rows, seed=count)
            tabs = [await stack.enter_async_context(tab(meter.url)) for _ in range(count)]
            await asyncio.gather(*(t.upload(data, f"{n}.csv") for n, t in enumerate(tabs)))
            waits = []
            with meter.measuring(f"{count} on Compare, {len(data) / 2**20:.1f} MB each"):
                everyone = asyncio.gather(*(student.go("compare") for student in tabs))
                while not everyone.done():
                    start = time.perf_counter()
                    await lesson.run()
                    waits.append(time.perf_counter() - start)
                    await asyncio.wait([everyone], timeout=1)
            print(
                f"    a lesson meanwhile: median {np.median(waits):.2f} s, worst {max(waits):.2f} s"
            )
            assert not any(student.errors for student in tabs)


async def large_uploads(meter: Meter, size: float) -> None:
    data = uploads.customers(int(1_500_000 * size))
    last_row = data[data.rindex(b"\n", 0, -1) + 1 :]
    admitted = 0
    with meter.measuring(f"5 visitors with {len(data) / 2**20:.0f} MB each, in {BUDGET_MB:,} MB"):
        async with AsyncExitStack() as stack:
            for number in range(5):
                visitor = await stack.enter_async_context(tab(meter.url))
                await visitor.upload(data + last_row * number)
                admitted += not visitor.errors
    print(f"    {admitted} admitted. The last was told: {visitor.errors or 'nothing'}")
    if visitor.errors:
        await asyncio.sleep(IDLE_SECONDS + 1)
        async with tab(meter.url) as visitor:
            await visitor.upload(data + last_row * 5)
        print(f"    once the others had left, the next was told: {visitor.errors or 'nothing'}")


async def abandoned(meter: Meter, size: float) -> None:
    async with tab(meter.url) as visitor:
        await visitor.upload(uploads.wide(int(5000 * size), 256, 100, n_targets=5))
        await visitor.go("")
        box = visitor.widget("selectbox", "Target").id
        with meter.measuring(f"{int(5000 * size):,} rows: four targets in four seconds"):
            for number in range(1, 5):
                await visitor.ask(WidgetState(id=box, string_value=f"other {number}"))
                await asyncio.sleep(1)
    left = time.perf_counter()
    while True:
        used, looked = meter.seconds(), time.perf_counter()
        await asyncio.sleep(0.4)
        if meter.seconds() - used < 0.03:
            break
    print(f"    the work stopped {looked - left:.1f} s after the tab closed")


async def huge_model(meter: Meter, size: float) -> None:
    data = b"[" + b"[1]," * int(190 * 2**20 * size / 4) + b"[1]]"
    async with tab(meter.url, "export", "data=iris&score=model") as visitor:
        await visitor.run()
        announcement = await visitor.send_file("model.json", data)
        with meter.measuring(f"{len(data) / 2**20:.0f} MB, from its arrival to the refusal"):
            await visitor.run(announcement)
        assert visitor.errors


CASES: dict[str, tuple[str, Callable[[Meter, float], Awaitable[None]]]] = {
    "classes": (
        "Auto on 512 columns and 200 classes",
        partial(one_page, "", partial(uploads.wide, n_columns=512, n_classes=200), 5000),
    ),
    "columns": (
        "Auto on 2,000 columns and 33 classes",
        partial(one_page, "", partial(uploads.wide, n_columns=1999, n_classes=33), 1000),
    ),
    "long": (
        "Compare on texts of 1,000 words",
        partial(one_page, "compare", partial(uploads.texts, n_words=1000, n_classes=2), 20_000),
    ),
    "topics": (
        "Compare on texts of 100 words in 200 classes",
        partial(one_page, "compare", partial(uploads.texts, n_words=100, n_classes=200), 20_000),
    ),
    "students": ("A class with the same file", students),
    "uploads": ("Large uploads under one memory limit", large_uploads),
    "abandoned": ("Changing the target, and then closing the tab", abandoned),
    "model": ("A huge file given as a model", huge_model),
}


async def run(case: Callable[[Meter, float], Awaitable[None]], meter: Meter) -> None:
    async with tab(meter.url, "lessons") as first:
        await first.run()  # the server's imports are no part of any case
    for size in map(float, os.environ.get("SIZES", "0.1,1").split(",")):
        try:
            await asyncio.wait_for(case(meter, size), PATIENCE_SECONDS)
        except (TimeoutError, ConnectionClosed):
            print(f"  UNFINISHED within {PATIENCE_SECONDS} s and {CAP_MB:,} MB")
            return


def main() -> None:
    for name in os.environ.get("CASES", ",".join(CASES)).split(","):
        title, case = CASES[name]
        print(title, flush=True)
        memory = BUDGET_MB if case is large_uploads else CAP_MB
        command = [sys.executable, "-m", "nbcore.cli", f"--memory={memory}", WITHOUT_XSRF]
        with driver.serve(command) as server:
            asyncio.run(run(case, Meter(server)))
