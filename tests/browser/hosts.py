"""A static host that can be made to misbehave, and a Panel server, both on loopback."""

import gzip
import re
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from contextlib import suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import psutil

ROOT = Path(__file__).parents[2]
TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".css": "text/css",
    ".wasm": "application/wasm",
    ".txt": "text/plain; charset=utf-8",
}
_gzipped = cache(lambda content: gzip.compress(content, 6))


class StaticHost:
    """Serves `folder` under a sub-path as GitHub Pages would: with CORS, and gzip for known types.

    `faults` maps part of a file's name to "missing", "busy", "cut", "short", "damaged", "mime",
    "hold" or "slow". With `redirects`, labs.html is sent on to labs, as some hosts do.
    """

    PREFIX = "/course/mazegap/"

    def __init__(self, folder, compress=False):
        self.folder, self.compress = Path(folder), compress
        self.faults, self.pages, self.log = {}, {}, []  # log: (path, bytes sent)
        self.redirects, self._speed = False, None
        self.released = threading.Event()  # lets held files go
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.host = self
        self._server.handle_error = lambda *_: None  # browsers hang up when they like
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}{self.PREFIX}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def foreign_page(self, html):
        """The address of a page with this HTML, on another origin than the site."""
        path = f"/foreign-{len(self.pages)}.html"
        self.pages[path] = f"<!doctype html><html lang=en><title>Course</title>{html}".encode()
        return f"http://localhost:{self.port}{path}"

    def throttle(self, bits_a_second):
        """From now on all connections share one line of this speed."""
        self._line, self._free_at, self._speed = threading.Lock(), 0, bits_a_second

    def send(self, connection, content):
        if not self._speed:
            connection.write(content)
            return
        for at in range(0, len(content), 16_384):
            chunk = content[at : at + 16_384]
            with self._line:
                self._free_at = max(self._free_at, time.monotonic()) + 8 * len(chunk) / self._speed
                due = self._free_at
            time.sleep(max(0, due - time.monotonic()))
            connection.write(chunk)

    def sent(self, part=""):
        return sum(size for path, size in self.log if part in path)

    def close(self):
        self.released.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        host, path = self.server.host, urlsplit(self.path).path
        if path == "/favicon.ico":
            self.send_response(204)
            return self.end_headers()
        fault = next((what for part, what in host.faults.items() if part in path), None)
        file = host.folder / (path.removeprefix(host.PREFIX) or "index.html").lstrip("/")
        if host.redirects and path.endswith(".html"):
            self.send_response(308)
            self.send_header("Location", re.sub(r"(index)?\.html", "", self.path, count=1))
            return self.end_headers()
        if host.redirects and not file.suffix:
            file = file.with_suffix(".html")
        is_ours = path.startswith(host.PREFIX) and file.is_file()
        if fault == "missing" or not (is_ours or path in host.pages):
            return self.send_error(404)
        if fault == "busy":
            return self.send_error(503)
        if fault == "hold":
            host.released.wait(120)
        body = host.pages.get(path) or file.read_bytes()
        if fault == "damaged":
            body = body[:-1] + bytes([body[-1] ^ 1])
        self.send_response(200)
        kind = None if fault == "mime" else TYPES.get(file.suffix)
        self.send_header("Content-Type", kind or "application/octet-stream")
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Cache-Control", "max-age=600")
        if host.compress and kind:
            body = _gzipped(body)
            self.send_header("Content-Encoding", "gzip")
        half = body[: len(body) // 2]
        self.send_header("Content-Length", str(len(half if fault == "short" else body)))
        self.end_headers()
        host.log.append((path, len(body)))
        host.send(self.wfile, half)
        if fault == "slow":
            host.released.wait(120)
        if fault not in ("cut", "short"):
            host.send(self.wfile, body[len(half) :])
        return None

    def log_message(self, *_):
        pass


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class PanelServer:
    def __init__(self, target="episodes", port=None, command=None, cwd=ROOT):
        self.port = port or free_port()
        self.url = f"http://localhost:{self.port}/{Path(target).stem}"
        panel = [sys.executable, "-P", "-m", "panel", "serve", target]
        self.process = subprocess.Popen(
            [*(command or panel), "--address", "127.0.0.1", "--port", str(self.port)],
            cwd=cwd,
            stdout=subprocess.DEVNULL,
        )
        for _ in range(300):
            try:
                urllib.request.urlopen(self.url, timeout=60).close()
                return
            except OSError:
                if self.process.poll() is not None:
                    break
                time.sleep(0.2)
        self.close()
        raise RuntimeError("the Panel server did not start")

    def close(self):
        if self.process.poll() is None:  # any that it started would go on computing results
            server = psutil.Process(self.process.pid)
            for process in (server, *server.children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait()
