"""One thing that the checks found, and the change of setting that mends it."""

from dataclasses import dataclass
from typing import Any

from nbcore.checks.contrasts import Contrast
from nbcore.evaluation.study import Study


@dataclass(frozen=True)
class Fix:
    """A new value for one setting or, if a column is named, for that column's entry in it."""

    label: str
    setting: str
    value: Any
    column: str = ""


@dataclass(frozen=True)
class Finding:
    """One that is not handled has a fix, or advice, or both."""

    kind: str
    headline: str
    detail: str
    columns: tuple[str, ...] = ()
    fix: Fix | None = None
    advice: str = ""
    handled: bool = False  # the model or its test already deals with it
    dismissal: Fix | None = None  # the other answer, where the finding is a question
    count: int | None = None  # of the rows concerned
    label: int | None = None  # the class in which it shows most
    contrast: Contrast | None = None


def leave_out(study: Study, name: str, label: str = "Leave out “{column}”") -> Fix | None:
    others = set(study.fitted.counted.encoder.columns) - {name}
    return Fix(study.words.say(label, column=name), "left_out", True, name) if others else None
