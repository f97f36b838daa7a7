"""The channel to a launched bot where pipes cannot be polled: threads do the waiting."""

import contextlib
import queue
import socket
import threading
from collections.abc import Callable
from typing import IO

from referee.proxy.clock.fair import Clock
from referee.proxy.players.transport.clocked import CHUNK, ClockedChannel
from referee.proxy.players.transport.endings import FAREWELL, LINGER, foul_for
from referee.proxy.sandbox.messages import Order
from referee.proxy.sandbox.portable import PlainProcess

_POLL = 0.05


class ThreadedChannel(ClockedChannel):
    def __init__(self, order: Order) -> None:
        super().__init__(Clock())
        self._program = PlainProcess(order)
        # An empty chunk is the end of a stream. The inbox is short, so a flood waits in its pipe.
        self._inbox: queue.Queue[bytes] = queue.Queue(maxsize=2)
        self._outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._closed = threading.Event()
        self._hung_up = False
        process = self._program.process
        if self._program.listener:
            _in_background(self._accept, self._program.listener.dup())
        else:
            _in_background(self._read_pipe, process.stdout)
            _in_background(self._write_pipe, process.stdin)

    def send(self, data: bytes) -> None:
        if data:
            self._outbox.put(data)
        self._clock.excuse()

    def end_input(self) -> None:
        self._outbox.put(b"")

    def close(self) -> str:
        self.end_input()
        try:
            return self._program.stop(FAREWELL).output
        finally:
            self._closed.set()

    def _receive(self, patience: float) -> bytes | None:
        if not self._hung_up:
            exited = self._program.process.poll() is not None
            if exited:
                self._program.stop(0.0)  # Its children may hold the pipe open.
            try:
                # The last words of a bot that has exited may still be on their way here.
                if data := self._inbox.get(timeout=LINGER if exited else patience):
                    return data
            except queue.Empty:
                if not exited:
                    return None
            self._hung_up = True
        raise foul_for(self._program.stop(LINGER))

    def _accept(self, listener: socket.socket) -> None:
        with contextlib.suppress(OSError), listener:
            listener.settimeout(_POLL)
            while not self._closed.is_set():
                with contextlib.suppress(TimeoutError):
                    _in_background(self._talk, listener.accept()[0])
                    return

    def _talk(self, sock: socket.socket) -> None:
        with sock:
            sock.setblocking(True)
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            _in_background(self._pump_in, sock.recv)
            with contextlib.suppress(OSError):
                while data := self._outbox.get():
                    sock.sendall(data)
                sock.shutdown(socket.SHUT_WR)
            self._closed.wait()

    def _read_pipe(self, pipe: IO[bytes]) -> None:
        with pipe:
            self._pump_in(pipe.read)

    def _write_pipe(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while data := self._outbox.get():
                while data:
                    data = data[pipe.write(data) :]

    def _pump_in(self, read: Callable[[int], bytes]) -> None:
        with contextlib.suppress(OSError):
            while (data := read(CHUNK)) and self._deliver(data):
                pass
        self._deliver(b"")

    def _deliver(self, data: bytes) -> bool:
        while not self._closed.is_set():
            with contextlib.suppress(queue.Full):
                self._inbox.put(data, timeout=_POLL)
                return True
        return False


def _in_background(work: Callable[..., None], argument: object) -> None:
    threading.Thread(target=work, args=(argument,), daemon=True).start()
