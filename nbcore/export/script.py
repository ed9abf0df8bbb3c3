"""A Python script that repeats a study and its decision. Settings enter it only as literals."""

from collections.abc import Mapping
from dataclasses import MISSING, dataclass, fields
from enum import Enum
from typing import Any

import numpy as np

from nbcore.decision.plan import Plan
from nbcore.own_words import OwnWords
from nbcore.tables.options import ReadOptions

_SCRIPT = '''\
"""Reproduces the figures of Naive Bayes Explorer.

It needs a Python in which the explorer is installed. From the explorer's folder:

    uvx --from . python path/to/reproduce.py{usage}
"""

import io
import sys
{path_import}
import nbcore

{reading}
model = nbcore.NaiveBayes({model})
result = nbcore.evaluate({evaluation})
decision = result.decide({decision})

if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows console may lack some of the letters
    sys.stdout.reconfigure(encoding="utf-8")
print(result, decision, sep="\\n\\n")
'''
_FILE_USAGE = " path/to/the/data/file\n\nLeave out the data file if it stands beside this script."
_FROM_FILE = """\
path = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / {name}
if not path.is_file():
    sys.exit(f"{{path}} is not there. Put the data file beside this script, or give its path.")
frame = nbcore.read_table({arguments})"""


@dataclass(frozen=True)
class Origin:
    """Where the data came from. Exactly one field is set."""

    sample: str = ""  # a built-in set's key
    file: str = ""  # a file's name
    pasted: bytes = b""  # cells that exist nowhere else, so that the script must hold them


def to_script(plan: Plan, options: ReadOptions, origin: Origin, words: OwnWords) -> str:
    """`options` are those that the user chose."""
    study, problem = plan.study, plan.study.problem
    reading = _changed(options) | ({"types": dict(options.types)} if options.types else {})
    model = _changed(study.recipe) | _changed(study.smoothing)
    model |= {name: dict(model[name]) for name in ("likelihoods", "cuts") if name in model}
    if study.smoothing.priors:
        model["priors"] = dict(zip(problem.classes, study.smoothing.priors, strict=True))
    if origin.sample and options.types:
        model["roles"] = reading["types"]
    framing = _changed(problem.framing)
    if left_out := framing.pop("left_out", None):
        framing["leave_out"] = sorted(left_out)
    if problem.table.schema.roles[target := framing.pop("target")].is_amount:
        framing["target_cuts"] = problem.framing.target_cuts
    framing |= {"class_of_interest": problem.classes[study.positive]}
    framing |= {"words": _changed(words)} if _changed(words) else {}
    costs = _changed(plan.costs) | ({} if plan.chosen is None else {"threshold": plan.chosen})
    costs["loss"] = costs.pop("loss_column", plan.costs.loss)
    return _SCRIPT.format(
        usage=_FILE_USAGE if origin.file else "",
        path_import="from pathlib import Path\n" if origin.file else "",
        reading=_reading(origin, reading),
        model=_arguments([], model),
        evaluation=_arguments(["frame", repr(target), "model"], framing),
        decision=_arguments([], costs),
    )


def _reading(origin: Origin, options: dict[str, Any]) -> str:
    if origin.sample:
        return f"frame = nbcore.load_sample({origin.sample!r})"
    if origin.file:
        return _FROM_FILE.format(name=repr(origin.file), arguments=_arguments(["path"], options))
    lines = "".join(f"    {line!r}\n" for line in origin.pasted.decode().splitlines(keepends=True))
    arguments = _arguments(["io.BytesIO(cells.encode())"], options)
    return f"cells = (\n{lines})\nframe = nbcore.read_table({arguments})"


def _changed(settings: Any) -> dict[str, Any]:
    """Return a dataclass's fields that differ from their defaults."""
    values = ((field, getattr(settings, field.name)) for field in fields(settings))
    return {f.name: value for f, value in values if f.default is MISSING or value != f.default}


def _arguments(first: list[str], named: Mapping[str, Any]) -> str:
    every = [*first, *(f"{name}={_plain(value)!r}" for name, value in named.items())]
    return "".join(f"\n    {each}," for each in every) + "\n" if len(every) > 1 else "".join(every)


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _plain(entry) for name, entry in value.items()}
    if isinstance(value, tuple | list):
        return type(value)(map(_plain, value))
    if isinstance(value, Enum):
        return value.value
    return value.item() if isinstance(value, np.generic) else value
