"""Results that are computed once for everyone who has the current data set's content."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from nbcore.tables.reader import Table
from pages.ui import results, sources

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def cached(
    doing: str, entries: int = 4
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Keep a function's latest results, and show what it is `doing` if it takes a while.

    An argument counts by its `key` if it has one (Problem, Study), and otherwise by its value.
    The function runs on another thread, so it can neither draw nor read the visitor's settings.
    Visitors share the result, so they must not change it.
    """

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        name = function.__code__.co_filename, function.__qualname__

        @wraps(function)
        def remembered(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            key = tuple(map(_key, (*args, *kwargs, *kwargs.values())))
            kept = results.of_this_job.get() or sources.current().content.results
            return kept.get(name, key, entries, doing, lambda: function(*args, **kwargs))

        return remembered

    return decorate


def _key(value: Any) -> Hashable:
    return value.options if isinstance(value, Table) else getattr(value, "key", value)
