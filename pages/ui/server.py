"""What the server process does besides running pages."""

import asyncio
import os
import pkgutil
import sys
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import net_util
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

if TYPE_CHECKING:
    from pages.ui.workspace import Workspace

# What the core imports only where it is used, so that it stays quick to import from Python.
_LIBRARIES = ("scipy.optimize", "scipy.signal", "sklearn.datasets", "pyarrow.parquet")
_imported = threading.Event()
_releases_due: list[float] = []
_SECONDS_UPLOAD_LINGERS = 7  # in a live picture that waits for its browser to return
_SECONDS_BETWEEN_TIDYING, _SECONDS_UNATTENDED = 0.5, 3600
_SMALL_UPLOAD, _MOST_BYTES_ARRIVING = 10 * 2**20, 250 * 2**20


class _Screen(NamedTuple):
    work: "Workspace"
    data_set: str


_screens: dict[str, _Screen] = {}  # by session


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # To judge a request from a foreign origin, Streamlit would ask an outside service for
    # this machine's address. No setting stops that and keeps the check.
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
    # Otherwise an upload over 1 MB passes through a temporary file.
    MultiPartParser.spool_max_size = sys.maxsize
    # Visitors already share the cores; BLAS threads on top of theirs would only wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's own allocator never gives back what finished threads have freed.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    threading.Thread(target=_import_ahead, daemon=True).start()
    tidying = asyncio.create_task(_tidy_after_visitors())
    yield
    tidying.cancel()


def forget_file(file: UploadedFile) -> None:
    """Drop the uploader's own copy, which Streamlit would keep for the whole visit."""
    run: Any = get_script_run_ctx()
    run.uploaded_file_mgr.remove_file(run.session_id, file.file_id)


def note_visit(work: "Workspace", data_set: str) -> None:
    """Note which data set this tab has on screen, so that it does not count as idle."""
    run: Any = get_script_run_ctx()
    if (last := _screens.get(run.session_id)) and last.data_set != data_set:
        # Streamlit keeps the callbacks of old widgets, and with them their pages' data.
        run.session_state._state._new_widget_state.widget_metadata.clear()
        if last.data_set.startswith("upload-"):
            _release_soon()
    _screens[run.session_id] = _Screen(work, data_set)


def upload_by_upload(app: ASGIApp) -> ASGIApp:
    """Let large uploads wait their turn, since each is in memory before it can be judged."""
    arriving = 0

    async def gate(scope: Scope, receive: Receive, send: Send) -> None:
        nonlocal arriving
        declared = Headers(scope=scope).get("content-length", "") if "method" in scope else ""
        size = int(declared) if declared.isdecimal() and int(declared) > _SMALL_UPLOAD else 0
        while size and arriving and arriving + size > _MOST_BYTES_ARRIVING:
            await asyncio.sleep(0.1)
        arriving += size
        try:
            await app(scope, receive, send)
        finally:
            arriving -= size

    return gate


def after_imports(app: ASGIApp) -> ASGIApp:
    """Hold back sessions until all is imported. Two that import one package at once can fail."""

    async def gate(scope: Scope, receive: Receive, send: Send) -> None:
        while scope["type"] == "websocket" and not _imported.is_set():
            await asyncio.sleep(0.02)
        await app(scope, receive, send)

    return gate


def _import_ahead() -> None:
    """Load the libraries while the first browser is still loading its scripts."""
    try:
        for package in map(import_module, ("nbcore", "pages.ui")):
            for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
                import_module(module.name)
        for library in _LIBRARIES:
            import_module(library)
    finally:
        _imported.set()


async def _tidy_after_visitors() -> None:
    known: set[Any] = set()
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_TIDYING)
        known = _end_sessions(known)
        _mark_what_is_on_screen()
        if _imported.is_set():
            await asyncio.to_thread(_keep_to_budget)


def _end_sessions(known: set[Any]) -> set[Any]:
    """Free the expired sessions among these, and return the ones that remain."""
    # Left alone, Streamlit keeps an expired session's data until other visitors come and go.
    sessions: Any = Runtime.instance()._session_mgr
    sessions._session_storage._cache.expire()
    present = {info.session for info in sessions.list_sessions()}
    for session in known - present:
        session.shutdown()
        session.session_state.clear()
        session.session_state._new_widget_state.widget_metadata.clear()
        if (screen := _screens.pop(session.id, None)) and screen.data_set.startswith("upload-"):
            _release_soon()
    return present


def _mark_what_is_on_screen() -> None:
    now = time.monotonic()
    for session, (work, data_set) in list(_screens.items()):
        if Runtime.instance().is_active_session(session) and now - work.used < _SECONDS_UNATTENDED:
            work.seen = now
            if source := work.uploads.get(data_set):
                source.touch()


def _release_soon() -> None:
    now = time.monotonic()
    _releases_due.extend((now, now + _SECONDS_UPLOAD_LINGERS))


def _keep_to_budget() -> None:
    from pages.ui import budget  # not before, or the server would start late

    if due := [moment for moment in _releases_due if moment <= time.monotonic()]:
        for moment in due:
            _releases_due.remove(moment)
        budget.release()
    budget.enforce()
