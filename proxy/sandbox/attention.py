"""How long a bot has been asked for answers, in memory that the referee shares with its supervisor.

The referee writes it on every turn, which would be too dear as a message.
"""

import mmap
import time

SIZE = 16
_TOTAL, _SINCE = 0, 1


class Attention:
    def __init__(self, descriptor: int) -> None:
        self._cells = memoryview(mmap.mmap(descriptor, SIZE)).cast("d")

    def begin(self) -> None:
        if not self._cells[_SINCE]:
            self._cells[_SINCE] = time.monotonic()

    def end(self) -> None:
        cells = self._cells
        if since := cells[_SINCE]:
            cells[_TOTAL] += time.monotonic() - since
            cells[_SINCE] = 0.0

    def is_asked(self) -> bool:
        return bool(self._cells[_SINCE])

    def seconds(self) -> float:
        since = self._cells[_SINCE]
        return self._cells[_TOTAL] + (time.monotonic() - since if since else 0.0)
