"""`./run` serves a page first, says how far the rest has come, and can use a read-only cache."""

import gzip
import socket
import tempfile
import urllib.request
from pathlib import Path

import pytest

from app.site import archives, fetch, preview, progress, results, workbench
from episodes import CATALOGUE
from sim.errors import MazegapError
from tests.browser.hosts import free_port


def test_a_page_is_served_while_the_episodes_and_then_the_labs_are_computed(tmp_path, monkeypatch):
    port, computed, seen = free_port(), [], []

    def get(path):
        with urllib.request.urlopen(f"http://127.0.0.1:{port}/{path}") as response:
            return response.read().decode()

    def compute(catalogue, wanted):
        computed[:] = [each.name for each in wanted]
        if computed[1:]:
            seen.append(get(""))

    def small_build(catalogue, out, say, lesson, codes, draft=False):
        if not draft:
            compute(catalogue, map(results.Wanted, catalogue.names))
        out.mkdir()
        for name in ("index.html", f"{len(computed)}.bin"):
            (out / name).write_text(" ".join(computed))

    def say(words):
        if words.startswith("Reload"):
            seen.extend([get(""), get("1.bin")])  # a page of the first draft may still be open
            raise KeyboardInterrupt

    monkeypatch.setattr("os.nice", int)
    monkeypatch.setattr(preview, "build", small_build)
    monkeypatch.setattr(results, "for_site", compute)
    monkeypatch.setattr(results, "is_kept", lambda *_: False)
    for module, name in ((fetch, "npm_package"), (fetch, "wheels"), (workbench, "editor_packages")):
        monkeypatch.setattr(module, name, lambda *_: None)
    monkeypatch.setattr(preview.typeface, "read", lambda: None)
    preview.serve_and_build(CATALOGUE, tmp_path / "site", say, None, None, port)
    first, episodes, everything = CATALOGUE.episodes[:1], CATALOGUE.episodes, CATALOGUE.names
    assert seen == [" ".join(names) for names in (first, episodes, everything, first)]


def test_a_port_in_use_is_refused_at_once(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(MazegapError, match="port"):
        preview.serve_and_build(CATALOGUE, tmp_path, print, None, None, taken.getsockname()[1])


def test_a_draft_computes_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("MAZEGAP_CACHE", str(tmp_path))
    race = results.Wanted("race")
    assert results.for_site(CATALOGUE, [race], draft=True) == {race: ({}, [])}
    assert not list(tmp_path.iterdir())


def test_a_log_gets_a_line_for_each_figure_and_a_failure_is_raised(capsys):
    progress.run_all([("race", int), ("race", int)])
    assert capsys.readouterr().err == "Computed race (1 of 2)\nComputed race (2 of 2)\n"
    with pytest.raises(ZeroDivisionError):
        progress.run_all([("race", lambda: 1 / 0)])


def test_a_read_only_cache_is_used_and_left_as_it_was(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("MAZEGAP_CACHE", str(tmp_path))
    old = archives.gzipped(b"old")
    before, temporary = list(tmp_path.iterdir()), tempfile.TemporaryFile

    def refuse(dir):  # since permissions don't bind root
        if Path(dir) == tmp_path:
            raise PermissionError(13, "Permission denied")
        return temporary(dir=dir)

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)
    assert archives.cached(b"old", "gzip 9", lambda: pytest.fail("made again")) == old
    assert gzip.decompress(archives.gzipped(b"new")) == b"new"
    assert list(tmp_path.iterdir()) == before
    assert capsys.readouterr().err.count("Nothing new will be kept") == 1
