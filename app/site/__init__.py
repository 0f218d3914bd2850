"""Builds the static site. This package runs on the host only and is never sent to a browser."""

import hashlib
import json
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

from app import assets
from app.catalogue import Catalogue
from app.host import page as pages
from app.site import archives, publish, results, workbench
from app.site.files import File, SiteFiles
from app.site.runtime import add_runtime


def build(catalogue: Catalogue, out: Path, say: Callable[[str], None] = print) -> None:
    """Everything is made elsewhere first, so a failure leaves the site in `out` as it was."""
    publish.check(out)
    files = SiteFiles()
    runtime = add_runtime(files, catalogue, say)
    bench, editor_licences = workbench.add_workbench(files, runtime)
    say("Computing the figures' results, unless they are cached…")
    measurements, pictures = _add_results(files, catalogue)
    placeholder = "BUILD-ID"
    licences = runtime.licences + editor_licences
    documents = {"licenses.txt": f"Mazegap build {placeholder}\n\n{licences}"}
    for page in pages.on_site(catalogue):
        names = pages.figures_on(catalogue, page)
        needed = runtime.files(any(name in catalogue.labs for name in names))
        needed["archives"] += [measurements[name] for name in names]
        needed = bench if page in pages.WORKBENCH else needed
        site: dict[str, Any] = {
            "build": placeholder,
            "root": "./" if page in pages.PAGES else "../",
            "catalogue": catalogue.package,
            "files": needed,
            "sizes": files.sizes_as_sent(needed),
            "pictures": {name: pictures[name] for name in names},
        }
        documents[pages.path_of(page)] = pages.render(
            catalogue, page, pages.Addresses.on_site(page), {"site": site}
        )

    service_worker = assets.script("sw.js")
    build_id = hashlib.sha256(json.dumps([documents, service_worker]).encode()).hexdigest()[:16]
    manifest = {"id": build_id, "files": files.listed(), "pages": list(documents)}
    documents = {path: text.replace(placeholder, build_id, 1) for path, text in documents.items()}
    documents["sw.js"] = f"const BUILD = {json.dumps(manifest)};\n{service_worker}"
    documents[".nojekyll"] = ""
    encoded = {path: text.encode() for path, text in documents.items()}
    publish.publish(files.contents | workbench.wheel() | encoded, out)
    say(f"Built the site in {out}.")


def _add_results(
    files: SiteFiles, catalogue: Catalogue
) -> tuple[dict[str, File], dict[str, list[dict[str, Any]]]]:
    """For each figure, an archive for Python's cache, and files of pictures for the page."""
    measurements, pictures = {}, {}
    built = results.for_site(catalogue)
    for name in catalogue.names:
        tree = {f"built/{name}.pickle": pickle.dumps(built[name].measurements)}
        measurements[name] = files.add_gzipped(f"built-{name}.bin", archives.as_tar(tree))
        pictures[name] = [
            {"keys": keys, "file": files.add_gzipped(f"pictures-{name}.bin", content)}
            for keys, content in built[name].pictures
        ]
    return measurements, pictures
