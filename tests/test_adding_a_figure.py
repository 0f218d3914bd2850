"""docs/adding-a-figure.md is enough by itself."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from app.ui.prose import FIGURE_PARTS, read_prose
from sim.errors import MazegapError
from tests import lists

ROOT = Path(__file__).parent.parent
CHECK = """
import mazegap
from app.host import edition, page
from episodes import CATALOGUE
from mazegap import Patience

table = Patience(count=50).run()
assert table.to_csv() == mazegap.experiment("patience", count=50).to_csv()
assert table.rows[0]["solved"] < table.rows[-1]["solved"]
Patience().plot()
ours = edition.Edition(CATALOGUE)
print(page.render(ours, "embed/patience", edition.Addresses.on_server(ours, "embed/patience"), {}))
"""


def test_the_guide_makes_a_working_figure(tmp_path):
    for folder in ("sim", "app", "episodes", "static", "tests", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    guide = (ROOT / "docs/adding-a-figure.md").read_text("utf-8")
    for path, content in re.findall(r"`(\S+)`:\n\n```\w+\n(.*?)```", guide, re.DOTALL):
        (tmp_path / path).write_text(content, "utf-8")
    listing = tmp_path / "sim/experiments/__init__.py"
    listing.write_text(listing.read_text().replace('"remedies"', '"remedies", "patience"'))
    with (tmp_path / "episodes/labs/labs.md").open("a", encoding="utf-8") as labs:
        labs.write("\n{{< patience >}}\n")
    alone = {name: value for name, value in os.environ.items() if name != "MAZEGAP_SITE"}
    there = {"cwd": tmp_path, "env": alone | {"PYTHONPATH": str(tmp_path / "episodes/public")}}
    subprocess.run([sys.executable, "-m", "tests.lists"], check=True, **there)
    page = subprocess.check_output([sys.executable, "-Xutf8", "-c", CHECK], **there).decode()
    assert all(
        words in page for words in (">Patience</h1>", "Would more time", "At best it solves")
    )
    folders = "tests/episodes", "tests/app/test_languages.py", "tests/test_adding_a_figure.py"
    command = [sys.executable, "-m", "pytest", "-q", *folders, "-k", "patience or the_lists"]
    subprocess.run(command, check=True, **there)


@pytest.mark.parametrize("file", lists.FILES, ids=lambda file: file.name)
def test_the_lists_are_up_to_date(file):
    assert file.read_text("utf-8") == lists.FILES[file](), "Run ./run lists"


def test_prose_that_lacks_a_part_says_which(tmp_path):
    (tmp_path / "mine.md").write_text("# Mine\n\nWords.\n\n<!-- after -->\n<!-- good -->\n")
    with pytest.raises(MazegapError, match=r"mine\.md needs .* <!-- bad -->, <!-- how -->"):
        read_prose(tmp_path / "mine.md", FIGURE_PARTS)
