"""`mazegap experiment NAME`: each of the experiment's settings is a flag."""

import argparse
from collections.abc import Callable

import sim
from sim import experiments
from sim.settings import as_text

FORMATS: dict[str, Callable[[sim.Table], str]] = {
    "table": repr,
    "csv": sim.Table.to_csv,
    "json": sim.Table.to_json,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    names = parser.add_subparsers(dest="experiment", required=True)
    for name in experiments.NAMES:
        module = experiments.load(name)
        summary = (module.__doc__ or "").splitlines()[0].replace("%", "%%")
        flags = names.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        flags.add_argument("--format", choices=FORMATS, default="table")
        for key, setting in module.Settings.declared().items():
            default = as_text(setting.default) or "none"
            explained = f"{setting.help} Takes {setting.allowed}; {default} by default."
            flags.add_argument(
                f"--{key.replace('_', '-')}",
                dest=key,
                default=setting.default,
                help=explained.replace("%", "%%"),
            )


def run(args: argparse.Namespace) -> None:
    declared = experiments.load(args.experiment).Settings.declared()
    table = sim.experiment(args.experiment, **{key: getattr(args, key) for key in declared})
    print(FORMATS[args.format](table).rstrip("\n"))
