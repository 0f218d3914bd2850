"""`mazegap solution`: what the Teach page leaves out, since students can open that."""

import argparse
from pathlib import Path

_NOTES = Path(__file__).parent / "grading" / "solution.md"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--code", action="store_true", help="print only the agent, as a .py file")


def run(args: argparse.Namespace) -> None:
    notes = _NOTES.read_text("utf-8")
    print(notes.partition("```python\n")[2].partition("```")[0] if args.code else notes, end="")
