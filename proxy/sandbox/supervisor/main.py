"""The supervisor: a small process that starts one program at a time for the referee, and ends it.

It drains the program's stderr and checks its limits while the referee attends to other things.
As a subreaper it inherits every orphan, so it knows that nothing is left when it has no child.
It lives in a session of its own and clears up when its socket closes, so even `kill -9` of the
referee leaves nothing behind.
"""

import contextlib
import fcntl
import math
import os
import select
import signal
import socket
import time
from collections.abc import Sequence

from referee.proxy import procfs
from referee.proxy.protocol import rules
from referee.proxy.sandbox import messages
from referee.proxy.sandbox.isolation import syscalls
from referee.proxy.sandbox.messages import AskedTime, Breach, CappedOutput, Ended, LaunchSpec
from referee.proxy.sandbox.supervisor.descendants import Descendants, signal_all
from referee.proxy.sandbox.supervisor.limits import Weight
from referee.proxy.sandbox.supervisor.pausing import Pauser
from referee.proxy.sandbox.supervisor.shortages import with_cure
from referee.proxy.sandbox.supervisor.start import SHELL_NAME, ConfinedProgram
from referee.proxy.sandbox.supervisor.waiting import LOOK_EVERY, WaitingBot
from referee.proxy.sandbox.supervisor.warm.pool import WarmPool

_INTERVAL = 0.02
_WIDE_PIPE = 1024 * 1024
_LONGEST_EXIT = 5.0


class _Shutdown(Exception):
    """The referee has gone, or somebody has asked the supervisor to stop."""


def main(referee_descriptor: int, asked_descriptor: int) -> None:
    referee = socket.socket(fileno=referee_descriptor)
    referee.set_inheritable(False)
    asked = AskedTime(asked_descriptor)
    os.close(asked_descriptor)
    warm = WarmPool(referee)
    try:
        syscalls.prctl(syscalls.PR_SET_CHILD_SUBREAPER, 1)
        signals = _catch_signals()
        while True:
            ready = select.select([referee_descriptor, signals], [], [])[0]
            if signals in ready:
                _read_signals(signals)
            if referee_descriptor in ready:
                message, pipes = messages.receive(referee)
                if message is None:
                    raise _Shutdown
                if isinstance(message, LaunchSpec):
                    ended = _Supervision(message, referee, signals, asked, warm).run(pipes)
                    messages.send(referee, ended)
    except _Shutdown:
        pass
    except Exception as error:
        reason = with_cure(error) if isinstance(error, OSError) else repr(error)
        with contextlib.suppress(OSError):
            messages.send(referee, messages.Failed(reason[:2000]))
    warm.close()
    os._exit(0)


