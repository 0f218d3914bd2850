"""This checkout and the released commit, each copied aside and built."""

import os
import shutil
import subprocess
import sys
import tarfile
import time

from app.site import fetch
from tests.benchmarks.report import report
from tests.browser.hosts import ROOT

RELEASED = "ddd2dbf"


class Version:
    """A copy of the source with a cache of its own, which starts with the downloads alone."""

    def __init__(self, folder, commit=None, flags=()):
        self.flags = flags
        self.source, self.site, self.cache = (folder / name for name in ("source", "site", "cache"))
        self.cache.mkdir(parents=True)
        for file in fetch.cache_folder().iterdir():
            if file.suffix in (".whl", ".tgz"):
                shutil.copy(file, self.cache)
        if commit:
            archive = folder / "source.tar"
            subprocess.run(["git", "archive", "-o", archive, commit], cwd=ROOT, check=True)
            with tarfile.open(archive) as files:
                files.extractall(self.source, filter="data")
        else:
            for name in ("sim", "app", "episodes", "static", "docs"):
                shutil.copytree(ROOT / name, self.source / name)
            for name in ("build.py", "LICENSE"):
                shutil.copy(ROOT / name, self.source)
        self.first_build = self.build()

    def build(self):
        command = [sys.executable, "build.py", "--out", self.site, *self.flags]
        environment = os.environ | {"MAZEGAP_CACHE": str(self.cache)}
        started = time.perf_counter()
        subprocess.run(command, cwd=self.source, env=environment, check=True, stdout=sys.stderr)
        return time.perf_counter() - started


def measure(ours, released):
    against = f"the release's first build, {released.first_build:.0f} s"
    ratio = ours.first_build / released.first_build
    report("A first build", f"{ours.first_build:.0f} s", against, ratio, "at most 3×")
    with (ours.source / "episodes/race.md").open("a") as prose:
        prose.write("\nOne more sentence.\n")
    again = ours.build()
    ratio = again / released.first_build
    report("A rebuild after a change of prose", f"{again:.1f} s", against, ratio, "at most 0.5×")
    example = ROOT / "static/new-lesson/lesson.md"  # what `mazegap new` writes
    lesson = Version(ours.source.parent / "lesson", flags=["--lesson", example]).first_build
    against, ratio = f"the whole site's, {ours.first_build:.0f} s", lesson / ours.first_build
    report("A lesson of three episodes", f"{lesson:.0f} s", against, ratio, "at most 0.33×")
