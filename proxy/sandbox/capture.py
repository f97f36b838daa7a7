"""A program's stderr, kept to a fixed size."""

KEPT = 32 * 1024  # Bytes from the start, and as many from the end.


class Capture:
    def __init__(self) -> None:
        self._head, self._tail, self._cut = b"", b"", 0

    def add(self, data: bytes) -> None:
        room = KEPT - len(self._head)
        self._head += data[:room]
        tail = self._tail + data[room:]
        self._cut += max(0, len(tail) - KEPT)
        self._tail = tail[-KEPT:]

    def text(self) -> str:
        mark = f"\n[… {self._cut:,} bytes cut …]\n".encode() if self._cut else b""
        return (self._head + mark + self._tail).decode(errors="replace")
