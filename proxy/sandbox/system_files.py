"""The system's files that every sandboxed program may read."""

import os
from functools import cache

_FOLDERS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share", "games")
_SOFTWARE = (
    *(f"{root}/{name}" for root in ("/usr", "/usr/local", "") for name in _FOLDERS),
    "/nix/store",
)
# Runtimes fail without these, and none of them is a place for secrets.
_SETTINGS = ("alternatives", "crypto-policies", "hosts", "ld.so.cache", "passwd", "ssl/openssl.cnf")
_RUNTIME_SETTINGS = ("java", "mono", "php", "racket", "R")

DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")


@cache
def system_paths() -> tuple[str, ...]:
    runtimes = [name for name in os.listdir("/etc") if name.split("-")[0] in _RUNTIME_SETTINGS]
    paths = (*_SOFTWARE, *(f"/etc/{name}" for name in (*_SETTINGS, *sorted(runtimes))))
    return tuple(path for path in paths if _holds_anything(path))


def _holds_anything(path: str) -> bool:
    """Each path that is shown costs a mount at every start."""
    try:
        with os.scandir(path) as entries:
            return any(entries)
    except OSError:
        return os.path.isfile(path)


def is_system(path: str | os.PathLike[str]) -> bool:
    """Whether `path` is visible without being listed in `Command.readable`."""
    return any(is_within(os.fspath(path), root) for root in _SOFTWARE)


def is_within(path: str, root: str) -> bool:
    return path == root or path.startswith(root.rstrip("/") + "/")
