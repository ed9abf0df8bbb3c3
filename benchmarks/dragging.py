"""Frames a second while the hand drags: one visitor in Chromium, and a class of thirty."""

import asyncio
import json
import time
from itertools import count
from statistics import median

import numpy as np
import psutil
from playwright.sync_api import Page
from websockets.asyncio.client import connect

import driver
from benchmarks.tabs import tab
from nbcore.playground.layout import StagePlan
from nbcore.playground.scenes import SCENES

POINTS, VISITORS, SECONDS = 500, 30, 3
ALONE, AIM, IN_A_CLASS = 30, 60, 8  # frames a second
_CLOUDS = SCENES["clouds"].drawing
_MORE = np.random.default_rng(0).normal(size=((POINTS - len(_CLOUDS.labels)) // 2, 2))
DRAWING = _CLOUDS.plus(np.add(_MORE, [5, 4]), 0).plus([10, 6] - _MORE, 1)
LINK = f"drawing={DRAWING.packed()}"
MOVE_TOOL = {"kind": "choose", "name": "tool", "value": "1"}
DIALS = "bells", "distributions", "tune", "zero-veto", "decide"

# Moves the held pointer once for each of the screen's frames, as a mouse does. Playwright's own
# moves each wait for a reply, and so would time Playwright.
WAVE = """async (canvas, [x, y, reach, seconds]) => {
    const live = canvas.closest(".live"), start = performance.now(), before = live.dataset.frames;
    const nextFrame = () => new Promise(requestAnimationFrame);
    for (let now = start; now < start + 1000 * seconds; now = await nextFrame())
        canvas.dispatchEvent(new PointerEvent("pointermove", {
            bubbles: true, pointerId: 1, clientX: x + reach * Math.sin(now / 200), clientY: y,
        }));
    return 1000 * (live.dataset.frames - before) / (performance.now() - start);
}"""


def centre_of_a_class(size: tuple[int, int]) -> list[float]:
    return list(StagePlan(DRAWING.sheet, size, 16).pixels(DRAWING.moments[0][0]).tolist())


def frame_rate(page: Page, url: str) -> float:
    """Drag a whole class on the Playground, which refits every frame, or else a page's chart."""
    driver.visit(page, url)
    page.wait_for_selector(".live[data-frames]")
    canvas = page.locator("canvas.draggable").first
    canvas.scroll_into_view_if_needed()
    box = canvas.bounding_box()
    assert box
    x, y = box["width"] / 2, box["height"] / 2
    if LINK in url:
        page.get_by_role("button", name="Move", exact=True).click()
        x, y = centre_of_a_class((round(box["width"]), round(box["height"])))
    page.mouse.move(x := box["x"] + x, y := box["y"] + y)
    page.mouse.down()
    rate = canvas.evaluate(WAVE, [x, y, box["width"] / 5, SECONDS])
    page.mouse.up()
    return float(rate)


async def student(url: str, everyone: asyncio.Barrier) -> float:
    address, size = f"ws{url.removeprefix('http')}", (714, 500)
    async with tab(url, "playground", LINK) as page:
        await page.run()
        (given,) = (
            json.loads(e.bidi_component.json) for e in page.elements if e.HasField("bidi_component")
        )
        await everyone.wait()
        async with connect(address + given["path"], proxy=None) as frames:
            x, y = centre_of_a_class(size)
            hand = {"name": "stage", "x": x, "y": y}
            events, start = [MOVE_TOOL, hand | {"kind": "press"}], time.perf_counter()
            for frame in count():
                if (took := time.perf_counter() - start) > 2 * SECONDS:
                    break
                asked = {"token": given["token"], "batch": str(frame), "events": events}
                await frames.send(json.dumps(asked | {"screen": {"sizes": {"stage": size}}}))
                assert '"image"' in await frames.recv(), "The shading was not drawn again."
                events = [hand | {"kind": "drag", "x": x + 1 + frame % 100}]
            return frame / took


async def classroom(server: driver.Server) -> tuple[list[float], float, float]:
    """Return each visitor's rate, and a frame's processor time in the server and in this script."""
    everyone, process = asyncio.Barrier(VISITORS + 1), psutil.Process(server.process.pid)
    rates = asyncio.gather(*(student(server.url, everyone) for _ in range(VISITORS)))
    await asyncio.wait_for(everyone.wait(), driver.PATIENCE_SECONDS)
    before, own = sum(process.cpu_times()[:2]), time.process_time()
    frames = sum(await rates) * 2 * SECONDS
    served = sum(process.cpu_times()[:2]) - before
    return rates.result(), served / frames, (time.process_time() - own) / frames


def report(name: str, rate: float, required: int) -> None:
    print(f"  {name:<52}{rate:6.1f} frames a second, {rate / required:.1f}x {required}", flush=True)


def main() -> None:
    with driver.serve() as server:
        with driver.chromium() as browser, driver.new_page(browser) as page:
            playground = f"{server.url}/playground?{LINK}"
            print(f"One visitor, on a screen that shows {AIM} frames a second:")
            report(f"Playground, {POINTS} points", frame_rate(page, playground), ALONE)
            report("with the rivals", frame_rate(page, f"{playground}&rivals=true"), ALONE)
            for path in DIALS:
                report(f"/{path}", frame_rate(page, f"{server.url}/{path}"), ALONE)
        rates, served, own = asyncio.run(classroom(server))
        print(f"{VISITORS} visitors at once, each with {POINTS} points:")
        report("the median visitor", median(rates), IN_A_CLASS)
        report("the slowest", min(rates), IN_A_CLASS)
        print(f"  Processor time a frame: server {1e3 * served:.1f} ms, clients {1e3 * own:.1f} ms")
