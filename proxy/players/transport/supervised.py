"""The channel to a bot that a supervisor has started for us, on Linux."""

import contextlib
import os
import select
import socket
from functools import partial

from referee.proxy.clock.fair import Clock
from referee.proxy.players.channel import Timing
from referee.proxy.players.transport.clocked import CHUNK, ClockedChannel
from referee.proxy.players.transport.endings import FAREWELL, LINGER, foul_for
from referee.proxy.players.transport.outbox import Outbox
from referee.proxy.players.transport.remote import acknowledge, open_socket
from referee.proxy.sandbox.messages import Ended, Order
from referee.proxy.sandbox.supervised import SupervisedProcess


class SupervisedChannel(ClockedChannel):
    def __init__(self, order: Order) -> None:
        self._outbox = Outbox()
        self._poll = select.poll()
        self._from_bot = self._to_bot = self._listening = -1
        self._socket: socket.socket | None = None
        self._writing = self._hung_up = self._expects_more = False
        with contextlib.ExitStack() as ours, contextlib.ExitStack() as theirs:
            pipes = self._open_pipes(ours, theirs) if order.connect == "stdio" else ()
            self._custody = SupervisedProcess(order, pipes)
            self._open = ours.pop_all()
        self._poll.register(self._custody.descriptor, select.POLLIN)
        super().__init__(Clock(self._custody.meter.measure))

    def send(self, data: bytes) -> None:
        self._outbox.put(data)
        self._expects_more = False
        self._clock.excuse()

    def start_clock(self, seconds: float) -> None:
        if self._custody.started and not self._custody.ended:
            self._hear_supervisor()  # Or a new process would bring its whole past into this turn.
        self._clock.start(seconds)
        self._custody.ask()

    def read(self) -> bytes:
        if not self._custody.started:
            self._await_start()
        if self._expects_more and self._socket:
            acknowledge(self._socket)
        self._expects_more = True
        return super().read()

    def stop_clock(self) -> Timing:
        self._custody.rest()
        return self._clock.stop()

    def end_input(self) -> None:
        self._outbox.end()

    def close(self) -> str:
        with self._open:
            self._outbox.end()
            self._outbox = Outbox()  # Nothing more may go to descriptors that will be used again.
            return self._custody.stop(FAREWELL).output

    def _open_pipes(
        self, ours: contextlib.ExitStack, theirs: contextlib.ExitStack
    ) -> tuple[int, int]:
        stdin, self._to_bot = os.pipe()
        theirs.callback(os.close, stdin)
        writer = ours.enter_context(open(self._to_bot, "wb", buffering=0))  # noqa: SIM115
        self._from_bot, stdout = os.pipe()
        theirs.callback(os.close, stdout)
        ours.callback(os.close, self._from_bot)
        os.set_blocking(self._to_bot, False)
        self._outbox.open(partial(os.write, self._to_bot), writer.close)
        self._poll.register(self._from_bot, select.POLLIN)
        return stdin, stdout

    def _await_start(self) -> None:
        """Setting up the sandbox is the referee's work, and so is not on the bot's clock."""
        if listener := self._custody.await_start():
            self._listener = self._open.enter_context(listener)
            self._listening = listener.fileno()
            self._poll.register(listener, select.POLLIN)
        self._clock.excuse_set_up(self._custody.start_time)

    def _receive(self, patience: float) -> bytes | None:
        custody = self._custody
        while True:
            if self._writing or self._outbox.waiting:
                self._write_more()
            finished = self._hung_up or custody.ended
            events = self._poll.poll(0 if finished else patience * 1000)
            for descriptor, _ in events:
                if descriptor == custody.descriptor:
                    self._hear_supervisor()
                elif descriptor == self._listening:
                    self._accept()
            for descriptor, event in events:
                readable = descriptor == self._from_bot and event != select.POLLOUT
                if readable and (data := self._read_bot()):
                    return data
            if not events:
                if finished:
                    raise foul_for(custody.ended or self._linger())
                return None
            patience = 0

    def _read_bot(self) -> bytes:
        try:
            if data := os.read(self._from_bot, CHUNK):
                return data
        except ConnectionError:
            pass
        self._hung_up = True
        self._poll.unregister(self._from_bot)
        return b""

    def _hear_supervisor(self) -> None:
        if self._custody.catch_up():
            self._clock.excuse()
        if self._custody.ended:
            self._poll.unregister(self._custody.descriptor)

    def _accept(self) -> None:
        self._poll.unregister(self._listening)
        with self._listener:
            self._socket = self._open.enter_context(self._listener.accept()[0])
        self._listening = -1
        self._from_bot = self._to_bot = self._socket.fileno()
        self._poll.register(self._from_bot, select.POLLIN)
        open_socket(self._socket, self._outbox)

    def _write_more(self) -> None:
        """Writes what fits, and has the next poll wake when more will."""
        self._outbox.flush()
        writing = bool(self._outbox.waiting) and self._to_bot >= 0 and not self._hung_up
        if self._socket and not self._hung_up:
            self._poll.modify(self._socket, select.POLLIN | (select.POLLOUT if writing else 0))
        elif writing:
            self._poll.register(self._to_bot, select.POLLOUT)
        elif self._writing and not self._socket:
            self._poll.unregister(self._to_bot)
        self._writing = writing

    def _linger(self) -> Ended:
        """A bot that is crashing often hangs up first."""
        self._custody.await_end(LINGER)
        self._poll.unregister(self._custody.descriptor)
        return self._custody.stop(0.0)
