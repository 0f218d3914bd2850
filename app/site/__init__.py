"""Builds the static site. This package runs on the host only and is never sent to a browser."""

import hashlib
import json
import math
import os
import pickle
import re
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from app import assets, languages
from app.catalogue import Catalogue
from app.host import page as pages
from app.host.edition import Addresses, Edition
from app.site import archives, licences, publish, results, typeface, workbench
from app.site.files import SiteFiles
from app.site.runtime import Runtime, add_runtime
from app.site.shrink import shrunk
from sim.errors import MazegapError, quoted

_BUILD_ID = "BUILD-ID"  # stands in the pages until their hash is known
_CARD = "card.png"  # the picture of a shared link


def build(
    catalogue: Catalogue,
    out: Path,
    say: Callable[[str], None] = print,
    lesson: Path | None = None,
    codes: Sequence[str] | None = None,
    draft: bool = False,
) -> None:
    """Our site in English and `codes` (by default, all), or a lesson in its own language.

    Everything is made elsewhere first, so a failure leaves the site in `out` as it was.
    """
    first = Edition.of(catalogue, lesson)
    if lesson and lesson.resolve().is_relative_to(out.resolve()):
        raise MazegapError(f"{lesson} would be uploaded with its notes; choose another --out.")
    others = () if lesson else languages.codes() if codes is None else codes
    folders = {languages.checked(code): f"{code}/" for code in others} | {first.language: ""}
    folders = dict(sorted(folders.items(), key=lambda item: item[1]))
    publish.check(out)
    _published_at()
    files = SiteFiles(draft)
    for address, file in first.own.pictures if first.own else ():
        files.add(f"picture{Path(address).suffix}", file.read_bytes())
    runtime = add_runtime(files, catalogue, say)
    bench, editor_licences = (
        workbench.add_workbench(files, runtime) if first.workbenches else ({}, "")
    )
    say("Computing the figures' results, unless they are cached…")
    documents = {
        code: _pages(first.speaking(code), folders, files, runtime, bench) for code in folders
    }
    notices = runtime.licences + licences.sections({typeface.PACKAGE: typeface.read()[1]})
    documents[first.language]["licenses.txt"] = (
        f"Mazegap build {_BUILD_ID}\n\n{notices}{editor_licences}"
    )

    named = json.dumps(documents)
    used = [file for file in files.listed() if file["url"] in named]
    tree = {file["url"]: files.contents[file["url"]] for file in used} | {".nojekyll": b""}
    tree[_CARD] = import_module(f"{catalogue.package}.card").draw(first.lessons["index"].seed)
    service_worker = assets.script("runtime/sw.js")
    build_id = hashlib.sha256((named + service_worker).encode()).hexdigest()[:16]
    for code, folder in folders.items():
        foreign = tuple(f"assets/{other}." for other in folders if other != code)
        manifest = {
            "id": build_id,
            "root": "../" if folder else "./",
            "files": [file for file in used if not file["url"].startswith(foreign)],
            "foreign": foreign,
            "pages": list(documents[code]),
        }
        for path, text in documents[code].items():
            tree[folder + path] = text.replace(_BUILD_ID, build_id, 1).encode()
        tree[f"{folder}sw.js"] = f"const BUILD = {json.dumps(manifest)};\n{service_worker}".encode()
    publish.publish(tree | ({} if lesson else workbench.wheel()), out)
    say(f"Built the site in {out}.")


def _published_at() -> str:
    """Most apps show a link's picture only from a whole address, which the builder must be told."""
    address = os.environ.get("MAZEGAP_URL", "").strip()
    if not re.fullmatch(r"(https?://[^\s?#/][^\s?#]*)?", address):
        raise MazegapError(
            f"MAZEGAP_URL must be like https://example.org/mazegap/, not {quoted(address, 200)}."
        )
    return address and f"{address.removesuffix('index.html').rstrip('/')}/"


def _pages(
    edition: Edition,
    folders: Mapping[str, str],
    files: SiteFiles,
    runtime: Runtime,
    bench: dict[str, Any],
) -> dict[str, str]:
    """One language's pages. The name of a file that is its alone begins with its code."""
    catalogue, code = edition.catalogue, edition.language
    wanted = {
        id: results.Wanted(each.name, each.start, code) for id, each in edition.embeds.items()
    }
    built = results.for_site(catalogue, wanted.values(), files.draft)
    measurements, pictures, words = {}, {}, []
    for id, each in wanted.items():
        # What the English figure measured, so that every language has the same file.
        original = each if edition.own else each._replace(language=languages.ENGLISH)
        measured = results.for_site(catalogue, [original], files.draft)[original].measurements
        tree = {f"built/{id}.pickle": pickle.dumps(measured)}
        measurements[id] = files.add_gzipped(f"built-{id}.bin", archives.as_tar(tree))
        pictures[id] = [
            {"keys": keys, "file": files.add_gzipped(f"{code}.pictures-{id}.bin", content)}
            for keys, content in built[each].pictures
        ]
    if code != languages.ENGLISH:
        tree = {f"static/languages/{code}/{languages.SENT}": languages.compiled(code)}
        words.append(files.add_gzipped(f"{code}.words.bin", archives.as_tar(tree)))

    face = files.add("headings.woff2", typeface.read()[0])["url"]
    script = assets.script("page/main.js")
    documents = {}
    for page in edition.pages:
        figures = edition.figures_on(page)
        has_labs = any(each.name in catalogue.labs for each in figures)
        needed = bench if page in edition.workbenches else runtime.files(has_labs)
        own = [*words, *(measurements[each.id] for each in figures)]
        needed = needed | {"archives": needed["archives"] + own}
        home = "../" * page.count("/")
        site = {
            "build": _BUILD_ID,
            "root": home + "../" * bool(folders[code]) or "./",
            "home": home or "./",
            "catalogue": catalogue.package,
            "files": needed,
            "sizes": files.sizes_as_sent(needed),
            "pictures": {each.id: pictures[each.id] for each in figures},
        }
        addresses = Addresses.on_site(edition, page, folders)
        seconds = 0 if files.draft else math.inf  # for each lab's first picture
        card = f"{_published_at() or site['root']}{_CARD}"
        html = pages.render(
            edition, page, addresses, {"site": site}, seconds, f"{site['root']}{face}", card
        )
        documents[f"{page}.html"] = html if files.draft else html.replace(script, shrunk(script))
    return documents
