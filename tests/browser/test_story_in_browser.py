"""The story on a projector, and every explorer page for a screen reader."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from pptx import Presentation

import driver
from pages import EXPLORER


def faults(page):
    found = Axe().run(page).response["violations"]
    return [
        (fault["id"], node["html"][:200])
        for fault in found
        for node in fault["nodes"]
        # Streamlit's own drop zone is focusable, though its role says that it is decoration.
        if fault["id"] != "presentation-role-conflict" or "stFileUploader" not in node["html"]
    ]


def test_the_story_fits_a_projector_and_follows_the_keys_and_the_costs(server, page, tmp_path):
    driver.visit(page, f"{server.url}/story")
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    for number in range(1, 7):
        expect(page.get_by_text(f"{number} of 6")).to_be_in_viewport(timeout=90_000)
        driver.settle(page, quiet_ms=200)
        story = page.locator(".st-key-story")
        assert story.evaluate("story => story.scrollHeight") <= driver.HEIGHT
        assert page.locator(".js-plotly-plot").bounding_box()["height"] > 350
        page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowLeft")
    page.get_by_label("Acting costs (€)").fill("70")
    page.keyboard.press("ArrowLeft")  # in a field, it moves the cursor
    page.keyboard.press("Enter")
    expect(page.get_by_text("Act on none of the customers")).to_be_visible()
    slides = Presentation(driver.download(page, "Download slides", tmp_path)).slides
    assert "Act on none" in slides[4].notes_slide.notes_text_frame.text

    page.locator(".js-plotly-plot").hover()
    with page.expect_download() as started:
        page.locator(".modebar-btn").click()
    assert started.value.path().read_bytes().startswith(b"\x89PNG")


# The story comes last, as it hides the top bar. In the dark, only contrast can differ.
@pytest.mark.parametrize(
    ("scheme", "titles"),
    [("light", ("Playground", *EXPLORER)), ("dark", ("Data", "Export", "Story"))],
)
def test_axe_finds_no_fault_of_ours(server, new_page, scheme, titles):
    page, found = new_page(color_scheme=scheme), {}
    driver.visit(page, server.url)
    for title in titles:
        driver.go(page, title)
        found[title] = faults(page)
    assert not {title: each for title, each in found.items() if each}
