"""Which of the course's `requirements` a warm process may load.

A module must belong to a distribution that the instructor asked for by name, must not look like a
script, and must have been vetted in the sandbox. Students' imports only choose among those.
"""

import json
import os
import re
import sys
from collections.abc import Iterator, Set
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from referee.engine.files.errors import RefereeError
from referee.proxy.bot import MIB, Command, Limits
from referee.proxy.intake.cache import Facts, cached, key_of, place_of
from referee.proxy.players.function.terms import KNOWN_LIBRARIES, REPORT, VET
from referee.proxy.sandbox import choose_tier

_MODULE_FILE = re.compile(r"^([\w/]+?)(?:/__init__)?\.(?:py|(?:[\w-]+\.)?so),", re.M | re.ASCII)
_SCRIPT = re.compile(
    r"_.*|(.*_)?(tests?|testing|main|cli)|test_.*|conftest|pip|setup.*|wheel|install|bin|tools"
    r"|cmd|commands?|run|scripts?|examples?|demos?|docs?|benchmarks?",
    re.IGNORECASE,
)
_MOST_VETTED = 16  # For one bot.
_LIMITS, _SECONDS = Limits(memory=2048 * MIB), 20


class _Report(NamedTuple):
    """Of a module that is fit."""

    sought: list[str]  # The top-level modules that it loads, or looks for in vain.
    files: list[str]  # Those that it looks for in the working folder.
    defined: list[str]  # Its attributes.


def fit_libraries(
    driver: Command, imported: Set[str], own: frozenset[str], folder: Path
) -> set[str]:
    """Of the modules that a bot imports, and beyond `KNOWN_LIBRARIES`.

    `driver` starts the driver, and has nothing of the bot's. `own` are the modules in its `folder`.
    """
    if sys.platform != "linux":
        return set()
    offered = _offered(dict(driver.env).get("PYTHONPATH", ""))
    wanted = set(offered & imported) - {"numpy.random"}  # That one comes with NumPy.
    # A known library is vetted only to learn which of its parts it loads by itself.
    wanted -= {
        known
        for known in wanted.intersection(KNOWN_LIBRARIES)
        if not any(name.startswith(f"{known}.") for name in wanted.difference(KNOWN_LIBRARIES))
    }
    fit, vetted = dict[str, _Report](), 0
    for name in sorted(wanted, key=lambda each: (each.count("."), each)):
        parent, _, child = name.rpartition(".")
        # To name what is loaded anyway would only keep bots from sharing a warm process.
        if parent and (parent not in fit or child in fit[parent].defined):
            continue
        if (vetted := vetted + 1) > _MOST_VETTED:
            break
        report = _vetted(driver, name)
        if report and own.isdisjoint(report.sought) and not _has_any(folder, *report.files):
            fit[name] = report
    return fit.keys() - KNOWN_LIBRARIES


@lru_cache(maxsize=4096)
def _has_any(folder: Path, *names: str) -> bool:
    listings = (folders + files for _, folders, files in os.walk(folder))
    return bool(names) and any(name in listing for listing in listings for name in names)


@lru_cache(maxsize=16)
def _offered(folder: str) -> frozenset[str]:
    """pip marks the distributions that it was asked for, as against those that they need."""
    if not Path(folder).is_relative_to(place_of("packages", "")):
        return frozenset()  # It is not where the requirements went, and it could change.
    marks = Path(folder).glob("*.dist-info/REQUESTED")
    return frozenset(name for mark in marks for name in _modules_of(mark.parent))


def _modules_of(distribution: Path) -> Iterator[str]:
    files, points = (_text_of(distribution / name) for name in ("RECORD", "entry_points.txt"))
    sections = re.findall(r"^\[(?:console|gui)_scripts\]((?:\n[^\[\n].*|\n)*)", points, re.M)
    commands = re.findall(r"= *([\w.]+)", "".join(sections))
    for path in _MODULE_FILE.findall(files):
        name = path.replace("/", ".")
        is_command = name in commands and f"{path}/__init__.py," not in files
        if not is_command and not any(map(_SCRIPT.fullmatch, name.split("."))):
            yield name


def _text_of(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""


@lru_cache(maxsize=4096)
def _vetted(driver: Command, name: str) -> _Report | None:
    """The cache keeps the outcome, unless the import was never begun.

    `driver` names the folders of our code and of the requirements, which are new after any change.
    So an outcome is read only by the version of Referee that wrote it.
    """

    def run(folder: Path) -> Facts:
        from referee.proxy.sandbox.run import run_confined

        command = driver._replace(argv=(*driver.argv, VET, name), folder=folder)
        done = run_confined(command, _LIMITS, choose_tier("auto"), _SECONDS)
        if not (folder / REPORT).exists():
            raise RefereeError("the driver did not start")
        if done.status != 0 or done.output:
            (folder / REPORT).unlink()
        return {"output": done.problem or done.output}

    # A library may use what the course's own Python has, and pip may have changed that.
    sites = (site for path in driver.readable for site in path.glob("python*/site-packages"))
    try:
        key = key_of(driver, name, [site.stat().st_mtime_ns for site in sites])
        return _Report(**json.loads((cached("vettings", key, run).folder / REPORT).read_bytes()))
    except (RefereeError, OSError, ValueError):
        return None  # The bot imports it itself.
