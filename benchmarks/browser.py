"""From a key press to the redrawn page in Chromium, and from a cold start to the first chart."""

import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

import driver
from benchmarks.uploads import customers_csv
from pages import EXPLORER
from pages.ui.course import LESSONS

PEER = [sys.executable, "-m", "streamlit", "run"]
EMPTY, PLAIN = ([*PEER, f"benchmarks/peers/{name}.py"] for name in ("empty", "plain"))
PRESSES = 7
CHOICES = "[role=radio][aria-checked=false], [data-testid=stCheckbox] label"
MAIN = "[data-testid=stMain]"
WITHOUT_ALPHA = "Data", "Tune", "Story"  # in the sidebar. The dragging benchmark times Tune's own
WITH_CONTROLS = "Distributions", "Compare", "Explain", "Decide"

# Notes the key press or click, and the last change to the page or to the state of its script.
# A table fills its canvas with a hidden copy, for screen readers, 300 ms after it is drawn.
WATCH = """() => {
    for (const event of ["keydown", "click"])
        addEventListener(event, () => { window.pressed = performance.now(); }, true);
    const isSeen = change => !change.target.closest("canvas");
    const note = changes => { if (changes.some(isSeen)) window.changed = performance.now(); };
    new MutationObserver(note).observe(
        document.querySelector("[data-testid=stApp]"),
        {subtree: true, childList: true, attributeFilter: ["data-test-script-state"]},
    );
}"""


def redraw_ms(page: Page, within: str = "body") -> float:
    """Step the first slider through new values, or else switch a choice; return the median time."""
    page.evaluate(WATCH)
    area, times = page.locator(within), []
    sliders = area.get_by_role("slider").filter(visible=True)
    at_end = sliders.count() and sliders.first.evaluate("slider => slider.value === slider.max")
    for _ in range(PRESSES):
        if sliders.count():
            sliders.first.press("ArrowLeft" if at_end else "ArrowRight")
        else:
            area.locator(CHOICES).first.click()
        driver.settle(page)
        times.append(page.evaluate("window.changed - window.pressed"))
    return float(median(took for took in times if took > 0))  # a slider may run out of steps


def peer_ms(browser: Browser, command: list[str]) -> float:
    with driver.serve(command) as server, driver.new_page(browser) as page:
        driver.visit(page, server.url)
        return redraw_ms(page)


def explorer_ms(browser: Browser, title: str, upload: Path | None = None) -> list[float]:
    """Time alpha, then the page's own first control, on a server that has no earlier results."""
    with driver.serve() as server, driver.new_page(browser) as page:
        driver.visit(page, f"{server.url}/data")
        if upload:
            driver.upload(page, str(upload))
        driver.go(page, title)
        areas = ["body", *[MAIN] * (title in WITH_CONTROLS)]
        return [redraw_ms(page, area) for area in areas]


def cold_start_seconds(browser: Browser, command: list[str] | None) -> float:
    start = time.perf_counter()
    with driver.serve(command) as server, driver.new_page(browser) as page:
        page.goto(server.url)
        page.wait_for_selector(".js-plotly-plot .main-svg")
        return time.perf_counter() - start


def main() -> None:
    with driver.chromium() as browser, tempfile.TemporaryDirectory() as folder:
        starts = [[cold_start_seconds(browser, app) for app in (None, EMPTY)] for _ in range(5)]
        ours, empty = map(median, zip(*starts, strict=True))
        print(f"Cold start: {ours:.1f} s, {ours / empty:.2f}x the empty app's {empty:.1f} s")

        empty = peer_ms(browser, EMPTY)
        print(f"The empty app redraws in {empty:.0f} ms.")
        million = customers_csv(folder, 1_000_000)
        for title in (title for title in EXPLORER if title not in WITHOUT_ALPHA):
            times = explorer_ms(browser, title), explorer_ms(browser, title, million)
            for control, small, large in zip(("alpha", "own"), *times, strict=False):
                print(
                    f"  {title:<14}{control:<6}{small:5.0f} ms, {small / empty:.1f}x the empty app;"
                    f" 1,000,000 rows {large:5.0f} ms, {large / small:.1f}x MercaFresh",
                    flush=True,
                )
        with driver.serve() as server, driver.new_page(browser) as page:
            for lesson in LESSONS:
                driver.visit(page, f"{server.url}/{lesson.path}")
                took = redraw_ms(page, ".st-key-stage")
                print(f"  {lesson.label:<32}{took:5.0f} ms, {took / empty:.1f}x the empty app")

        os.environ["BENCHMARK_CSV"] = str(path := customers_csv(folder, 100_000))
        ours, plain = explorer_ms(browser, "Distributions", path)[0], peer_ms(browser, PLAIN)
        print(f"Alpha on 100,000 rows: {ours:.0f} ms, {plain / ours:.1f}x faster than a plain page")
