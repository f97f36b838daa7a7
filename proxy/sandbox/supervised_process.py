"""The referee's side of a supervised program, and the idle supervisors that it reuses."""

import atexit
import contextlib
import fcntl
import math
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
import termios
import time
import weakref
from array import array
from collections.abc import Sequence
from typing import IO, TYPE_CHECKING

from referee.engine.files.errors import RefereeError, printable
from referee.proxy import IMPORT_ROOT, procfs
from referee.proxy.clock.fair import Clock
from referee.proxy.clock.meter import Meter, share_to_be_had
from referee.proxy.clock.usage import Usage
from referee.proxy.sandbox import cores, messages
from referee.proxy.sandbox.messages import AskedTime, CappedOutput, Ended, LaunchSpec
from referee.proxy.sandbox.supervisor.descendants import signal_all
from referee.proxy.sandbox.supervisor.shortages import with_cure

if TYPE_CHECKING:
    from referee.proxy.sandbox.isolation.cpu_counter import CpuCounter

# -I keeps a student's own modules out of the supervisor, and -S has it start sooner.
_SUPERVISOR = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from referee.proxy.sandbox.supervisor.main import main; main(*map(int, sys.argv[2:]))"
)
_ANSWER_SECONDS = 120  # Seconds that a supervisor may take to answer before it counts as broken.
_METER_FILES = 9  # Enough for a bot of three threads.
_LOOKS_AT_OUTPUT = 100  # A flood can keep the supervisor reading for good.


def _nameless_file() -> IO[bytes]:
    if hasattr(os, "memfd_create"):  # Conda's builds of Python lack it.
        return open(os.memfd_create("referee-asked-time"), "wb")
    return tempfile.TemporaryFile()


