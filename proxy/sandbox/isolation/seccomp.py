"""The system calls that a sandboxed program is refused, compiled to a seccomp filter.

A call that would only gain it a core, a priority or a process group of its own succeeds and does
nothing, because honest programs make such calls and stop if they fail.

libseccomp has no rule for "every call newer than these", so its filter let `setxattrat` through.
Its binding also costs a supervisor 30 ms to load and compile, and pip does not bring the library.
"""

import ctypes
import errno
import socket
import struct
from functools import cache
from typing import NamedTuple

from referee.proxy.sandbox.isolation import syscalls

_ALLOW, _ASK_SUPERVISOR, _PRETEND = 0x7FFF0000, 0x7FC00000, 0x50000
_REFUSE, _ABSENT, _UNSUPPORTED = (
    _PRETEND | code for code in (errno.EPERM, errno.ENOSYS, errno.EOPNOTSUPP)
)
_NEWEST_CALL = 462  # Later ones are absent until somebody has judged them.
_LOAD, _AND, _RETURN, _IF_EQUAL, _IF_ABOVE = 0x20, 0x54, 0x06, 0x15, 0x25
_NAMESPACES, _FAST_OPEN = 0x7E020000, 0x20000000
_READ_AND_TRUNCATE = (0o1003, 0o1000)  # The mask, and O_RDONLY | O_TRUNC.
_SIGNAL_OWNER = ((8, 15), (0x8901, 0x8902))  # For fcntl and for ioctl.


class _Rule(NamedTuple):
    """`action` answers the calls whose `argument`, under `mask`, is (or is not) in `values`."""

    calls: str
    action: int
    argument: int | None = None
    values: tuple[int, ...] = ()
    mask: int = 0xFFFFFFFF
    unless: bool = False


def _if_set(calls: str, argument: int, bits: int) -> _Rule:
    return _Rule(calls, _REFUSE, argument, (0,), bits, unless=True)


_EVERY_TIER = (
    _Rule("setsid setpgid setpriority ioprio_set", _PRETEND),
    _Rule("sched_setaffinity sched_setattr sched_setparam sched_setscheduler", _PRETEND),
    _Rule("prctl", _PRETEND, 0, (syscalls.PR_SET_DUMPABLE,)),  # It would hide what it holds.
    _Rule("unshare setns mount umount2 pivot_root open_by_handle_at", _REFUSE),
    _Rule("fsopen fsmount fspick open_tree move_mount mount_setattr", _REFUSE),
    _Rule("ptrace process_vm_readv process_vm_writev process_madvise pidfd_getfd", _REFUSE),
    _Rule("bpf perf_event_open userfaultfd syslog migrate_pages move_pages", _REFUSE),
    _Rule("keyctl add_key request_key fanotify_init", _REFUSE),
    # These take arguments that a filter cannot read. Libraries fall back on older calls.
    _Rule("clone3 openat2 io_uring_setup", _ABSENT),
    # These hold memory or disk that no count would show, or that outlives the program.
    _Rule("memfd_create memfd_secret shmget shmat shmctl mq_open mq_unlink", _ABSENT),
    _Rule("msgget msgsnd msgrcv msgctl semget semop semtimedop semctl", _ABSENT),
    _Rule("fallocate setxattr lsetxattr fsetxattr", _UNSUPPORTED),
    _if_set("clone", 0, _NAMESPACES),
    _Rule("socket", _REFUSE, 0, (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6), unless=True),
)
# What namespaces give the first tier, and Landlock does not cover.
_WITHOUT_NAMESPACES = (
    _Rule("chmod fchmod fchmodat connect", _ASK_SUPERVISOR),
    _Rule("fchmodat2", _ABSENT),
    _Rule("chown fchown lchown fchownat utime utimes utimensat futimesat", _PRETEND),
    _Rule("removexattr lremovexattr fremovexattr", _UNSUPPORTED),
    _Rule("bind listen inotify_add_watch", _REFUSE),
    _Rule("prlimit64", _REFUSE, 0, (0,), unless=True),
    _Rule("socket", _REFUSE, 0, (socket.AF_UNIX,)),
    _Rule("socket", _REFUSE, 1, (socket.SOCK_STREAM,), 0xF, unless=True),
    _Rule("socket", _REFUSE, 2, (0, socket.IPPROTO_TCP), unless=True),
    _Rule("socketpair", _REFUSE, 1, (socket.SOCK_STREAM, socket.SOCK_SEQPACKET), 0xF, unless=True),
    _if_set("sendto sendmmsg", 3, _FAST_OPEN),
    _if_set("sendmsg", 2, _FAST_OPEN),
)
# The first Landlock refuses these between any two folders, and Cargo cannot do without them.
_BEFORE_LANDLOCK_2 = (_Rule("rename renameat renameat2 link linkat", _ASK_SUPERVISOR),)
_BEFORE_LANDLOCK_3 = (
    _Rule("truncate", _REFUSE),
    _Rule("open", _REFUSE, 1, _READ_AND_TRUNCATE[1:], _READ_AND_TRUNCATE[0]),
    _Rule("openat", _REFUSE, 2, _READ_AND_TRUNCATE[1:], _READ_AND_TRUNCATE[0]),
)
_BEFORE_LANDLOCK_6 = (
    _Rule("kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo", _ASK_SUPERVISOR),
    _Rule("pidfd_send_signal", _ABSENT),
    _Rule("fcntl", _REFUSE, 1, _SIGNAL_OWNER[0]),
    _Rule("ioctl", _REFUSE, 1, _SIGNAL_OWNER[1]),
)


