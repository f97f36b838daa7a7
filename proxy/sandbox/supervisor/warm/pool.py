"""A supervisor's warm processes. Whenever one cannot serve, the bot simply starts cold."""

import contextlib
import os
import pickle
import select
import signal
import socket
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from referee.proxy import procfs
from referee.proxy.sandbox.isolation import namespaces
from referee.proxy.sandbox.messages import LONGEST_MESSAGE, LaunchSpec
from referee.proxy.sandbox.supervisor.reports import Report, read_report, report_sockets
from referee.proxy.sandbox.supervisor.warm.fork import Request
from referee.proxy.sandbox.supervisor.warm.server import FORKED, READY

MOST = 4  # For each supervisor, and as many again with extras.
_UNUSED = 20  # Launches for which one must have been idle, before another takes its place.
_LEAD = 8  # Launches by which demand must pass twice another's, to take its place.
_HALF_LIFE = 1000  # Of demand, in launches.
_LOAD_SECONDS, _FORK_SECONDS = 45, 15
_SCRATCH_VARIABLES = ("HOME", "TMPDIR", "TEMP", "TMP")


class Fork(NamedTuple):
    """It is confined, is the supervisor's child, and waits for a byte on `connection`."""

    report: Report
    connection: socket.socket
    spare_memory: int  # What it has inherited, beyond what a cold start would hold.


class _Kind(NamedTuple):
    """All that a warm process is told. Bots of one kind share it."""

    argv: tuple[str, ...]
    env: tuple[tuple[str, str], ...]
    tier: str
    extras: frozenset[str] = frozenset()


