"""Installed outside the checkout, and run from a folder that holds a student's own app.py."""

import json
import shutil
import subprocess
import sys
import sysconfig
import urllib.request
import venv
from pathlib import Path

import pytest

import mazegap
from tests.browser.hosts import ROOT, PanelServer


def bare_environment(folder):
    """A new environment with our dependencies, borrowed from this one, but without Mazegap."""
    venv.create(folder, symlinks=True)
    packages = next(folder.glob("lib/*/site-packages"))
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin" / "python"


def output(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def committed_copy(folder):
    """The working tree as a repository of its own, so that what is not yet committed is tested."""
    listed = output("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in filter(lambda name: (ROOT / name).is_file(), listed.split("\0")):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    git = "git", "-c", "user.name=test", "-c", "user.email=test@localhost"
    for step in ("init -q", "add -A", "commit -q --no-gpg-sign --no-verify -m copy"):
        output(*git, *step.split(), cwd=folder)
    return folder


def serves_the_article(**how):
    server = PanelServer(**how)
    try:
        assert "Diversity dial" in urllib.request.urlopen(server.url).read().decode()
    finally:
        server.close()


@pytest.mark.parametrize("source", [pytest.param("wheel", marks=pytest.mark.smoke), "git"])
def test_the_command_works_once_installed(source, tmp_path, site):
    python = bare_environment(tmp_path / "my environment")
    alone = ["-q", "--no-deps", "--no-build-isolation"]
    if source == "git":
        package = f"git+{committed_copy(tmp_path / 'clone').as_uri()}"
    else:
        output(sys.executable, "-m", "pip", "wheel", *alone, ROOT, cwd=tmp_path)
        package = next(tmp_path.glob("*.whl"))
    output(python, "-m", "pip", "install", *alone, "--ignore-installed", package, cwd=tmp_path)
    imported_from = output(python, "-c", "import app; print(app.__file__)", cwd=tmp_path)
    assert Path(imported_from).is_relative_to(tmp_path)

    for name in ("app", "sim", "build"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('the student file was imported')")
    use = "import mazegap as m; print(m.__file__, m.Race().run().rows, m.MazegapEnv, sep='\\n')"
    file, rows, _ = output(python, "-c", use, cwd=tmp_path).splitlines()
    assert Path(file).is_relative_to(tmp_path) and Path(file).with_name("py.typed").exists()
    assert rows == str(mazegap.experiment("race").rows)
    command = python.with_name("mazegap")
    assert output(command, "generate", cwd=tmp_path).strip() == str(mazegap.generate_mazes(1)[0])
    assert "votes.py" in output(command, "examples", cwd=tmp_path)
    race = output(command, "experiment", "race", "--format", "json", cwd=tmp_path)
    assert json.loads(race)["rows"] == mazegap.experiment("race").rows
    serves_the_article(command=[command, "serve"], cwd=tmp_path)
    if source == "wheel":  # which is also what pip makes of a git URL
        output(command, "build", cwd=tmp_path)
        # sw.js names every file by its content, so this is the very site that the other tests use.
        assert (tmp_path / "site" / "sw.js").read_text() == (site / "sw.js").read_text()


def test_the_checkout_serves_with_only_its_dependencies(tmp_path):
    python = bare_environment(tmp_path / "environment")
    serves_the_article(command=[python, "-P", "-m", "panel", "serve", "episodes/"])