@cache
def program(landlock: int | None = None) -> bytes:
    """The filter to go with this version of Landlock, or else with bubblewrap."""
    rules: tuple[_Rule, ...] = _EVERY_TIER
    if landlock is not None:
        rules += _WITHOUT_NAMESPACES
        rules += _BEFORE_LANDLOCK_2 if landlock < 2 else ()
        rules += _BEFORE_LANDLOCK_3 if landlock < 3 else ()
        rules += _BEFORE_LANDLOCK_6 if landlock < 6 else ()
    code = [
        (_LOAD, 0, 0, 4),
        (_IF_EQUAL, 1, 0, syscalls.architecture()),
        (_RETURN, 0, 0, _ABSENT),
        (_LOAD, 0, 0, 0),
        (_IF_ABOVE, 0, 1, _NEWEST_CALL),
        (_RETURN, 0, 0, _ABSENT),
    ]
    for rule in rules:
        code += _compile(rule)
    code.append((_RETURN, 0, 0, _ALLOW))
    return b"".join(struct.pack("HBBI", *instruction) for instruction in code)


def install(code: bytes, has_broker: bool) -> int:
    """Filters this process from now on. Returns the descriptor on which any broker is asked."""
    set_filter, new_listener = 1, 8
    instructions = ctypes.create_string_buffer(code)
    header = struct.pack("HP", len(code) // 8, ctypes.addressof(instructions))
    return syscalls.call("seccomp", set_filter, new_listener * has_broker, header)


def _compile(rule: _Rule) -> list[tuple[int, int, int, int]]:
    """Instructions that start and end with the call's number loaded."""
    body = [(_RETURN, 0, 0, rule.action)]
    if rule.argument is not None:
        load = [(_LOAD, 0, 0, 16 + 8 * rule.argument), (_AND, 0, 0, rule.mask)]
        body = [*load, *_any_of(rule.values, 1, rule.unless), *body, (_LOAD, 0, 0, 0)]
    numbers = (syscalls.number(name) for name in rule.calls.split())
    known = tuple(number for number in numbers if number is not None)
    return [*_any_of(known, len(body)), *body] if known else []


def _any_of(
    values: tuple[int, ...], length: int, unless: bool = False
) -> list[tuple[int, int, int, int]]:
    """Skips the next `length` instructions if no value matches or, with `unless`, if one does."""
    hit, miss = (length, 0) if unless else (0, length)
    last = len(values) - 1
    return [
        (_IF_EQUAL, last - index + hit, miss if index == last else 0, value)
        for index, value in enumerate(values)
    ]
