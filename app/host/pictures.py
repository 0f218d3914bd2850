"""The route by which `mazegap serve` sends a lesson's pictures: a plugin of `panel serve`."""

import mimetypes
from pathlib import Path

from tornado.web import HTTPError, RequestHandler

FILES: dict[str, Path] = {}  # by address; only what the lesson has named can be asked for


class Picture(RequestHandler):
    def get(self, address: str) -> None:
        if address not in FILES or not FILES[address].is_file():
            raise HTTPError(404)
        self.set_header("Content-Type", mimetypes.guess_type(address)[0] or "image/*")
        self.write(FILES[address].read_bytes())


ROUTES: list[tuple[str, type, dict[str, object]]] = [(r"/(assets/.+)", Picture, {})]
