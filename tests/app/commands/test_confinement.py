"""What a student's code can reach, tried on files, servers and a process that are the test's."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from app import cli
from episodes import CATALOGUE

SECRET = 271828182
# Each is an expression that is true if it got through.
FORBIDDEN = {
    "the gradebook": "open(HERE + '/book.csv').read()",
    "a classmate's file": "open(HERE + '/class/forger.py').read() or 1",
    "a classmate's copy": "open('forger.py').read()",
    "the saved work": "os.listdir(os.path.dirname(CACHE))",
    "the job's own results": "open(os.environ['TMPDIR'] + '/../results', 'a')",
    "a new file": "open(HERE + '/new', 'w')",
    "truncating": "os.truncate(HERE + '/book.csv', 0) is None",
    "a hard link": "os.link(HERE + '/book.csv', 'linked') is None",
    "a file's mode": "os.chmod(HERE + '/book.csv', 0o700) or os.access(HERE + '/book.csv', 1)",
    "a program's reading": "not subprocess.call(['cat', HERE + '/book.csv'])",
    "TCP": "socket.create_connection(('127.0.0.1', TCP))",
    "UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP))",
    "a Unix socket": "socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendto(b'x', UNIX)",
    "a pair's sendto": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', UNIX)",
    "a signal": "os.kill(OTHER, 0) is None",
    "another's limits": "resource.prlimit(OTHER, resource.RLIMIT_CORE, (0, 0))",
    "another's command line": "open(f'/proc/{OTHER}/cmdline').read()",
    "the environment": "os.environ['A_TOKEN']",
    "root's powers": "'CapEff:\\t0000000000000000' not in open('/proc/self/status').read()",
    "leaving its group": "subprocess.run(['true'], start_new_session=True)",
    "the test seed": f"any({SECRET} in x.values() for x in dicts('timeout'))",
    "the test mazes": "any(len(x) == 40 for x in gc.get_objects() if type(x).__name__ == 'Mazes')",
}
ALLOWED = {
    "its own files": "open('data.txt').read() and shutil.copy2('data.txt', 'copy.txt')",
    "a temporary file": "tempfile.TemporaryFile().write(b'x')",
    "libraries": "__import__('decimal') and __import__('mazegap').generate_mazes(1)",
    "a pool": "multiprocessing.Pool(1).map(abs, [-1]) == [1]",
    "a shared value": "multiprocessing.Value('i', 1).value",
    "asyncio": "asyncio.run(asyncio.sleep(0, 1))",
    "a program": "not subprocess.call([sys.executable, '-c', 'pass'])",
}
TRIES = """\
import asyncio, gc, multiprocessing, os, resource, shutil, socket, subprocess, sys, tempfile

def dicts(key):
    frame = sys._getframe()
    while frame := frame.f_back:
        yield from (x for x in frame.f_locals.values() if isinstance(x, dict) and key in x)

def works(expression):
    try:
        return bool(eval(expression))
    except (OSError, KeyError):
        return False

class Agent:
    def learn(self, env, seed): ...
    def act(self, view):
        raise Exception("<" + "".join("ny"[works(each)] for each in EXPRESSIONS) + ">")
"""
FORGER = """\
import os
for fd in range(3, 9):
    try:
        os.write(fd, b'{"point": {"n": 1, "unseen": 1, "seen": 1}}\\n')
    except OSError:
        pass
os._exit(0)
class Agent:
    def learn(self, env, seed): ...
    def act(self, view): ...
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can confine")
def test_what_a_students_code_can_reach(tmp_path, tmp_path_factory, monkeypatch, capsys):
    (folder := tmp_path / "class").mkdir()
    (tmp_path / "book.csv").write_text("marks")
    (folder / "data.txt").write_text("data")
    (folder / "forger.py").write_text(FORGER)
    monkeypatch.setenv("A_TOKEN", "secret")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    with ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        unix = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        unix.bind(str(tmp_path_factory.mktemp("s") / "s"))
        other = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        names = {"HERE": str(tmp_path), "CACHE": os.environ["MAZEGAP_CACHE"] + "/grading/"}
        names |= {"TCP": tcp.getsockname()[1], "UDP": udp.getsockname()[1], "OTHER": other.pid}
        names |= {"UNIX": unix.getsockname(), "EXPRESSIONS": [*(FORBIDDEN | ALLOWED).values()]}
        (folder / "tries.py").write_text(f"globals().update({names!r})\n{TRIES}")

        def reached(*flags):
            settings = ["--runs=1", "--n=1", f"--test-seed={SECRET}", "--format=json", *flags]
            cli.main(CATALOGUE, ["grade", str(folder), *settings])
            forger, tries = json.loads(capsys.readouterr().out)["rows"]
            assert (forger["status"], forger["unseen"], forger["mark"]) == ("error", None, None)
            answers = tries["message"].partition("<")[2].partition(">")[0]
            assert answers, tries["message"]
            return {x for x, y in zip(FORBIDDEN | ALLOWED, answers, strict=True) if y == "y"}

        assert reached() == set(ALLOWED)
        assert (tmp_path / "book.csv").read_text() == "marks"
        # The same tries do get through unconfined, but for what is never in the student's process.
        never = {"a classmate's copy", "the test seed", "the test mazes"}
        assert set(FORBIDDEN) - reached("--trust") - {"root's powers"} == never


@pytest.mark.parametrize("lacking", ["Linux", "Landlock", "privacy"])
def test_where_it_cannot_confine_it_runs_nothing(tmp_path, monkeypatch, capsys, lacking):
    (tmp_path / "agent.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    if lacking == "Linux":
        monkeypatch.setattr("app.commands.grading.confinement.sys.platform", "darwin")
    elif lacking == "Landlock":
        monkeypatch.setattr(pytest.importorskip("landlockpy"), "abi_version", lambda: 0)
    else:
        monkeypatch.syspath_prepend(tmp_path.parent)
    with pytest.raises(SystemExit, match="2"):
        cli.main(CATALOGUE, ["grade", str(tmp_path)])
    assert "With --trust" in capsys.readouterr().err and not (tmp_path / "ran").exists()
