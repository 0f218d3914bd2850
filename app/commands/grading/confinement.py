"""Confines a student's process, on Linux. Whatever it starts is confined too.

Landlock guards the contents of files, and other processes' memory and signals. It lets some
sockets through, and changes to a file's mode or to a process's limits: seccomp refuses those.
"""

import ctypes
import errno
import mmap
import multiprocessing.heap
import multiprocessing.synchronize
import os
import site
import socket
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sim.errors import MazegapError

_LANDLOCK = 6  # the version in Linux 6.12, the first that guards signals
_MAZEGAP = Path(__file__).resolve().parents[3]
_SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib"),
    *("/usr/share", "/nix/store", "/etc/ld.so.cache", "/etc/localtime", "/etc/fonts"),
    *("/etc/mime.types", "/etc/passwd", "/dev/urandom", "/proc/cpuinfo", "/proc/meminfo"),
    "/sys/devices/system/cpu",
)
_VARIABLES = ("PATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONHOME", "TZ")
_REFUSED = (
    *("socket", "socketcall", "io_uring_setup"),  # the network, and this machine's own services
    *("setsid", "setpgid"),  # so that ending its group ends everything
    *("shmget", "shmat", "shmctl", "msgget", "msgsnd", "msgrcv", "msgctl", "mq_open", "mq_unlink"),
    *("semget", "semop", "semtimedop", "semctl", "ipc", "keyctl", "add_key", "request_key"),
    *("unshare", "setns", "bpf", "perf_event_open", "inotify_add_watch", "fanotify_init"),
)
# These do nothing, but seem to succeed: libraries call them to copy a file or to place a thread.
_IGNORED = (
    *("chmod", "fchmod", "fchmodat", "chown", "fchown", "lchown", "fchownat", "setxattr"),
    *("lsetxattr", "fsetxattr", "removexattr", "lremovexattr", "fremovexattr"),
    *("setpriority", "ioprio_set", "sched_setaffinity", "sched_setscheduler", "sched_setattr"),
    "sched_setparam",
)
_NEWER = range(452, 512)  # calls from Linux 6.6 on, which libseccomp may not know by name


def readable(private: Sequence[Path]) -> list[Path]:
    """What every student's code may read. Refuses if it can't be kept to that, and from these."""
    if lack := _lack():
        raise refusal(lack)
    for folder in (libraries := _libraries()):
        for path in private:
            if path.is_relative_to(folder):
                raise refusal(f"{path} lies among the libraries in {folder}, so move it")
    return libraries


def refusal(cause: str) -> MazegapError:
    return MazegapError(
        f"Can't confine the students' code: {cause}. With --trust it runs with your rights, and "
        "can read, change or send whatever you can; use a container or a spare account for that."
    )


def environment(home: Path) -> dict[str, str]:
    """Without the instructor's tokens and passwords."""
    kept = {name: value for name, value in os.environ.items() if name in _VARIABLES}
    return kept | {"HOME": str(home), "PYTHONUSERBASE": site.getuserbase()}


def enter(paths: Sequence[Path], work: Path, megabytes: int) -> None:
    """From here on, this process reads only `paths`, and writes only in `work`."""
    assert sys.platform == "linux"
    import resource

    from landlockpy import AccessFS, Ruleset, Scope

    import mazegap  # noqa: F401 (a checkout's top folder can't be listed afterwards)

    _refuse_calls()
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.capset((ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()):  # root's powers
        raise OSError(ctypes.get_errno(), "capset failed")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if resource.getrlimit(resource.RLIMIT_FSIZE)[0] == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_FSIZE, (megabytes * 10**6,) * 2)
    _do_without_shm(libc)
    with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
        for path in (*paths, Path("/proc/self")):
            listing = AccessFS.READ_DIR if path.is_dir() else AccessFS.NONE
            rules.allow_path(path, AccessFS.READ_FILE | AccessFS.EXECUTE | listing)
        rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE)
        rules.allow_path(work, rules.handled_fs)
        rules.restrict()


def _lack() -> str:
    if sys.platform != "linux":
        return "that needs Linux"
    import landlockpy

    try:
        if landlockpy.abi_version() < _LANDLOCK:
            return "that needs Linux 6.12 or later, with Landlock switched on"
        import pyseccomp  # noqa: F401
    except (OSError, RuntimeError) as error:
        return f"that needs Landlock and libseccomp ({error})"
    return ""


def _libraries() -> list[Path]:
    """Of a checkout of Mazegap only the packages, since a gradebook may be kept beside them."""
    ours = [_MAZEGAP / name for name in ("sim", "app", "episodes", "static")]
    prefixes = (sys.prefix, sys.base_prefix)
    python = [Path(top, name) for top in prefixes for name in ("bin", "lib", "pyvenv.cfg")]
    packages = [*site.getsitepackages(), site.getusersitepackages()]
    # The folder that the command was typed in may be on the path too.
    searched = {Path(entry).resolve() for entry in sys.path} - {_MAZEGAP, Path.cwd()}
    every: list[str | Path] = [*_SYSTEM, *ours, *python, *packages, *searched]
    paths = {Path(each).resolve() for each in every}
    return sorted(path for path in paths if os.access(path, os.F_OK))


def _refuse_calls() -> None:
    import pyseccomp as seccomp

    calls, refuse = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EPERM)
    for number, names in ((errno.EPERM, _REFUSED), (0, _IGNORED), (errno.ENOSYS, _NEWER)):
        for name in names:
            calls.add_rule(seccomp.ERRNO(number), name)
    calls.add_rule(refuse, "prlimit64", seccomp.Arg(0, seccomp.NE, 0))  # of another process
    # asyncio and multiprocessing need a pair of streams. Other pairs can send to any address.
    for kind in set(range(16)) - {socket.SOCK_STREAM}:
        calls.add_rule(refuse, "socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, 15, kind))
    calls.load()


def _do_without_shm(libc: ctypes.CDLL) -> None:
    """multiprocessing keeps its locks and arrays in /dev/shm, which all programs share."""
    vars(multiprocessing.heap)["Arena"]._dir_candidates = []
    module = vars(multiprocessing.synchronize)["_multiprocessing"]
    rebuild, kept = module.SemLock._rebuild, []

    def lock(kind: int, value: int, most: int, *_: object) -> Any:
        start = ctypes.c_char.from_buffer(mmap.mmap(-1, mmap.PAGESIZE))
        libc.sem_init(ctypes.byref(start), 1, value)
        kept.append((start, made := rebuild(ctypes.addressof(start), kind, most, None)))
        return made

    module.SemLock = lock
