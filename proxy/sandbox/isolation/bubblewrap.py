"""The first tier: bubblewrap, which gives a program namespaces of its own."""

import errno
import os
from collections.abc import Iterable, Mapping
from functools import cache

from referee.proxy.sandbox.isolation import syscalls
from referee.proxy.sandbox.system_files import DEVICES, system_paths

SCRATCH = "/tmp"
PORT = 8080  # Each bot has a loopback of its own, so the same port is always free.

_READ_ONLY, _REMOUNT, _BIND, _RECURSIVE, _FOLLOWER = 1, 32, 1 << 12, 1 << 14, 1 << 19
_LINKS = {
    "/dev/fd": "/proc/self/fd",
    "/dev/stdin": "/proc/self/fd/0",
    "/dev/stdout": "/proc/self/fd/1",
    "/dev/stderr": "/proc/self/fd/2",
    "/dev/shm": SCRATCH,
}


def arguments(
    readable: Iterable[str],
    writable: Iterable[str],
    folder: str,
    env: Mapping[str, str],
    scratch_size: int,
    filter_descriptor: int,
) -> list[str]:
    """Everything on bubblewrap's command line before the program."""
    words = ["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"]
    words += ["--unshare-cgroup-try", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    words += ["--hostname", "localhost", "--seccomp", str(filter_descriptor)]
    words += ["--size", str(scratch_size), "--tmpfs", SCRATCH, "--proc", "/proc"]
    words += _system_mounts()
    words += _mounts(readable, system_paths())
    for path in writable:
        words += ["--bind", path, os.path.realpath(path)]
    words += ["--remount-ro", "/proc", "--remount-ro", "/", "--chdir", folder]
    for name, value in env.items():
        words += ["--setenv", name, value]
    return [*words, "--"]


def spawn(argv: list[str], descriptors: list[int], restored_signals: Iterable[int]) -> int:
    """Starts bubblewrap without a fork of Python, which would cost several milliseconds."""
    if os.getuid() == 0:
        _protect_devices()
    spare = max(*descriptors, len(descriptors)) + 1
    moves: list[tuple[int, ...]] = []
    for target, descriptor in enumerate(descriptors):
        moves.append((os.POSIX_SPAWN_DUP2, descriptor, spare + target))
    for target in range(len(descriptors)):
        moves.append((os.POSIX_SPAWN_DUP2, spare + target, target))
        moves.append((os.POSIX_SPAWN_CLOSE, spare + target))
    # A group is enough, as bubblewrap starts a session itself. Conda's Python cannot ask for one.
    return os.posix_spawn(
        argv[0], argv, {}, file_actions=moves, setpgroup=0, setsigdef=restored_signals
    )


@cache
def _system_mounts() -> tuple[str, ...]:
    words = _mounts(system_paths(), [])
    for device in DEVICES:
        words += ["--dev-bind", device, device]
    for link, target in _LINKS.items():
        words += ["--symlink", target, link]
    return tuple(words)


def _mounts(paths: Iterable[str], visible: Iterable[str]) -> list[str]:
    """Shows each path, read-only, under its own name and under its real one."""
    words, roots = [], tuple(f"{root}/" for root in visible)
    real = {path: target for path in paths if (target := _real_path(path))}
    for path in sorted({*real, *real.values()}, key=len):
        if not f"{path}/".startswith(roots):
            roots += (f"{path.rstrip('/')}/",)
            target = real.get(path, path)
            words += ["--ro-bind" if target == path else "--symlink", target, path]
    return words


def _real_path(path: str) -> str | None:
    """If it exists. The kernel finds it several times as fast as `os.path.realpath`."""
    try:
        descriptor = os.open(path, os.O_PATH)
    except OSError as error:
        if error.errno in (errno.EMFILE, errno.ENFILE, errno.ENOMEM):
            raise
        return None
    try:
        return os.readlink(f"/proc/self/fd/{descriptor}")
    finally:
        os.close(descriptor)


@cache
def _protect_devices() -> None:
    """Root owns the devices, and so could change the host's /dev/null even without its powers.

    This gives the supervisor, for good, a view in which they work but cannot be changed.
    """
    try:
        syscalls.call("unshare", syscalls.CLONE_NEWNS)
    except PermissionError:  # Root in a container.
        gid = os.getgid()
        syscalls.call("unshare", syscalls.CLONE_NEWUSER | syscalls.CLONE_NEWNS)
        for name, text in ("setgroups", "deny"), ("uid_map", "0 0 1"), ("gid_map", f"0 {gid} 1"):
            with open(f"/proc/self/{name}", "w") as file:
                file.write(text)
    syscalls.call("mount", None, b"/", None, _RECURSIVE | _FOLLOWER, None)
    for path in map(os.fsencode, ("/dev", *DEVICES)):  # Some hosts mount each by itself.
        flags = os.statvfs(path).f_flag
        if not flags & os.ST_RDONLY:
            if not os.path.ismount(path):
                syscalls.call("mount", path, path, None, _BIND | _RECURSIVE, None)
            same = flags & (os.ST_NOSUID | os.ST_NODEV | os.ST_NOEXEC)
            syscalls.call("mount", None, path, None, _REMOUNT | _BIND | _READ_ONLY | same, None)
