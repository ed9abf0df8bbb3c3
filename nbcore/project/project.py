"""A project, and the ways to change one.

>>> churn = Project().changed(target="Churn", loss=300)
>>> plan = churn.changed(target="Plan")
>>> plan.loss, plan.changed(target="Churn").loss
(None, 300.0)
"""

from collections.abc import Collection, Mapping
from dataclasses import fields
from typing import Any, Self, get_args

import numpy as np
from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from nbcore.errors import InputError
from nbcore.project.settings import (
    AppliedFix,
    ClassSettings,
    DataSettings,
    ModelSettings,
    Pin,
    TargetSettings,
    Views,
)
from nbcore.tables.reader import ReadOptions

READING = tuple(field.name for field in fields(ReadOptions))


class Project(Views, TargetSettings, ModelSettings, DataSettings):
    """Every choice about one data set.

    The current target's and class's settings are plain fields. The others' wait their turn.
    """

    current_target: str | None = None  # whose TargetSettings these are, be it chosen or guessed
    other_targets: Mapping[str, TargetSettings] = {}

    def get(self, name: str) -> Any:
        """Return a setting by its name. Each reading option counts as one."""
        if name == "types":
            return dict(self.reading.types)
        return getattr(self.reading if name in READING else self, name)

    def changed(self, **changes: Any) -> Self:
        """Return the project with these settings, or raise InputError if one is unfit.

        None puts a setting back to its default, unless it is itself one of the setting's values.
        """
        project = self
        if isinstance(target := changes.get("target"), str):
            project = project.for_target(target)
        if isinstance(label := changes.get("positive"), str):
            project = project.for_class(label)
        after = project._with(changes)
        # A fix is in force only until something else changes what it set.
        standing = tuple(
            fix
            for fix in after.fixes
            if after.entry(fix.setting, fix.column) == project.entry(fix.setting, fix.column)
        )
        return after if "fixes" in changes else after.model_copy(update={"fixes": standing})

    def for_target(self, target: str) -> Self:
        """Put this target's own settings in force, and keep the last one's for later."""
        return self._turned(TargetSettings, "current_target", "other_targets", target)

    def for_class(self, label: str) -> Self:
        return self._turned(ClassSettings, "current_class", "other_classes", label)

    def replaced_by(self, linked: Self) -> Self:
        """Return a link's project, keeping what this one holds for other targets."""
        waiting = dict(self.other_targets)
        if self.current_target is not None:
            waiting[self.current_target] = TargetSettings(**_part(self, TargetSettings))
        return linked.model_copy(update={"other_targets": waiting})

    def for_newer_data(self, sheets: Collection[str]) -> Self:
        """Return the project without what only holds for this file's rows."""
        sheet = self.reading.sheet if self.reading.sheet in sheets else None
        return self.changed(sheet=sheet, restored_rows=(), edits=None, row=None, id="")

    def looking_as(self, other: "Project") -> Self:
        """Return these choices with another project's views."""
        return self.model_copy(update=_part(other, Views))

    def entry(self, setting: str, column: str = "") -> Any:
        """Return a setting or, if a column is named, that column's entry in it."""
        value = self.get(setting)
        if not column:
            return value
        return value.get(column) if isinstance(value, Mapping) else column in value

    def with_entry(self, setting: str, column: str, value: Any) -> dict[str, Any]:
        """Return the change that sets one entry, and leaves the other columns' as they are."""
        whole = self.get(setting)
        if column and isinstance(whole, Mapping):
            entries = {**whole, column: value}.items()
            value = {name: entry for name, entry in entries if entry not in (None, "")}
        elif column:
            value = [name for name in whole if name != column] + [column] * bool(value)
        return {setting: value}

    def fixing(self, label: str, setting: str, value: Any, column: str = "") -> dict[str, Any]:
        """Return the changes that apply a fix and note the way back."""
        others = [fix for fix in self.fixes if (fix.setting, fix.column) != (setting, column)]
        applied = AppliedFix(label, setting, self.entry(setting, column), column)
        return self.with_entry(setting, column, value) | {"fixes": [*others, applied]}

    def unfixing(self, fix: AppliedFix) -> dict[str, Any]:
        return self.with_entry(fix.setting, fix.column, fix.earlier)

    def pin(self, name: str) -> Pin:
        """Return the model's settings as they stand. `changed(**dict(pin.settings))` returns."""
        return Pin(name=name, settings=ModelSettings(**_part(self, ModelSettings)))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        try:
            project = cls.model_validate_json(text)
        except ValidationError as error:
            place = [str(step) for step in error.errors()[0]["loc"] if step != "reading"]
            raise InputError(f"The setting “{(place or ['reading'])[0]}” cannot be used.") from None
        try:
            for fix in project.fixes:
                project.model_copy(update={"fixes": ()})._with(project.unfixing(fix))
        except (AttributeError, TypeError):
            raise InputError("The setting “fixes” cannot be used.") from None
        return project

    def _with(self, changes: Mapping[str, Any]) -> Self:
        values = dict(self) | {"reading": dict(vars(changes.get("reading") or self.reading))}
        for name, value in changes.items():
            if name == "reading":
                continue
            home = values["reading"] if name in READING else values
            home[name] = list(value.items()) if name == "types" and type(value) is dict else value
            if value is None and not _can_be_none(name):
                del home[name]
        # By way of JSON, a change is judged just as a link or a file is.
        return self.from_json(to_json(values, fallback=np.generic.item))

    def _turned(self, group: type[BaseModel], current: str, others: str, to: str) -> Self:
        now, waiting = getattr(self, current), dict(getattr(self, others))
        if now == to:
            return self
        if now is None:
            return self.model_copy(update={current: to})
        waiting[now] = group(**_part(self, group))
        return self.model_copy(
            update=dict(waiting.pop(to, group()), **{current: to, others: waiting})
        )


def _part(project: Project, group: type[BaseModel]) -> dict[str, Any]:
    return {name: getattr(project, name) for name in group.model_fields}


def _can_be_none(name: str) -> bool:
    field = Project.model_fields.get(name)
    return field is not None and type(None) in get_args(field.annotation)
