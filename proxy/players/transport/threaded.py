"""The channel to a launched bot where pipes cannot be polled: threads do the waiting."""

import contextlib
import queue
import socket
import threading
from collections.abc import Callable, Mapping
from typing import IO

from referee.proxy.clock.fair import Clock
from referee.proxy.players.transport.base import CHUNK, ClockedChannel, HostCheck
from referee.proxy.players.transport.exit_foul import EXIT_SECONDS, LAST_READ_SECONDS, foul_for
from referee.proxy.players.transport.output import BotOutput
from referee.proxy.sandbox.messages import LaunchSpec
from referee.proxy.sandbox.plain_process import PlainProcess

_POLL = 0.05


class ThreadedChannel(ClockedChannel):
    def __init__(
        self,
        spec: LaunchSpec,
        host_check: HostCheck | None,
        output: BotOutput,
        at_terminal: bool = False,
    ) -> None:
        super().__init__(Clock(), host_check)
        self._output = output
        self._program = PlainProcess(spec, output.live.add if output.live else None, at_terminal)
        # An empty chunk is the end of a stream. The queue is short, so a flood waits in its pipe.
        self._received: queue.Queue[bytes] = queue.Queue(maxsize=2)
        self._unsent: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._closed = threading.Event()
        self._hung_up = False
        process = self._program.process
        if self._program.listener:
            _in_background(self._accept, self._program.listener.dup())
        else:
            _in_background(self._read_all, process.stdout)
            _in_background(self._write_all, process.stdin)

    def send(self, data: bytes) -> None:
        if data:
            self._unsent.put(data)
        self._clock.excuse()

    def end_input(self) -> None:
        self._unsent.put(b"")

    def mark_output(self, turn: int) -> None:
        self._output.mark(turn, self._program.output_size())

    def output_by_turn(self) -> Mapping[int, str]:
        return self._output.by_turn(self._program.stop(0.0).captured)

    def own_paths(self, text: str) -> str:
        return self._output.own_paths(text)

    def close(self) -> str:
        self.end_input()
        try:
            self._program.stop(LAST_READ_SECONDS)
        finally:
            self._closed.set()
        return "".join(self.output_by_turn().values())

    def _receive(self, patience: float) -> bytes | None:
        if not self._hung_up:
            exited = self._program.process.poll() is not None
            if exited:
                self._program.stop(0.0)  # Its children may hold the pipe open.
            try:
                # The last words of a bot that has exited may still be on their way here.
                if data := self._received.get(timeout=EXIT_SECONDS if exited else patience):
                    return data
            except queue.Empty:
                if not exited:
                    return None
            self._hung_up = True
        raise foul_for(self._program.stop(EXIT_SECONDS), self.own_paths)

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
            _in_background(self._read_all, sock.makefile("rb", buffering=0))
            self._write_all(sock.makefile("wb", buffering=0))
            with contextlib.suppress(OSError):
                sock.shutdown(socket.SHUT_WR)
            self._closed.wait()

    def _write_all(self, stream: IO[bytes] | socket.SocketIO) -> None:
        with contextlib.suppress(OSError), stream:
            while data := self._unsent.get():
                while data:
                    data = data[stream.write(data) :]

    def _read_all(self, stream: IO[bytes]) -> None:
        with contextlib.suppress(OSError), stream:
            while (data := stream.read(CHUNK)) and self._deliver(data):
                pass
        self._deliver(b"")

    def _deliver(self, data: bytes) -> bool:
        while not self._closed.is_set():
            with contextlib.suppress(queue.Full):
                self._received.put(data, timeout=_POLL)
                return True
        return False


def _in_background(work: Callable[..., None], argument: object) -> None:
    threading.Thread(target=work, args=(argument,), daemon=True).start()
