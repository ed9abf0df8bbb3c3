"""A project with the way back through its changes."""

from dataclasses import dataclass, field, replace
from typing import Self

from nbcore.project.project import Project

MOST_UNDOS = 50


@dataclass(frozen=True)
class History:
    project: Project = field(default_factory=Project)
    earlier: tuple[Project, ...] = ()

    def then(self, project: Project) -> Self:
        """Move on to a project. Only looking elsewhere is no step to undo."""
        if project.looking_as(self.project) == self.project:
            return replace(self, project=project)
        return replace(self, project=project, earlier=(*self.earlier, self.project)[-MOST_UNDOS:])

    def undone(self) -> Self:
        if not self.earlier:
            return self
        project = self.earlier[-1].looking_as(self.project)
        return replace(self, project=project, earlier=self.earlier[:-1])
