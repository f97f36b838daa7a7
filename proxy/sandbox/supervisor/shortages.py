"""Finds that the host is short of something, and says how to mend that."""

import contextlib
import errno

from referee.proxy.bot import MIB

_CURES = {
    errno.EMFILE: "raise `ulimit -n`, or use fewer --jobs",
    errno.ENFILE: "raise the sysctl fs.file-max, or use fewer --jobs",
    errno.EAGAIN: "raise `ulimit -u`, or use fewer --jobs",
    errno.ENOMEM: "use fewer --jobs",
    errno.ENOSPC: "free some space, or move TMPDIR or REFEREE_CACHE to another disk",
    errno.EDQUOT: "free some of your quota, or move TMPDIR or REFEREE_CACHE to another disk",
    errno.EROFS: "point TMPDIR at a disk that can be written to",
}


def with_cure(error: OSError) -> str:
    cure = _CURES.get(error.errno or 0)
    return f"{str(error).removeprefix(f'[Errno {error.errno}] ')}; {cure}" if cure else str(error)


def check_room(folder: str, needed: float = 0) -> None:
    """Raises OSError unless its disk has this many bytes free, and a file can be written there."""
    import shutil  # These would slow a supervisor's start.
    import tempfile

    with contextlib.suppress(FileNotFoundError, PermissionError):
        space = shutil.disk_usage(folder)
        if space.total and space.free < max(MIB, needed):
            state = "is full" if space.free < MIB else "has less room than a program may use"
            raise OSError(errno.ENOSPC, f"the disk that holds {folder} {state}")
        # Neither a quota nor a lack of inodes shows as a lack of space.
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(bytes(64 * 1024))
