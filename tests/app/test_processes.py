import os
import subprocess
import sys
import time

import psutil
import pytest

from app.processes import pool
from tests.conftest import ROOT

BUSY = """
import os, sys, threading, time
from app.processes import pool
def work():
    with pool(1) as worker:
        print(worker.submit(os.getpid).result(), flush=True)
        worker.submit(time.sleep, 600).exception()
threading.Thread(target=work, daemon=True).start()
sys.stdin.read()
"""


def test_leaving_the_block_does_not_wait_for_the_work():
    with pool(1) as worker:
        pid = worker.submit(os.getpid).result()
        worker.submit(time.sleep, 600)
    assert not psutil.pid_exists(pid)


@pytest.mark.parametrize("end", [subprocess.Popen.kill, lambda parent: parent.stdin.close()])
def test_a_worker_ends_with_its_parent(end):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", BUSY], cwd=ROOT, **pipes) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        end(parent)
        assert parent.stdout.read() == b""  # which ends only once the worker has let go of it too
