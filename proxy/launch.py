"""Starts a bot, or a build."""

import contextlib
import os
import signal
import socket
import subprocess
import tempfile
from collections.abc import Mapping
from typing import NamedTuple

from proxy import rules
from proxy.bot import Bot, Command, Limits, Tier
from proxy.channel import Channel
from proxy.transport import SocketChannel


class Finished(NamedTuple):
    status: int | None
    output: str
    problem: str | None


class _Launched(SocketChannel):
    def __init__(self, bot: Bot, env: Mapping[str, str]) -> None:
        ours, theirs = socket.socketpair()
        super().__init__(ours)
        self._failure, self._process, self._listener = bot.failure, None, None
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        argv, env = list(bot.command.argv), {**_environment(bot.command), **env}
        if bot.connect == "tcp":
            self._listener = socket.create_server(("127.0.0.1", 0))
            port = str(self._listener.getsockname()[1])
            env |= {"REFEREE_HOST": "127.0.0.1", "REFEREE_PORT": port}
            argv = [a.replace("{host}", "127.0.0.1").replace("{port}", port) for a in argv]
        try:
            if not self._failure:
                self._process = subprocess.Popen(
                    argv,
                    cwd=bot.command.folder,
                    env=env,
                    stdin=theirs,
                    stderr=self._log,
                    stdout=self._log if self._listener else theirs,
                    start_new_session=True,
                )
        except OSError as error:
            self._failure = str(error)
        theirs.close()

    def read(self) -> bytes:
        if self._failure:
            raise rules.DID_NOT_START.broken(self._failure)
        if listener := self._listener:
            self._listener = None
            listener.settimeout(max(0.001, self._deadline - self._started))
            with listener:
                try:
                    self._socket = listener.accept()[0]
                except TimeoutError:
                    raise rules.TIMEOUT.broken("did not connect in time") from None
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return super().read()

    def close(self) -> str:
        super().close()
        if self._process and self._process.returncode is None:
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        self._log.seek(0)
        return self._log.read(65536).decode(errors="replace")


def launch(bot: Bot, limits: Limits, tier: Tier, env: Mapping[str, str] = {}) -> Channel:
    return _Launched(bot, env)


def run_confined(command: Command, limits: Limits, tier: Tier, seconds: float) -> Finished:
    try:
        done = subprocess.run(
            command.argv,
            cwd=command.folder,
            env=_environment(command),
            timeout=seconds,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
    except subprocess.TimeoutExpired:
        return Finished(None, "", f"did not finish within {seconds:g}s")
    except OSError as error:
        return Finished(None, "", f"could not be started: {error}")
    return Finished(done.returncode, done.stdout.decode(errors="replace"), None)


def _environment(command: Command) -> dict[str, str]:
    base = {"PATH": "/usr/local/bin:/usr/bin:/bin", "LANG": "C.UTF-8", "HOME": "/tmp"}
    return base | {"TMPDIR": "/tmp", "PYTHONUNBUFFERED": "1"} | dict(command.env)
