"""A class of thirty on one loopback server, and the server's memory over a long visit.

The visitors speak Streamlit's protocol directly: thirty browsers would time the browsers.
"""

import asyncio
import random
import tempfile
import time
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Event
from typing import Any

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

import driver
from benchmarks.uploads import customers_csv
from pages import EXPLORER
from pages.ui.course import LESSONS

VISITORS, SECONDS, PAUSE = 30, 120, (2.0, 5.0)
PATHS = [*(lesson.path for lesson in LESSONS), "", *(title.lower() for title in EXPLORER[1:])]


@dataclass
class Visitor:
    """Moves one control of one page, and checks that the answer is to its own move."""

    socket: Any
    path: str
    chance: random.Random
    control: Any = None  # the first slider or number, or else the last row of choices
    address: str = ""
    faults: list[str] = field(default_factory=list)

    async def run(self) -> float:
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.query_string = self.path, self.address
        if self.control:
            self._move(state.widget_states.widgets.add(id=self.control.id))
        start, moved = time.perf_counter(), self.control is not None
        await self.socket.send(request.SerializeToString())
        elements = [element async for element in self._elements()]
        took = time.perf_counter() - start
        kinds = ("slider", elements), ("number_input", elements), ("button_group", elements[::-1])
        self.control = next(getattr(e, kind) for kind, of in kinds for e in of if e.HasField(kind))
        if any(e.HasField("exception") or e.alert.format == e.alert.ERROR for e in elements):
            self.faults.append(f"{self.path}: an error on the page")
        if moved and self.control.set_value:
            self.faults.append(f"{self.path}: the server put another value in the control")
        return took

    async def _elements(self) -> AsyncIterator[Any]:
        while not (reply := ForwardMsg.FromString(await self.socket.recv())).HasField(
            "script_finished"
        ):
            if reply.HasField("page_info_changed"):
                self.address = reply.page_info_changed.query_string
            yield reply.delta.new_element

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
    async with connect(
        f"ws{url.removeprefix('http')}/_stcore/stream",
        max_size=None,
        proxy=None,
        ping_interval=None,
    ) as socket:
        visitor, times = Visitor(socket, path, random.Random(seed)), []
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
        moving = asyncio.ensure_future(visit(server.url, "tune", 0, [0.0] * 500))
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
            print(
                f"A {path.stat().st_size / 2**20:.0f} MB CSV: {before:.0f} MB before, "
                f"{peak.result():.0f} MB at the peak,",
                end=" ",
            )
            time.sleep(
                150
            )  # Streamlit holds a session for two minutes, in case its visitor returns
            print(f"{megabytes(server):.0f} MB after the visitor has left")


def peak_until(server: driver.Server, done: Event) -> float:
    peak = 0.0
    while not done.wait(0.02):
        peak = max(peak, megabytes(server))
    return peak


def main() -> None:
    asyncio.run(classroom())
    asyncio.run(slider_moves())
    uploads()
