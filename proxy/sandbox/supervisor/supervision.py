"""One program, from its start until nothing of it is left."""

import contextlib
import math
import os
import select
import socket
import time
from collections.abc import Sequence

from referee.proxy import procfs
from referee.proxy.protocol import rules
from referee.proxy.sandbox import messages
from referee.proxy.sandbox.messages import AskedTime, Breach, Ended, LaunchSpec
from referee.proxy.sandbox.supervisor.limits import Weight
from referee.proxy.sandbox.supervisor.pausing import Pauser
from referee.proxy.sandbox.supervisor.reaper import Reaper
from referee.proxy.sandbox.supervisor.signals import Shutdown, read_signals
from referee.proxy.sandbox.supervisor.start import SHELL_NAME, ConfinedProgram
from referee.proxy.sandbox.supervisor.stderr import Stderr
from referee.proxy.sandbox.supervisor.waiting import LOOK_EVERY, WaitingBot
from referee.proxy.sandbox.supervisor.warm.pool import WarmPool

_INTERVAL, _INSTALLED_INTERVAL = 0.02, 0.1


class Supervision:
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
        self._asked, self._pauser = asked, Pauser(asked, referee)
        self._reported: tuple[int, ...] = ()
        self._stop_at, self._due = math.inf, 0.0
        self._fresh = self._weight = Weight()

    def run(self, pipes: Sequence[int]) -> Ended:
        with contextlib.ExitStack() as cleanup:
            live = None
            if self._spec.is_live:
                *pipes, live = pipes
                cleanup.callback(os.close, live)
            reader, writer = os.pipe()
            cleanup.callback(os.close, reader)
            self._stderr = Stderr(reader, live, self._asked)
            program = self._program = ConfinedProgram(self._spec, cleanup, self._warm)
            self._reaper = Reaper(program, self._signals, self._warm)
            try:
                started = program.start(pipes, writer)
                for descriptor in (*pipes, writer):
                    os.close(descriptor)
                breach = self._supervise() if started else None
                status = self._reaper.status
            finally:
                self._reaper.kill_all(is_sandboxed=self._spec.tier != "none")
            while self._stderr.drain():
                pass
            output = self._stderr.captured.text()
            if not started:
                raise OSError(output.strip() or "the sandbox ended before the program began")
            # A bot that exits before it is told to has failed, even with status 0.
            is_early = self._spec.connect and self._stop_at == math.inf
            if status is not None and (status or is_early) and not breach:
                breach = self._explain(status, output)
            return Ended(status, breach, self._stderr.captured)

    def _supervise(self) -> Breach | None:
        program, poll = self._program, select.poll()
        listeners = [program.listener.fileno()] if program.listener else []
        started = messages.Started(program.pid, program.group, time.monotonic())
        messages.send(self._referee, started, [self._stderr.descriptor, *listeners])
        if program.listener:
            program.listener.close()
        self._reported = (program.pid,)
        for descriptor in (self._referee.fileno(), self._signals, self._stderr.descriptor):
            poll.register(descriptor, select.POLLIN)
        if broker := program.broker:
            poll.register(broker.descriptor, select.POLLIN)
        self._due = time.monotonic() + _INTERVAL
        while self._reaper.status is None:
            now = time.monotonic()
            if now >= self._stop_at:
                self._reaper.await_exit_under_way()
                break
            if now >= self._due:
                effort = time.process_time()
                if breach := self._check():
                    return breach
                effort = time.process_time() - effort
                self._due = time.monotonic() + max(self._interval(), 2 * effort)
            wait = min(self._due - now, self._stop_at - now, self._pauser.follow_turns())
            for descriptor, event in poll.poll(1000 * max(0, wait)):
                if not event & select.POLLIN and descriptor != self._referee.fileno():
                    poll.unregister(descriptor)
                elif descriptor == self._stderr.descriptor:
                    self._stderr.drain()
                elif descriptor == self._signals:
                    read_signals(self._signals)
                    self._reaper.reap()
                elif broker and descriptor == broker.descriptor:
                    broker.answer()
                else:
                    self._hear_referee()
                    break  # After a wait between matches, the other events are stale.
        return None

    def _interval(self) -> float:
        """An engine's search empties the processor's caches, which makes each look at it dear."""
        monitor = self._program.monitor
        is_safe = self._spec.is_installed and monitor and monitor.has_room()
        return _INSTALLED_INTERVAL if is_safe and not self._pauser.is_suspicious() else _INTERVAL

    def _hear_referee(self) -> None:
        message, _ = messages.receive(self._referee)
        match message:
            case messages.Stop(grace):
                self._stop_at = time.monotonic() + grace
            case messages.Weigh():
                assert self._program.monitor
                self._fresh = self._program.monitor.weigh(self._reaper.own_pids())
                messages.send(self._referee, message)
            case messages.Keep():
                if not self._keep():
                    self._stop_at = 0.0
            case _:
                raise Shutdown

    def _keep(self) -> bool:
        """Returns when the bot is wanted again, or with False if it must be ended."""
        program, pids = self._program, self._reaper.own_pids()
        assert program.monitor
        bot, weight = WaitingBot(program.group, pids), program.monitor.weigh(pids)
        if self._pauser.evades() or not program.monitor.start_afresh(weight, self._fresh):
            return False
        captured = self._stderr.cut()
        messages.send(self._referee, messages.Kept(weight.memory, weight == self._weight, captured))
        self._weight = weight
        while not select.select([self._referee], [], [], LOOK_EVERY)[0]:
            self._check_referee()
            with contextlib.suppress(BlockingIOError):
                read_signals(self._signals)
            if not self._reaper.reap() or self._reaper.status is not None or bot.has_moved():
                return False
            self._due = 0.0  # After so long, the list of the host's processes is stale.
        message, _ = messages.receive(self._referee)
        if isinstance(message, messages.Stop):
            self._stop_at = time.monotonic() + message.grace
        elif not isinstance(message, messages.Resume):
            raise Shutdown
        elif bot.has_moved():
            return False
        elif message.cores != self._spec.cores:
            self._spec = self._spec._replace(cores=message.cores)
            bot.move_to(message.cores)
        self._pauser = Pauser(self._asked, self._referee, pids)
        self._due = self._due and time.monotonic() + self._interval()
        bot.resume()
        return True

    def _check_referee(self) -> None:
        if os.getppid() != self._referee_pid:  # Its child may be holding the socket open.
            raise Shutdown

    def _check(self) -> Breach | None:
        self._check_referee()
        program, pids = self._program, self._reaper.own_pids()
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

    def _explain(self, status: int, output: str) -> Breach | None:
        if status < 0 and self._spec.tier == "bwrap":  # Nothing inside can signal it.
            raise OSError(f"bubblewrap was killed by signal {-status}; find what sent it")
        if status in (126, 127) and output.startswith(SHELL_NAME + ":"):
            cause = output.partition("\n")[0].rpartition(": ")[2][:200]
            phrase = f"could not be started: {self._spec.argv[0][:200]}: {cause}"
            return Breach(rules.DID_NOT_START, phrase)
        return self._program.monitor.explain(status, output) if self._program.monitor else None
