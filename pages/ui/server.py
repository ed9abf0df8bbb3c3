"""What the server process does besides running pages."""

import asyncio
import ctypes
import gc
import os
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from typing import Any

from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.runtime import Runtime

_FIRST_PAGE_NEEDS = ("nbcore.evaluation.summary", "nbcore.tables.reader", "scipy.optimize")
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
    threading.Thread(target=_import_ahead, daemon=True).start()
    tidying = asyncio.create_task(_tidy_after_visitors())
    yield
    tidying.cancel()


def release_memory() -> None:
    """Hand freed memory back to the system, which the allocators do not do by themselves."""
    gc.collect()
    import_module("pyarrow").default_memory_pool().release_unused()
    if sys.platform == "linux":
        with suppress(AttributeError):  # only glibc has it
            ctypes.CDLL(None).malloc_trim(0)


def _import_ahead() -> None:
    """Load the slow libraries while the first browser is still loading its scripts."""
    for module in _FIRST_PAGE_NEEDS:
        import_module(module)


async def _tidy_after_visitors() -> None:
    known: set[str] = set()
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_TIDYING)
        # Left alone, Streamlit keeps an expired session's upload until another visitor leaves.
        sessions: Any = Runtime.instance()._session_mgr
        sessions._session_storage._cache.expire()
        present = {info.session.id for info in sessions.list_sessions()}
        if known - present:
            release_memory()
        known = present
