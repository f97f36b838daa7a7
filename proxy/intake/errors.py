"""Whose problem it is when a submission cannot become a bot."""

from referee.engine.files.errors import InputError, RefereeError


class Refusal(Exception):
    """The student's: it becomes `Bot.failure`, and never leaves this package."""

    def __init__(self, reason: str, build_output: str = "") -> None:
        super().__init__(reason, build_output)
        self.reason, self.build_output = reason, build_output


class NoVerdict(Exception):
    """Not shown to be the student's fault. Others go on without it, and nothing is stored."""

    message: str  # The cause and the cure. It names no student.


class HostFailure(NoVerdict, RefereeError):
    """This machine failed: its disk, its cache, its sandbox or a toolchain."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message


class MissingToolchain(NoVerdict, InputError):
    """This machine lacks a compiler, an interpreter or another tool, or has too old a version."""


class MissingLibrary(NoVerdict, InputError):
    """The project needs libraries that it does not hold, and builds have no network."""


class UnclearEntryPoint(NoVerdict, InputError):
    """Several of its programs could be the bot."""
