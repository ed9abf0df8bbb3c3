"""The data sets that a visitor can choose: the built-in ones, and their own uploads."""

import functools
import uuid
from dataclasses import dataclass, field, replace

from nbcore.samples import SAMPLES, Sample
from nbcore.tables.reader import ReadOptions, Table, open_table, table_from_frame
from pages.ui import memory, server, workspace
from pages.ui.cache import Cache

DEFAULT = next(iter(SAMPLES))
_MOST_UPLOADS, _MOST_EARLIER_BYTES = 3, 30 * 2**20


@dataclass(frozen=True, eq=False)
class Source:
    key: str
    title: str
    table: Table  # read with no options
    sample: Sample | None = None
    data: bytes = field(default=b"", repr=False)
    cache: Cache = field(default_factory=lambda: Cache(shared=False))

    def read(self, options: ReadOptions) -> Table:
        if options == ReadOptions():
            return self.table
        if self.sample:
            return table_from_frame(self.table.original, self.title, options)
        return open_table(self.data, self.title, options)


def titles() -> dict[str, str]:
    uploads = {key: source.title for key, source in _uploads().items()}
    return uploads | {key: sample.title for key, sample in SAMPLES.items()}


def current() -> Source:
    key = memory.recall(memory.DATA, DEFAULT, lambda key: key in titles())
    return _uploads().get(key) or _built_in(key)


def add(name: str, data: bytes) -> None:
    """Read an upload and make it the current data set. If it cannot be read, nothing changes."""
    source = Source(uuid.uuid4().hex, name, open_table(data, name), data=data)
    taken = {
        *(sample.title for sample in SAMPLES.values()),
        *(s.title for s in _uploads().values()),
    }
    titles = (f"{name} ({copy})" if copy > 1 else name for copy in range(1, len(taken) + 2))
    source = replace(source, title=next(title for title in titles if title not in taken))
    # The one before always stays, in case the new one proves to be of no use.
    kept, room = {source.key: source}, _MOST_EARLIER_BYTES
    for key, earlier in _uploads().items():
        room -= len(earlier.data)
        if len(kept) == 1 or (room >= 0 and len(kept) < _MOST_UPLOADS):
            kept[key] = earlier
        else:
            workspace.current().histories.pop(key, None)
            server.forget_widgets(key)
    workspace.current().uploads = kept
    memory.remember(memory.DATA, source.key)


def _uploads() -> dict[str, Source]:
    return workspace.current().uploads


@functools.cache
def _built_in(key: str) -> Source:
    sample = SAMPLES[key]
    table = table_from_frame(sample.load(), sample.title)
    return Source(key, sample.title, table, sample, cache=Cache(shared=True))
