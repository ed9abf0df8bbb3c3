"""Work on a thread of its own, which many visitors can wait for and which stops when none does."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from nbcore import progress
from nbcore.errors import InputError
from pages.ui import markdown, memory, turns

# A page that is drawn again stops waiting for a moment. Its work must not start over.
_GRACE_SECONDS = 0.5
_QUIET_SECONDS, _SECONDS_BETWEEN_LOOKS = 0.5, 0.1
_SECONDS_BEFORE_RETRY = 5
NO_MEMORY = (
    "The server does not have the memory for this now. Try again later, or with fewer rows or "
    "columns."
)

running: set["Task"] = set()


class Task:
    def __init__(self, doing: str, work: Callable[[], Any]) -> None:
        self.doing = doing
        self.started = self.used = time.monotonic()
        self.is_nested = not _is_on_page()
        self._job = progress.Job()
        self._outcome: Future[Any] = Future()
        self._waiting = 0
        self._refused_at: float | None = None
        self._lock = threading.Lock()
        running.add(self)
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    @property
    def is_spoiled(self) -> bool:
        """Whether it will give no answer that holds next time, so that it must be started again."""
        if self._refused_at is not None:
            return time.monotonic() - self._refused_at > _SECONDS_BEFORE_RETRY
        if not self._outcome.done():
            return self._job.abandoned
        return not isinstance(self._outcome.exception(), InputError | None)

    def result(self) -> Any:
        """Wait for the work. Raise `Abandoned` if it was given up before this wait began."""
        if not self._outcome.done():
            with self._lock:
                self._waiting += 1
            try:
                if not _is_on_page():
                    self._wait_in_job()
                elif not self._is_done_within(_SECONDS_BETWEEN_LOOKS):
                    with turns.given_up():
                        self._wait_on_page()
            finally:
                self._leave()
        error = self._outcome.exception()
        if error and self._refused_at is not None:
            raise InputError(NO_MEMORY)
        if isinstance(error, InputError):
            raise _bare(error)  # or the kept error would gather every visitor's traceback
        return self._outcome.result()

    def refuse(self) -> None:
        """Stop for want of memory."""
        self._refused_at, self._job.abandoned = time.monotonic(), True

    def _run(self, work: Callable[[], Any]) -> None:
        try:
            with progress.tracked(self._job):
                self._outcome.set_result(work())
        except MemoryError:
            self.refuse()
            self._outcome.set_exception(progress.Abandoned())
        except (InputError, progress.Abandoned) as error:
            self._outcome.set_exception(_bare(error))  # with no traceback to hold its arrays
        except BaseException as error:  # noqa: BLE001 - it is raised again in those who wait
            self._outcome.set_exception(error)
        finally:
            running.discard(self)

    def _is_done_within(self, seconds: float) -> bool:
        return bool(wait([self._outcome], seconds).done)

    def _wait_in_job(self) -> None:
        while not self._is_done_within(_SECONDS_BETWEEN_LOOKS):
            progress.report(self._job.done)

    def _wait_on_page(self) -> None:
        since, shown = time.monotonic(), None
        bar = memory.tab().progress
        try:
            while not self._is_done_within(_SECONDS_BETWEEN_LOOKS):
                _ = "tab" in st.session_state  # Streamlit ends an unwanted run at such a look
                done = int(100 * self._job.done)
                if bar and done != shown and time.monotonic() - since > _QUIET_SECONDS:
                    share = f" {done}%" if done else ""
                    bar.progress(shown := done, markdown.label(f"{self.doing}…{share}"))
        finally:
            if shown is not None:
                bar.empty()

    def _leave(self) -> None:
        with self._lock:
            self._waiting -= 1
        if not self._outcome.done():
            timer = threading.Timer(_GRACE_SECONDS * _is_on_page(), self._stop_if_unwanted)
            timer.daemon = True
            timer.start()

    def _stop_if_unwanted(self) -> None:
        with self._lock:
            self._job.abandoned |= not self._waiting


def _bare(error: BaseException) -> BaseException:
    """Copy an error without its traceback, whatever arguments its class takes."""
    twin = type(error).__new__(type(error), *error.args)
    vars(twin).update(vars(error))
    return twin


def _is_on_page() -> bool:
    return get_script_run_ctx(suppress_warning=True) is not None


def result_of(find: Callable[[], Task]) -> Any:
    """Wait for a task, and find it anew if it had just been given up."""
    while True:
        progress.checkpoint()
        with suppress(progress.Abandoned):
            return find().result()
