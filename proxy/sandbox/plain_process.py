"""Runs a program with no sandbox and no supervisor, on any system: macOS and Windows, above all."""

import contextlib
import errno
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from typing import IO

from referee.proxy.sandbox.launch_spec import CannotStart
from referee.proxy.sandbox.messages import HOST, CappedOutput, Ended, LaunchSpec
from referee.proxy.sandbox.supervisor.descendants import signal_all

# Waits for its stdin to close, which happens at the latest when the referee dies.
_WATCHDOG = 'read -r _; kill -s KILL -- "-$1"; test -z "$2" || rm -rf -- "$2"'
_BAD_PROGRAM = (errno.ENOENT, errno.ENOTDIR, errno.EACCES, errno.ENOEXEC, errno.ENAMETOOLONG)
_BAD_WINDOWS_PROGRAM = (193, 216)  # Not a program for Windows, or not for this one.
_STDIN, _STDERR = 0, 2


class PlainProcess:
    def __init__(
        self,
        spec: LaunchSpec,
        live: Callable[[bytes], None] | None = None,
        at_terminal: bool = False,
    ) -> None:
        """`live` is given its output as it comes, and then an empty chunk.

        `at_terminal` gives it our own stdin and stderr, wherever the protocol needs no pipe.
        """
        self._live = live
        self.listener: socket.socket | None = None
        self._output = CappedOutput()
        self._ended: Ended | None = None
        with contextlib.ExitStack() as cleanup:
            scratch = port = None
            if spec.limits:
                # Unlike rmtree, this also removes folders that the bot has locked.
                folder = tempfile.TemporaryDirectory(
                    prefix="referee-scratch-", ignore_cleanup_errors=True
                )
                scratch = cleanup.enter_context(folder)
            if spec.connect == "tcp":
                self.listener = cleanup.enter_context(socket.create_server((HOST, 0)))
                port = self.listener.getsockname()[1]
            self.process = _start(
                spec, *spec.filled(scratch, port), spec.folder or scratch, at_terminal
            )
            if not at_terminal:
                output = self.process.stderr or self.process.stdout
                drain = threading.Thread(target=self._collect, args=(output,), daemon=True)
                drain.start()
                cleanup.callback(drain.join, 0.2)  # A child that got away may hold the pipe.
            cleanup.callback(self.process.wait)
            cleanup.callback(self.process.kill)
            _tie_to_referee(self.process.pid, scratch, cleanup)
            self._cleanup = cleanup.pop_all()

    def stop(self, grace: float) -> Ended:
        """Ends the program and all that it started, unless it does so itself within `grace`."""
        if not self._ended:
            status = None
            with self._cleanup, contextlib.suppress(subprocess.TimeoutExpired):
                status = self.process.wait(grace)
            self._ended = Ended(status, None, self._output)
        return self._ended

    def output_size(self) -> int:
        return self._output.size()

    def _collect(self, stream: IO[bytes]) -> None:
        with stream, contextlib.suppress(OSError):
            while data := stream.read(65536):
                self._output.add(data)
                if self._live:
                    self._live(data)
        if self._live:
            self._live(b"")


def _start(
    spec: LaunchSpec, argv: list[str], env: dict[str, str], folder: str | None, at_terminal: bool
) -> subprocess.Popen[bytes]:
    stdio = spec.connect == "stdio"
    if folder and os.path.dirname(argv[0]):
        argv[0] = os.path.join(folder, argv[0])  # Windows would look in the referee's own folder.
    keyboard: list[int] = []
    if at_terminal:
        stdin, stdout, stderr = _STDIN, _STDERR, _STDERR
        if stdio:  # See players/debug/site.
            keyboard = [] if sys.platform == "win32" else [os.dup(_STDIN)]
            env = env | {"REFEREE_KEYBOARD": str(keyboard[0]) if keyboard else "CONIN$"}
    else:
        stdin, stdout = subprocess.DEVNULL, subprocess.PIPE
        stderr = subprocess.PIPE if stdio else subprocess.STDOUT
    try:
        return subprocess.Popen(
            argv,
            bufsize=0,
            cwd=folder,
            env=env,
            stdin=subprocess.PIPE if stdio else stdin,
            stdout=subprocess.PIPE if stdio else stdout,
            stderr=stderr,
            pass_fds=keyboard,
            start_new_session=True,
        )
    except OSError as error:
        bad_program = error.errno in _BAD_PROGRAM and error.filename != folder
        if bad_program or getattr(error, "winerror", None) in _BAD_WINDOWS_PROGRAM:
            raise CannotStart(f"could not be started: {argv[0][:200]}: {error.strerror}") from None
        raise
    finally:
        for descriptor in keyboard:
            os.close(descriptor)


def _tie_to_referee(pid: int, scratch: str | None, cleanup: contextlib.ExitStack) -> None:
    """Has the program's processes end with `cleanup`, or with the referee if that comes first."""
    if sys.platform == "win32":
        from referee.proxy.sandbox.windows_job import put_in_job

        cleanup.callback(put_in_job(pid))
    else:
        cleanup.callback(signal_all, pid, (), signal.SIGKILL)
        watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, "referee-watchdog", str(pid), scratch or ""],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        cleanup.enter_context(watchdog)
        cleanup.callback(watchdog.kill)
