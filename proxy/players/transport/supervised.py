"""The channel to a bot that a supervisor has started for us, on Linux."""

import contextlib
import fcntl
import math
import os
import select
import socket
import threading
from collections.abc import Iterator, Mapping
from functools import partial

from referee.proxy.clock.fair import Timing
from referee.proxy.players.channel import Remains
from referee.proxy.players.transport.base import (
    CHUNK,
    ClockedChannel,
    HostCheck,
    WriteBuffer,
    acknowledge,
)
from referee.proxy.players.transport.exit_foul import EXIT_SECONDS, LAST_READ_SECONDS, foul_for
from referee.proxy.players.transport.output import BotOutput, LiveOutput
from referee.proxy.players.transport.politeness import politeness
from referee.proxy.sandbox import run
from referee.proxy.sandbox.keeper import Keeper
from referee.proxy.sandbox.messages import LIVE_BYTES, Ended, LaunchSpec
from referee.proxy.sandbox.supervised_process import SupervisedProcess

_LAST_LINES_SECONDS = 5.0  # For the terminal to take what is left of a bot's live output.


class SupervisedChannel(ClockedChannel):
    def __init__(
        self, spec: LaunchSpec, host_check: HostCheck | None, tidying: float, output: BotOutput
    ) -> None:
        politeness.switch(False)
        self._output = output
        self._spec, self._tidying, self._left_work = spec, tidying, False
        self._unsent = WriteBuffer()
        self._keeper: Keeper | None = None
        self._poll = select.poll()
        self._from_bot = self._to_bot = self._listening = self._silent_stderr = -1
        self._socket: socket.socket | None = None
        self._writing = self._hung_up = self._expects_more = self._chatters = False
        with contextlib.ExitStack() as ours, contextlib.ExitStack() as theirs:
            pipes = self._open_pipes(ours, theirs) if spec.connect == "stdio" else ()
            live = [_open_live_pipe(output.live, ours, theirs)] if output.live else []
            self._process = SupervisedProcess(spec._replace(is_live=bool(live)), [*pipes, *live])
            self._open = ours.pop_all()
        self._poll.register(self._process.descriptor, select.POLLIN)
        super().__init__(self._process.make_clock(), host_check)

    def send(self, data: bytes) -> None:
        self._unsent.put(data)
        self._expects_more = False
        self._clock.excuse()

    def start_clock(self, seconds: float) -> None:
        process, rivals = self._process, 0
        if not process.started:
            process.limit_unheard(seconds)
            rivals = process.rivals()
        self._clock.start(seconds, rivals, self._learn_processes)
        process.ask()

    def read(self) -> bytes:
        if not self._process.started:
            self._await_start()
        if self._expects_more and self._socket:
            acknowledge(self._socket)
        self._expects_more = True
        return super().read()

    def expect_chatter(self) -> None:
        self._chatters = True

    def stop_clock(self) -> Timing:
        if self._timing_of_foul:
            return super().stop_clock()
        timing = self._clock.stop()
        if self._tidying and self._clock.may_be_tidying():
            # A bot that never rests would otherwise get this time on every turn.
            self._left_work = not self._clock.await_rest(0.0 if self._left_work else self._tidying)
        self._process.rest()
        return timing

    def end_input(self) -> None:
        self._unsent.end()

    def mark_output(self, turn: int) -> None:
        if self._silent_stderr < 0 or self._process.asked_time.drained:
            self._output.mark(turn, self._process.output_size())
        else:
            self._output.last_turn = turn

    def output_by_turn(self) -> Mapping[int, str]:
        return self._output.by_turn(self._process.ended.captured) if self._process.ended else {}

    def own_paths(self, text: str) -> str:
        return self._output.own_paths(text)

    def prepare_to_keep(self) -> bool:
        self._keeper = Keeper(self._process)
        self._forget_if_ended()
        return True

    def keep(self, last_message: bytes = b"") -> Remains | None:
        if last_message:
            self.start_clock(LAST_READ_SECONDS)
            self.send(last_message)
            self._clock.await_quiet(LAST_READ_SECONDS)
        politeness.switch(False)
        if (
            self._hung_up
            or self._unsent.waiting
            or not (kept := self._keeper and self._keeper.keep())
        ):
            return None
        output = self._output.by_turn(kept.captured) if kept.captured else {}
        self._output.start_afresh()
        return Remains(output, kept.memory)

    def settle(self) -> None:
        if self._keeper:
            self._keeper.settle()
            self._forget_if_ended()

    @contextlib.contextmanager
    def resuming(self, seconds: float) -> Iterator[bytes]:
        assert self._keeper
        host_check, self._host_check, self._left_work = self._host_check, None, False
        self._keeper.resume()
        self.start_clock(seconds)
        yield self._receive(0) or b""
        self.stop_clock()
        self._host_check = host_check

    def close(self) -> str:
        politeness.switch(False)
        with self._open:
            if self._keeper:
                self._keeper.let_go()
            self._unsent.end()
            self._unsent = WriteBuffer()  # No more may go to descriptors that will be used again.
            self._process.stop(LAST_READ_SECONDS)
        return "".join(self.output_by_turn().values())

    def _diagnose(self) -> str:
        from referee.proxy.players.transport.timeout_foul import diagnose

        return diagnose(
            self._clock,
            self._process.meter.known,
            is_connected=self._from_bot >= 0,
            left_work=self._process.is_pausing or self._left_work,
            has_spoken=lambda: (self._from_bot, select.POLLIN) in self._poll.poll(0),
        )

    def _rest(self) -> None:
        politeness.switch(False)
        self._process.rest()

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
        self._unsent.open(partial(os.write, self._to_bot), writer.close)
        self._poll.register(self._from_bot, select.POLLIN)
        return stdin, stdout

    def _await_start(self) -> None:
        """Setting up the sandbox is the referee's work, and so is not on the bot's clock."""
        self._process.limit_unheard(math.inf)
        if listener := self._process.await_start():
            self._listener = self._open.enter_context(listener)
            self._listening = listener.fileno()
            self._poll.register(listener, select.POLLIN)
        if not self._process.ended:
            # Polled with its answers until it is first written, which spares a silent bot's
            # turns the measuring.
            self._silent_stderr = self._process.stderr
            self._poll.register(self._silent_stderr, select.POLLIN)
        self._clock.excuse_set_up(self._process.start_time)

    def _receive(self, patience: float) -> bytes | None:
        process = self._process
        while True:
            if self._writing or self._unsent.waiting:
                self._write_more()
            finished = self._hung_up or process.ended
            if (self._chatters and self._clock.may_listen_late()) != politeness.is_on:
                politeness.switch(not politeness.is_on)
            events = self._poll.poll(0 if finished else patience * 1000)
            for descriptor, _ in events:
                if descriptor == process.descriptor:
                    self._hear_supervisor()
                elif descriptor == self._listening:
                    self._accept()
                elif descriptor == self._silent_stderr:
                    self._stop_polling_stderr()
            for descriptor, event in events:
                readable = descriptor == self._from_bot and event != select.POLLOUT
                if readable and (data := self._read_bot()):
                    return data
            if not events:
                if finished:
                    raise foul_for(process.ended or self._await_exit(), self.own_paths)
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

    def _learn_processes(self) -> None:
        """Or a new process would bring its whole past into the turn that is about to begin."""
        if self._process.started and not self._process.ended:
            self._hear_supervisor()

    def _hear_supervisor(self) -> None:
        if self._process.catch_up():
            self._clock.excuse()
        self._forget_if_ended()

    def _forget_if_ended(self) -> None:
        if self._process.ended:
            with contextlib.suppress(KeyError):
                self._poll.unregister(self._process.descriptor)
            self._stop_polling_stderr()

    def _stop_polling_stderr(self) -> None:
        if self._silent_stderr >= 0:
            self._poll.unregister(self._silent_stderr)
            self._silent_stderr = -1

    def _accept(self) -> None:
        self._poll.unregister(self._listening)
        with self._listener, run.blaming_the_host(self._spec):
            self._socket = self._open.enter_context(self._listener.accept()[0])
        self._listening = -1
        self._from_bot = self._to_bot = self._socket.fileno()
        self._poll.register(self._from_bot, select.POLLIN)
        self._unsent.open_socket(self._socket)

    def _write_more(self) -> None:
        """Writes what fits, and has the next poll wake when more will."""
        self._unsent.flush()
        writing = bool(self._unsent.waiting) and self._to_bot >= 0 and not self._hung_up
        if self._socket and not self._hung_up:
            self._poll.modify(self._socket, select.POLLIN | (select.POLLOUT if writing else 0))
        elif writing:
            self._poll.register(self._to_bot, select.POLLOUT)
        elif self._writing and not self._socket:
            self._poll.unregister(self._to_bot)
        self._writing = writing

    def _await_exit(self) -> Ended:
        """A bot that is crashing often hangs up first."""
        self._process.await_end(EXIT_SECONDS)
        self._poll.unregister(self._process.descriptor)
        self._stop_polling_stderr()
        return self._process.stop(0.0)


def _open_live_pipe(
    live: LiveOutput, ours: contextlib.ExitStack, theirs: contextlib.ExitStack
) -> int:
    """The supervisor copies the bot's output to it. A thread reads it, off every bot's clock."""
    reader, writer = os.pipe()
    theirs.callback(os.close, writer)
    os.set_blocking(writer, False)
    with contextlib.suppress(OSError):
        fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, LIVE_BYTES)

    def pass_on() -> None:
        with open(reader, "rb", buffering=0) as pipe:
            while data := pipe.read(CHUNK):
                live.add(data)
        live.add(b"")

    thread = threading.Thread(target=pass_on, daemon=True)
    thread.start()
    ours.callback(thread.join, _LAST_LINES_SECONDS)
    return writer
