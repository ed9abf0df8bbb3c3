"""What the server process does besides running pages."""

import asyncio
import ctypes
import gc
import os
import pkgutil
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from typing import Any

from starlette.formparsers import MultiPartParser
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import net_util
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

# What the core imports only where it is used, so that it stays quick to import from Python.
_LIBRARIES = ("scipy.optimize", "scipy.signal", "sklearn.datasets", "pyarrow.parquet")
_imported = threading.Event()
_SECONDS_BETWEEN_TIDYING = 15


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


def forget_widgets(scope: str) -> None:
    """Drop a data set's old widgets. Streamlit keeps their callbacks, and so their pages' data."""
    run: Any = get_script_run_ctx()
    described = run.session_state._state._new_widget_state.widget_metadata
    for widget in [widget for widget in described if scope in widget]:
        del described[widget]


def release_memory() -> None:
    """Hand freed memory back to the system, which the allocators do not do by themselves."""
    gc.collect()
    if sys.platform == "linux":
        with suppress(AttributeError):  # only glibc has it
            ctypes.CDLL(None).malloc_trim(0)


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
        # Left alone, Streamlit keeps an expired session's upload until other visitors come and go.
        sessions: Any = Runtime.instance()._session_mgr
        sessions._session_storage._cache.expire()
        present = {info.session for info in sessions.list_sessions()}
        for session in (gone := known - present):
            session.shutdown()
            session.session_state.clear()
            session.session_state._new_widget_state.widget_metadata.clear()
        if gone:
            release_memory()
        known = present
