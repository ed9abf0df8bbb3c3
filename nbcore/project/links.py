"""Settings as the query of a link, which holds those of the current target and class."""

import json
from collections.abc import Mapping
from typing import Any

from nbcore.errors import InputError
from nbcore.project.project import READING, Project

_UNLINKED = ("reading", "current_target", "other_targets", "current_class", "other_classes")
_FIRST = ("target", "positive")  # they decide whose the other settings are
LINKED = tuple(
    dict.fromkeys(
        name for name in (*_FIRST, *Project.model_fields, *READING) if name not in _UNLINKED
    )
)
# What links of earlier releases say.
_RETIRED = ("repeats_together",)
_RENAMED = {
    "Logistic regression": "logistic_c",
    "Decision tree": "tree_depth",
    "Nearest neighbours": "neighbours",
}
_VIEW_IDS = {
    "distributions": {"One column": "one", "All columns": "all", "Decision map": "map"},
    "tune": {
        label: label.lower() for label in ("Smoothing", "Variants", "Priors", "Cuts", "Words")
    },
    "compare": {
        "All scores": "scores",
        "Curves": "curves",
        "Mistakes": "mistakes",
        "Speed and size": "speed",
        "Learning curves": "learning",
        "Decision maps": "maps",
    },
    "checks": {"Findings": "findings", "Probabilities": "probabilities"},
    "case": {
        "Top of the list": "top",
        "Closest calls": "closest",
        "Mistakes": "mistakes",
        "By id": "id",
        "A new case": "new",
    },
    "decide_view": {
        "Money": "money",
        "Out of 1,000": "thousand",
        "Reach": "reach",
        "What if": "what-if",
    },
    "score": {
        "This data": "data",
        "Rows with no target": "open",
        "Another file": "file",
        "Saved model": "model",
    },
}


def linked_settings(project: Project) -> dict[str, Any]:
    """Return the settings that are not at their defaults, as plain values."""
    chosen = project.model_dump(mode="json", exclude_defaults=True)
    chosen |= chosen.pop("reading", {})
    return {name: chosen[name] for name in LINKED if name in chosen}


def opened(link: Mapping[str, Any]) -> tuple[Project, list[str]]:
    """Return the project that a link's values describe, and the names of those that are unfit."""
    values = {_RENAMED.get(name, name): _as_today(name, value) for name, value in link.items()}
    project, unfit = Project(), [name for name in values if name not in (*LINKED, *_RETIRED)]
    # Fixes come last, because changing a setting ends the fix that set it.
    for name in sorted((name for name in LINKED if name in values), key="fixes".__eq__):
        try:
            project = project.changed(**{name: values[name]})
        except InputError:
            unfit.append(name)
    return project, unfit


def parsed(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return text


def spelled(value: Any) -> str:
    bare = isinstance(value, str) and parsed(value) == value
    return value if bare else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _as_today(name: str, value: Any) -> Any:
    if name in _FIRST and isinstance(value, int | float):  # a class called 1, typed with no quotes
        return spelled(value)
    if name == "fixes" and isinstance(value, list):
        return [fix for fix in value if not (isinstance(fix, list) and tuple(fix[1:2]) == _RETIRED)]
    return _VIEW_IDS.get(name, {}).get(value, value) if isinstance(value, str) else value
