"""Start the app and work it in Chromium. Free of pytest, so that benchmarks can use it too."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page, Route, expect, sync_playwright

CHECKOUT = Path(__file__).resolve().parents[2]
PATIENCE_SECONDS = 90
WIDTH, HEIGHT = 1366, 768

# Resolves once nothing has been running, loading or redrawing for `quiet` milliseconds. A widget
# reports its change after a short delay, so one look at an idle page would prove nothing.
UNTIL_SETTLED = """async ([quiet, patience]) => {
    const all = selector => [...document.querySelectorAll(selector)];
    const pending = () => {
        const app = document.querySelector('[data-testid=stApp]')?.dataset;
        if (app?.testConnectionState !== 'CONNECTED') return 'a connection';
        if (app.testScriptState !== 'notRunning') return 'the script';
        if (all('[data-testid$=Skeleton], [data-stale=true]').length) return 'an element';
        if (all('[data-testid=stFileChipIconSpinner]').length) return 'an upload';
        const blank = chart => chart.checkVisibility() && !chart.querySelector('.main-svg');
        if (all('[data-testid=stPlotlyChart]').some(blank)) return 'a chart';
        return document.fonts.status === 'loaded' ? null : 'a font';
    };
    const start = performance.now();
    let lastChange = start;
    const observer = new MutationObserver(() => { lastChange = performance.now(); });
    observer.observe(document.body, {
        subtree: true, childList: true, attributeFilter: ['data-test-script-state'],
    });
    try {
        while (performance.now() - start < patience) {
            await new Promise(resume => setTimeout(resume, 25));
            if (pending()) lastChange = performance.now();
            else if (performance.now() - lastChange > quiet) return;
        }
        throw new Error(`Still waiting for ${pending() ?? 'the page to stop changing'}`);
    } finally {
        observer.disconnect();
    }
}"""


class Server(NamedTuple):
    url: str
    process: subprocess.Popen[bytes]


@dataclass
class Traffic:
    """What a page did that it should not have."""

    off_site: list[str] = field(default_factory=list)
    console_errors: list[str] = field(default_factory=list)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def serve(
    command: Sequence[str] | None = None, cwd: Path | str | None = None, port: int | None = None
) -> Iterator[Server]:
    """Run `streamlit run app.py`, or a command that takes its options, on a loopback port."""
    port = port or free_port()
    command = command or [sys.executable, "-m", "streamlit", "run", "app.py"]
    options = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    options.append("--logger.hideWelcomeMessage=true")
    process = subprocess.Popen(
        [*command, *options],
        cwd=cwd or CHECKOUT,
        stdin=subprocess.DEVNULL,
    )
    try:
        wait_until_listening(process, port)
        yield Server(f"http://127.0.0.1:{port}", process)
    finally:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def wait_until_listening(process: subprocess.Popen[bytes], port: int) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise RuntimeError("The server did not start. Its messages are above.")


def find_chromium() -> str | None:
    """The browser named by the CHROMIUM variable, or else one on the PATH."""
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        try:
            yield browser
        finally:
            browser.close()


def new_page(browser: Browser, traffic: Traffic | None = None, **options: Any) -> Page:
    """A new visitor at projector size. Off-site requests are recorded and never sent.

    `options` go to Playwright's `new_page`, as `color_scheme="dark"` or another `viewport`.
    """
    seen = traffic or Traffic()
    options.setdefault("viewport", {"width": WIDTH, "height": HEIGHT})
    page = browser.new_page(**options)
    page.set_default_timeout(PATIENCE_SECONDS * 1000 / 3)

    def refuse(route: Route) -> None:
        seen.off_site.append(route.request.url)
        route.abort()

    elsewhere = r"://(?!127\.0\.0\.1[:/])"
    page.context.route(re.compile(f"^https?{elsewhere}"), refuse)
    page.context.route_web_socket(
        re.compile(f"^wss?{elsewhere}"), lambda connection: seen.off_site.append(connection.url)
    )
    page.on("pageerror", lambda error: seen.console_errors.append(str(error)))
    page.on(
        "console",
        lambda line: seen.console_errors.append(line.text) if line.type == "error" else None,
    )
    return page


def settle(page: Page, quiet_ms: int = 500) -> None:
    """Wait until Streamlit has finished its run and every chart is drawn."""
    page.evaluate(UNTIL_SETTLED, [quiet_ms, PATIENCE_SECONDS * 1000])


def visit(page: Page, url: str) -> None:
    page.goto(url)
    settle(page)


def choose(page: Page, label: str, option: str) -> None:
    """Pick an option in the select box that has this label."""
    named = page.get_by_test_id("stWidgetLabel").get_by_text(label, exact=True)
    box = page.get_by_test_id("stSelectbox").filter(has=named).get_by_role("combobox")
    box.click()
    box.fill(option)  # a long list only draws the options in view
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def go(page: Page, nav_title: str) -> None:
    """Follow a link in the navigation, at the side or on top, opening any menu that hides it."""
    link = page.locator(
        "[data-testid=stSidebarNavLink], [data-testid=stTopNavLink], "
        "[data-testid=stTopNavDropdownLink]"
    )
    link = link.filter(has=page.get_by_text(nav_title, exact=True), visible=True)
    menus = page.locator("[data-testid=stSidebarNavViewButton], [data-testid=stTopNavSection]")
    for menu in menus.filter(visible=True).all():
        if link.count():
            break
        menu.click()
        settle(page, quiet_ms=200)
    link.first.click()
    settle(page)


def upload(page: Page, path: Path | str, nth: int = 0) -> None:
    """Give a file to the page's first uploader, or to its `nth`."""
    with page.expect_response(lambda response: "/upload_file/" in urlsplit(response.url).path):
        page.get_by_test_id("stFileUploaderDropzoneInput").nth(nth).set_input_files(path)
    settle(page)


def download(page: Page, label: str, folder: Path) -> Path:
    with page.expect_download() as started:
        named = page.get_by_test_id("stDownloadButton").get_by_text(label, exact=True)
        named.filter(visible=True).click()  # a button with help has a hidden twin for phones
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def chart_data(page: Page, nth: int) -> str:
    return page.locator(".js-plotly-plot").nth(nth).evaluate("chart => JSON.stringify(chart.data)")


def assert_no_traceback(page: Page) -> None:
    expect(page.get_by_test_id("stException")).to_have_count(0, timeout=1)


def screenshot(page: Page, path: Path | str) -> None:
    """Capture the whole main area. It scrolls inside the page, so the window must grow to fit."""
    size = page.viewport_size or {"width": WIDTH, "height": HEIGHT}
    hidden = page.get_by_test_id("stMain").evaluate("main => main.scrollHeight - main.clientHeight")
    page.set_viewport_size({"width": size["width"], "height": size["height"] + hidden})
    settle(page)
    page.screenshot(path=path)
    page.set_viewport_size(size)
