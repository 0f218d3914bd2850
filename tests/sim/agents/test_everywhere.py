"""Every learner gives the same bits in the site's own Pyodide and numpy, run here by Node."""

import json
import subprocess
import tarfile
import zipfile
from pathlib import Path

from app.site import fetch
from tests.sim.agents.fingerprints import fingerprints

ROOT = Path(__file__).parents[3]

SCRIPT = """
import { loadPyodide } from "./package/pyodide.mjs";
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/project", process.argv[2]);
pyodide.mountNodeFS("/wheel", "wheel");
console.log(pyodide.runPython(`
import json, sys
sys.path[:0] = ["/project", "/wheel"]
from tests.sim.agents.fingerprints import fingerprints
json.dumps(fingerprints())
`));
"""


def test_every_learner_is_bit_identical_in_webassembly(tmp_path):
    with tarfile.open(fetch.npm_package(fetch.PYODIDE, fetch.PYODIDE_INTEGRITY)) as package:
        package.extractall(tmp_path, filter="data")
    [numpy] = (wheel for wheel in fetch.wheels() if wheel.name.startswith("numpy-"))
    with zipfile.ZipFile(numpy) as wheel:
        wheel.extractall(tmp_path / "wheel")
    (tmp_path / "train.mjs").write_text(SCRIPT)
    printed = subprocess.check_output(["node", "train.mjs", ROOT], cwd=tmp_path)
    assert json.loads(printed) == fingerprints()
