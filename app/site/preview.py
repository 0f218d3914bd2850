"""Serves a built site on this machine, for `./run`: python -m app.site.preview FOLDER [PORT]"""

import contextlib
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class _Handler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        self.send_header("Access-Control-Allow-Origin", "*")  # for embeds in sandboxed frames
        super().end_headers()

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # a tab was closed during a download
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass


def main(folder: str, port: str = "") -> None:
    handler = partial(_Handler, directory=folder)
    try:
        server = ThreadingHTTPServer(("127.0.0.1", int(port or 8000)), handler)
    except (OSError, OverflowError, ValueError) as error:
        if port:
            sys.exit(f"Can't listen on port {port}: {error}.")
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    print(f"Mazegap is at http://127.0.0.1:{server.server_port}/ (Ctrl+C stops it)", flush=True)
    with server, contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