class _Supervisor:
    def __init__(self) -> None:
        self.connection, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self.connection.setblocking(True)
        with theirs, _nameless_file() as shared:
            shared.write(bytes(AskedTime.SIZE))
            shared.flush()
            self.asked_time = AskedTime(shared.fileno())
            descriptors = (theirs.fileno(), shared.fileno())
            self.process = subprocess.Popen(
                [sys.executable, "-IS", "-c", _SUPERVISOR, IMPORT_ROOT, *map(str, descriptors)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd="/",
                pass_fds=descriptors,
                start_new_session=True,
            )
        _all.add(self)

    def close(self) -> None:
        """It ends its program, if it has one, and leaves."""
        self.connection.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(5)


_all: weakref.WeakSet[_Supervisor] = weakref.WeakSet()
_idle: dict[tuple[bool, bool], list[_Supervisor]] = {}  # By how they start programs.


def _take(idle: list[_Supervisor]) -> _Supervisor:
    with contextlib.suppress(IndexError):
        while (supervisor := idle.pop()).process.poll() is not None:
            supervisor.close()
        return supervisor
    return _Supervisor()


@atexit.register
def _close_all() -> None:
    for supervisor in list(_all):
        supervisor.close()


def _forget_all() -> None:
    """A forked worker starts supervisors of its own."""
    for supervisor in list(_all):
        supervisor.connection.close()
        supervisor.process.returncode = 0
    _all.clear()
    _idle.clear()


os.register_at_fork(after_in_child=_forget_all)


class SupervisedProcess:
    def __init__(self, spec: LaunchSpec, pipes: Sequence[int] = ()) -> None:
        self.meter = Meter(_METER_FILES)
        self.started = False
        self.start_time = 0.0
        self.ended: Ended | None = None
        self._listener: socket.socket | None = None
        self._group = 0
        self.stderr, self._undrained = -1, array("i", [0])
        self._counter: CpuCounter | None = None
        self.is_pausing = False
        self._tier = spec.tier
        self._answer: messages.Weigh | messages.Kept | None = None
        self.join_core(cores.claim() if spec.connect else None)
        self._measured = time.monotonic()
        self._idle = _idle.setdefault((spec.is_spawned(), bool(spec.preload)), [])
        self._supervisor = _take(self._idle)
        self.asked_time = self._supervisor.asked_time
        self.asked_time.begin()  # Starting up is not work between turns.
        self.asked_time.unheard_limit, self.asked_time.held_until = math.inf, 0.0
        self.asked_time.drained = 0
        self.descriptor = self._supervisor.connection.fileno()
        self._poll = select.poll()
        self._poll.register(self.descriptor, select.POLLIN)
        messages.send(self._supervisor.connection, spec._replace(cores=self._cores), pipes)

    def make_clock(self) -> Clock:
        return Clock(self._measure, trial=self._try_core)

    def rivals(self) -> int:
        """How many other programs of its match share its core."""
        return len(self.core.programs) - 1 if self.core else 0

    def limit_unheard(self, seconds: float) -> None:
        """Or it could take the core from a seat that starts before it, and never be late itself."""
        if not self.ended:
            self.asked_time.unheard_limit = seconds

    def ask(self) -> None:
        if not self.ended:  # After that, its supervisor may be serving another.
            self.asked_time.begin()
        if self.is_pausing:
            self.send_signal(signal.SIGCONT)

    def rest(self) -> None:
        if not self.ended:
            self.asked_time.end()
        if self.is_pausing:
            self.send_signal(signal.SIGSTOP)

    def output_size(self) -> int:
        """The bytes that it has written to stderr: those drained, and those still in the pipe."""
        if self.stderr < 0:
            return self.ended.captured.size() if self.ended else 0
        for _ in range(_LOOKS_AT_OUTPUT):
            drained = self.asked_time.drained
            fcntl.ioctl(self.stderr, termios.FIONREAD, self._undrained)
            if 0 <= drained == self.asked_time.drained:
                return int(drained) + self._undrained[0]
            time.sleep(0.0001)
        return 0

    def await_start(self) -> socket.socket | None:
        """For a TCP bot, returns the socket that it will connect to."""
        while not self.started:
            self._await_message()
        return self._listener

    def request(self, message: messages.Message) -> messages.Message | None:
        self._answer = None
        self.tell(message)
        while self._answer is None and not self.ended:
            self._await_message()
        return self._answer

    def tell(self, message: messages.Message) -> None:
        if not self.ended:
            with contextlib.suppress(ConnectionError):
                messages.send(self._supervisor.connection, message)

    def join_core(self, core: cores.Core | None) -> None:
        self.core = core
        if core:
            core.programs.add(self)
        self._cores = frozenset({core.number} if core else os.sched_getaffinity(0))

    def leave_core(self) -> None:
        if self.core:
            self.core.programs.discard(self)
        self.core = None

    def await_end(self, seconds: float) -> None:
        """Waits at most this long, on the fair clock. Raises `RefereeError` at its ceiling."""

        def receive(patience: float) -> bytes | None:
            if self._poll.poll(patience * 1000):
                self.catch_up()
            return b"ended" if self.ended else None

        clock = self.make_clock()
        clock.start(seconds)
        if not self.ended:
            clock.listen(receive)

    def catch_up(self) -> bool:
        """Takes all waiting messages. True if the supervisor had paused a bot that should run."""
        paused = False
        while not self.ended and self._poll.poll(0):
            paused |= self._hear()
        return paused

    def _hear(self) -> bool:
        try:
            message, descriptors = messages.receive(self._supervisor.connection)
        except OSError as error:
            raise self._failure(with_cure(error)) from None
        match message:
            case messages.Started(pid, group, start_time):
                self.start_time = start_time
                self.started, self._group, self.meter.pids = True, group, (pid,)
                self.stderr, *listeners = descriptors
                self._listener = socket.socket(fileno=listeners[0]) if listeners else None
            case messages.Processes(pids):
                self.meter.pids = pids
            case messages.Paused():
                self.is_pausing = True
                self.send_signal(signal.SIGCONT)
                return True
            case messages.Weigh() | messages.Kept():
                self._answer = message
            case Ended():
                self._release(message)
                self._idle.append(self._supervisor)
            case messages.Failed(reason):
                raise self._failure(reason)
            case _:
                self.send_signal(signal.SIGKILL)
                raise self._failure("its supervisor was stopped; find what killed it")
        return False

    def stop(self, grace: float) -> Ended:
        """Ends the program and all that it started, unless it does so itself within `grace`."""
        if not self.ended:
            self.ask()
            self.tell(messages.Stop(grace))
        try:
            while not self.ended:
                self._await_message()
        finally:
            if self._listener:
                self._listener.close()
            if not self.ended:  # Interrupted: the supervisor clears up by itself.
                self._supervisor.connection.close()
                self._release(Ended(None, None, CappedOutput()))
        return self.ended

    def _await_message(self) -> None:
        # In steps, or a referee that was itself stopped for a while would blame the supervisor.
        for _ in range(_ANSWER_SECONDS):
            if self._poll.poll(1000):
                self._hear()
                return
            self._supervisor.process.send_signal(signal.SIGCONT)  # An unconfined bot can stop it.
        raise self._failure("its supervisor does not answer")

    def _measure(self) -> Usage:
        try:
            usage, before = self.meter.measure(), self._measured
        except OSError as error:
            raise RefereeError(f"cannot time a program: {with_cure(error)}") from None
        self._measured = time.monotonic()
        if self._counter:
            usage = usage._replace(cpu=self._counter.corrected(usage.cpu))
        elif usage.ended and self.core:
            self._start_counter()
        held = min(self._measured, self.asked_time.held_until) - before
        if held <= 0 or self.ended:
            return usage
        return usage._replace(delay=usage.delay + held, assumed=usage.assumed + held)

    def _start_counter(self) -> None:
        """Only for a bot whose processes end, as it slows every switch to the bot."""
        from referee.proxy.sandbox.isolation.cpu_counter import CpuCounter

        self._counter = CpuCounter([tid for pid in self.meter.known for tid in procfs.threads(pid)])

    def _try_core(self, seconds: float) -> float:
        self.send_signal(signal.SIGSTOP)
        try:
            return share_to_be_had(self._cores, seconds)
        finally:
            self.send_signal(signal.SIGCONT)

    def send_signal(self, number: int) -> None:
        if self._group:
            signal_all(self._group, self.meter.pids if self._tier == "none" else (), number)

    def _release(self, ended: Ended) -> None:
        self.started, self.ended, self._group, self.meter.pids = True, ended, 0, ()
        self.meter.close()
        if self.stderr >= 0:
            os.close(self.stderr)
            self.stderr = -1
        if self._counter:
            self._counter.close()
            self._counter = None
        self.leave_core()

    def _failure(self, reason: str) -> RefereeError:
        self._release(Ended(None, None, CappedOutput()))
        self._supervisor.close()
        return RefereeError(f"cannot run a program (sandbox: {self._tier}): {printable(reason)}")
