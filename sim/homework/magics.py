"""IPython's additions to Python. Those that shape the agent are followed, and the rest skipped."""

import ast
import os
import re
import shlex
import textwrap
from importlib import invalidate_caches
from pathlib import Path
from typing import Any

_CELL = re.compile(r"\s*%%(\w+)(.*)\n?")
_LINE = re.compile(
    r"(?P<before>\s*(?:[\w, ]+=\s*(?=[%!]))?)"
    r"(?P<command>[%!?].*|[\w.]+\?+\s*$|(?:pip3?|conda|cd|ls|cat|mkdir|run) (?!=).*)"
)
_TIMED = re.compile(r"^%time\s+")
_PROMPT = re.compile(r"^(?:>>>|\.\.\.|In \[\d+\]:| +\.{3,}:)(?: |$)", re.MULTILINE)
_AROUND_PYTHON = ("time", "capture", "prun")


def parsed(source: str, name: str) -> ast.Module:
    """A cell as Python, with IPython's lines as calls to the `Shell`. Line numbers are kept."""
    if magic := _CELL.match(source):
        if magic[1] not in _AROUND_PYTHON:
            call = (magic[1], magic[2], source[magic.end() :])
            return ast.parse(f"get_ipython().run_cell_magic{call!r}", name)
        source = "\n" * magic[0].count("\n") + source[magic.end() :]
    if source.lstrip().startswith((">>> ", "In [")):
        source = _PROMPT.sub("", source)
    indent = re.findall(r"^([ \t]*)\S", source, re.MULTILINE)[:1] or [""]
    lines = [line.removeprefix(indent[0]) for line in textwrap.dedent(source).split("\n")]
    # Python finds IPython's lines for us, as a line of Python may start with % too.
    while True:
        try:
            return ast.parse("\n".join(lines), name)
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            if not (line := _LINE.match(lines[at])):
                raise
            command, last = line["command"], at
            if _TIMED.match(command):
                lines[at] = line["before"] + _TIMED.sub("", command)
                continue
            while command.rstrip().endswith("\\") and (last := last + 1) < len(lines):
                command, lines[last] = command.rstrip()[:-1] + lines[last], ""
            lines[at] = f"{line['before']}get_ipython().command({command!r})"


def provide(namespace: dict[str, Any], skipped: list[str]) -> None:
    shell = Shell(namespace, skipped)
    namespace.update(display=lambda *shown, **_: print(*shown), get_ipython=lambda: shell)


class Shell:
    def __init__(self, namespace: dict[str, Any], skipped: list[str]) -> None:
        self._namespace, self._skipped = namespace, skipped

    def command(self, line: str) -> list[str]:
        match line.removeprefix("%").split():
            case ["run", *_, file] if file.endswith(".py"):
                path = Path(file).absolute()
                exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), self._namespace)
            case ["cd", folder]:
                os.chdir(folder.strip("'\""))
            case ["env", *words] if setting := re.match(r"(\w+)[= ]+(.*)", " ".join(words)):
                os.environ[setting[1]] = setting[2]
            case _:
                self._skipped.append(" ".join(line.split()[:2]))
        return []

    def system(self, line: str) -> None:
        self.command(f"!{line}")

    def run_line_magic(self, name: str, line: str) -> None:
        self.command(f"%{name} {line}")

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name not in ("writefile", "file"):
            self._skipped.append(f"%%{name}")
            return
        *flags, file = shlex.split(line)
        with Path(file).open(
            "a" if {"-a", "--append"} & {*flags} else "w", encoding="utf-8"
        ) as out:
            out.write(body.removesuffix("\n") + "\n")
        invalidate_caches()
