import gzip
import hashlib
import io
import json
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import bokeh
import pytest

from app.site import archives, build, fetch, ours, prune, publish, runtime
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


def test_a_full_disk_leaves_the_record_whole(tmp_path, monkeypatch):
    def full(path, text):
        path.write_bytes(b"[")
        raise OSError(28, "No space left on device")

    publish.publish({"index.html": b"1"}, tmp_path)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_text", full)
        publish.publish({"index.html": b"2"}, tmp_path)
    publish.publish({"index.html": b"3"}, tmp_path)
    assert contents(tmp_path) == {"index.html": b"3"}


def test_what_a_killed_build_left_is_cleared_by_the_next(tmp_path):
    killed = (
        "import os, pathlib, sys; from app.site import publish;"
        "pathlib.Path.replace = lambda *_: os._exit(9);"
        "publish.publish({'index.html': b'1'}, pathlib.Path(sys.argv[1]))"
    )
    subprocess.run([sys.executable, "-c", killed, tmp_path], cwd=ours.ROOT)
    assert len(list(tmp_path.glob(".building-*"))) == 1
    (tmp_path / ".building-my-notes").mkdir()
    (tmp_path / ".building-my-notes/plan.txt").write_bytes(b"mine")
    publish.publish({"index.html": b"2"}, tmp_path)
    assert contents(tmp_path) == {"index.html": b"2", ".building-my-notes/plan.txt": b"mine"}


def test_an_archive_is_made_once_for_its_content(tmp_path, monkeypatch):
    monkeypatch.setenv("MAZEGAP_CACHE", str(tmp_path))
    made = []
    monkeypatch.setattr(archives, "can_compile", lambda: True)
    monkeypatch.setattr(archives, "_compiled", lambda z: made.append(z) or archives.read_zip(z))
    first = archives.packed({"a.py": b"1"})
    assert (archives.packed({"a.py": b"1"}), len(made)) == (first, 1)
    (kept,) = tmp_path.iterdir()
    for damaged in (b"", first[:-3], first[:20] + b"?" + first[21:]):
        kept.write_bytes(damaged)
        assert archives.packed({"a.py": b"1"}) == first
    assert archives.packed({"a.py": b"2"}) != first


def test_code_goes_to_the_pages_that_import_it(monkeypatch):
    tree = {
        "episodes/race.py": b"from sim import both\nif TYPE_CHECKING: import sim.typed",
        "episodes/labs/offline.py": b"import sim.both, sim.homework.api\nexperiments.load('a-b')",
        "sim/experiments/a_b.py": b"def later():\n from sim.deep.only import name",
        "sim/both.py": b"import app.host.page",
    }
    unreached = ("sim/typed.py", "sim/homework/api.py", "app/host/page.py")
    deep = ("sim/deep/__init__.py", "sim/deep/only.py")
    monkeypatch.setattr(ours, "sources", lambda *_: tree | dict.fromkeys(unreached + deep, b""))
    article, labs = ours.for_figures(CATALOGUE)
    assert set(article) == {"episodes/race.py", "sim/both.py"}
    assert set(labs) == {"episodes/labs/offline.py", "sim/experiments/a_b.py", *deep}


def test_only_the_known_loaders_import_by_a_computed_name():
    """The builder could not follow any other."""
    article, labs = ours.for_figures(CATALOGUE)
    loaders = {path for path, text in (article | labs).items() if b"import_module(" in text}
    known = {"app/browser.py", "app/catalogue.py", "app/alone.py", "app/cores.py"}
    assert {path for path in loaders - known if not path.endswith("__init__.py")} == set()


def test_a_stand_in_can_be_imported_from_but_not_used():
    (text,) = prune.packages({"panel/widgets/slider.py": b"real"}).values()
    module = {"__name__": "panel.widgets.slider"}
    exec(text, module)
    slider = module["__getattr__"]("IntSlider")
    assert not isinstance(1, slider)
    with pytest.raises(ImportError, match=r"panel\.widgets\.slider\.IntSlider is left out"):
        slider()


def test_bokeh_still_has_the_line_that_is_skipped():
    path, condition = prune._FOR_HELP
    source = (Path(bokeh.__file__).parent.parent / path).read_bytes()
    assert b"__signature__ =" in source.split(condition)[1][:300]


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
    code = shipped.files(with_labs=False)["archives"][-1]
    assert "sim/world/rollout.py" in names_in(files.contents[code["url"]])


def test_what_the_site_holds(site):
    pages = {"index.html", "labs.html", "teach.html", *(f"embed/{n}.html" for n in CATALOGUE.names)}
    assert pages | {".nojekyll", "sw.js"} <= set(contents(site))
    code = names_in(next(site.glob("assets/mazegap.*")).read_bytes())
    assert "sim/world/rollout.pyc" in code
    unwanted = ("gym", "site/", "host/", "homework", "labs/", "offline", "shift", "committee")
    assert [name for name in code if any(word in name for word in unwanted)] == []
    build = json.loads(re.match(r"const BUILD = (.*);", (site / "sw.js").read_text("utf-8"))[1])
    for file in build["files"]:
        assert hashlib.sha256((site / file["url"]).read_bytes()).hexdigest() == file["sha256"]
    licences = (site / "licenses.txt").read_text("utf-8")
    for wheel in fetch.wheels():
        assert "-".join(wheel.name.split("-")[:2]) in licences
    assert (ours.ROOT / "LICENSE").read_text("utf-8").strip() in licences
    assert "Mozilla Public License" in licences
    for library in ("Emscripten", "musl", "libffi", "libmpdec", "zstd", "hiwire"):
        assert re.search(rf"^{library}.*: \w.*\n +https://", licences, re.MULTILINE)
