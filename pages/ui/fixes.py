"""Fixes as changes of settings: scoring one before it is applied, applying it, and undoing it."""

from dataclasses import astuple, replace
from typing import Any

from nbcore.checks.findings import SMALLEST_CLASS, Fix
from nbcore.evaluation import training
from nbcore.evaluation.metrics import OutOfFold
from nbcore.evaluation.study import Study
from nbcore.model.recipe import NUMBER_KINDS, VARIANTS
from pages.ui import memory, state

_UNDOS = "fixes"  # each applied fix is kept as the Fix that takes it back
_EARLIER_VALUES: dict[str, tuple[Any, ...]] = {
    "left_out": (False,),
    "likelihoods": (None, *NUMBER_KINDS),
    "variant": tuple(VARIANTS),
    "alpha": (0,),
    "smallest_class": tuple(range(1, SMALLEST_CLASS)),
}


def applying(study: Study, fix: Fix) -> dict[str, Any]:
    """Return the changes of settings that apply a fix and remember the way back."""
    undo = replace(fix, value=_current(study, fix))
    return {fix.setting: _setting(study, fix), _UNDOS: _kept([*undos(study), undo])}


def undoing(study: Study, undo: Fix) -> dict[str, Any]:
    others = [other for other in undos(study) if other != undo]
    return {undo.setting: _setting(study, undo), _UNDOS: _kept(others) or None}


def undos(study: Study) -> list[Fix]:
    """Return the way back from each fix that is still in force, the oldest first."""
    stored: list[list[Any]] = memory.recall(_UNDOS, [], _are_undos)
    kept = [Fix(*fields) for fields in stored]
    return [undo for undo in dict.fromkeys(kept) if _current(study, undo) != undo.value]


def outcome(study: Study, fix: Fix) -> tuple[OutOfFold, int]:
    """Return the cross-validated result with a fix, and the class of interest's number in it."""
    problem, recipe, setting = study.problem, study.recipe, _setting(study, fix)
    if fix.setting == "likelihoods":
        recipe = replace(recipe, likelihoods=tuple(sorted(setting.items())))
    elif fix.setting == "variant":
        recipe = replace(recipe, variant=setting)
    elif fix.setting != "alpha":
        value = frozenset(setting) if fix.setting == "left_out" else setting
        problem = state.problem_of(replace(problem.framing, **{fix.setting: value}))  # type: ignore[arg-type]
    recipe = training.narrowed(recipe, set(problem.roles))
    smoothing = state.smoothing(problem)
    if fix.setting == "alpha":
        smoothing = replace(smoothing, alpha=float(setting))
    return state.out_of_fold(problem, recipe, smoothing), state.positive(problem)


def _current(study: Study, fix: Fix) -> Any:
    framing = study.problem.framing
    return {
        "left_out": fix.column in framing.left_out,
        "likelihoods": dict(study.recipe.likelihoods).get(fix.column),
        "variant": study.recipe.variant,
        "alpha": study.smoothing.alpha,
        "smallest_class": framing.smallest_class,
    }[fix.setting]


def _setting(study: Study, fix: Fix) -> Any:
    """Return the whole setting once the fix is in it, so that other columns' entries stay."""
    if fix.setting == "left_out":
        others = study.problem.framing.left_out - {fix.column}
        return sorted(others | {fix.column} if fix.value else others)
    if fix.setting == "likelihoods":
        kinds = state.chosen_likelihoods() | {fix.column: fix.value}
        return {name: kind for name, kind in kinds.items() if kind}
    return fix.value


def _kept(fixes: list[Fix]) -> list[list[Any]]:
    return [list(astuple(fix)) for fix in fixes]


def _are_undos(kept: Any) -> bool:
    return isinstance(kept, list) and all(
        isinstance(label, str) and isinstance(column, str) and value in _EARLIER_VALUES[setting]
        for label, setting, value, column in kept
    )
