"""Serves a site on this machine, while it is being built (`mazegap build --serve`) or as it is:

python -m app.site.preview FOLDER [PORT]
"""

import contextlib
import os
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from app import languages
from app.catalogue import Catalogue
from app.host.edition import Edition
from app.site import build, fetch, publish, results, typeface, workbench
from sim.errors import MazegapError


class Server(ThreadingHTTPServer):
    """Serves each file from the first of `folders` that has it."""

    def __init__(self, port: int | None) -> None:
        self.folders: list[Path] = []
        try:
            super().__init__(("127.0.0.1", 8000 if port is None else port), _Handler)
        except (OSError, OverflowError) as error:
            if port is not None:
                raise MazegapError(f"Can't listen on port {port}: {error}.") from None
            super().__init__(("127.0.0.1", 0), _Handler)
        self.where = f"Mazegap is at http://127.0.0.1:{self.server_port}/ (Ctrl+C stops it)"

    @contextlib.contextmanager
    def serving(self) -> Iterator[None]:
        """Serves during the block, and after it until Ctrl+C."""
        thread = threading.Thread(target=self.serve_forever, daemon=True)
        thread.start()
        try:
            with contextlib.suppress(KeyboardInterrupt):
                yield
                while thread.is_alive():
                    thread.join(0.5)  # in pieces, or Windows would not hear Ctrl+C
        finally:
            self.shutdown()
            self.server_close()


class _Handler(SimpleHTTPRequestHandler):
    server: Server

    def translate_path(self, path: str) -> str:
        found = []
        for folder in self.server.folders:
            self.directory = str(folder)
            found.append(super().translate_path(path))
        return next((each for each in found if Path(each).exists()), found[0] if found else "")

    def end_headers(self) -> None:
        self.send_header("Access-Control-Allow-Origin", "*")  # for embeds in sandboxed frames
        if "/assets/" not in self.path:
            self.send_header("Cache-Control", "no-store")  # a better build may follow at once
        super().end_headers()

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # a tab was closed during a download
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass


def serve_and_build(
    catalogue: Catalogue,
    out: Path,
    say: Callable[[str], None],
    lesson: Path | None,
    codes: list[str] | None,
    port: int | None,
) -> None:
    """Drafts come first, in English. They compute live whatever has no built result yet.

    They stay to the end, since a page that is open may still ask for their files.
    """
    Edition.of(catalogue, lesson)  # a mistake is named before anything is fetched
    publish.check(out)
    for code in codes or ():
        languages.checked(code)
    server = Server(port)
    with tempfile.TemporaryDirectory(prefix="mazegap-drafts-") as drafts, server.serving():

        def draft() -> None:
            folder = Path(drafts, str(len(server.folders)))
            build(catalogue, folder, lambda _: None, lesson, (), draft=True)
            server.folders = [folder, *server.folders]

        episodes = [] if lesson else list(map(results.Wanted, catalogue.episodes))
        say("Fetching the pinned packages, unless they are cached…")
        with ThreadPoolExecutor() as pool:
            fetching: list[Future[Any]] = [
                pool.submit(fetch.npm_package, fetch.PYODIDE, fetch.PYODIDE_INTEGRITY),
                pool.submit(fetch.wheels),
                pool.submit(typeface.read),
                *([] if lesson else [pool.submit(workbench.editor_packages)]),
            ]
            results.for_site(catalogue, episodes[:1])
            for each in fetching:
                each.result()
        say("Making the first pages…")
        draft()
        say(f"{server.where}\nIt works now, and gets quicker as its results are computed.")
        if sys.platform != "win32":
            os.nice(10)  # the reader's browser comes first
        if not all(results.is_kept(catalogue, each) for each in episodes):
            results.for_site(catalogue, episodes)
            draft()
            say("The episodes have their results. The labs are next.")
        build(catalogue, out, say, lesson, codes)
        server.folders = [out, *server.folders]
        say(f"Reload to use it. {server.where}")


def main(folder: str, port: str = "") -> None:
    try:
        server = Server(int(port) if port else None)
    except (MazegapError, ValueError) as error:
        sys.exit(str(error))
    server.folders = [Path(folder)]
    with server.serving():
        print(server.where, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
