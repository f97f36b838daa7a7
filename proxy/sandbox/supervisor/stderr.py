"""The supervisor's end of a program's stderr."""

import contextlib
import fcntl
import os

from referee.proxy.sandbox.messages import LIVE_BYTES, AskedTime, CappedOutput

_WIDE_PIPE = 1024 * 1024


class Stderr:
    """What it reads is captured, and its start is copied to `live`."""

    def __init__(self, descriptor: int, live: int | None, asked: AskedTime) -> None:
        os.set_blocking(descriptor, False)
        self.descriptor, self.captured = descriptor, CappedOutput()
        self._live, self._asked = live, asked

    def drain(self) -> bool:
        size, self._asked.drained = self.captured.size(), -1
        try:
            data = os.read(self.descriptor, _WIDE_PIPE)
        except BlockingIOError:
            data = b""
        self._asked.drained = size + len(data)
        if self._live is not None and size < LIVE_BYTES:
            with contextlib.suppress(OSError):  # A slow terminal must not hold up the program.
                os.write(self._live, data[: LIVE_BYTES - size])
        if 16 * 1024 < len(data) <= 64 * 1024:  # So that a talkative bot seldom waits for us.
            with contextlib.suppress(OSError):
                fcntl.fcntl(self.descriptor, fcntl.F_SETPIPE_SZ, _WIDE_PIPE)
        self.captured.add(data)
        return bool(data)

    def cut(self) -> CappedOutput | None:
        """Gives what a kept bot wrote in its match, if anything, and begins again."""
        for _ in range(2):  # No more, as a bot that has not stopped could write for good.
            self.drain()
        captured, self.captured, self._asked.drained = self.captured, CappedOutput(), 0
        return captured if captured.size() else None
