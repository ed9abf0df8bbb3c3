"""Naive Bayes that can be seen, trusted and used. See docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from nbcore.errors import InputError

if TYPE_CHECKING:
    from nbcore.estimator import NaiveBayes
    from nbcore.results import evaluate
    from nbcore.samples import load_sample
    from nbcore.tables.reader import ReadingWarning, read_table

__all__ = ["InputError", "NaiveBayes", "ReadingWarning", "evaluate", "load_sample", "read_table"]

# Loaded on first use: scikit-learn takes a second to import, and reading a file needs none.
_HOMES = {
    "NaiveBayes": "nbcore.estimator",
    "read_table": "nbcore.tables.reader",
    "ReadingWarning": "nbcore.tables.reader",
    "evaluate": "nbcore.results",
    "load_sample": "nbcore.samples",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'nbcore' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