class _Supervision:
    """One program, from its start until nothing of it is left."""

    def __init__(
        self,
        spec: LaunchSpec,
        referee: socket.socket,
        signals: int,
        asked: AskedTime,
        warm: WarmPool,
    ) -> None:
        self._spec, self._referee, self._signals, self._warm = spec, referee, signals, warm
        self._referee_pid = os.getppid()
        self._descendants, self._pauser = Descendants(warm), Pauser(asked, referee)
        self._output, self._asked = CappedOutput(), asked
        self._live: int | None = None
        self._reported: tuple[int, ...] = ()
        self._status: int | None = None
        self._stop_at, self._due = math.inf, 0.0
        self._fresh = self._weight = Weight()

    def run(self, pipes: Sequence[int]) -> Ended:
        with contextlib.ExitStack() as cleanup:
            if self._spec.is_live:
                *pipes, self._live = pipes
                cleanup.callback(os.close, self._live)
            self._stderr, writer = os.pipe()
            cleanup.callback(os.close, self._stderr)
            os.set_blocking(self._stderr, False)
            program = self._program = ConfinedProgram(self._spec, cleanup, self._warm)
            try:
                started = program.start(pipes, writer)
                for descriptor in (*pipes, writer):
                    os.close(descriptor)
                breach = self._supervise() if started else None
                status = self._status
            finally:
                self._kill_all()
            while self._drain():
                pass
            output = self._output.text()
            if not started:
                raise OSError(output.strip() or "the sandbox ended before the program began")
            # A bot that exits before it is told to has failed, even with status 0.
            is_early = self._spec.connect and self._stop_at == math.inf
            if status is not None and (status or is_early) and not breach:
                breach = self._explain(status, output)
            return Ended(status, breach, self._output)

    def _supervise(self) -> Breach | None:
        program, poll = self._program, select.poll()
        listeners = [program.listener.fileno()] if program.listener else []
        started = messages.Started(program.pid, program.group, time.monotonic())
        messages.send(self._referee, started, [self._stderr, *listeners])
        if program.listener:
            program.listener.close()
        self._reported = (program.pid,)
        for descriptor in (self._referee.fileno(), self._signals, self._stderr):
            poll.register(descriptor, select.POLLIN)
        if broker := program.broker:
            poll.register(broker.descriptor, select.POLLIN)
        self._due = time.monotonic() + _INTERVAL
        while self._status is None:
            now = time.monotonic()
            if now >= self._stop_at:
                self._await_exit_under_way()
                break
            if now >= self._due:
                effort = time.process_time()
                if breach := self._check():
                    return breach
                self._due = time.monotonic() + max(_INTERVAL, 2 * (time.process_time() - effort))
            wait = min(self._due - now, self._stop_at - now, self._pauser.follow_turns())
            for descriptor, event in poll.poll(1000 * max(0, wait)):
                if not event & select.POLLIN and descriptor != self._referee.fileno():
                    poll.unregister(descriptor)
                elif descriptor == self._stderr:
                    self._drain()
                elif descriptor == self._signals:
                    _read_signals(self._signals)
                    self._reap()
                elif broker and descriptor == broker.descriptor:
                    broker.answer()
                else:
                    self._hear_referee()
                    break  # After a wait between matches, the other events are stale.
        return None

    def _hear_referee(self) -> None:
        message, _ = messages.receive(self._referee)
        match message:
            case messages.Stop(grace):
                self._stop_at = time.monotonic() + grace
            case messages.Weigh():
                assert self._program.monitor
                self._fresh = self._program.monitor.weigh(self._own_pids())
                messages.send(self._referee, message)
            case messages.Keep():
                if not self._keep():
                    self._stop_at = 0.0
            case _:
                raise _Shutdown

    def _keep(self) -> bool:
        """Returns when the bot is wanted again, or with False if it must be ended."""
        program, pids = self._program, self._own_pids()
        assert program.monitor
        bot, weight = WaitingBot(program.group, pids), program.monitor.weigh(pids)
        if self._pauser.evades() or not program.monitor.start_afresh(weight, self._fresh):
            return False
        for _ in range(2):  # No more, as a bot that has not stopped could write for good.
            self._drain()
        captured = self._output if self._output.size() else None
        self._output, self._asked.drained = CappedOutput(), 0
        messages.send(self._referee, messages.Kept(weight.memory, weight == self._weight, captured))
        self._weight = weight
        while not select.select([self._referee], [], [], LOOK_EVERY)[0]:
            self._check_referee()
            with contextlib.suppress(BlockingIOError):
                _read_signals(self._signals)
            if not self._reap() or self._status is not None or bot.has_moved():
                return False
            self._due = 0.0  # After so long, the list of the host's processes is stale.
        message, _ = messages.receive(self._referee)
        if isinstance(message, messages.Stop):
            self._stop_at = time.monotonic() + message.grace
        elif not isinstance(message, messages.Resume):
            raise _Shutdown
        elif bot.has_moved():
            return False
        elif message.cores != self._spec.cores:
            self._spec = self._spec._replace(cores=message.cores)
            bot.move_to(message.cores)
        self._pauser = Pauser(self._asked, self._referee, pids)
        self._due = self._due and time.monotonic() + _INTERVAL
        bot.resume()
        return True

    def _check_referee(self) -> None:
        if os.getppid() != self._referee_pid:  # Its child may be holding the socket open.
            raise _Shutdown

    def _own_pids(self) -> tuple[int, ...]:
        self._descendants.refresh()
        return tuple(sorted(self._descendants.pids - self._program.helpers))

    def _check(self) -> Breach | None:
        self._check_referee()
        program, pids = self._program, self._own_pids()
        if program.monitor and (breach := program.monitor.check(pids)):
            return breach
        # The referee reads only while it listens to this bot, and must never hold us up.
        if pids != self._reported and select.select([], [self._referee], [], 0)[1]:
            messages.send(self._referee, messages.Processes(pids[:10_000]))
            self._reported = pids
        if program.monitor and self._spec.connect:
            self._restrict_cpu(pids)
        return None

    def _restrict_cpu(self, pids: Sequence[int]) -> None:
        self._pauser.check(self._program.group, pids)
        if self._pauser.has_spread and self._spec.tier == "none":
            for tid in (tid for pid in pids for tid in procfs.threads(pid)):
                with contextlib.suppress(OSError):
                    os.sched_setaffinity(tid, self._spec.cores)

    def _drain(self) -> bool:
        size, self._asked.drained = self._output.size(), -1
        try:
            data = os.read(self._stderr, _WIDE_PIPE)
        except BlockingIOError:
            data = b""
        self._asked.drained = size + len(data)
        if self._live is not None and size < messages.LIVE_BYTES:
            with contextlib.suppress(OSError):  # A slow terminal must not hold up the program.
                os.write(self._live, data[: messages.LIVE_BYTES - size])
        if 16 * 1024 < len(data) <= 64 * 1024:  # So that a talkative bot seldom waits for us.
            with contextlib.suppress(OSError):
                fcntl.fcntl(self._stderr, fcntl.F_SETPIPE_SZ, _WIDE_PIPE)
        self._output.add(data)
        return bool(data)

    def _reap(self) -> bool:
        """Whether any child is left, other than warm processes."""
        try:
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if os.WIFSTOPPED(ended[1]):  # The pauser traces it.
                    continue
                self._descendants.pids.discard(ended[0])
                self._warm.note_end(ended[0])
                self._status = self._program.status_after(*ended)
        except ChildProcessError:
            return False
        return not self._warm.is_all_that_is_left()

    def _await_exit_under_way(self) -> None:
        """A busy host can be slow to pass on the status of a program that has already exited."""
        deadline = time.monotonic() + _LONGEST_EXIT
        pid = self._program.pid
        while self._reap() and self._status is None and time.monotonic() < deadline:
            if any(s and not s.exiting for s in (procfs.stat(pid, t) for t in procfs.threads(pid))):
                return
            self._await_child(_INTERVAL)

    def _kill_all(self) -> None:
        program, rounds = self._program, 0
        while self._reap():
            if rounds > 1:
                self._descendants.forget_unrelated()
            if rounds or self._spec.tier == "none":
                self._descendants.refresh()
            signal_all(program.group or program.child, self._descendants.pids, signal.SIGKILL)
            if program.is_guest:
                signal_all(program.sandbox_group, (), signal.SIGKILL)
            rounds += not self._await_child(0.005)

    def _await_child(self, seconds: float) -> bool:
        if ready := select.select([self._signals], [], [], seconds)[0]:
            with contextlib.suppress(_Shutdown):
                _read_signals(self._signals)
        return bool(ready)

    def _explain(self, status: int, output: str) -> Breach | None:
        if status < 0 and self._spec.tier == "bwrap":  # Nothing inside can signal it.
            raise OSError(f"bubblewrap was killed by signal {-status}; find what sent it")
        if status in (126, 127) and output.startswith(SHELL_NAME + ":"):
            cause = output.partition("\n")[0].rpartition(": ")[2][:200]
            phrase = f"could not be started: {self._spec.argv[0][:200]}: {cause}"
            return Breach(rules.DID_NOT_START, phrase)
        return self._program.monitor.explain(status, output) if self._program.monitor else None


def _catch_signals() -> int:
    """A pipe that gets a byte when a child ends, or when the supervisor is told to stop."""
    reader, writer = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    return reader


def _read_signals(descriptor: int) -> None:
    if set(os.read(descriptor, 4096)) - {signal.SIGCHLD}:
        raise _Shutdown
