"""The Playground under a mouse, a finger and a keyboard, and the route behind it."""

import json
import re
from socket import create_connection
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

import driver
import hand
from pages.ui.live import route


def open_playground(page, server, **settings):
    page.goto(f"{server.url}/playground?{urlencode(settings)}")
    hand.rest(page)


def expect_points(page, count):
    expect(page.locator(".headline")).to_contain_text(f"of these {count} points")


def count_points(page):
    return int(re.search(r"these (\d+)", page.locator(".headline").inner_text())[1])


def test_painting_moves_the_picture_at_once_and_travels_in_the_link(new_page, server):
    page = new_page()
    open_playground(page, server, scene="ten")
    before = hand.pixels(page)
    page.get_by_role("button", name="Paint C").click()
    hand.hold(page, (0.2, 0.35), (0.4, 0.35))
    expect(page.locator(".meter")).to_have_count(3)
    assert hand.pixels(page) != before
    assert "drawing=" not in page.url
    hand.let_go(page)
    painted, friend = count_points(page), new_page()
    friend.goto(page.url)
    expect_points(friend, painted)
    assert friend.locator(".results").inner_text() == page.locator(".results").inner_text()

    page.locator(".sheet").focus()
    page.keyboard.press("Control+z")
    expect_points(page, 10)
    page.keyboard.press("Enter")
    expect_points(page, 11)
    hand.rest(page)
    expect(page.locator(".sheet")).to_be_focused()
    page.get_by_role("button", name="Explore this drawing").click()
    expect(page.get_by_test_id("stSidebar").get_by_role("combobox").first).to_have_value(
        "Drawing.csv"
    )


def test_a_finger_paints_and_a_cut_connection_loses_no_point(new_page, server):
    page = new_page(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    page.add_init_script(
        "const send = WebSocket.prototype.send;"
        "WebSocket.prototype.send = function (text) {"
        "  send.call(this, text);"
        "  if (window.cuts && this.url.endsWith('/live')) { window.cuts--; this.close(); }"
        "};"
    )
    open_playground(page, server, scene="ten")
    page.evaluate("window.cuts = 1")
    for x in 80, 120, 160:
        page.locator(".sheet").tap(position={"x": x, "y": 130})
    hand.rest(page)
    expect_points(page, 13)
    assert page.evaluate("window.cuts") == 0


def test_two_columns_of_an_upload_are_text_and_stay_out_of_the_link(page, server, tmp_path):
    rows = "".join(f"{i % 17}.5,{i * 7 % 23}.1,{('<i>yes</i>', 'no')[i % 2]}\n" for i in range(60))
    (file := tmp_path / "secret.csv").write_text(f"<b>wage</b>,age,outcome\n{rows}")
    driver.visit(page, f"{server.url}/data")
    driver.upload(page, file)
    driver.go(page, "Playground")
    page.get_by_role("button", name="Draw my data").click()
    page.get_by_role("button", name="Draw these columns").click()
    expect_points(page, 60)
    hand.rest(page)
    page.locator(".sheet").click(position={"x": 100, "y": 200})
    hand.rest(page)
    expect(page.locator(".working")).to_contain_text("<b>wage</b>")
    expect(page.locator(".working")).to_contain_text("<i>yes</i>")
    assert "drawing" not in page.url
    page.reload()
    expect_points(page, 61)


def ask(server, message, **options):
    with connect(f"ws{server.url.removeprefix('http')}/api/live", proxy=None, **options) as socket:
        socket.send(message)
        with pytest.raises(ConnectionClosed) as closed:
            socket.recv(timeout=30)
    return closed.value.rcvd.code


def test_the_route_refuses_strangers_and_unfit_input(server):
    request = {"token": "guess", "batch": "", "events": [], "screen": {}}
    assert ask(server, json.dumps(request)) == route.GONE
    assert ask(server, "not JSON") == 1008
    assert ask(server, json.dumps(request | {"screen": {"sizes": {"a": [10**6, 1]}}})) == 1008
    assert ask(server, " " * (route.MOST_BYTES + 1)) == 1009
    with pytest.raises(InvalidStatus, match="403"):
        ask(server, json.dumps(request), origin="http://elsewhere.example")


def test_the_route_keeps_the_host_check(server):
    port = int(server.url.rpartition(":")[2])
    with create_connection(("127.0.0.1", port)) as own, pytest.raises(InvalidStatus, match="403"):
        connect(f"ws://elsewhere.example:{port}/api/live", sock=own)
