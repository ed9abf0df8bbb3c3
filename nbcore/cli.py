"""The `nb-explorer` command: Streamlit's own `run`, aimed at this app."""

import argparse
import ipaddress
import os
import socket
import threading
import time
import webbrowser
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from streamlit import config, runtime
from streamlit.web import cli as streamlit_cli

from nbcore.errors import InputError
from nbcore.locations import APP_FOLDER

CLASS_URL, FILE, MEMORY = "NB_EXPLORER_CLASS_URL", "NB_EXPLORER_FILE", "NB_EXPLORER_MEMORY_MB"
_LEAST_MEGABYTES = 500
LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "::1"]
# Containers, virtual machines and VPNs have addresses that students cannot reach.
VIRTUAL_ADAPTERS = (
    *("br-", "bridge", "docker", "podman", "veth", "virbr", "virtualbox", "vbox", "vmnet"),
    *("vmware", "tailscale", "tap", "tun", "utun", "wg", "zt"),
)


@dataclass(frozen=True)
class Launch:
    arguments: list[str]  # for the `streamlit` command
    class_url: str | None  # the address that students open
    file: Path | None
    megabytes: int | None


def main() -> None:
    launch = plan(None, os.environ)
    for name, value in (
        (CLASS_URL, launch.class_url),
        (FILE, launch.file),
        (MEMORY, launch.megabytes),
    ):
        if value:
            os.environ[name] = str(value)
    threading.Thread(target=announce, args=[launch.class_url], daemon=True).start()
    streamlit_cli.main(launch.arguments, prog_name="streamlit")


def plan(argv: Sequence[str] | None, environ: Mapping[str, str]) -> Launch:
    """Work out how to start Streamlit. Options that the user gives win over ours."""
    parser = _parser(environ)
    ours, others = parser.parse_known_args(argv)
    file, passed_on = _without_file(others)
    if problem := file and _why_unfit(file):
        parser.error(f"“{file}” was not opened. {problem}")
    if ours.memory is not None and ours.memory < _LEAST_MEGABYTES:
        parser.error(f"the memory limit must be at least {_LEAST_MEGABYTES} MB.")
    url = environ.get(CLASS_URL) or None
    one_address = ours.address not in (None, "0.0.0.0", "::")
    hosts = [ours.address] if one_address else []
    options = ["--logger.hideWelcomeMessage=true"]  # `announce` says it, without Streamlit's tips

    if ours.classroom:
        hosts = hosts or network_addresses()
        if not (url or hosts):
            parser.error("this computer is on no network. Join the class's network and try again.")
        # With no port given, Streamlit would move to a free one and leave the address wrong.
        ours.port = ours.port or 8501
        ours.address = ours.address or "0.0.0.0"
        url = url or _url(hosts[0], ours.port, ours.path, ours.certificate)

    if url:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            parser.error(f"{CLASS_URL} must be a full address, such as https://example.org/bayes")
        hosts.append(parts.hostname)
        options += [f"--server.corsAllowedOrigins={parts.scheme}://{parts.netloc}"]

    if hosts:
        # A flag replaces the configured list and the environment's, so both are repeated here.
        hosts += [*LOOPBACK_HOSTS, *environ.get("STREAMLIT_SERVER_ALLOWED_HOSTS", "").split()]
        options += [f"--server.allowedHosts={host}" for host in dict.fromkeys(hosts)]

    settings = {
        "server.address": ours.address,
        "server.port": ours.port,
        "server.baseUrlPath": ours.path,
        "server.sslCertFile": ours.certificate,
    }
    options += [f"--{name}={value}" for name, value in settings.items() if value is not None]
    if one_address:
        options += [f"--browser.serverAddress={ours.address}"]
    return Launch(
        ["run", str(APP_FOLDER / "app.py"), *options, *passed_on],
        url,
        file and file.resolve(),
        ours.memory,
    )


def network_addresses() -> list[str]:
    """This computer's IPv4 addresses, the likeliest for a class first. Nothing is sent to ask."""
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower().startswith(VIRTUAL_ADAPTERS), ipaddress.IPv4Address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in running and entry.family == socket.AF_INET
    ]
    found.sort(key=lambda pair: (pair[0], not pair[1].is_private))
    return [str(ip) for _, ip in found if not (ip.is_loopback or ip.is_link_local)]


def announce(class_url: str | None) -> None:
    """Once the app is up, print its address and open it. Streamlit opens no `st.App` by itself."""
    while not runtime.exists():
        time.sleep(0.1)
    option = config.get_option
    url = _url(
        option("browser.serverAddress"),
        option("server.port"),
        option("server.baseUrlPath"),
        option("server.sslCertFile"),
    )
    print(f"\n  Naive Bayes Explorer is at {url} (Ctrl+C stops it)", flush=True)
    if class_url:
        print(f"  Students open {class_url}", flush=True)
    if not option("server.headless"):
        webbrowser.open(url)


def _without_file(arguments: list[str]) -> tuple[Path | None, list[str]]:
    """Take out the first argument that is neither one of Streamlit's options nor its value."""
    for place, (before, argument) in enumerate(zip(["", *arguments], arguments, strict=False)):
        if not argument.startswith("-") and (not before.startswith("--") or "=" in before):
            return Path(argument), [*arguments[:place], *arguments[place + 1 :]]
    return None, arguments


def _why_unfit(file: Path) -> str | None:
    # Imported here, so that a start with no file does not wait for pandas.
    from nbcore.project import saved
    from nbcore.tables import limits
    from nbcore.tables.reader import open_table

    try:
        limits.check_file_size(file.stat().st_size)
        if saved.is_project(file.name, data := file.read_bytes()):
            opened = saved.SavedProject.from_bytes(data)
            open_table(opened.data, opened.name, replace(opened.project.reading, types=()))
        else:
            open_table(data, file.name)
    except OSError as error:
        return f"{error.strerror}."
    except InputError as error:
        return str(error)
    return None


def _url(host: str, port: int, path: str | None, certificate: str | None) -> str:
    scheme = "https" if certificate else "http"
    host = f"[{host}]" if ":" in host else host
    return f"{scheme}://{host}:{port}/{(path or '').strip('/')}".rstrip("/")


def _parser(environ: Mapping[str, str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="nb-explorer",
        usage="%(prog)s [FILE] [--classroom] [--memory MB] [options]",
        description="Start Naive Bayes Explorer. FILE is a spreadsheet or project to open.",
        epilog="Every other option goes to Streamlit: see `streamlit run --help`.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--classroom", action="store_true", help="serve the local network, not just this computer"
    )
    parser.add_argument(
        "--memory",
        type=int,
        metavar="MB",
        default=environ.get(MEMORY) or None,
        help="the most memory for all visitors together (half of this computer's)",
    )
    # Streamlit's options that shape the app's address, so we must read them too.
    for flag, name, variable, meaning in [
        ("--server.address", "address", "ADDRESS", "the address to listen on"),
        ("--server.port", "port", "PORT", "the port to listen on (8501)"),
        ("--server.baseUrlPath", "path", "BASE_URL_PATH", "the path to serve under"),
        ("--server.sslCertFile", "certificate", "SSL_CERT_FILE", "a certificate, to serve HTTPS"),
    ]:
        default = environ.get(f"STREAMLIT_SERVER_{variable}") or None
        parser.add_argument(flag, dest=name, default=default, help=meaning)
    return parser


if __name__ == "__main__":
    main()
