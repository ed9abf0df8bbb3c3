"""The lessons as a teacher and a class meet them."""

import base64
import io

import pytest
import segno
from playwright.sync_api import expect

import driver
from nbcore.cli import CLASS_URL
from pages.ui.course import LESSONS
from pupil import PARTS


def type_size(page):
    return page.evaluate("parseFloat(getComputedStyle(document.documentElement).fontSize)")


def switch(page, label):
    page.get_by_test_id("stCheckbox").get_by_text(label, exact=True).click()
    driver.settle(page)


def follow(page, label):
    page.get_by_test_id("stPageLink-NavLink").filter(has_text=label).click()
    driver.settle(page)


def test_a_link_restores_the_settings_and_presentation_mode(server, new_page):
    teacher, student = new_page(), new_page()
    driver.visit(teacher, f"{server.url}/by-hand")
    usual = type_size(teacher)
    for label in "High amount", "Small hours", "Presentation mode":
        switch(teacher, label)
    driver.visit(student, teacher.url)
    expect(student.get_by_text("the chance of fraud is 26.6%")).to_be_visible()
    assert type_size(student) > usual


def test_visitors_do_not_see_each_others_settings(server, new_page):
    first, second = new_page(), new_page()
    for visitor in first, second:
        driver.visit(visitor, f"{server.url}/words")
    first.get_by_label("Positive reviews").fill("terrible")
    switch(first, "Presentation mode")
    expect(first.get_by_text("positive is 85.7%")).to_have_count(0)
    for label in "Guess first", "Back to lesson":
        second.get_by_role("button", name=label).click()
        driver.settle(second)
    expect(second.get_by_text("positive is 85.7%")).to_be_visible()
    assert type_size(second) < type_size(first)


def test_previous_and_next_keep_presentation_mode_and_each_lessons_settings(server, page):
    driver.visit(page, f"{server.url}/zero-veto?present=true&alpha=1")
    large = type_size(page)
    follow(page, "Next")
    assert page.url == f"{server.url}/why-naive?present=true"
    assert type_size(page) == large
    follow(page, "Previous")
    expect(page.get_by_text("1/22 = 0.0455")).to_be_visible()
    assert "present=true" in page.url


@pytest.mark.parametrize("path", [lesson.path for lesson in LESSONS])
def test_controls_and_picture_fit_a_projector(server, page, path):
    driver.visit(page, f"{server.url}/{path}?present=true")
    parts = page.get_by_label("Part", exact=True).locator("button")
    for nth in range(len(PARTS.get(path, [path]))):
        if nth:
            parts.nth(nth).click()
            driver.settle(page)
        driver.assert_no_traceback(page)
        box = page.locator(".st-key-stage").bounding_box()
        assert box["y"] + box["height"] <= driver.HEIGHT


def test_nothing_covers_a_lesson_on_a_phone(server, new_page):
    phone = new_page(viewport={"width": 390, "height": 800})
    driver.visit(phone, f"{server.url}/by-hand?present=true")
    switch(phone, "Small hours")  # a click fails if anything is in the way
    expect(phone.get_by_text("the chance of fraud is 88.4%")).to_be_visible()
    assert phone.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_the_lessons_can_be_reached_from_the_explorer_in_presentation_mode(server, page):
    driver.visit(page, f"{server.url}/?present=true")
    expect(page.get_by_role("button", name="Join")).to_have_count(0)
    expect(page.get_by_test_id("stTopNavSection").filter(has_text="Lessons")).to_be_in_viewport()
    driver.go(page, "All lessons")
    follow(page, "By hand")
    assert page.url == f"{server.url}/by-hand?present=true"


def test_a_class_gets_a_large_qr_code_and_the_address_in_words(monkeypatch, new_page):
    monkeypatch.setenv(CLASS_URL, "https://school.example/bayes/")
    page, address = new_page(color_scheme="dark"), "https://school.example/bayes/bells"
    with driver.serve() as server:
        driver.visit(page, f"{server.url}/bells?present=true")
        page.get_by_role("button", name="Join").click()
        driver.settle(page)
        dialog = page.get_by_role("dialog")
        expect(dialog.get_by_text("school.example/bayes/bells")).to_be_in_viewport(ratio=1)
        code = dialog.get_by_alt_text(f"A QR code for {address}")
        expect(code).to_be_in_viewport(ratio=1)
        assert code.bounding_box()["height"] > driver.HEIGHT / 2
        expected = io.BytesIO()
        segno.make_qr(address).save(expected, "png", scale=16, dark="black", light="white")
        assert base64.b64decode(code.get_attribute("src").split(",")[1]) == expected.getvalue()
