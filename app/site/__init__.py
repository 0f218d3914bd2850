"""Builds the static site. This package runs on the host only and is never sent to a browser."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from app import assets
from app.catalogue import Catalogue
from app.host import page as pages
from app.site import publish
from app.site.files import SiteFiles
from app.site.runtime import add_runtime


def build(catalogue: Catalogue, out: Path, say: Callable[[str], None] = print) -> None:
    """Everything is made elsewhere first, so a failure leaves the site in `out` as it was."""
    publish.check(out)
    files = SiteFiles()
    runtime = add_runtime(files, catalogue, say)
    say("Drawing the figures…")
    placeholder = "BUILD-ID"
    documents = {"licenses.txt": f"Mazegap build {placeholder}\n\n{runtime.licences}"}
    for page in (*pages.PAGES, *catalogue.names):
        needs_labs = any(name in catalogue.labs for name in pages.figures_on(catalogue, page))
        needed = runtime.files(needs_labs)
        site: dict[str, Any] = {
            "build": placeholder,
            "root": "./" if page in pages.PAGES else "../",
            "catalogue": catalogue.package,
            "files": needed,
            "sizes": files.sizes_as_sent(needed),
        }
        path = f"{page}.html" if page in pages.PAGES else f"embed/{page}.html"
        documents[path] = pages.render(
            catalogue, page, pages.Addresses.on_site(page), {"site": site}
        )

    service_worker = assets.script("sw.js")
    build_id = hashlib.sha256(json.dumps([documents, service_worker]).encode()).hexdigest()[:16]
    manifest = {"id": build_id, "files": files.listed(), "pages": list(documents)}
    documents = {path: text.replace(placeholder, build_id, 1) for path, text in documents.items()}
    documents["sw.js"] = f"const BUILD = {json.dumps(manifest)};\n{service_worker}"
    documents[".nojekyll"] = ""
    publish.publish(files.contents | {path: text.encode() for path, text in documents.items()}, out)
    say(f"Built the site in {out}.")
