"""The supervisor's signals, which come as bytes on a pipe."""

import os
import signal


class Shutdown(Exception):
    """The referee has gone, or somebody has asked the supervisor to stop."""


def catch_signals() -> int:
    """A pipe that gets a byte when a child ends, or when the supervisor is told to stop."""
    reader, writer = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    return reader


def read_signals(descriptor: int) -> None:
    if set(os.read(descriptor, 4096)) - {signal.SIGCHLD}:
        raise Shutdown
