"""Fetches the pinned packages with pip and npm, checks their hashes, and keeps them in a cache."""

import atexit
import base64
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path

from sim.errors import MazegapError

PYODIDE = "pyodide@314.0.8"
PYODIDE_INTEGRITY = (
    "sha512-74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ"
    "05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
)
PYTHON = (3, 14)  # the one inside that Pyodide
PLATFORMS = ("pyemscripten_2026_0_wasm32", "manylinux_2_28_x86_64")  # see wheels.lock
WHEELS_LOCK = Path(__file__).with_name("wheels.lock")

_CHOOSING = threading.Lock()


def cache_folder() -> Path:
    """If the user's can't be written to, this process and its children work in a copy of it."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mazegap"
    with _CHOOSING:
        folder = Path(os.environ.get("MAZEGAP_CACHE") or default).absolute()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            print(f"Nothing new will be kept in {folder}: {error.strerror}.", file=sys.stderr)
            copy = os.environ["MAZEGAP_CACHE"] = tempfile.mkdtemp(prefix="mazegap-cache-")
            atexit.register(shutil.rmtree, copy, ignore_errors=True)
            for file in filter(Path.is_file, folder.glob("*")):
                shutil.copyfile(file, Path(copy, file.name))
            return Path(copy)
    return folder


def run_tool(command: Sequence[str | Path], doing: str, **environment: str) -> None:
    """Runs in an empty folder, where no build.py or app.py of the user's can shadow a module."""
    with tempfile.TemporaryDirectory() as empty:
        done = subprocess.run(
            command, cwd=empty, env=os.environ | environment, capture_output=True, errors="replace"
        )
    if done.returncode:
        lines = (done.stderr or done.stdout).strip().splitlines() or ["no reason given"]
        errors = [line for line in lines if "error" in line.lower()]
        raise MazegapError(f"Could not {doing}: {(errors or lines[-1:])[0].strip()}")


def npm_package(package: str, integrity: str) -> Path:
    """The tarball of `name@version`."""
    return npm_packages({package: integrity})[package]


def npm_packages(pinned: Mapping[str, str]) -> dict[str, Path]:
    """The same for several, with one run of npm."""
    folder = cache_folder()
    cached = {each: folder / f"{re.sub('[@/]', '-', each.lstrip('@'))}.tgz" for each in pinned}
    missing = [
        package
        for package, file in cached.items()
        if not file.exists() or _integrity(file) != pinned[package]
    ]
    if not missing:
        return cached
    what = missing[0] + (f" and {len(missing) - 1} more" if missing[1:] else "")
    npm = shutil.which("npm")
    if npm is None:
        raise MazegapError(f"npm is needed to fetch {what}; install Node.js, or run mazegap serve.")
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        run_tool([npm, "pack", *missing, "--pack-destination", scratch], f"fetch {what} with npm")
        for package in missing:
            fetched = Path(scratch, cached[package].name)
            if _integrity(fetched) != pinned[package]:
                raise MazegapError(f"{package} from npm does not have the pinned hash.")
            fetched.replace(cached[package])
    return cached


def wheels() -> list[Path]:
    """The wheels that run in the browser, in the lock file's order."""
    pinned = re.findall(r"sha256:(\w+)", WHEELS_LOCK.read_text())
    cached = {_sha256(path): path for path in cache_folder().glob("*.whl")}
    if not set(pinned) <= set(cached):
        with tempfile.TemporaryDirectory(dir=cache_folder()) as scratch:
            pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
            target = [f"--platform={platform}" for platform in PLATFORMS]
            target.append("--python-version={}.{}".format(*PYTHON))
            source = ["--require-hashes", "-r", str(WHEELS_LOCK), "--dest", scratch]
            run_tool([*pip, *target, *source], "fetch the browser's packages with pip")
            for path in Path(scratch).iterdir():
                kept = path.replace(cache_folder() / path.name)
                cached[_sha256(kept)] = kept
    return [cached[digest] for digest in pinned]


def _sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _integrity(path: Path) -> str:
    return "sha512-" + base64.b64encode(hashlib.sha512(path.read_bytes()).digest()).decode()
