"""The wheel, the default configuration and the launcher. No test here opens a port."""

import email
import socket
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement
from streamlit import config
from streamlit.web.cli import main_run

from nbcore import cli

CHECKOUT = Path(__file__).resolve().parents[1]
REQUIREMENTS = [*map(Requirement, (CHECKOUT / "requirements.txt").read_text("utf-8").split())]
SETTINGS = tomllib.loads((CHECKOUT / ".streamlit/config.toml").read_text("utf-8"))


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder]
    subprocess.run(build, cwd=CHECKOUT, check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as archive:
        yield archive


def files(*patterns):
    found = (path for pattern in patterns for path in CHECKOUT.glob(pattern) if path.is_file())
    return {path.relative_to(CHECKOUT).as_posix() for path in found if path.suffix != ".pyc"}


def test_the_wheel_holds_the_package_with_the_app_inside_and_nothing_else(wheel):
    app = files("app.py", "pages/**/*", "data/*.csv", "data/README.md", ".streamlit/config.toml")
    expected = files("nbcore/**/*") | {f"nbcore/_app/{name}" for name in app}
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected


def test_the_wheel_declares_the_command_and_the_requirements(wheel):
    info = {Path(name).name: wheel.read(name) for name in wheel.namelist() if ".dist-info/" in name}
    assert b"nb-explorer = nbcore.cli:main" in info["entry_points.txt"]
    assert b"MIT License" in info["LICENSE"]
    declared = email.message_from_bytes(info["METADATA"]).get_all("Requires-Dist")
    assert {each for each in map(Requirement, declared) if not each.marker} == set(REQUIREMENTS)


def test_the_lock_pins_every_requirement_to_a_version_that_it_allows():
    lines = (CHECKOUT / "requirements.lock").read_text("utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    for wanted in REQUIREMENTS:
        versions = [next(iter(pin.specifier)).version for pin in pins if pin.name == wanted.name]
        assert versions
        assert list(wanted.specifier.filter(versions)) == versions


def test_an_unpacked_wheel_finds_its_own_data(wheel, tmp_path):
    wheel.extractall(tmp_path)
    script = "from nbcore.samples import *; print(len(SAMPLES['orders'].load()), APP_FOLDER)"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.strip() == f"20000 {tmp_path.resolve() / 'nbcore' / '_app'}"


def test_by_default_the_app_keeps_to_this_computer():
    assert SETTINGS["server"]["address"] == "127.0.0.1"
    assert SETTINGS["server"]["allowedHosts"] == cli.LOOPBACK_HOSTS
    assert SETTINGS["server"]["showEmailPrompt"] is False
    assert SETTINGS["browser"] == {"gatherUsageStats": False, "serverAddress": "127.0.0.1"}
    assert "://" not in str(SETTINGS)


def test_streamlit_knows_every_setting():
    def names(section, prefix=""):
        for key, value in section.items():
            yield from (
                names(value, f"{prefix}{key}.") if isinstance(value, dict) else [prefix + key]
            )

    assert set(names(SETTINGS)) <= set(config.get_config_options())


def launch(*argv, **environ):
    """The class address, and the options as Streamlit's own parser reads them."""
    plan = cli.plan(argv, environ)
    assert plan.arguments[0] == "run"
    options = main_run.make_context("run", plan.arguments[1:]).params
    return SimpleNamespace(url=plan.class_url, **options)


@pytest.fixture
def adapters(monkeypatch):
    """A pretend list of network adapters, each with one address. Those named "off" are down."""
    addresses = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "192.168.1.20"}

    def entries():
        return {
            name: [
                SimpleNamespace(family=socket.AF_INET6 if ":" in ip else socket.AF_INET, address=ip)
            ]
            for name, ip in addresses.items()
        }

    def states():
        return {name: SimpleNamespace(isup=name != "off") for name in addresses}

    monkeypatch.setattr(cli.psutil, "net_if_addrs", entries)
    monkeypatch.setattr(cli.psutil, "net_if_stats", states)
    return addresses


def test_the_launcher_runs_the_app_from_any_folder_and_leaves_it_on_loopback(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    started = launch()
    assert started.target == str(CHECKOUT / "app.py")
    assert (started.url, started.server_address, started.server_allowedHosts) == (None, None, ())


def test_streamlit_options_pass_through():
    started = launch("--server.port", "9000", "--theme.base", "dark", "--server.headless=true")
    assert (started.server_port, started.theme_base, started.server_headless) == (
        9000,
        "dark",
        True,
    )


def test_a_classroom_serves_the_network_under_its_own_addresses_only(adapters):
    started = launch("--classroom")
    assert started.url == "http://192.168.1.20:8501"
    assert (started.server_address, started.server_port) == ("0.0.0.0", 8501)
    assert set(started.server_allowedHosts) == {*cli.LOOPBACK_HOSTS, "192.168.1.20", "172.17.0.1"}


@pytest.mark.parametrize(
    ("argv", "environ", "url"),
    [
        (["--server.port", "9000"], {}, "http://192.168.1.20:9000"),
        ([], {"STREAMLIT_SERVER_PORT": "9001"}, "http://192.168.1.20:9001"),
        (["--server.port=9000"], {"STREAMLIT_SERVER_PORT": "9001"}, "http://192.168.1.20:9000"),
        (["--server.baseUrlPath", "/bayes/"], {}, "http://192.168.1.20:8501/bayes"),
        (["--server.sslCertFile", "class.pem"], {}, "https://192.168.1.20:8501"),
        (["--server.address", "10.0.0.5"], {}, "http://10.0.0.5:8501"),
        (["--server.address", "fd00::5"], {}, "http://[fd00::5]:8501"),
    ],
)
def test_the_class_address_follows_the_options(adapters, argv, environ, url):
    assert launch("--classroom", *argv, **environ).url == url


@pytest.mark.parametrize(("argv", "address"), [([], None), (["--classroom"], "0.0.0.0")])
def test_an_address_set_for_a_proxy_is_kept_and_allowed(adapters, argv, address):
    started = launch(*argv, NB_EXPLORER_CLASS_URL="https://school.example/bayes")
    assert (started.url, started.server_address) == ("https://school.example/bayes", address)
    assert "school.example" in started.server_allowedHosts
    assert started.server_corsAllowedOrigins == ("https://school.example",)


def test_hosts_that_the_user_allows_are_kept(adapters):
    started = launch(
        "--classroom", "--server.allowedHosts=a.example", STREAMLIT_SERVER_ALLOWED_HOSTS="b.example"
    )
    assert {"a.example", "b.example", "192.168.1.20"} <= set(started.server_allowedHosts)


def test_addresses_that_students_cannot_reach_come_last_or_not_at_all(adapters):
    adapters.update(off="10.0.0.9", eth1="169.254.3.4", eth2="fe80::1", utun3="10.8.0.2")
    assert cli.network_addresses() == ["192.168.1.20", "172.17.0.1", "10.8.0.2"]


def test_a_classroom_with_no_network_says_so(adapters, capsys):
    del adapters["wlan0"], adapters["docker0"]
    with pytest.raises(SystemExit):
        launch("--classroom")
    assert "on no network" in capsys.readouterr().err


def test_a_class_address_with_no_scheme_is_refused(capsys):
    with pytest.raises(SystemExit):
        launch(NB_EXPLORER_CLASS_URL="school.example/bayes")
    assert "must be a full address" in capsys.readouterr().err


def test_the_command_hands_the_class_address_to_the_app(adapters, monkeypatch):
    seen = []
    monkeypatch.setenv(cli.CLASS_URL, "")
    monkeypatch.setattr(sys, "argv", ["nb-explorer", "--classroom"])
    monkeypatch.setattr(cli, "announce", lambda url: None)
    monkeypatch.setattr(
        cli.streamlit_cli, "main", lambda *_, **__: seen.append(cli.os.environ[cli.CLASS_URL])
    )
    cli.main()
    assert seen == ["http://192.168.1.20:8501"]


@pytest.mark.parametrize(("headless", "tabs"), [(False, ["http://127.0.0.1:8502"]), (True, [])])
def test_the_browser_opens_on_the_port_in_use_unless_headless(headless, tabs, monkeypatch, capsys):
    opened = []
    options = {
        "browser.serverAddress": "127.0.0.1",
        "server.port": 8502,
        "server.headless": headless,
    }
    monkeypatch.setattr(cli, "runtime", SimpleNamespace(exists=lambda: True))
    monkeypatch.setattr(cli, "config", SimpleNamespace(get_option=options.get))
    monkeypatch.setattr(cli.webbrowser, "open", opened.append)
    cli.announce(None)
    assert opened == tabs
    assert "http://127.0.0.1:8502" in capsys.readouterr().out
