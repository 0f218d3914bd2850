"""`mazegap translate [CODE...]`: what a language lacks. docs/translating.md has the rest."""

import argparse
import sys
from collections import Counter

from app import languages
from sim.errors import MazegapError, quoted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("codes", nargs="*", metavar="CODE", help="such as es; by default, all")
    parser.add_argument(
        "--update",
        action="store_true",
        help="first add new messages and files to the language's folder, or begin one",
    )


def run(args: argparse.Namespace) -> None:
    """Ends with status 1 if anything is missing, stale or broken."""
    from babel import localedata

    from app.host import extraction, translation  # here, so that --help is quick

    codes = args.codes or list(languages.folders())
    for code in (code for code in codes if code not in languages.folders()):
        is_code = languages.CODE.fullmatch(code) and localedata.exists(code.partition("-")[0])
        if not is_code or code == languages.ENGLISH:
            raise MazegapError(f"{quoted(code)} is no code to translate into, as fr or pt-BR is.")
        if not args.update:
            raise MazegapError(f"There is no language {code} yet; add --update to begin it.")
    english, is_complete = extraction.extracted(args.catalogue), True
    for code in codes:
        if args.update:
            try:
                translation.update(code, args.catalogue, english)
            except OSError as error:
                cause = f"Could not write {error.filename}: {error.strerror}."
                raise MazegapError(f"{cause} MAZEGAP_LANGUAGES can name another folder.") from None
        lacking = list(translation.lacks(code, args.catalogue, english))
        for state, what in lacking:
            print(f"{code} {state:8}{what}")
        states = Counter(state for state, _ in lacking)
        counts = ", ".join(f"{n} {state}" for state, n in states.items())
        print(f"{languages.folders()[code]}: {counts or 'complete'}")
        is_complete &= not lacking
    if not is_complete:
        sys.exit(1)
