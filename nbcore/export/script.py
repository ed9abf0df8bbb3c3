"""A Python script that repeats a study and its decision. Settings enter it only as literals."""

from dataclasses import MISSING, fields, is_dataclass
from enum import Enum

import numpy as np

from nbcore.decision.plan import Plan
from nbcore.tables.options import ReadOptions

_SCRIPT = '''\
"""Reproduces the figures of Naive Bayes Explorer, in the Python where it is installed.

Usage: python reproduce.py{usage}
"""

import sys
{path_import}
from nbcore.decision import advice
from nbcore.evaluation import summary, training
from nbcore.decision.calibration import calibrations
from nbcore.decision.costs import Costs
from nbcore.decision.plan import Plan
from nbcore.evaluation.problem import Framing, pose
from nbcore.evaluation.phrasing import Phrasing
from nbcore.evaluation.study import Study
from nbcore.likelihoods.base import Smoothing
from nbcore.model.recipe import Recipe
{reader_import}

options = {options}
framing = {framing}
recipe = {recipe}
smoothing = {smoothing}
class_of_interest = {label}
story = {story}
costs = {costs}
threshold = {threshold}  # None takes the recommended one

{reading}
problem = pose(table, framing)
fitted, folded = training.fit(problem, recipe), training.fold(problem, recipe)
positive, result = problem.classes.index(class_of_interest), folded.out_of_fold(smoothing)
study = Study(problem, recipe, smoothing, positive, story, fitted, folded, result)
plan = Plan.of(study, calibrations(study), costs).at(threshold)

sys.stdout.reconfigure(encoding="utf-8")
print(story.question, summary.verdict(study), advice.verdict(plan), plan.policy().rule, sep="\\n")
for label, value, remark in summary.headlines(study) + advice.headlines(plan):
    print(f"{{label}}: {{value}}  ({{remark}})")
print(advice.outcomes(plan).to_string(index=False))
'''
_FROM_FILE = {
    "usage": " [the data file]",
    "path_import": "from pathlib import Path\n",
    "reader_import": "from nbcore.tables.reader import ReadOptions, open_table",
    "reading": """\
path = Path(sys.argv[1] if len(sys.argv) > 1 else {})
if not path.is_file():
    sys.exit(f"{{path}} is not here. Run: python reproduce.py path/to/the/data/file")
table = open_table(path.read_bytes(), path.name, options)""",
}
_BUILT_IN = {
    "usage": "",
    "path_import": "",
    "reader_import": "from nbcore.samples import SAMPLES\n"
    "from nbcore.tables.reader import ReadOptions, table_from_frame",
    "reading": "sample = SAMPLES[{}]\n"
    "table = table_from_frame(sample.load(), sample.title, options)",
}


def to_script(plan: Plan, options: ReadOptions, source: str, is_built_in: bool) -> str:
    """`source` is a built-in set's key or a file's name; `options` are those the user chose."""
    study, kind = plan.study, _BUILT_IN if is_built_in else _FROM_FILE
    settings = {
        "options": options,
        "framing": study.problem.framing,
        "recipe": study.recipe,
        "smoothing": study.smoothing,
        "label": study.problem.classes[study.positive],
        "story": study.story,
        "costs": plan.costs,
        "threshold": plan.chosen,
    }
    literals = {name: _literal(value) for name, value in settings.items()}
    return _SCRIPT.format(**kind | literals | {"reading": kind["reading"].format(repr(source))})


def _literal(value: object) -> str:
    if is_dataclass(value):
        given = "".join(
            f"\n    {field.name}={_literal(getattr(value, field.name))},"
            for field in fields(value)
            if field.default is MISSING or getattr(value, field.name) != field.default
        )
        return f"{type(value).__name__}({given}{given and chr(10)})"
    if isinstance(value, frozenset):
        return f"frozenset({_literal(tuple(sorted(value)))})"
    if isinstance(value, tuple):
        return f"({', '.join(map(_literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, Enum):
        return repr(value.value)
    return repr(value.item() if isinstance(value, np.generic) else value)
