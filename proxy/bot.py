"""A bot that is ready to launch, and the limits that it runs under."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:  # A supervisor starts sooner without it.
    from pathlib import Path

Tier = Literal["bwrap", "landlock", "none"]

MIB = 1024 * 1024


class Limits(NamedTuple):
    memory: int = 512 * MIB
    processes: int = 64
    scratch: int = 64 * MIB


class WarmStart(NamedTuple):
    """A process that a bot may be forked from. It runs unconfined, so it is never a student's."""

    argv: tuple[str, ...]  # Of a Python that calls `serve`, in sandbox/supervisor/warm/server.py.
    own_modules: frozenset[str] = frozenset()  # The bot's. It is no use if it has loaded one such.
    at_once: bool = False  # Or else it is started for the second bot that asks for it.
    extras: tuple[str, ...] = ()  # More arguments, of which the process may have any or none.


class Command(NamedTuple):
    """A program, and all that it may read beside the system's own folders."""

    argv: tuple[str, ...]  # May hold `{host}` and `{port}`.
    folder: "Path | None" = None  # Its own files and its working folder.
    readable: "tuple[Path, ...]" = ()  # Toolchain and environment: files or folders.
    env: tuple[tuple[str, str], ...] = ()  # Added to a clean environment.
    preload: tuple[str, ...] = ()  # For a built-in bot: modules of ours that it will import.
    warm: WarmStart | None = None


class Debugging(NamedTuple):
    """How somebody at a terminal follows a bot."""

    own_folder: "Path | None" = None  # The folder that `Command.folder` is our copy of.
    show_line: Callable[[str], None] | None = None  # Is given its output as it comes.
    at_terminal: bool = False  # It runs unconfined and untimed, and has the terminal.
    on_start: Callable[[int], None] | None = None  # Is then given its process id.


class Bot(NamedTuple):
    name: str
    spec: str  # As the user gave it, without `NAME=`.
    digest: str  # Of its content: equal for equal submissions, however they were packed.
    command: Command
    connect: Literal["stdio", "tcp"] = "stdio"
    speaks: Literal["xml", "uci"] = "xml"
    trusted: bool = False  # Built in, and so never sandboxed.
    notes: tuple[str, ...] = ()  # What was tidied on the way in.
    failure: str | None = None  # Why it cannot run. Such a bot forfeits.
    build_output: str = ""
    source: str | None = None  # The cache's key for the files that it was built from.
    run: str | None = None  # Set for a submission's second program.
    former_digest: str = ""  # As version 1.0 had it, where that differs.
    debugging: Debugging = Debugging()
    # Gives known-good programs of its languages, which print `hello`. See players/control.py.
    controls: "Callable[[], Sequence[Bot]] | None" = None
    function: str | None = None  # For a bot that our driver calls: as `bot.py:choose_move`.
    share_rules: bool | None = None  # The environment's word on whether it may read the rules.
    is_installed: bool = False  # An engine that is named by its command, and so no submission.
