"""Servers and Chromium pages for the browser tests."""

import os

import pytest

import driver


@pytest.fixture(scope="session")
def browser():
    if not driver.find_chromium():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("No Chromium found. Install it, or set CHROMIUM to the path of Chrome.")
    with driver.chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server(browser):
    """One app for all tests. It asks for the browser so that none starts for tests that skip."""
    with driver.serve() as running:
        yield running


@pytest.fixture
def cold_server(browser):
    """An app that nobody has visited yet."""
    with driver.serve() as running:
        yield running


@pytest.fixture
def traffic():
    """The off-site requests and console errors of the test's pages. The former fail the test."""
    seen = driver.Traffic()
    yield seen
    assert not seen.off_site, f"The browser asked another host for {seen.off_site}"


@pytest.fixture
def new_page(browser, traffic):
    """Makes a separate visitor on each call, as in `new_page(color_scheme="dark")`."""
    yield lambda **options: driver.new_page(browser, traffic, **options)
    for context in browser.contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()
