"""Reloads, cut connections, restarts and proxies, and the promises of privacy."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import driver
import hand
from nbcore import cli
from nbcore.samples import SAMPLES

MANUAL = driver.CHECKOUT / "docs" / "hosting.md"
# Lets a test cut the page's connection, and keep it cut.
CUTTABLE = """
window.sockets = [];
window.WebSocket = class extends WebSocket {
    constructor(url, ...more) {
        super(window.isCut ? url.replace("_stcore", "nowhere") : url, ...more);
        sockets.push(this);
    }
};"""


@pytest.fixture(scope="module")
def watched(browser, tmp_path_factory):
    (log := tmp_path_factory.mktemp("watched") / "log").touch()
    script = Path(__file__).with_name("watched_server.py")
    command = [sys.executable, str(script), str(log), "--server.disconnectedSessionTTL=1"]
    with driver.serve(command) as server:
        yield server.url, log


@pytest.fixture
def members(tmp_path):
    SAMPLES["customers"].load().head(300).to_csv(path := tmp_path / "members.csv", index=False)
    return path


def until(holds):
    deadline = time.monotonic() + driver.PATIENCE_SECONDS
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def variant(page):
    return page.get_by_role("combobox", name="Variant")


def test_an_upload_never_touches_the_disk_and_forgetting_frees_it(watched, page, tmp_path):
    url, log = watched
    pd.concat([SAMPLES["reviews"].load()] * 8).to_csv(path := tmp_path / "large.csv", index=False)
    assert path.stat().st_size > 2**20
    log.write_text("")
    driver.visit(page, f"{url}/data")
    driver.upload(page, path)
    driver.go(page, "Export")
    assert driver.download(page, "Excel list", tmp_path).name == "large-ranked.xlsx"
    driver.go(page, "Data")
    page.get_by_role("button", name="Forget my work").click()
    until(lambda: log.read_text().count("freed") == log.read_text().count("holds") >= 2)
    assert "forbidden" not in log.read_text()
    assert "large" not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")


def test_a_foreign_page_is_turned_away_and_no_outside_service_is_asked(watched):
    url, log = watched
    stream = f"{url.replace('http', 'ws')}/_stcore/stream"
    with pytest.raises(InvalidStatus), connect(stream, origin="http://x.test", proxy=None):
        pass
    assert "forbidden" not in log.read_text()


def test_work_outlives_a_reload_a_second_tab_and_a_cut_connection(
    watched, browser, members, tmp_path
):
    context = browser.new_context()
    context.add_init_script(CUTTABLE)
    driver.visit(page := context.new_page(), f"{watched[0]}/data")
    driver.upload(page, members)
    driver.choose(page, "Variant", "Mixed")
    page.reload()
    expect(page.get_by_text("members.csv has 300 rows")).to_be_visible(timeout=60_000)
    (token,) = [cookie for cookie in context.cookies() if cookie["name"] == "nb_explorer"]
    assert (token["httpOnly"], token["expires"]) == (True, -1)
    assert token["value"] not in page.url

    driver.go(page, "Export")
    page.evaluate("isCut = true; sockets.forEach(socket => socket.close())")
    driver.visit(second := context.new_page(), watched[0])
    expect(variant(second)).to_have_value("Mixed")
    driver.choose(second, "Variant", "Categorical")
    page.wait_for_timeout(1500)  # the session has ended by now
    page.evaluate("isCut = false")
    expect(variant(page)).to_have_value("Categorical", timeout=60_000)
    driver.settle(page)
    assert driver.download(page, "Excel list", tmp_path).name == "members-ranked.xlsx"
    context.close()


def test_after_a_restart_the_page_names_its_file_and_a_link_keeps_its_settings(
    new_page, members, tmp_path
):
    page, linked, port = new_page(), new_page(), driver.free_port()
    with driver.serve(port=port) as server:
        driver.visit(page, f"{server.url}/data")
        driver.upload(page, members)
        driver.choose(page, "Variant", "Mixed")
        saved = driver.download(page, "Save project", tmp_path)
        driver.visit(linked, f"{server.url}/?data=iris&variant=mixed")
    with driver.serve(port=port):
        gone = page.get_by_role("heading", name="“members.csv” is no longer here")
        expect(gone).to_be_visible(timeout=90_000)
        page.reload()
        expect(gone).to_be_visible(timeout=60_000)
        driver.settle(page)
        driver.upload(page, saved)
        expect(page.get_by_text("members.csv has 300 rows")).to_be_visible()
        expect(variant(page)).to_have_value("Mixed")

        driver.settle(linked)
        driver.choose(linked, "Class of interest", "Setosa")
        assert linked.url.endswith("?data=iris&positive=Setosa&variant=mixed")


@contextmanager
def nginx(folder, port, app_port):
    """Run the manual's set-up with a password and for several processes, cut down to one."""
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed.")
    login, location, upstream, sticky = re.findall(r"```nginx\n([^`]*)", MANUAL.read_text("utf-8"))
    (folder / "bayes.users").write_text("class:{PLAIN}homework")
    sticky += login.replace("/etc/nginx", str(folder))
    location = re.sub(r"proxy_pass .*;", lambda _: sticky, location)
    upstream = re.sub(r"( +server .*\n)+", f"server 127.0.0.1:{app_port};\n", upstream)
    # A folder that nginx cannot write to shows that no upload or download is kept on its disk.
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    paths = "".join(f"{kind}_temp_path {folder / 'temporary'};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {} http { access_log off;"
        f"{paths} {upstream} server {{ listen 127.0.0.1:{port}; {location} }} }}"
    )
    process = subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
    try:
        driver.wait_until_listening(process, port)
        (folder / "temporary").rmdir()
        yield
    finally:
        process.terminate()
        process.wait()


def test_the_manuals_copy_for_homework_works_behind_nginx(new_page, members, tmp_path, monkeypatch):
    port, app_port = driver.free_port(), driver.free_port()
    monkeypatch.setenv(cli.CLASS_URL, url := f"http://127.0.0.1:{port}/bayes")
    pd.concat([SAMPLES["reviews"].load()] * 8).to_csv(path := tmp_path / "large.csv", index=False)
    service = re.search(r"ExecStart=.* nb-explorer \S+ \\\n(.*)", MANUAL.read_text("utf-8"))
    command = [sys.executable, "-m", "nbcore.cli", str(members), *service[1].split()]
    page = new_page(http_credentials={"username": "class", "password": "homework"})
    with nginx(tmp_path, port, app_port), driver.serve(command, port=app_port):
        assert new_page().request.get(url).status == 401
        driver.visit(page, f"{url}/data")
        expect(page.get_by_text("members.csv has 300 rows")).to_be_visible()
        driver.upload(page, path)
        page.reload()
        driver.settle(page)
        expect(page.get_by_text("large.csv has 16,000 rows")).to_be_visible()
        assert driver.download(page, "Save project", tmp_path).stat().st_size > 10_000
        page.goto(f"{url}/playground?scene=ten")
        hand.rest(page)
        page.locator(".sheet").click(position={"x": 100, "y": 200})
        expect(page.locator(".headline")).to_contain_text("these 11 points")
    paths = {cookie["name"]: cookie["path"] for cookie in page.context.cookies()}
    assert paths["nb_explorer"] == paths["bayes_route"] == "/bayes"
