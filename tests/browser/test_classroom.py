"""The lessons as a teacher and a class meet them."""

import io
from urllib.parse import urlencode

import pytest
import zxingcpp
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

import driver
from nbcore.cli import CLASS_URL
from pages.ui.course import LESSONS
from pupil import PARTS


def type_size(page):
    return page.evaluate("parseFloat(getComputedStyle(document.documentElement).fontSize)")


def assert_fits_projector(page):
    for part in page.locator(".st-key-stage, .st-key-formula").all():
        box = part.bounding_box()
        assert box["y"] + box["height"] <= driver.HEIGHT, page.url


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


def test_every_lesson_in_turn_fits_a_projector(server, page):
    driver.visit(page, f"{server.url}/{LESSONS[0].path}?present=true")
    parts = page.get_by_label("Part", exact=True).locator("button")
    for lesson in LESSONS:
        if lesson != LESSONS[0]:
            follow(page, "Next")
        assert page.url == f"{server.url}/{lesson.path}?present=true"
        for nth in range(len(PARTS.get(lesson.path, [""]))):
            if nth:
                parts.nth(nth).click()
                driver.settle(page)
            driver.assert_no_traceback(page)
            assert_fits_projector(page)
            expect(page.locator(".katex-error")).to_have_count(0)


def test_nothing_covers_a_lesson_on_a_phone(server, new_page):
    phone = new_page(viewport={"width": 390, "height": 800})
    driver.visit(phone, f"{server.url}/by-hand?present=true")
    switch(phone, "Small hours")  # a click fails if anything is in the way
    expect(phone.get_by_text("the chance of fraud is 88.4%")).to_be_visible()
    assert phone.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_the_lessons_can_be_reached_from_the_explorer_in_presentation_mode(server, page):
    driver.visit(page, f"{server.url}/?present=true")
    expect(page.get_by_role("button", name="Join")).to_have_count(0)
    expect(page.get_by_test_id("stTopNavSection").filter(has_text="More")).to_be_in_viewport()
    driver.go(page, "2 · By hand")
    assert page.url == f"{server.url}/by-hand?present=true"
    expect(page.get_by_test_id("stSidebar")).not_to_be_in_viewport()
    assert_fits_projector(page)


def test_the_qr_code_and_the_printed_address_open_the_teachers_view(monkeypatch, new_page):
    monkeypatch.setenv(CLASS_URL, "https://school.example/bayes/")
    page, view = new_page(color_scheme="dark"), "words?" + urlencode({"review": "фильм & good"})
    with driver.serve() as server:
        driver.visit(page, f"{server.url}/{view}&present=true")
        page.get_by_role("button", name="Join").click()
        driver.settle(page)
        code, printed = (page.get_by_role("dialog").locator(tag) for tag in ("img", "code"))
        expect(printed).to_be_in_viewport(ratio=1)
        expect(code).to_be_in_viewport(ratio=1)
        assert code.bounding_box()["height"] > driver.HEIGHT / 2
        [decoded] = zxingcpp.read_barcodes(Image.open(io.BytesIO(page.screenshot())))
        assert decoded.text == printed.text_content() == f"https://school.example/bayes/{view}"


def test_the_keyboard_keeps_its_place_through_a_guess(server, page):
    driver.visit(page, f"{server.url}/variants")
    becomes = {"Guess first": "Back to lesson", "Gaussian": "Gaussian", "Reveal": "Show me"}
    for pressed, then in (becomes | {"Show me": "Guess first"}).items():
        page.get_by_role("button", name=pressed).press("Enter")
        driver.settle(page)
        expect(page.get_by_role("button", name=then)).to_be_focused()


def test_a_tablet_shows_every_digit_of_the_counts_either_way_up(server, new_page):
    tablet = new_page(viewport={"width": 768, "height": 1024})
    driver.visit(tablet, f"{server.url}/by-hand?present=true&all_legitimate=100000")
    boxes = tablet.get_by_test_id("stNumberInputField")
    are_whole = "all => all.map(box => box.scrollWidth <= box.clientWidth)"
    assert boxes.evaluate_all(are_whole) == [True] * 8
    tablet.set_viewport_size({"width": 1024, "height": 768})
    driver.settle(tablet)
    assert boxes.evaluate_all(are_whole) == [True] * 8


CUT_OFF_TITLES = """titles => titles.filter(title => {
    const own = title.getBoundingClientRect(), chart = title.closest("svg").getBoundingClientRect();
    return own.left < chart.left || own.right > chart.right || own.top < chart.top;
}).map(title => title.textContent)"""


@pytest.mark.parametrize("view", ["why-naive?part=correlation", "variants?", "race?part=scarce"])
def test_a_phone_in_presentation_mode_cuts_off_no_axis_title(server, new_page, view):
    phone = new_page(viewport={"width": 360, "height": 800})
    driver.visit(phone, f"{server.url}/{view}&present=true")
    titles = phone.locator(".xtitle, .ytitle")
    assert titles.count()
    assert titles.evaluate_all(CUT_OFF_TITLES) == []


@pytest.mark.parametrize(("view", "scheme"), [("by-hand", "light"), ("words", "dark")])
def test_axe_finds_nothing_in_a_lesson(server, new_page, view, scheme):
    page = new_page(color_scheme=scheme)
    driver.visit(page, f"{server.url}/{view}")
    found = Axe().run(page, "[data-testid=stMain]").response["violations"]
    assert [(fault["id"], fault["nodes"][0]["html"]) for fault in found] == []
