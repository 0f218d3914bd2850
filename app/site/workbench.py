"""What students need of the site: the workbench's Python and editor, and a wheel for notebooks."""

import json
from base64 import urlsafe_b64encode
from hashlib import sha256
from pathlib import Path
from typing import Any

from app import assets
from app.host.homework import WHEEL
from app.site import archives, fetch, licences, ours
from app.site.files import SiteFiles
from app.site.runtime import Runtime, add_students_python

EDITOR_LOCK = Path(__file__).with_name("editor.lock")


def add_workbench(files: SiteFiles, runtime: Runtime) -> tuple[dict[str, Any], str]:
    """The files that static/js/workbench/workbench.js fetches, and the editor's licences."""
    code = ours.sources("app/workbench", "app/ui") | {"app/__init__.py": b""}
    code |= {
        path: (ours.ROOT / path).read_bytes() for path in ("app/assets.py", "app/languages.py")
    }
    editor, notices = _editor()
    needed = add_students_python(files, runtime, code) | {
        "editor": files.add_gzipped("codemirror.bin", editor.encode(), on_demand=True),
        "worker": files.add(
            "sandbox.js", assets.script("workbench/sandbox.js").encode(), on_demand=True
        ),
    }
    return needed, licences.sections(notices)


def wheel() -> archives.Tree:
    """All but the Viewers. It needs only numpy, so installing it disturbs nothing in Colab."""
    info = "mazegap_sim-1.dist-info"
    gym = {path: (ours.ROOT / path).read_bytes() for path in ("app/__init__.py", "app/gym.py")}
    tree = ours.sources("sim", "app/levels") | ours.one_name() | gym
    tree |= {
        f"{info}/METADATA": b"Metadata-Version: 2.4\nName: mazegap-sim\nVersion: 1\n"
        b"License-Expression: MIT\nRequires-Python: >=3.12\nRequires-Dist: numpy>=2\n",
        f"{info}/WHEEL": b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    digests = {path: urlsafe_b64encode(sha256(tree[path]).digest()).decode() for path in tree}
    record = [f"{path},sha256={digests[path][:-1]},{len(tree[path])}\n" for path in sorted(tree)]
    tree[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    return {WHEEL: archives.as_zip(tree)}


def editor_packages() -> dict[str, Path]:
    pinned = dict(line.split() for line in EDITOR_LOCK.read_text().splitlines()[1:])
    return fetch.npm_packages(pinned)


def _editor() -> tuple[str, dict[str, str]]:
    """Its packages' CommonJS builds, unchanged, as a module that exports a function for each."""
    modules, notices = [], {}
    for package, tarball in editor_packages().items():
        tree = archives.read_tar(tarball)
        about = json.loads(tree["package/package.json"])
        path = about["exports"].get(".", about["exports"])["require"].removeprefix("./")
        source = tree[f"package/{path}"].decode()
        modules.append(f"{json.dumps(about['name'])}(module, exports, require) {{\n{source}\n}},\n")
        notices[package] = tree["package/LICENSE"].decode()
    return f"export default {{\n{''.join(modules)}}};\n", notices
