"""A class of thirty on one loopback server, and the server's memory over a long visit."""

import asyncio
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Event
from typing import Any

import numpy as np
import psutil
from streamlit.proto.WidgetStates_pb2 import WidgetState

import driver
from benchmarks.tabs import Tab, tab
from benchmarks.uploads import customers_csv
from pages import EXPLORER
from pages.ui.course import LESSONS

VISITORS, SECONDS, PAUSE = 30, 120, (2.0, 5.0)
PATHS = [*(lesson.path for lesson in LESSONS), "", *(title.lower() for title in EXPLORER[1:])]


@dataclass
class Visitor:
    """Moves one control of one page, and checks that the answer is to its own move."""

    tab: Tab
    chance: random.Random
    control: Any = None  # the first slider or number, or else the last row of choices
    faults: list[str] = field(default_factory=list)

    async def run(self) -> float:
        moves = [WidgetState(id=self.control.id)] if self.control else []
        for move in moves:
            self._move(move)
        start = time.perf_counter()
        await self.tab.run(*moves)
        took, elements = time.perf_counter() - start, self.tab.elements
        kinds = ("slider", elements), ("number_input", elements), ("button_group", elements[::-1])
        found = (getattr(e, kind) for kind, of in kinds for e in of if e.HasField(kind))
        self.control = next(found, None)
        if self.tab.errors:
            self.faults.append(f"{self.tab.path}: an error on the page")
        if moves and self.control and self.control.set_value:
            self.faults.append(f"{self.tab.path}: the server put another value in the control")
        return took

    def _move(self, widget: Any) -> None:
        control = self.control
        if not hasattr(control, "options"):
            widget.double_value = self.chance.randint(1, 19)
        elif control.options:
            option = self.chance.choice(control.options)
            widget.string_array_value.data.append(getattr(option, "content", option))
        else:
            steps = self.chance.randint(0, int((control.max - control.min) / control.step))
            widget.double_array_value.data.append(round(control.min + steps * control.step, 6))


async def visit(
    url: str, path: str, seed: int, pauses: list[float]
) -> tuple[list[float], list[str]]:
    async with tab(url, path) as opened:
        visitor, times = Visitor(opened, random.Random(seed)), []
        await visitor.run()
        for pause in pauses:
            await asyncio.sleep(pause)
            times.append(await visitor.run())
        return times, visitor.faults


def megabytes(server: driver.Server) -> float:
    return float(psutil.Process(server.process.pid).memory_info().rss / 2**20)


async def classroom() -> None:
    with driver.serve() as server:
        alone = [t for path in PATHS for t in (await visit(server.url, path, 0, [0.1] * 6))[0]]
    with driver.serve() as server:  # a cold one, as at the start of a class
        pauses = np.random.default_rng(0).uniform(*PAUSE, (VISITORS, int(SECONDS / np.mean(PAUSE))))
        everyone = asyncio.gather(
            *(
                visit(server.url, PATHS[n % len(PATHS)], n, pauses[n].tolist())
                for n in range(VISITORS)
            )
        )
        peak = 0.0
        while not everyone.done():
            peak = max(peak, megabytes(server))
            await asyncio.sleep(0.5)
    times = [t for visitor, _ in everyone.result() for t in visitor]
    faults = [fault for _, found in everyone.result() for fault in found]
    (lone_median, lone), (typical, crowded) = (
        np.percentile(t, [50, 95]) * 1e3 for t in (alone, times)
    )
    print(f"A lone visitor: median {lone_median:.0f} ms, 95th percentile {lone:.0f} ms")
    print(
        f"{VISITORS} visitors, {len(times)} changes: median {typical:.0f} ms, "
        f"95th percentile {crowded:.0f} ms"
    )
    print(
        f"  {crowded / lone:.1f}x the lone 95th percentile, "
        f"{crowded / lone_median:.1f}x the lone median"
    )
    print(f"  {len(faults)} faults {faults[:3]}, peak memory {peak:.0f} MB")


async def slider_moves() -> None:
    with driver.serve() as server:
        moving = asyncio.ensure_future(visit(server.url, "distributions", 0, [0.0] * 500))
        sizes = []
        while not moving.done():
            await asyncio.sleep(0.1)
            sizes.append(megabytes(server))
        assert len(moving.result()[0]) == 500
        print(
            f"500 slider moves: {sizes[len(sizes) // 3]:.0f} MB a third of the way, "
            f"{sizes[-1]:.0f} MB at the end"
        )


def uploads() -> None:
    with driver.chromium() as browser, tempfile.TemporaryDirectory() as folder:
        with driver.serve() as server, driver.new_page(browser) as page:
            driver.visit(page, f"{server.url}/data")
            sizes = []
            for seed in range(20):
                driver.upload(page, customers_csv(folder, 100_000, seed))
                driver.go(page, "Overview")
                driver.go(page, "Data")
                sizes.append(megabytes(server))
            print(
                f"20 uploads of 100,000 rows: {sizes[4]:.0f} MB after 5, "
                f"{sizes[-1]:.0f} MB after 20"
            )
        with driver.serve() as server:
            with driver.new_page(browser) as page:
                driver.visit(page, f"{server.url}/data")
                before, path = megabytes(server), customers_csv(folder, 1_550_000)
                with ThreadPoolExecutor(1) as pool:
                    done = Event()
                    peak = pool.submit(peak_until, server, done)
                    try:
                        driver.upload(page, path)
                        for title in (
                            "Overview",
                            "Distributions",
                            "Tune",
                            "Explain",
                            "Decide",
                            "Export",
                        ):
                            driver.go(page, title)
                    finally:
                        done.set()
                driver.go(page, "Data")
                page.get_by_role("button", name="Forget my work").click()
                time.sleep(10)
            print(
                f"A {path.stat().st_size / 2**20:.0f} MB CSV: {before:.0f} MB before, "
                f"{peak.result():.0f} MB at the peak, {megabytes(server):.0f} MB once forgotten"
            )


def peak_until(server: driver.Server, done: Event) -> float:
    peak = 0.0
    while not done.wait(0.02):
        peak = max(peak, megabytes(server))
    return peak


def main() -> None:
    asyncio.run(classroom())
    asyncio.run(slider_moves())
    uploads()
