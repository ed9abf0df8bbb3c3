import io
import json
import zipfile
from pathlib import Path

import pytest

from nbcore import cli
from nbcore.errors import InputError
from nbcore.project import saved
from nbcore.project.project import Project
from nbcore.project.saved import SavedProject
from nbcore.tables import limits

FORMAT_1 = Path(__file__).with_name("format-1.nbproject")
SMALL = SavedProject(Project().changed(target="y", loss=3, decimal=","), "ä.csv", b"x;y\n1,5;a\n")


def rewritten(data=SMALL.data, **changes):
    with zipfile.ZipFile(io.BytesIO(SMALL.to_bytes())) as archive:
        name = archive.namelist()[0]
        manifest = json.loads(archive.read(name)) | changes
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, json.dumps(manifest))
        archive.writestr("data", data)
    return out.getvalue()


def test_a_project_comes_back_whole_under_any_name():
    assert saved.is_project("renamed.zip", SMALL.to_bytes())
    assert SavedProject.from_bytes(SMALL.to_bytes()) == SMALL


def test_format_1_opens_with_every_setting_that_it_holds():
    with zipfile.ZipFile(FORMAT_1) as archive:
        written = json.loads(archive.read("naive-bayes-project.json"))["settings"]

    def holds(now, then):
        if isinstance(then, dict):
            return all(holds(now[name], value) for name, value in then.items())
        if isinstance(then, list):
            return len(now) == len(then) and all(map(holds, now, then))
        return now == then

    opened = SavedProject.from_bytes(FORMAT_1.read_bytes())
    assert holds(opened.project.model_dump(mode="json"), written)
    assert (opened.name, opened.project.loss) == ("members.csv", 250)
    assert opened.project.changed(target="Plan").action_cost == 4


def test_no_cut_or_flipped_byte_gives_another_project():
    whole = SMALL.to_bytes()
    cut = [whole[:size] for size in range(0, len(whole), 7)]
    flipped = [whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :] for at in range(len(whole))]
    refused = 0
    for content in cut + flipped:
        try:
            assert SavedProject.from_bytes(content) == SMALL
        except InputError:
            refused += 1
    assert refused > len(whole) / 2


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 2}, "newer release"),
        ({"format": "1"}, "damaged"),
        ({"file": 3}, "damaged"),
        ({"settings": {"alpha": -1}}, "“alpha” cannot be used"),
        ({"settings": {"unheard_of": 1}}, "newer release"),
        ({"padding": " " * 5 * 2**20}, "damaged"),
    ],
)
def test_a_newer_or_tampered_project_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        SavedProject.from_bytes(rewritten(**changes))


def test_data_past_the_limit_is_refused_unread(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 2**20)
    with pytest.raises(InputError, match="larger than the limit"):
        SavedProject.from_bytes(rewritten(data=bytes(2**21)))


@pytest.mark.parametrize("before", [[], ["--theme.base", "dark"], ["--theme.base=dark"]])
def test_the_command_takes_a_file_among_its_options(before):
    launch = cli.plan([*before, str(FORMAT_1), "--memory", "900"], {})
    assert (launch.file, launch.megabytes) == (FORMAT_1, 900)
    assert launch.arguments[3:] == before


@pytest.mark.parametrize(("content", "message"), [(None, "No such file"), (b"PK", "damaged")])
def test_the_command_says_why_it_cannot_open_a_file(tmp_path, capsys, content, message):
    if content:
        (tmp_path / "x.nbproject").write_bytes(content)
    with pytest.raises(SystemExit):
        cli.plan([str(tmp_path / "x.nbproject")], {})
    assert message in capsys.readouterr().err
