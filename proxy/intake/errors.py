"""Whose problem it is when a submission cannot become a bot."""

from referee.engine.files.errors import InputError


class Refusal(Exception):
    """The student's: it becomes `Bot.failure`, and never leaves this package."""

    def __init__(self, reason: str, build_output: str = "") -> None:
        super().__init__(reason, build_output)
        self.reason, self.build_output = reason, build_output


class MissingToolchain(InputError):
    """The instructor's: this machine lacks a compiler or an interpreter."""
