"""From whatever was handed in to a `Bot` that is ready to launch.

`BotBuilder` takes it through `unpacking` and then `building`, with the `toolchains`.
"""

from referee.proxy.intake.bot_builder import BotBuilder, pack
from referee.proxy.intake.errors import MissingToolchain
from referee.proxy.intake.names import list_submissions
from referee.proxy.intake.toolchains.environment import (
    Environment,
    load_environment,
    read_environment,
)
from referee.proxy.intake.unpacking.submission import Submission

__all__ = [
    "BotBuilder",
    "Environment",
    "MissingToolchain",
    "Submission",
    "list_submissions",
    "load_environment",
    "pack",
    "read_environment",
]
