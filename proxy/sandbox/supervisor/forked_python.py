"""Runs a built-in bot's `python -c CODE …` in a fork of the supervisor, which has its imports.

A new Python would spend longer on those than on a short match.
"""

import contextlib
import functools
import importlib
import os
import signal
import site
import sys
from typing import NoReturn

_find_libraries = functools.cache(site.main)  # The supervisor starts without them.


def preload(modules: tuple[str, ...]) -> None:
    _find_libraries()
    with contextlib.suppress(ImportError):  # The code may add to the path, and import the rest.
        for module in modules:
            importlib.import_module(module)


def run(argv: list[str], env: dict[str, str]) -> NoReturn:
    """In the child. It reports in as the line of shell in start.py does."""
    os.write(5, b"\n")
    if not os.read(5, 1):
        os._exit(1)
    os.dup2(3, 0)
    os.dup2(4, 1)
    os.closerange(3, max(map(int, os.listdir("/proc/self/fd"))) + 1)
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    for number in (signal.SIGCHLD, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    os.environ.clear()
    os.environ.update(env)
    code, *arguments = argv[argv.index("-c") + 1 :]
    sys.argv = ["-c", *arguments]
    try:
        exec(code, {})
    except Exception:
        sys.excepthook(*sys.exc_info())
        os._exit(1)
    os._exit(0)
