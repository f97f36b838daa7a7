"""From whatever was handed in to a `Bot` that is ready to launch.

`BotBuilder` takes it through `unpacking` and then `building`, with the `toolchains`.
"""

from referee.proxy.intake.bot_builder import BotBuilder, pack
from referee.proxy.intake.errors import HostFailure, MissingToolchain, NoVerdict
from referee.proxy.intake.names import list_submissions
from referee.proxy.intake.toolchains.environment import (
    Environment,
    load_environment,
    read_environment,
)
from referee.proxy.intake.unpacking.submission import Override, Submission

__all__ = [
    "BotBuilder",
    "Environment",
    "HostFailure",
    "MissingToolchain",
    "NoVerdict",
    "Override",
    "Submission",
    "list_submissions",
    "load_environment",
    "pack",
    "read_environment",
]