class WarmPool:
    def __init__(self, referee: socket.socket) -> None:
        self._referee = referee
        self._running: dict[_Kind, _WarmProcess] = {}
        self._launches = 0
        self._due: dict[_Kind, int] = {}  # The launch from which each may be started.
        self._failures: dict[_Kind, int] = {}  # In a row.
        self._demand = Counter[_Kind]()  # The launches that asked for each kind with extras.
        self._sees_children = os.path.exists(f"/proc/self/task/{os.getpid()}/children")

    def __contains__(self, pid: object) -> bool:
        return any(process.pid == pid for process in self._running.values())

    def other_children(self) -> set[int]:
        """Those of the supervisor's children that are not warm processes."""
        return {pid for pid in procfs.children(os.getpid(), os.getpid()) if pid not in self}

    def is_all_that_is_left(self) -> bool:
        return bool(self._running) and not self.other_children()

    def note_end(self, pid: int) -> None:
        """The supervisor has reaped this child."""
        for kind, process in list(self._running.items()):
            if process.pid == pid:
                self._running.pop(kind).connection.close()

    def close(self) -> None:
        while self._running:
            self._running.popitem()[1].close()

    def fork(self, request: Request, streams: Sequence[int]) -> Fork | None:
        spec = request.confinement.spec
        if not spec.warm or not self._sees_children:
            return None
        self._launches += 1
        # The variables of one match, such as the bot's seed, are for the fork alone.
        env = {name: text for name, text in spec.env.items() if not name.startswith("REFEREE_")}
        plain = _Kind(spec.warm.argv, tuple(env.items()), spec.tier)
        for kind in self._choices(plain, frozenset(spec.warm.extras)):
            known = self.other_children()
            try:
                process = self._running.get(kind) or self._start(kind, spec, request.sandbox)
                if process and process.modules.isdisjoint(spec.warm.own_modules):
                    process.last_used = self._launches
                    fork = process.fork(request, streams)
                    self._failures.pop(kind, None)
                    return fork
            except OSError:
                self._give_up(kind, known)
        return None

    def _choices(self, plain: _Kind, extras: frozenset[str]) -> list[_Kind]:
        """The best first. None has an extra that the bot did not ask for, which it might notice."""
        if self._launches % _HALF_LIFE == 0:
            self._demand = Counter({kind: n // 2 for kind, n in self._demand.items() if n > 1})
        if not extras:
            return [plain]
        wanted = plain._replace(extras=extras)
        self._demand[wanted] += 1
        alike = (kind for kind in self._running if kind._replace(extras=extras) == wanted)
        fewer = [kind for kind in alike if kind.extras and kind.extras < extras]
        return [wanted, *sorted(fewer, key=lambda kind: -len(kind.extras)), plain]

    def _makes_way(self, kind: _Kind, rivals: list[_Kind]) -> _Kind | None:
        """Kinds with extras may be many. Those in most demand stay, or they would take turns."""
        if kind.extras:
            least = min(rivals, key=self._demand.__getitem__)
            return least if self._demand[kind] > 2 * self._demand[least] + _LEAD else None
        oldest = min(rivals, key=lambda each: self._running[each].last_used)
        return oldest if self._launches - self._running[oldest].last_used >= _UNUSED else None

    def _start(self, kind: _Kind, spec: LaunchSpec, sandbox: int) -> "_WarmProcess | None":
        """Not for the first bot of a kind: a single match would only lose by it."""
        wait = 0 if spec.warm and spec.warm.at_once else 1
        if self._launches < self._due.setdefault(kind, self._launches + wait):
            return None
        rivals = [each for each in self._running if bool(each.extras) == bool(kind.extras)]
        if len(rivals) >= MOST:
            if not (leaving := self._makes_way(kind, rivals)):
                return None
            self._running.pop(leaving).close()
        process = self._running[kind] = _WarmProcess(kind, sandbox, self._referee)
        process.load(spec)
        return process

    def _give_up(self, kind: _Kind, known: set[int]) -> None:
        """Ends it and any fork of it. Each failure in a row puts off the next try for longer."""
        if process := self._running.pop(kind, None):
            process.close()
        while forks := self.other_children() - known:
            for pid in forks:
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
        failures = self._failures[kind] = self._failures.get(kind, 0) + 1
        self._due[kind] = self._launches + 8 ** (failures - 1)


class _WarmProcess:
    def __init__(self, kind: _Kind, sandbox: int, referee: socket.socket) -> None:
        self.modules: frozenset[str] = frozenset()
        self.last_used = self._spare_memory = 0
        self._referee = referee
        # A fork's /proc/self/exe leads to the interpreter, so it must be by a read-only mount.
        root = f"/proc/{sandbox}/root" if sandbox else ""
        program = root + os.path.realpath(kind.argv[0])
        env = dict.fromkeys(_SCRATCH_VARIABLES, os.devnull) | dict(kind.env)
        self.connection, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            streams: list[tuple[object, ...]] = [(os.POSIX_SPAWN_OPEN, 0, os.devnull, 0, 0)]
            streams += [(os.POSIX_SPAWN_DUP2, theirs.fileno(), target) for target in (1, 2)]
            argv = *kind.argv, *sorted(kind.extras)
            self.pid = os.posix_spawn(program, argv, env, file_actions=streams, setpgroup=0)

    def load(self, spec: LaunchSpec) -> None:
        os.sched_setaffinity(self.pid, spec.cores)  # Libraries size themselves by it.
        words = self._hear(_LOAD_SECONDS).split()
        if words[:1] != [READY]:
            raise OSError("the warm process did not load")
        self._spare_memory = int(words[1])
        self.modules = frozenset(map(os.fsdecode, words[2:]))

    def fork(self, request: Request, streams: Sequence[int]) -> Fork:
        os.sched_setaffinity(self.pid, request.confinement.spec.cores)
        ours, theirs = report_sockets(socket.SOCK_SEQPACKET, _FORK_SECONDS)
        with contextlib.ExitStack() as undo:
            undo.enter_context(ours)
            with theirs:
                socket.send_fds(ours, [pickle.dumps(tuple(request))], streams)
                socket.send_fds(self.connection, [b"."], [theirs.fileno()])
            if self._hear(_FORK_SECONDS) != FORKED or not (report := read_report(ours)):
                raise OSError("the warm process did not fork")
            if report.descriptor is not None:
                undo.callback(os.close, report.descriptor)
            if request.sandbox:
                namespaces.check_alike(report.pid, request.sandbox)
            undo.pop_all()
        return Fork(report, ours, self._spare_memory)

    def close(self) -> None:
        self.connection.close()
        os.killpg(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)

    def _hear(self, seconds: int) -> bytes:
        """Empty if it has gone or hangs, or if the referee has gone."""
        poll = select.poll()
        poll.register(self.connection, select.POLLIN)
        poll.register(self._referee, select.POLLHUP)
        if self.connection.fileno() not in dict(poll.poll(1000 * seconds)):
            return b""
        return self.connection.recv(LONGEST_MESSAGE)
