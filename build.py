"""Builds the static site: python build.py [--out DIR]"""

import sys

from app import cli
from episodes import CATALOGUE

if __name__ == "__main__":
    cli.main(CATALOGUE, ["build", *sys.argv[1:]])
