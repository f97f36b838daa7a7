"""Answers for the system calls that Landlock cannot judge, and seccomp hands to the supervisor."""

import contextlib
import errno
import fcntl
import ipaddress
import os
import socket
import stat
import struct
from collections.abc import Sequence

from referee.proxy.sandbox.isolation import syscalls
from referee.proxy.sandbox.messages import HOST
from referee.proxy.sandbox.system_files import is_within

_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_QUESTION, _ANSWER = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")
_DONE, _GO_AHEAD = 0, 1
_WORKING_FOLDER = -100  # AT_FDCWD
_PLAIN_FLAGS = {"renameat2": (0, 1, 2), "linkat": (0,)}  # With RENAME_NOREPLACE and _EXCHANGE.


class SyscallBroker:
    def __init__(
        self, descriptor: int, group: int, writable: Sequence[str], port: int | None
    ) -> None:
        self.descriptor, self._group, self._port = descriptor, group, port
        self._writable = [os.path.realpath(folder) for folder in writable]

    def answer(self) -> None:
        question = bytearray(_QUESTION.size)
        with contextlib.suppress(FileNotFoundError):  # The asker was interrupted, or killed.
            fcntl.ioctl(self.descriptor, _RECEIVE, question)
            ticket, pid, _, call, _, _, *arguments = _QUESTION.unpack(question)
            try:
                answer = _ANSWER.pack(ticket, 0, 0, self._judge(pid, call, arguments))
            except OSError as error:
                answer = _ANSWER.pack(ticket, 0, -(error.errno or errno.EPERM), 0)
            except (ValueError, OverflowError, struct.error):
                answer = _ANSWER.pack(ticket, 0, -errno.EINVAL, 0)
            fcntl.ioctl(self.descriptor, _SEND, answer)

    def _judge(self, pid: int, call: int, arguments: Sequence[int]) -> int:
        first = _c_int(arguments[0])
        if move := _as_move(call, arguments):
            return self._move(pid, *move)
        if call == syscalls.number("connect"):
            self._check_address(_peek(pid, arguments[1], 24))
        elif call == syscalls.number("chmod"):
            return self._change_mode(_locate(pid, _WORKING_FOLDER, arguments[0]), arguments[1])
        elif call == syscalls.number("fchmodat"):
            return self._change_mode(_locate(pid, first, arguments[1]), arguments[2])
        elif call == syscalls.number("fchmod"):
            return self._change_mode(f"/proc/{pid}/fd/{first}", arguments[1])
        elif first not in (0, -self._group) and (first < 0 or os.getpgid(first) != self._group):
            raise OSError(errno.EPERM, "a signal to another program")
        return _GO_AHEAD

    def _check_address(self, address: bytes) -> None:
        (family,), (port,) = struct.unpack_from("H", address), struct.unpack_from("!H", address, 2)
        if family == socket.AF_INET6:
            host = ipaddress.IPv6Address(address[8:24]).ipv4_mapped
        else:
            host = ipaddress.IPv4Address(address[4:8])
        if (str(host), port) != (HOST, self._port):
            raise OSError(errno.ECONNREFUSED, "not this bot's seat")

    def _change_mode(self, path: str, mode: int) -> int:
        """Done here, on an open file, as the program could swap the path after any check."""
        descriptor = os.open(path, os.O_PATH)
        try:
            handle = f"/proc/self/fd/{descriptor}"
            if not self._is_writable(descriptor):
                raise OSError(errno.EPERM, "not the program's own file")
            countable = stat.S_IRWXU if os.path.isdir(handle) else 0
            os.chmod(handle, mode & 0o777 | countable)
        finally:
            os.close(descriptor)
        return _DONE

    def _move(self, pid: int, call: str, arguments: Sequence[int]) -> int:
        """Renames or links between the program's own folders. Landlock judges any other."""
        places: list[object] = []
        with contextlib.ExitStack() as opened:
            for folder, address in arguments[0:2], arguments[2:4]:
                parent, name = os.path.split(_locate(pid, _c_int(folder), address).rstrip("/"))
                descriptor = os.open(parent or "/", os.O_PATH | os.O_DIRECTORY)
                opened.callback(os.close, descriptor)
                if not self._is_writable(descriptor):
                    return _GO_AHEAD
                places += descriptor, os.fsencode(name)
            if (flags := _c_int(arguments[4])) not in _PLAIN_FLAGS[call]:
                return _GO_AHEAD
            syscalls.call(call, *places, flags)
        return _DONE

    def _is_writable(self, descriptor: int) -> bool:
        path = os.readlink(f"/proc/self/fd/{descriptor}")
        return any(is_within(path, root) for root in self._writable)


def _as_move(call: int, arguments: Sequence[int]) -> tuple[str, Sequence[int]] | None:
    """Any rename or link, as the call that takes two folders, two paths and flags."""
    plain = (_WORKING_FOLDER, arguments[0], _WORKING_FOLDER, arguments[1], 0)
    forms = {
        "rename": ("renameat2", plain),
        "renameat": ("renameat2", (*arguments[:4], 0)),
        "renameat2": ("renameat2", arguments),
        "link": ("linkat", plain),
        "linkat": ("linkat", arguments),
    }
    return next((form for name, form in forms.items() if syscalls.number(name) == call), None)


def _c_int(argument: int) -> int:
    return (argument + 2**31) % 2**32 - 2**31


def _locate(pid: int, folder: int, address: int) -> str:
    """The path at `address` in a process's memory, as the supervisor must spell it."""
    path = os.fsdecode(_peek(pid, address, 4096).partition(b"\0")[0])
    if path.startswith("/proc/self/"):
        return path.replace("self", str(pid), 1)
    base = f"/proc/{pid}/cwd" if folder == _WORKING_FOLDER else f"/proc/{pid}/fd/{folder}"
    return os.path.join(base, path)


def _peek(pid: int, address: int, size: int) -> bytes:
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        return os.pread(memory.fileno(), size, address)
