"""The site's large files, each named by its content so that builds can never mix."""

import hashlib
import json
from functools import cache
from typing import NotRequired, TypedDict

from app import assets
from app.site import archives


class File(TypedDict):
    url: str
    bytes: int
    sha256: str
    on_demand: NotRequired[bool]


class SiteFiles:
    def __init__(self, draft: bool = False) -> None:
        self.draft = draft  # a site that works, made as soon as can be: see preview.py
        self.contents: dict[str, bytes] = {}
        self._files: dict[str, File] = {}

    def add(self, name: str, content: bytes, on_demand: bool = False) -> File:
        """Every visitor stores it for use offline, or with `on_demand` only those who use it."""
        url, digest = assets.address(name, content), hashlib.sha256(content).hexdigest()
        file: File = {"url": url, "bytes": len(content), "sha256": digest}
        self.contents[url] = content
        self._files[url] = {**file, "on_demand": True} if on_demand else file
        return file

    def add_gzipped(self, name: str, content: bytes, on_demand: bool = False) -> File:
        """Name it .bin: hosts neither compress a type that they don't know nor unpack it."""
        return self.add(name, archives.gzipped(content), on_demand)

    def listed(self) -> list[File]:
        return list(self._files.values())

    def sizes_as_sent(self, mentioned_in: object) -> dict[str, int]:
        """The gzipped size of each file that a page's configuration names."""
        text = json.dumps(mentioned_in)
        return {url: _size_as_sent(url, self.contents[url]) for url in self.contents if url in text}


@cache
def _size_as_sent(url: str, content: bytes) -> int:
    return len(content if url.endswith(".bin") else archives.gzipped(content, 6))
