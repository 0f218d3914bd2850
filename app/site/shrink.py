"""Shortens the names in a page's script, which takes a quarter off what is sent."""

import hashlib
import json
import shutil
import tempfile
from functools import cache
from pathlib import Path

from app.files import write_whole
from app.site import archives, fetch
from sim.errors import MazegapError

PACKAGE = "terser@5.51.4"
INTEGRITY = (
    "sha512-VPi1CkDvCWLGUVIToctNBG+NdHbSXwOPjHJnQ3pdB0XknaldnI76"
    "wSkAFOGxV2ZdkzOP5d6gpQ5c58XvDghRvw=="
)
# Terser's one file needs no other package unless it is asked for a source map.
_PROGRAM = """const terser = {};
((exports, module, require) => {%s\n})(terser, {}, () => ({}));
require("fs").writeFileSync(process.argv[2], terser.minify_sync(%s, { compress: false }).code);"""


@cache
def shrunk(script: str) -> str:
    digest = hashlib.sha256((PACKAGE + _PROGRAM + script).encode()).hexdigest()[:16]
    if not (kept := fetch.cache_folder() / f"script-{digest}.js").exists():
        tree = archives.read_tar(fetch.npm_package(PACKAGE, INTEGRITY))
        if (node := shutil.which("node")) is None:
            raise MazegapError("Node.js is needed to build the site; install it.")
        with tempfile.TemporaryDirectory() as scratch:
            program, out = Path(scratch, "shrink.cjs"), Path(scratch, "out.js")
            terser = tree["package/dist/bundle.min.js"].decode()
            program.write_text(_PROGRAM % (terser, json.dumps(script)), "utf-8")
            fetch.run_tool([node, program, out], "shrink the pages' script")
            write_whole(kept, out.read_text("utf-8"))
    return kept.read_text("utf-8")
