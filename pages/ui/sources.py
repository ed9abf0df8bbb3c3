"""The data sets to choose from: the visitor's uploads, the server's file and the built-in ones."""

import functools
import os
import re
import secrets
from dataclasses import replace
from pathlib import Path

from nbcore.cli import CLASS_URL, FILE
from nbcore.errors import InputError
from nbcore.project import saved
from nbcore.project.history import History
from nbcore.project.project import Project
from nbcore.project.saved import SavedProject
from nbcore.samples import SAMPLES, Sample
from nbcore.tables.targets import check_has_outcome
from pages.ui import budget, contents, memory, workspace
from pages.ui.contents import Source
from pages.ui.results import MOST_ROOM

DEFAULT = next(iter(SAMPLES))
_FILE_KEY = re.compile(r"(upload|file)-[0-9a-f]{8}")
_UPLOADS_WITH_RESULTS = 3


class GoneError(InputError):
    """The tab's data set is no longer on the server."""


def available() -> dict[str, Source]:
    uploads = dict(reversed(list(workspace.current().uploads.items())))
    return uploads | _given() | contents.built_ins()


def titles() -> dict[str, str]:
    return {key: source.title for key, source in available().items()}


def chosen() -> str:
    """Return the key of the tab's data set, which may be gone."""
    this, known = memory.tab(), available()
    if this.data_set not in known and not _FILE_KEY.fullmatch(this.data_set):
        memory.reject(memory.DATA)
        this.data_set = workspace.current().latest or next(iter(_given()), DEFAULT)
    return this.data_set


def current() -> Source:
    if source := available().get(chosen()):
        return source
    raise GoneError("Your file is no longer on the server. The Data page says how to get it back.")


def add(name: str, data: bytes) -> None:
    """Make a spreadsheet or a project the current data set. If it is unfit, nothing changes."""
    name, data, project, sample = _unpacked(name, data)
    work = workspace.current()
    if sample:
        key = sample
    else:
        with budget.room_for(data):
            content = contents.content_of(data)
            table = content.read(replace((project or Project()).reading, types=()))
        if project is None:
            check_has_outcome(table)
        key = _place_for(name, content)
    available()[key].touch()
    if project is not None:
        earlier = work.histories.get(key)
        work.histories[key] = earlier.then(project) if earlier else History(project)
    memory.remember(memory.DATA, key)
    for source in list(work.uploads.values())[:-_UPLOADS_WITH_RESULTS]:
        if source.content.results.room == 1:
            source.content.results.clear()


def to_saved(source: Source, project: Project) -> SavedProject:
    if sample := source.sample:
        return SavedProject(project, f"{sample.key}.csv", _as_csv(sample), sample.key)
    return SavedProject(project, source.name, source.data)


def _unpacked(name: str, data: bytes) -> tuple[str, bytes, Project | None, str | None]:
    """Return a file's name and bytes, any project for it, and the built-in set that it may be."""
    if not saved.is_project(name, data):
        return name, data, None, None
    opened = SavedProject.from_bytes(data)
    sample = SAMPLES.get(opened.sample or "")
    is_built_in = sample is not None and _as_csv(sample) == opened.data
    return opened.name, opened.data, opened.project, opened.sample if is_built_in else None


def _place_for(name: str, content: contents.Content) -> str:
    """List an upload, and return its key. A file that was here before gets its old place."""
    work = workspace.current()
    same = (s for s in work.uploads.values() if s.content is content and s.name == name)
    if source := next(same, None):
        work.uploads[source.key] = work.uploads.pop(source.key)
        return source.key
    earlier = (key for key, dropped in work.dropped.items() if dropped.digest == content.digest)
    key = next(earlier, f"upload-{secrets.token_hex(4)}")
    work.dropped.pop(key, None)
    taken = set(titles().values())
    numbered = (f"{name} ({copy})" if copy > 1 else name for copy in range(1, len(taken) + 2))
    title = next(title for title in numbered if title not in taken)
    work.uploads[key] = Source(key, title, name, content)
    return key


def _as_csv(sample: Sample) -> bytes:
    return sample.load().to_csv(index=False, lineterminator="\n").encode()


@functools.cache
def _given() -> dict[str, Source]:
    """Return the file that the server was started with."""
    if not (path := os.environ.get(FILE)):
        return {}
    name, data, project, sample = _unpacked(Path(path).name, Path(path).read_bytes())
    content = contents.built_ins()[sample].content if sample else contents.content_of(data)
    content.results.room = MOST_ROOM
    key = f"file-{contents.digest_of(data)[:8]}"
    # A class shares links. One person's file is as private as an upload.
    is_private = not os.environ.get(CLASS_URL)
    return {key: Source(key, name, name, content, is_private, project or Project())}
