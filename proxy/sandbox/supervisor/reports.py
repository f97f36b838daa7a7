"""The report of a new process that it is confined, and waits to become the program."""

import os
import socket
import struct
from typing import NamedTuple


class Report(NamedTuple):
    pid: int  # As the kernel vouches for it, and as the supervisor sees it.
    descriptor: int | None  # One that it has sent along.


def report_sockets(kind: int, seconds: float) -> tuple[socket.socket, socket.socket]:
    """The supervisor's end, and the process's."""
    ours, theirs = socket.socketpair(type=kind)
    ours.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
    ours.settimeout(seconds)
    return ours, theirs


def read_report(connection: socket.socket) -> Report | None:
    """The report is a newline, and dots may come before it. None if the process has failed."""
    found: dict[int, int] = {}
    data = b"."
    while data == b".":
        data, extras, flags, _ = connection.recvmsg(1, 256, socket.MSG_CMSG_CLOEXEC)
        found |= {kind: struct.unpack_from("i", packed)[0] for _, kind, packed in extras}
    descriptor = found.get(socket.SCM_RIGHTS)
    if data == b"\n" and not flags & socket.MSG_CTRUNC:
        return Report(found[socket.SCM_CREDENTIALS], descriptor)
    if descriptor is not None:
        os.close(descriptor)
    return None
