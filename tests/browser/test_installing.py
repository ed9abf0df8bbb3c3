"""The README's one command, from each kind of source, under a user name with accents."""

import shutil
import subprocess
import sys

import pytest
import uv

import driver
from nbcore.export.script import Origin, to_script
from nbcore.own_words import OwnWords
from nbcore.tables.options import ReadOptions
from plans import leavers, plan_of
from studies import study_of

pytestmark = pytest.mark.install
UVX = [uv.find_uv_bin(), "tool", "run", "--quiet", "--python", sys.executable, "--from"]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A folder that holds a git repository of the files as they stand, and a wheel of them."""
    home = tmp_path_factory.mktemp("homes") / "José Álvaro"
    listed = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "-z"]
    for name in subprocess.check_output(listed, cwd=driver.CHECKOUT, text=True).split("\0"):
        if (driver.CHECKOUT / name).is_file():
            (home / "explorer" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(driver.CHECKOUT / name, home / "explorer" / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", home]
    for command in [*git, "init", "-q"], [*git, "add", "."], [*git, "commit", "-qm", "All"], build:
        subprocess.run(command, cwd=home / "explorer", check=True)
    return home


@pytest.mark.parametrize("kind", ["folder", "wheel", "git"])
def test_one_command_opens_the_app(home, page, kind):
    source = {
        "folder": str(home / "explorer"),
        "wheel": str(next(home.glob("*.whl"))),
        "git": f"git+{(home / 'explorer').as_uri()}",
    }[kind]
    subprocess.run([*UVX, source, "python", "-c", "import nbcore"], cwd=home, check=True)
    with driver.serve([*UVX, source, "nb-explorer"], cwd=home) as server:
        driver.visit(page, server.url)
        assert page.get_by_role("heading", name="Which customers will leave?").is_visible()
        driver.visit(page, f"{server.url}/playground")
        assert page.locator("canvas").first.is_visible()
        driver.assert_no_traceback(page)


def test_the_exported_script_runs_under_the_command_that_it_gives(home):
    leavers().to_csv(home / "leavers.csv", index=False)
    plan = plan_of(study_of(leavers(), "left"))
    code = to_script(plan, ReadOptions(), Origin(file="leavers.csv"), OwnWords())
    (home / "reproduce.py").write_text(code, encoding="utf-8")
    assert "uvx --from . python path/to/reproduce.py" in code
    command = [*UVX, ".", "python", home / "reproduce.py"]
    printed = subprocess.check_output(command, cwd=home / "explorer", encoding="utf-8")
    assert f"{plan.actions:,}" in printed
