"""Writing that never blocks: what a bot is not ready for waits here."""

from collections.abc import Callable


class Outbox:
    """It holds everything until `open` gives it a non-blocking way to write."""

    def __init__(self) -> None:
        self.waiting = bytearray()
        self._write: Callable[[bytes | bytearray], int] | None = None
        self._hang_up: Callable[[], object] | None = None
        self._ending = False

    def open(
        self, write: Callable[[bytes | bytearray], int], hang_up: Callable[[], object]
    ) -> None:
        self._write, self._hang_up = write, hang_up
        self.flush()

    def put(self, data: bytes) -> None:
        if not self._ending:
            self.waiting += data
            self.flush()

    def end(self) -> None:
        """Hangs up once all that waits has been written."""
        self._ending = True
        self.flush()

    def flush(self) -> None:
        if not self._write:
            return
        try:
            if self.waiting:
                del self.waiting[: self._write(self.waiting)]
            if self._ending and not self.waiting and self._hang_up:
                hang_up, self._hang_up = self._hang_up, None
                hang_up()
        except BlockingIOError:
            pass
        except OSError:
            self.waiting.clear()  # The bot has gone, and the next read will say how.
