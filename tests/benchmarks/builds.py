"""This checkout and the released commit, each copied aside, and built when first needed."""

import os
import shutil
import signal
import subprocess
import sys
import tarfile
import time
import urllib.request
from functools import cached_property
from pathlib import Path

from app.site import fetch
from tests.benchmarks.report import report
from tests.browser.driving import launch
from tests.browser.hosts import ROOT, free_port

RELEASED = "fa83198"


class Version:
    def __init__(self, folder, commit=None, flags=()):
        self.flags = flags
        self.folder, self.source, self.cache = folder, folder / "source", fetch.cache_folder()
        self.source.mkdir(parents=True)
        if commit:
            archive = folder / "source.tar"
            subprocess.run(["git", "archive", "-o", archive, commit], cwd=ROOT, check=True)
            with tarfile.open(archive) as files:
                files.extractall(self.source, filter="data")
        else:
            listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
            for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
                if (ROOT / name).is_file():
                    (self.source / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(ROOT / name, self.source / name)

    @cached_property
    def site(self):
        self.build()
        return self.folder / "site"

    def build(self):
        command = [sys.executable, "build.py", "--out", self.folder / "site", *self.flags]
        environment = os.environ | {"MAZEGAP_CACHE": str(self.cache)}
        started = time.perf_counter()
        subprocess.run(command, cwd=self.source, env=environment, check=True, stdout=sys.stderr)
        return time.perf_counter() - started

    def first_build(self):
        """From now on it has a cache of its own, which starts with the downloads alone."""
        assert self.site  # which downloads them
        downloads, self.cache = self.cache, self.folder / "cache"
        shutil.copytree(downloads, self.cache, ignore=shutil.ignore_patterns("*.made.gz"))
        return self.build()

    def first_run(self, playwright):
        """Seconds from `./run` until episode 1 plays. Only Python 3.14 and npm are there before."""
        browser = launch(playwright)
        page = browser.new_page()
        port, empty = free_port(), self.folder / "empty"
        environment = os.environ | {
            "PORT": str(port),
            "PATH": f"{Path(sys.base_prefix, 'bin')}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": "",
            **{name: str(empty / name) for name in CACHES},
        }
        started = time.perf_counter()
        run = subprocess.Popen(
            ["./run"], cwd=self.source, env=environment, stdout=sys.stderr, process_group=0
        )
        try:
            while not is_up(address := f"http://127.0.0.1:{port}/"):
                assert run.poll() is None, "./run ended"
                time.sleep(0.2)
            page.goto(address)
            page.locator("#home-field .figure button.primary:visible").first.click()
            page.wait_for_selector("#home-field .figure.playing", timeout=120_000)
            seconds = time.perf_counter() - started
            browser.close()
            return seconds
        finally:
            os.killpg(run.pid, signal.SIGTERM)
            run.wait()


CACHES = ("MAZEGAP_CACHE", "PIP_CACHE_DIR", "npm_config_cache")


def is_up(address):
    try:
        urllib.request.urlopen(address, timeout=1).close()
    except OSError:
        return False
    return True


def first_run(playwright, ours, released):
    now, then = ours.first_run(playwright), released.first_run(playwright)
    what = "`./run` on a fresh clone with no cache, until episode 1 plays"
    report(what, f"{now:.0f} s", f"the release, {then:.0f} s", now / then, "at most 1.15×")


def measure(playwright, ours, released):
    now, then = ours.first_build(), released.first_build()
    report("A first build", f"{now:.0f} s", f"the release, {then:.0f} s", now / then)
    with (ours.source / "episodes/race.md").open("a") as prose:
        prose.write("\nOne more sentence.\n")
    again = ours.build()
    what = "A rebuild after a change of prose"
    report(what, f"{again:.1f} s", f"a first build, {now:.0f} s", again / now, "at most 0.15×")
    example = ROOT / "static/new-lesson/lesson.md"  # what `mazegap new` writes
    lesson = Version(ours.folder.parent / "lesson", flags=["--lesson", example]).first_build()
    against = f"the whole site's, {now:.0f} s"
    report("A lesson of three episodes", f"{lesson:.0f} s", against, lesson / now, "at most 0.33×")
