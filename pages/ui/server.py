"""What the server process does once, as it starts."""

import os
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

from streamlit import net_util

_FIRST_PAGE_NEEDS = ("nbcore.evaluation.summary", "scipy.optimize", "nbcore.tables.reader")


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # To judge a request from a foreign origin, Streamlit would ask an outside service for
    # this machine's address. No setting stops that and keeps the check.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None
    # Visitors already share the cores; BLAS threads on top of theirs would only wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    threading.Thread(target=_import_ahead, daemon=True).start()
    yield


def _import_ahead() -> None:
    """Load the slow libraries while the first browser is still loading its scripts."""
    for module in _FIRST_PAGE_NEEDS:
        import_module(module)
