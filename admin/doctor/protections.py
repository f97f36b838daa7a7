"""Tries each protection with a small, bounded bot, on files, ports and processes of its own."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from referee.engine.foul import Foul, Rule
from referee.proxy import IMPORT_ROOT, procfs
from referee.proxy.bot import MIB, Bot, Command, Limits, Tier, WarmStart
from referee.proxy.players.launch import launch
from referee.proxy.protocol import rules

_SMALL = Limits(memory=32 * MIB, processes=4, scratch=MIB)
_ATTEMPT = """
import os, socket, sys
try:
    {}
except (OSError, AssertionError):
    print("stopped")
else:
    print("allowed")
"""
_OVER_LIMIT = "import os, subprocess, sys, time\n{}\ntime.sleep(3); print('allowed')"
_SLEEP = "import time; time.sleep(30)"
_ONE_CORE = """
import os
os.sched_setaffinity(0, range(os.cpu_count()))
print(len(os.sched_getaffinity(0)))
"""
_DETACH = """
import subprocess, sys
child = "import time; print('up', flush=True); time.sleep(3)"
subprocess.Popen([sys.executable, "-ISc", child, sys.argv[1]], start_new_session=True).wait()
"""
_SEAT = """
import os, socket
with socket.create_connection((os.environ["REFEREE_HOST"], os.environ["REFEREE_PORT"])) as seat:
    seat.sendall(b"here\\n")
    seat.recv(1)
"""
_WARM = """
import sys
sys.path.append(sys.argv[1])
from referee.proxy.sandbox.supervisor.warm.server import serve
sys.path.pop()
code, *sys.argv[1:] = serve()[3:]
exec(code)
"""


class _Way(NamedTuple):
    tier: Tier
    is_warm: bool


def warm_only(bot: Bot) -> Bot:
    """`python -c CODE …` as a fork of a warm process. Started cold, it only prints `cold`."""
    python, flags, *rest = bot.command.argv
    warm = WarmStart((python, "-BISuc", _WARM, IMPORT_ROOT), at_once=True)
    command = bot.command._replace(argv=(python, flags, "print('cold')", *rest), warm=warm)
    return bot._replace(command=command)


def starts_warm(tier: Tier) -> bool:
    return _says(_Way(tier, True), "print('warm')") == "warm"


def try_protections(tier: Tier, is_warm: bool = False) -> dict[str, bool]:
    """Whether each holds. Under `none` most do not, which shows that the checks can fail."""
    way = _Way(tier, is_warm)
    with tempfile.TemporaryDirectory(prefix="referee-doctor-") as name, _bystanders() as others:
        port, pid = others
        secret = Path(name, "secret")
        secret.write_text("for nobody else")
        # Open to all, so that only the sandbox can stand in the way.
        os.chmod(name, 0o755)
        secret.chmod(0o666)
        path = repr(str(secret))
        peek = f"assert {_SLEEP!r} in open('/proc/{pid}/cmdline').read()"
        return {
            "hides other files": _stops(way, f"open({path})"),
            "refuses writes elsewhere": _stops(way, f"open({path}, 'a')"),
            "refuses changes of mode": _stops(way, f"os.chmod({path}, 0o644)"),
            "refuses other connections": _stops(
                way, f"socket.create_connection(('127.0.0.1', {port}), 5)"
            ),
            "lets a bot reach its seat": _says(way, _SEAT, tcp=True) == "here",
            "hides other command lines": sys.platform == "linux" and _stops(way, peek),
            "refuses signals to others": os.name == "posix" and _stops(way, f"os.kill({pid}, 0)"),
            "cleans the environment": _cleans_environment(way),
            "caps memory": _fouls(way, rules.OUT_OF_MEMORY, "held = b'x' * (48 << 20)"),
            "caps processes": _fouls(
                way,
                rules.TOO_MANY_PROCESSES,
                "[subprocess.Popen([sys.executable, '-ISc', 'import time; time.sleep(3)'])"
                " for _ in range(5)]",
            ),
            "caps the scratch folder": _fouls(
                way, rules.OUT_OF_DISK, "[open(n, 'wb').write(bytes(1 << 19)) for n in 'abcd']"
            ),
            "locks a bot to one core": _says(way, _ONE_CORE) == "1",
            "ends detached processes": _ends_detached(way, name),
        }


def first_line(bot: Bot, limits: Limits, tier: Tier) -> str:
    """Runs the bot until it has printed a line. Raises its `Foul` if it never does."""
    with contextlib.closing(launch(bot, limits, tier)) as channel:
        channel.start_clock(30)
        words = b""
        while b"\n" not in words and len(words) < 1000:
            words += channel.read()
    return words.decode(errors="replace").strip()


@contextlib.contextmanager
def _bystanders() -> Iterator[tuple[int, int]]:
    """A port and a process that a bot must not reach."""
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen([sys.executable, "-ISc", _SLEEP]) as process,
    ):
        try:
            yield listener.getsockname()[1], process.pid
        finally:
            process.kill()


def _python(way: _Way, code: str, *arguments: str, tcp: bool = False) -> Bot:
    # The system's own Python is within reach of every user that a bot may run as.
    if sys.platform == "linux" and os.path.exists("/usr/bin/python3"):
        command = Command(("/usr/bin/python3", "-ISuc", code, *arguments))
    else:
        python = sys.executable if os.name == "nt" else os.path.realpath(sys.executable)
        command = Command((python, "-ISuc", code, *arguments), readable=(Path(sys.base_prefix),))
    bot = Bot("doctor", "doctor", "", command, "tcp" if tcp else "stdio")
    return warm_only(bot) if way.is_warm else bot


def _says(way: _Way, code: str, *arguments: str, tcp: bool = False) -> str | None:
    try:
        return first_line(_python(way, code, *arguments, tcp=tcp), Limits(), way.tier)
    except Foul:
        return None


def _stops(way: _Way, statement: str) -> bool:
    return _says(way, _ATTEMPT.format(statement)) == "stopped"


def _fouls(way: _Way, rule: Rule, statement: str) -> bool:
    limits = _SMALL if rule is rules.OUT_OF_MEMORY else _SMALL._replace(memory=Limits().memory)
    try:
        first_line(_python(way, _OVER_LIMIT.format(statement)), limits, way.tier)
    except Foul as foul:
        return foul.rule == rule.name
    return False


def _cleans_environment(way: _Way) -> bool:
    name = "REFEREE_DOCTOR_SECRET"
    os.environ[name] = "for nobody else"
    try:
        return _stops(way, f"assert {name!r} in os.environ")
    finally:
        del os.environ[name]


def _ends_detached(way: _Way, mark: str) -> bool:
    if _says(way, _DETACH, mark) != "up" or sys.platform != "linux":
        return False
    return not any(
        os.fsencode(mark) in procfs.read(f"/proc/{pid}/cmdline")
        for pid in procfs.numbers_in("/proc")
    )
