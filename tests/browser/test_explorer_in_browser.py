import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import driver
import hand
from nbcore.samples import SAMPLES
from pages import EXPLORER


def alpha_slider(page):
    return page.get_by_role("slider")


def test_a_deep_link_to_a_cold_server_opens_its_page_and_settings(cold_server, page, traffic):
    driver.visit(page, f"{cold_server.url}/distributions?data=iris")
    expect(page.get_by_text("for “Setosa” to")).to_be_visible()
    expect(page.get_by_role("link", name="Compare")).to_be_visible()
    assert not traffic.off_site


def test_alpha_moves_a_chart_and_the_link_restores_it(server, page, new_page):
    driver.visit(page, f"{server.url}/tune")
    before, entries = hand.pixels(page), page.evaluate("history.length")
    for _ in range(6):  # faster than the server answers: no step may be lost
        alpha_slider(page).press("ArrowRight")
        page.wait_for_timeout(60)
    driver.settle(page)
    assert hand.pixels(page) != before
    assert "alpha=100" in page.url
    assert page.evaluate("history.length") == entries
    driver.visit(other := new_page(), page.url)
    assert hand.pixels(other) == hand.pixels(page)


def test_an_upload_survives_navigation_and_stays_private(server, page, new_page, tmp_path):
    SAMPLES["customers"].load().head(400).to_csv(
        path := tmp_path / "private.csv", sep=";", index=False
    )
    driver.visit(page, f"{server.url}/data")
    driver.upload(page, path)
    driver.go(page, "Overview")
    driver.go(page, "Data")
    expect(page.get_by_text("private.csv has 400 rows")).to_be_visible()
    assert re.fullmatch(rf"{server.url}/data\?data=upload-\w{{8}}", page.url)
    driver.visit(other := new_page(), f"{server.url}/data")
    other.get_by_role("combobox").first.click()
    expect(other.get_by_role("option")).to_have_text([sample.title for sample in SAMPLES.values()])


def test_quick_ticks_in_the_column_table_all_count(server, page):
    driver.visit(page, f"{server.url}/data")
    grid = page.get_by_test_id("stDataFrame").first
    grid.scroll_into_view_if_needed()
    grid.evaluate("table => { table.isTheSame = true }")
    box = grid.bounding_box()
    for row in range(3):
        page.mouse.click(box["x"] + 45, box["y"] + 88 + 35 * row, delay=80)
        page.wait_for_timeout(130)
    expect(page.get_by_text("8 columns can help")).to_be_visible(timeout=30_000)
    assert grid.evaluate("table => table.isTheSame"), "it was drawn anew, and lost its place"
    assert "left_out=" in page.url


def test_the_top_bar_has_eight_entries_in_view_even_on_a_projector(server, page):
    driver.visit(page, f"{server.url}/?present=true")
    entries = page.locator("[data-testid=stTopNavLink], [data-testid=stTopNavSection]")
    in_view = [entry.inner_text() for entry in entries.all() if entry.bounding_box()["width"] > 0]
    assert in_view[:8] == [*EXPLORER[:5], "Story", "Playground", "More"]


def test_markup_in_names_stays_text_on_every_page(server, page, tmp_path):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 300)
    link, image = "<a href='http://x.test'>a</a>", "![i](http://x.test/i.png)"
    columns = {
        "%{y} **b** $x$": rng.normal(3 * y),
        link: rng.normal(y),
        image: np.where(rng.random(300) < 0.2 + 0.6 * y, "<b>hi</b>", "www.x.test :red[r]"),
        "[class](x.test)": np.where(y, "<i>yes</i> %{x}", "a@x.test :smile:"),
    }
    pd.DataFrame(columns).to_csv(path := tmp_path / "**b** [f](x.test).csv", index=False)
    driver.visit(page, f"{server.url}/data")
    driver.upload(page, path)
    seen = ""
    for title in EXPLORER:
        driver.go(page, title)
        driver.assert_no_traceback(page)
        app = page.get_by_test_id("stApp")
        expect(app.locator("a[href*='x.test'], svg a, img[src*='x.test'], .katex")).to_have_count(0)
        expect(
            app.locator("strong, em, b, i").filter(has_text=re.compile("^(b|hi|yes)$"))
        ).to_have_count(0)
        seen += app.text_content().replace("\u2060", "")
    for text in [*columns, "<b>hi</b>", "<i>yes</i> %{x}", "a@x.test :smile:", path.name]:
        assert text in seen
