"""The project file: a ZIP archive of `naive-bayes-project.json` and the data's own bytes."""

import io
import json
import struct
import zipfile
import zlib
from dataclasses import dataclass, field
from typing import Any, Self

from nbcore.errors import InputError
from nbcore.project.project import Project
from nbcore.tables import limits

FORMAT = 1
SUFFIX = ".nbproject"
_MANIFEST, _DATA = "naive-bayes-project.json", "data"
_MOST_MANIFEST_BYTES, _MOST_DIRECTORY_BYTES, _LONGEST_NAME = 4 * 2**20, 2**16, 255
_FIRST_NAME_AT, _END_MARK = 30, b"PK\x05\x06"
_DAMAGED = "This project file is damaged. Download or copy it again."


@dataclass(frozen=True)
class SavedProject:
    project: Project
    name: str  # of the data file
    data: bytes = field(repr=False)
    sample: str | None = None  # the built-in set that the data is

    def to_bytes(self) -> bytes:
        manifest = {
            "format": FORMAT,
            "file": self.name,
            "sample": self.sample,
            "settings": self.project.model_dump(mode="json"),
        }
        members = {_MANIFEST: json.dumps(manifest, indent=1).encode(), _DATA: self.data}
        with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
            for name, content in members.items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
        return out.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        limits.check_file_size(len(content))
        try:
            with _archive(content) as archive:
                manifest = json.loads(_member(archive, _MANIFEST, _MOST_MANIFEST_BYTES))
                project, name, sample = _described(manifest)
                limits.check_file_size(archive.getinfo(_DATA).file_size)
                return cls(project, name, _member(archive, _DATA, limits.MAX_FILE_BYTES), sample)
        except InputError:
            raise
        except (
            *(zipfile.BadZipFile, zlib.error, struct.error, EOFError, OverflowError),
            *(LookupError, RuntimeError, TypeError, ValueError),
        ):
            raise InputError(_DAMAGED) from None


def is_project(name: str, content: bytes) -> bool:
    """Whether a file is meant as a project, even if it was renamed or cut short."""
    is_marked = content[:2] == b"PK" and content.startswith(_MANIFEST.encode(), _FIRST_NAME_AT)
    return is_marked or name.lower().endswith(SUFFIX)


def _archive(content: bytes) -> zipfile.ZipFile:
    # zipfile reads the whole directory first, which takes many seconds for a million members.
    (directory_bytes,) = struct.unpack_from("<I", content, content.rindex(_END_MARK) + 12)
    if directory_bytes > _MOST_DIRECTORY_BYTES:
        raise InputError(_DAMAGED)
    return zipfile.ZipFile(io.BytesIO(content))


def _member(archive: zipfile.ZipFile, name: str, most: int) -> bytes:
    info = archive.getinfo(name)
    if info.file_size > most or info.compress_type not in (
        zipfile.ZIP_STORED,
        zipfile.ZIP_DEFLATED,
    ):
        raise InputError(_DAMAGED)
    with archive.open(info) as member:
        return member.read(info.file_size + 1)  # without a size, it would unpack all that is there


def _described(manifest: Any) -> tuple[Project, str, str | None]:
    if manifest["format"] > FORMAT:
        raise InputError(
            "This project was saved by a newer release. Upgrade Naive Bayes Explorer to open it."
        )
    name, sample = manifest["file"], manifest["sample"]
    if manifest["format"] != FORMAT or not (
        isinstance(name, str) and isinstance(sample, str | None)
    ):
        raise InputError(_DAMAGED)
    try:
        project = Project.from_json(json.dumps(manifest["settings"]))
    except InputError as error:
        raise InputError(
            f"This project file is damaged, or from a newer release. {error}"
        ) from None
    return project, name[:_LONGEST_NAME], sample
