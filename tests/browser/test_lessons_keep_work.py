"""A student's edits outlive a lost connection, a reload and a hasty tap on Next."""

from playwright.sync_api import expect

import driver

PHONE = {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True}


def link(page, label):
    return page.get_by_test_id("stPageLink-NavLink").filter(has_text=label)


def test_the_first_edit_after_a_restart_counts(page):
    port = driver.free_port()
    with driver.serve(port=port) as server:
        driver.visit(page, f"{server.url}/by-hand?high=false")
    with driver.serve(port=port):
        driver.settle(page)
        page.get_by_test_id("stCheckbox").get_by_text("Small hours").click()
        expect(page.get_by_text("the chance of fraud is 26.6%")).to_be_visible(timeout=60_000)


def test_reload_and_then_back_keeps_the_earlier_lessons_settings(server, page):
    driver.visit(page, f"{server.url}/by-hand?high=false&night=true")
    link(page, "Next").click()
    driver.settle(page)
    page.reload()
    driver.settle(page)
    page.go_back()
    driver.settle(page)
    expect(page.get_by_text("the chance of fraud is 26.6%")).to_be_visible()
    assert "night=true" in page.url


def test_typing_and_then_tapping_next_keeps_the_typing_in_its_lesson(server, new_page):
    phone = new_page(**PHONE)
    for path, label, typed in (
        ("by-hand", "High amount: fraud", "7"),
        ("words", "A new review", "ok"),
    ):
        driver.visit(phone, f"{server.url}/{path}")
        phone.get_by_label(label, exact=True).fill(typed)
        link(phone, "Next").tap()
        driver.settle(phone)
        assert path not in phone.url
        assert "?" not in phone.url
        link(phone, "Previous").tap()
        driver.settle(phone)
        expect(phone.get_by_label(label, exact=True)).to_have_value(typed)
