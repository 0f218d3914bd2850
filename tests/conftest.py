import fcntl
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from app.site import results
from episodes import CATALOGUE
from tests import pseudo

ROOT = Path(__file__).parent.parent

pytest.register_assert_rewrite("tests.browser.walking", "tests.browser.driving")
settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture(scope="session", autouse=True)
def built_results():
    """After a build, tests at the default seed need not repeat what this very code has computed.

    A test of the computing itself gives its Job a Cache of its own, or uses another seed.
    """
    if "MAZEGAP_SITE" in os.environ:
        results.for_site(CATALOGUE)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The built site, made once for all workers. MAZEGAP_SITE names one that is already built."""
    if "MAZEGAP_SITE" in os.environ:
        return Path(os.environ["MAZEGAP_SITE"])
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    with (shared / "site.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (shared / "site" / "index.html").exists():
            subprocess.run(
                [sys.executable, "build.py", "--out", shared / "site"], cwd=ROOT, check=True
            )
    return shared / "site"


@pytest.fixture(scope="session")
def pseudo_home(tmp_path_factory):
    return pseudo.make(tmp_path_factory.mktemp("languages"))


@pytest.fixture
def pseudo_language(pseudo_home, monkeypatch):
    """The code of a language in which no word has a plain letter, for subprocesses too."""
    monkeypatch.setenv("MAZEGAP_LANGUAGES", str(pseudo_home))
    return pseudo.CODE


def pytest_collection_modifyitems(items):
    """Tests of the site first, so one worker builds it while the other runs the rest."""
    items.sort(key=lambda item: "site" not in item.fixturenames)
