"""`mazegap serve`: `panel serve episodes/`, wherever the package is installed."""

import argparse
import os
import re
import socket
import sys
from pathlib import Path

from sim.errors import MazegapError, quoted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lesson", type=Path, metavar="FILE", help="serve your own lesson instead")
    parser.add_argument("--port", type=int, default=5006, help="5006 by default")
    parser.add_argument(
        "--address", default="127.0.0.1", help="where to listen; by default, this machine only"
    )
    parser.add_argument(
        "--allow-websocket-origin",
        action="append",
        default=[],
        metavar="HOST[:PORT]",
        help="a name under which others reach this server; may be repeated",
    )


def run(args: argparse.Namespace) -> None:
    if not 0 < args.port < 2**16:
        raise MazegapError(f"Can't listen on port {args.port}: ports go from 1 to 65535.")
    for origin in args.allow_websocket_origin:
        if not re.fullmatch(r"([\w.*-]+|\[[0-9a-fA-F:]+\])(:\d+)?", origin):
            raise MazegapError(f"--allow-websocket-origin takes HOST[:PORT], not {quoted(origin)}.")
    try:
        family = socket.AF_INET6 if ":" in args.address else socket.AF_INET
        socket.create_server((args.address, args.port), family=family).close()
    except OSError as error:
        raise MazegapError(f"Can't listen on {args.address} port {args.port}: {error}.") from None
    if args.lesson:
        _choose_lesson(args)
    origins = [f"{host}:{args.port}" for host in ("localhost", "127.0.0.1")]
    flags = [
        f"--allow-websocket-origin={origin}" for origin in origins + args.allow_websocket_origin
    ]
    flags += [f"--port={args.port}", f"--address={args.address}", "--plugins=app.host.pictures"]
    from panel.command import main as panel  # here, so that a refusal is quick

    sys.argv = ["panel", "serve", str(args.catalogue.folder), *flags]
    panel()


def _choose_lesson(args: argparse.Namespace) -> None:
    from app.host import server
    from app.host.edition import Edition

    Edition.of(args.catalogue, args.lesson)  # a mistake is told before the server starts
    os.environ[server.LESSON] = str(args.lesson.absolute())
