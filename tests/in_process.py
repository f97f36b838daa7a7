"""Runs the `referee` command in the test's own process, and puts back whatever it changed."""

import os
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, chdir, contextmanager

import pytest

from referee.cli import main
from referee.engine import registry

# Python reads these once, and so do the libraries that lay out help and find folders.
READ_AT_START = ("PYTHON", "LC_", "LANG", "TZ", "TMPDIR", "TERM", "FORCE_COLOR", "NO_COLOR")


def can_run(options):
    """Whether `run` would do what `subprocess.run` does with these options."""
    changed = os.environ.items() ^ (options.get("env") or os.environ).items()
    return (
        options.keys() <= {"cwd", "env", "input"}
        and not any(name.startswith(READ_AT_START) for name, _ in changed)
        and threading.current_thread() is threading.main_thread()
    )


def run(command, cwd=None, env=None, input=""):
    with ExitStack() as stack:
        files = [stack.enter_context(tempfile.TemporaryFile("w+")) for _ in range(3)]
        files[0].write(input or "")
        files[0].seek(0)
        with chdir(cwd or "."), environment(env), streams(files), no_games_loaded():
            status = exit_status(command)
        for file in files:
            file.seek(0)
        return subprocess.CompletedProcess(command, status, files[1].read(), files[2].read())


def exit_status(command):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", command)
        try:
            main()
        except SystemExit as stop:
            return stop.code or 0
    return 0


@contextmanager
def environment(variables):
    before = dict(os.environ)
    replace_environment(dict(variables or before))
    try:
        yield
    finally:
        replace_environment(before)


def replace_environment(variables):
    for name in os.environ.keys() - variables.keys():
        del os.environ[name]
    os.environ.update(variables)


@contextmanager
def streams(files):
    """The descriptors are redirected too, since workers inherit them."""
    with ExitStack() as stack:
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        for number, name in enumerate(("stdin", "stdout", "stderr")):
            saved = os.dup(number)
            stack.callback(os.close, saved)
            stack.callback(os.dup2, saved, number)
            os.dup2(files[number].fileno(), number)
            mode, buffering = "w" if number else "r", 1 if name == "stderr" else -1
            stream = stack.enter_context(open(number, mode, buffering, closefd=False))
            patch.setattr(sys, name, stream)
            patch.setattr(sys, f"__{name}__", stream)
        yield


@contextmanager
def no_games_loaded():
    """A process reads a game's Python once, but a test may change it between commands."""
    caches = [value for value in vars(registry).values() if hasattr(value, "cache_clear")]
    try:
        for cache in caches:
            cache.cache_clear()
        yield
    finally:
        for cache in caches:
            cache.cache_clear()
