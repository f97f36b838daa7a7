"""The folders that a program may write to: lent, measured and cleared away."""

import contextlib
import os
import stat

BLOCK = 4096  # The least that a file counts for, so that empty ones are capped too.


def remove(path: str) -> None:
    try:
        os.rmdir(path)
    except OSError:
        # Unlike shutil.rmtree, these cope with any depth and with folders locked by their owner.
        if os.geteuid() != 0:  # Root needs no chmod, which would follow a link put in its place.
            _run("chmod", "-R", "u+rwx", "--", path)
        _run("rm", "-rf", "--", path)


def hand_over(path: str, uid: int, gid: int) -> None:
    if _run("chown", "-hR", f"+{uid}:+{gid}", "--", path):
        raise OSError(f"cannot change the owner of {path}")


def size_of(path: str, enough: float) -> float:
    """Bytes under `path`, counted until they pass `enough`. A hidden folder could hold any."""
    total, folders = 0, [path]
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    with contextlib.suppress(FileNotFoundError):
                        status = entry.stat(follow_symlinks=False)
                        total += max(BLOCK, 512 * status.st_blocks)
                        if stat.S_ISDIR(status.st_mode):
                            folders.append(entry.path)
                    if total > enough:
                        return total
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError:
            return float("inf")
    return total


def _run(*argv: str) -> int:
    """Through the shell, which knows where the system's tools are whatever PATH says."""
    return os.waitpid(os.posix_spawn("/bin/sh", ["sh", "-c", '"$@"', "sh", *argv], {}), 0)[1]
