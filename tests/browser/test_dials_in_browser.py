"""Each chart that can be dragged follows the hand, and letting go makes the value the setting."""

from urllib.parse import parse_qs, urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect

import hand
from nbcore.charts.base import ACCENT

SETTINGS = {
    "bells": "petal_length",
    "distributions": "at",
    "zero-veto": "alpha",
    "tune": "alpha",
    "decide": "threshold",
}


def linked(page):
    return parse_qs(urlsplit(page.url).query)


@pytest.mark.parametrize(("path", "setting"), SETTINGS.items())
def test_the_picture_follows_the_drag_and_the_release_is_kept(page, server, path, setting):
    page.goto(f"{server.url}/{path}")
    hand.rest(page)
    slider = page.locator(".live").get_by_role("slider")
    start, picture = slider.get_attribute("aria-valuetext"), hand.pixels(page)
    hand.hold(page, (0.6, 0.5), (0.85, 0.5))
    expect(slider).not_to_have_attribute("aria-valuetext", start)
    assert hand.pixels(page) != picture
    assert setting not in linked(page)
    expect(slider).to_have_value(slider.get_attribute("value"))  # its thumb follows too
    formulas = page.locator(".st-key-formula").all()
    assert len(formulas) == (path in ("bells", "zero-veto"))
    for stale in formulas:
        expect(stale).not_to_have_css("opacity", "1")
    hand.let_go(page)
    for fresh in formulas:
        expect(fresh).to_have_css("opacity", "1")
    assert setting in linked(page)
    if setting == "alpha":
        expect(page.get_by_role("slider", name="Alpha")).to_have_count(1)
        assert float(*linked(page)["alpha"]) == float(slider.get_attribute("aria-valuetext"))
    if path == "decide":
        with page.expect_download() as saving:
            page.get_by_role("button", name="Save as picture").click()
        with Image.open(saving.value.path()) as saved:
            assert (*bytes.fromhex(ACCENT[1:]), 255) in {c for _, c in saved.getcolors(2**24)}
    if path in ("tune", "decide"):
        page.get_by_role("button", name="Undo").click()
        expect(slider).to_have_attribute("aria-valuetext", start)
        assert setting not in linked(page)
