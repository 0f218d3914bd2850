"""The `mazegap` command."""

from app import cli
from episodes import CATALOGUE


def main() -> None:
    cli.main(CATALOGUE)


if __name__ == "__main__":
    main()
