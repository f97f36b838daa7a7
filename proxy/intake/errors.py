"""Whose problem it is when a submission cannot become a bot."""

from referee.engine.files.errors import InputError, RefereeError, excerpt


class Refusal(Exception):
    """The student's: it becomes `Bot.failure`, and never leaves this package."""

    def __init__(self, reason: str, build_output: str = "", passed_a_limit: bool = False) -> None:
        super().__init__(reason, build_output)
        self.reason, self.build_output = reason, build_output
        self.passed_a_limit = passed_a_limit  # As we measured it: a build's time or memory.


class BuildFailed(Refusal):
    """A step of the build failed, as opposed to a program not being there."""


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

    @classmethod
    def called(cls, tool: str, language: str = "") -> "MissingToolchain":
        return cls(
            f"'{excerpt(tool)}' is needed{language and f' for {language}'}, and this machine does "
            "not have it; install it and put it on the PATH, or give its place under `tools:` in "
            "the environment"
        )


class MissingLibrary(NoVerdict, InputError):
    """The project needs libraries that it does not hold, and builds have no network."""


class UnclearEntryPoint(NoVerdict, InputError):
    """Several of its programs could be the bot."""

    @classmethod
    def because(cls, problem: str) -> "UnclearEntryPoint":
        return cls(f"{problem}; name the right one under `run` in bot.yml or in the overrides file")


class Unreadable(NoVerdict, InputError):
    """We cannot read our copy of the work."""
