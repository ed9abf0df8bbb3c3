"""Shared work: done once, stopped when unwanted, and never kept half done."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from nbcore import progress
from nbcore.errors import InputError
from pages.ui import budget, contents, jobs, server, turns
from pages.ui.results import Results

PATIENCE = 60


class LeftError(Exception):
    pass


@pytest.fixture
def leaving(monkeypatch):
    """The names of the threads whose pages Streamlit is ending."""
    names = set()

    class SessionState:
        def __contains__(self, _):
            if threading.current_thread().name in names:
                raise LeftError

    monkeypatch.setattr(jobs, "st", SimpleNamespace(session_state=SessionState()))
    monkeypatch.setattr(jobs.memory, "tab", lambda: SimpleNamespace(progress=None))
    visitors = "first_0", "second_0"
    monkeypatch.setattr(jobs, "_is_on_page", lambda: threading.current_thread().name in visitors)
    monkeypatch.setattr(jobs, "_GRACE_SECONDS", 0)
    return names


class Work:
    def __init__(self):
        self.starts = 0
        self.started, self.finish, self.ended = (threading.Event() for _ in range(3))

    def __call__(self):
        self.starts += 1
        self.started.set()
        try:
            while not self.finish.wait(0.01):
                progress.checkpoint()
            return "done"
        finally:
            self.ended.set()


def ask(results, work, visitor):
    def nested():
        return results.get("inner", (), 1, "Inner", work)

    return ThreadPoolExecutor(1, visitor).submit(results.get, "outer", (), 1, "Outer", nested)


def test_work_goes_on_while_anyone_waits(leaving):
    results, work = Results(), Work()
    first, second = ask(results, work, "first"), ask(results, work, "second")
    while not any(task._waiting == 2 for task in list(jobs.running)):
        time.sleep(0.01)
    leaving.add("first_0")
    assert isinstance(first.exception(PATIENCE), LeftError)
    assert not work.ended.wait(0.3)
    work.finish.set()
    assert (second.result(PATIENCE), work.starts) == ("done", 1)


def test_work_stops_when_nobody_waits_and_starts_again_for_the_next(leaving):
    results, work = Results(), Work()
    ask(results, work, "first")
    assert work.started.wait(PATIENCE)
    leaving.add("first_0")
    assert work.ended.wait(PATIENCE)
    work.finish.set()
    assert (ask(results, work, "second").result(PATIENCE), work.starts) == ("done", 2)


def test_work_that_outgrows_the_budget_is_stopped_with_a_message(leaving, monkeypatch):
    monkeypatch.setattr(budget, "limit", lambda: 1)
    monkeypatch.setattr(budget, "_idle_work", tuple)
    monkeypatch.setattr(budget, "_SECONDS_ALWAYS_ALLOWED", 0)
    asked = ask(Results(), work := Work(), "first")
    assert work.started.wait(PATIENCE)
    budget.enforce()
    with pytest.raises(InputError, match="does not have the memory"):
        asked.result(PATIENCE)
    assert work.ended.wait(PATIENCE)


def test_results_of_earlier_settings_go_before_those_on_screen():
    content, made = contents.Content("", b""), []

    def ask_for(setting):
        content.results.get("fit", setting, 2, "", lambda: made.append(setting))

    ask_for("earlier")
    time.sleep(0.02)
    content.results.last_run = time.monotonic()
    ask_for("shown")
    content.seen = float("inf")
    assert budget._idle_results(content, idle=time.monotonic() + 1)()
    ask_for("shown")
    ask_for("earlier")
    assert made == ["earlier", "shown", "earlier"]


def test_a_page_gives_up_its_turn_while_it_waits_and_when_it_is_ended():
    def ended_while_waiting():
        with turns.taking():
            assert turns._places._value == 1
            with turns.given_up():
                assert turns._places._value == 2
                raise LeftError

    with pytest.raises(LeftError):
        ended_while_waiting()
    assert turns._places._value == 2


def test_memory_is_handed_back_again_once_live_pictures_have_let_go_of_an_upload(monkeypatch):
    clock, released = SimpleNamespace(now=0), []
    monkeypatch.setattr(server, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(server, "_releases_due", [])
    monkeypatch.setattr(budget, "enforce", lambda: None)
    monkeypatch.setattr(budget, "release", lambda: released.append(clock.now))
    server._release_soon()
    for second in range(20):
        clock.now = second
        server._keep_to_budget()
    assert released == [0, 7]
