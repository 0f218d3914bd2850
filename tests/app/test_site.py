import gzip
import io
import tarfile

import pytest

from app.site import archives, build, fetch, publish, runtime
from app.site.files import SiteFiles
from episodes import CATALOGUE
from sim.errors import MazegapError


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != publish.RECORD)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def names_in(archive):
    return tarfile.open(fileobj=io.BytesIO(gzip.decompress(archive))).getnames()


def test_a_new_build_removes_only_its_predecessors_files(tmp_path):
    publish.publish({"index.html": b"1", "assets/old.js": b"1"}, tmp_path)
    (tmp_path / "CNAME").write_bytes(b"mine")
    (tmp_path / "assets/photo.png").write_bytes(b"mine")
    new = {"index.html": b"2", "assets/new.js": b"2"}
    publish.publish(new, tmp_path)
    assert contents(tmp_path) == new | {"CNAME": b"mine", "assets/photo.png": b"mine"}


@pytest.mark.parametrize("mine", ["index.html", "embed/race.html", "embed"])
def test_somebody_elses_file_is_never_replaced(tmp_path, mine):
    (tmp_path / mine).parent.mkdir(exist_ok=True)
    (tmp_path / mine).write_bytes(b"mine")
    with pytest.raises(MazegapError, match="choose another --out"):
        publish.publish({"index.html": b"", "embed/race.html": b""}, tmp_path)
    assert contents(tmp_path) == {mine: b"mine"}


def test_the_record_cannot_reach_outside_its_folder(tmp_path):
    (tmp_path / "notes.txt").write_bytes(b"mine")
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / publish.RECORD).write_text('["../notes.txt"]')
    publish.publish({"index.html": b""}, tmp_path / "out")
    assert (tmp_path / "notes.txt").exists()


def test_a_wrong_hash_fails_the_build_and_leaves_the_old_site(tmp_path, monkeypatch):
    publish.publish({"index.html": b"old"}, tmp_path)
    monkeypatch.setattr(fetch, "PYODIDE_INTEGRITY", "sha512-other")
    with pytest.raises(MazegapError, match="pinned hash"):
        build(CATALOGUE, tmp_path)
    assert contents(tmp_path) == {"index.html": b"old"}


def test_another_python_ships_source_and_says_so(site, monkeypatch):
    monkeypatch.setattr(archives, "can_compile", lambda: False)
    monkeypatch.setattr(archives, "gzipped", lambda content: gzip.compress(content, 1))
    files, said = SiteFiles(), []
    shipped = runtime.add_runtime(files, CATALOGUE, said.append)
    assert "Shipping Python source" in said[-1]
    assert "sim/world/rollout.py" in names_in(files.contents[shipped.shared["archives"][1]["url"]])


def test_what_the_site_holds(site):
    pages = {"index.html", "labs.html", "teach.html", *(f"embed/{n}.html" for n in CATALOGUE.names)}
    assert pages | {".nojekyll", "sw.js"} <= set(contents(site))
    ours = names_in(next(site.glob("assets/mazegap.*")).read_bytes())
    assert "sim/rollout.pyc" in ours
    assert not [
        name for name in ours if any(word in name for word in ("gym", "site/", "labs/", "offline"))
    ]
    licences = (site / "licenses.txt").read_text("utf-8")
    for wheel in fetch.wheels():
        assert "-".join(wheel.name.split("-")[:2]) in licences
    assert "Mozilla Public License" in licences
