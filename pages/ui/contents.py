"""A data set is content, which all its holders share, under one visitor's own name."""

import functools
import hashlib
import threading
import time
import weakref
from dataclasses import dataclass, field

from nbcore.project.project import Project
from nbcore.samples import SAMPLES, Sample
from nbcore.tables.reader import ReadOptions, Table, open_table, table_from_frame
from pages.ui.results import MOST_ROOM, Results

PASTED = "Pasted table"
_NAMELESS = "the file"  # shared results must not carry one visitor's name for it to another

_held: weakref.WeakValueDictionary[str, "Content"] = weakref.WeakValueDictionary()
_lock = threading.Lock()


@dataclass(eq=False)
class Content:
    digest: str
    data: bytes = field(repr=False)
    sample: Sample | None = None
    results: Results = field(default_factory=Results)
    seen: float = field(default_factory=time.monotonic)  # when it was last on someone's screen

    def read(self, options: ReadOptions) -> Table:
        return self.results.get(
            "table", options, 3, "Reading the file", lambda: self._read(options)
        )

    def _read(self, options: ReadOptions) -> Table:
        if self.sample:
            return table_from_frame(self.sample.load(), self.sample.title, options)
        return open_table(self.data, _NAMELESS, options)


@dataclass(eq=False)
class Source:
    key: str
    title: str  # in the list of data sets
    name: str  # of the file
    content: Content
    is_private: bool = True  # its names and settings stay out of links
    start: Project = field(default_factory=Project)
    follows: tuple[str, Project] | None = None  # the title and project of the file before it
    seen: float = field(default_factory=time.monotonic)

    @property
    def sample(self) -> Sample | None:
        return self.content.sample

    @property
    def data(self) -> bytes:
        return self.content.data

    @property
    def is_pasted(self) -> bool:
        return self.name == PASTED

    @property
    def table(self) -> Table:
        """The table as it is read with no options."""
        return self.content.read(ReadOptions())

    def touch(self) -> None:
        self.seen = self.content.seen = time.monotonic()


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def content_of(data: bytes) -> Content:
    """Return the content that other holders of these bytes already use, if there are any."""
    digest = digest_of(data)
    with _lock:
        if content := _held.get(digest):
            content.results.room = min(content.results.room + 1, MOST_ROOM)
            return content
        return _held.setdefault(digest, Content(digest, data))


def is_held(data: bytes) -> bool:
    return any(content.data == data for content in everything())


def everything() -> list[Content]:
    with _lock:
        return list(_held.values())


@functools.cache
def _built_ins() -> dict[str, Source]:
    contents = {key: Content(key, b"", s, Results(MOST_ROOM)) for key, s in SAMPLES.items()}
    _held.update(contents)
    return {key: Source(key, s.title, s.title, contents[key], False) for key, s in SAMPLES.items()}


def built_ins() -> dict[str, Source]:
    with _lock:
        return _built_ins()
