"""The site's large files, each named by its content so that builds can never mix."""

import gzip
import hashlib
import json
from pathlib import PurePosixPath
from typing import TypedDict


class File(TypedDict):
    url: str
    bytes: int
    type: str  # what its MIME type must contain


class SiteFiles:
    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}
        self._files: list[File] = []
        self._sent: dict[str, int] = {}

    def add(self, name: str, content: bytes) -> File:
        path = PurePosixPath(name)
        url = f"assets/{path.stem}.{hashlib.sha256(content).hexdigest()[:12]}{path.suffix}"
        required_type = {".wasm": "wasm", ".mjs": "javascript"}.get(path.suffix, "")
        self.contents[url] = content
        self._sent[url] = len(content if path.suffix == ".bin" else gzip.compress(content, 6))
        self._files.append({"url": url, "bytes": len(content), "type": required_type})
        return self._files[-1]

    def listed(self) -> list[File]:
        return self._files

    def sizes_as_sent(self, mentioned_in: object) -> dict[str, int]:
        """The gzipped size of each file that a page's configuration names."""
        text = json.dumps(mentioned_in)
        return {url: size for url, size in self._sent.items() if url in text}
