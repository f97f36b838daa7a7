"""Checks a game in processes of its own, so that it may hang, crash or depend on its process."""

import faulthandler
import logging
import os
import pickle
import re
import subprocess
import sys
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple

from referee.admin.conformance.checks import check_game, check_in_another_process
from referee.admin.conformance.findings import LOADING, Calling, Finding, Record, Report, Trace
from referee.admin.match.watchdog import PATIENCE
from referee.engine.files.errors import InputError, RefereeError, place_in_plugin
from referee.engine.plugin.imports import is_library_path
from referee.engine.registry import find_game
from referee.proxy import IMPORT_ROOT

_BOOT = """
import sys
sys.path.insert(0, sys.argv[1])
from referee.admin.conformance.guarded import work
sys.path[:] = sys.argv[3:]
work(sys.argv[2])
"""
_HASH_SEEDS = 1, 2, 3  # The first plays. A small set may come out in the same order under another.
_TIMES_FOR_LOADING = 6  # Times the patience for one call, as a library may take long to import.
_FRAME = re.compile(r'File "(.*)", line (\d+)')


class Request(NamedTuple):
    game: str
    options: Mapping[str, str]
    matches: int | None
    seed: int
    patience: float = PATIENCE
    traces: Sequence[Trace] | None = None  # To play again, in place of all the checks.


def check_guarded(request: Request) -> Report:
    report = Report(request.game)
    first, *others = _HASH_SEEDS
    _run(request, first, report)
    for hash_seed in others:
        if report.status("repeats")[0] == "pass":
            _run(request._replace(traces=report.traces), hash_seed, report)
    return report


def _run(request: Request, hash_seed: int, report: Report) -> None:
    with TemporaryDirectory(prefix="referee-check-game-") as name:
        folder = Path(name)
        (folder / "request").write_bytes(pickle.dumps(request))
        for file in ("records", "stack"):
            (folder / file).touch()
        status = subprocess.run(
            [sys.executable, "-P", "-c", _BOOT, IMPORT_ROOT, name, *sys.path],
            env=os.environ | {"PYTHONHASHSEED": str(hash_seed)},
            stdin=subprocess.DEVNULL,
            stdout=2,  # What the game prints is no part of the report.
        ).returncode
        with (folder / "records").open("rb") as records:
            if _read(records, report):
                return
        stack = (folder / "stack").read_text(errors="replace")
    if stack.startswith("Timeout"):
        seconds = request.patience * (_TIMES_FOR_LOADING if report.calling == LOADING else 1)
        what, advice = f"has not returned after {seconds:g} s", "A match would fail here too."
    else:
        what, advice = f"ended the process, with status {status}", "It must return, or raise."
    report.cut_short(what, advice, _innermost_line(stack))


def _read(records: IO[bytes], report: Report) -> bool:
    """Whether the work was finished."""
    with suppress(EOFError, pickle.UnpicklingError):
        while (record := pickle.load(records)) is not None:
            if isinstance(record, InputError):
                raise record
            if isinstance(record, str):
                report.game = record
            else:
                report.add(record)
        return True
    return False


def _innermost_line(stack: str) -> str | None:
    """Of the game's own code if that can be told, or else of a library's."""
    ours = Path(__file__).parents[2], Path(os.__file__).parent
    frames = [(Path(file), line) for file, line in _FRAME.findall(stack) if file[0] != "<"]
    theirs = [frame for frame in frames if not any(map(frame[0].is_relative_to, ours))]
    ranked = sorted(theirs, key=lambda frame: is_library_path(frame[0]))
    return next((f"{file}:{line}" for file, line in ranked), None)


class _Journal:
    """Each record is on the disk before the game is next called."""

    def __init__(self, records: IO[bytes], stack: IO[bytes], patience: float) -> None:
        self._records, self._stack, self._patience = records, stack, patience
        self._renew_at = 0.0
        faulthandler.enable(stack)
        faulthandler.dump_traceback_later(_TIMES_FOR_LOADING * patience, exit=True, file=stack)

    def write(self, record: Record | InputError | str | None) -> None:
        self._records.write(pickle.dumps(record))
        if isinstance(record, Calling) and (now := time.monotonic()) > self._renew_at:
            self._renew_at = now + self._patience / 20  # Each renewal starts a thread.
            faulthandler.dump_traceback_later(self._patience * 1.05, exit=True, file=self._stack)


def work(name: str) -> None:
    """In the other process. Its timer needs no help from Python, so it ends compiled code too."""
    folder = Path(name)
    request: Request = pickle.loads((folder / "request").read_bytes())
    logging.getLogger("referee").disabled = True  # Its warnings are findings here.
    with (folder / "records").open("wb", 0) as records, (folder / "stack").open("wb") as stack:
        journal = _Journal(records, stack, request.patience)
        with suppress(KeyboardInterrupt):
            _check(request, journal)
            journal.write(None)
        sys.stdout.flush()
        os._exit(0)  # The game may have left threads behind.


def _check(request: Request, journal: _Journal) -> None:
    try:
        game = find_game(request.game, request.options)
        if not isinstance(game.seats, Collection) or min(game.seats, default=0) < 1:
            raise RefereeError("`seats` must list the numbers of players allowed, such as (2,)")
    except InputError as error:
        journal.write(InputError(error.message, error.file, error.line, error.column))
    except (Exception, SystemExit) as error:
        message = str(error) if isinstance(error, RefereeError) else repr(error)
        journal.write(Finding("failure", "loads", message, place=place_in_plugin(error)))
    else:
        journal.write(game.name)
        if request.traces is None:
            check_game(game, request.matches, request.seed, None, journal.write)
        else:
            check_in_another_process(game, request.traces, journal.write)
