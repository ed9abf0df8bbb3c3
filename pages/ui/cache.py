"""Results that are kept with their data set.

A built-in set's results are computed once for all visitors. An upload's belong to its visitor
alone, and go when the upload does.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import streamlit as st

from nbcore.tables.reader import Table

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_SHARED_ROOM = 8  # a class of students tries more settings at once than one analyst


class _Slot:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.result: list[Any] = []


class Cache:
    def __init__(self, shared: bool) -> None:
        self._room = _SHARED_ROOM if shared else 1
        self._shelves: dict[Hashable, OrderedDict[Hashable, _Slot]] = {}
        self._lock = threading.Lock()

    def slot(self, shelf_name: Hashable, key: Hashable, entries: int) -> _Slot:
        with self._lock:
            shelf = self._shelves.setdefault(shelf_name, OrderedDict())
            slot = shelf.setdefault(key, _Slot())
            shelf.move_to_end(key)
            if len(shelf) > entries * self._room:
                shelf.popitem(last=False)
            return slot


def use(cache: Cache) -> None:
    st.session_state["cache"] = cache


def cached(
    doing: str, entries: int = 4
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Keep a function's latest results, and show what it is `doing` if it takes a while.

    An argument counts by its `key` if it has one (Problem, Study), and otherwise by its value.
    Callers share the result, so they must not change it.
    """

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        shelf = function.__code__.co_filename, function.__qualname__

        @wraps(function)
        def remembered(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            key = tuple(map(_key, (*args, *kwargs, *kwargs.values())))
            slot = st.session_state["cache"].slot(shelf, key, entries)
            if not slot.result:
                with st.spinner(f"{doing}…", show_time=True), slot.lock:
                    if not slot.result:
                        slot.result.append(function(*args, **kwargs))
            return slot.result[0]

        return remembered

    return decorate


def _key(value: Any) -> Hashable:
    return value.options if isinstance(value, Table) else getattr(value, "key", value)
