"""Work a live picture in Chromium."""

import driver

AT_REST = ".live[data-frames][aria-busy=false]"


def rest(page):
    """Wait for the last frame, and for the page's run that keeps the change."""
    page.wait_for_selector(AT_REST)
    driver.settle(page, quiet_ms=250)
    page.wait_for_selector(AT_REST)


def hold(page, *places):
    """Press on the picture and drag through places, given as shares of it, without letting go."""
    canvas = page.locator("canvas.draggable").first
    canvas.scroll_into_view_if_needed()
    box = canvas.bounding_box()
    for number, (x, y) in enumerate(places):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=4)
        if not number:
            page.mouse.down()


def let_go(page):
    page.mouse.up()
    rest(page)


def pixels(page):
    return page.locator("canvas.draggable").first.evaluate("canvas => canvas.toDataURL()")
