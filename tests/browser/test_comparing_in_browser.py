from playwright.sync_api import expect

import driver


def test_compare_ends_with_a_verdict_and_four_maps_and_no_progress_bar(cold_server, page):
    driver.visit(page, f"{cold_server.url}/compare?data=iris&compare=Decision maps")
    expect(page.get_by_text("Too close to call")).to_be_visible()
    expect(page.locator(".heatmaplayer image")).to_have_count(4)
    expect(page.get_by_role("progressbar")).to_have_count(0)


def test_a_fix_changes_the_sidebar_and_is_undone_from_a_reloaded_link(server, page):
    driver.visit(page, f"{server.url}/checks?data=orders&variant=gaussian")
    page.get_by_role("button", name="Switch to Auto").click()
    driver.settle(page)
    expect(page.get_by_text("The best curve per column, weighted")).to_be_visible()
    driver.visit(page, page.url)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("A bell per number.")).to_be_visible()
