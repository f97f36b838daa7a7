"""A Windows job object, which ends a process and its children when its last handle closes."""

import ctypes
import struct
import sys
from collections.abc import Callable

assert sys.platform == "win32"

_EXTENDED_LIMITS, _KILL_ON_CLOSE = 9, 0x2000
_SET_QUOTA_AND_TERMINATE = 0x0101


def put_in_job(pid: int) -> Callable[[], object]:
    """Returns what ends the job. Windows does the same when the referee dies."""
    kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = ctypes.c_void_p
    job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
    # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with only LimitFlags set.
    size = 144 if ctypes.sizeof(ctypes.c_void_p) == 8 else 112
    limits = struct.pack("qqI", 0, 0, _KILL_ON_CLOSE).ljust(size, b"\0")
    if not job or not kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, size):
        raise ctypes.WinError(ctypes.get_last_error())
    # These fail for a process that has already exited, which needs no job.
    if process := ctypes.c_void_p(kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid)):
        kernel.AssignProcessToJobObject(job, process)
        kernel.CloseHandle(process)
    return lambda: kernel.CloseHandle(job)
