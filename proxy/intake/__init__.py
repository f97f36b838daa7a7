"""From whatever was handed in to a `Bot` that is ready to launch.

tree, archives, tidy  →  submission  →  manifest, entry_point, recipe  →  builder  →  Bot
"""

from referee.proxy.intake.bot_builder import BotBuilder
from referee.proxy.intake.environment import Environment, load_environment, read_environment
from referee.proxy.intake.errors import MissingToolchain
from referee.proxy.intake.languages import Language
from referee.proxy.intake.names import list_submissions
from referee.proxy.intake.parcel import pack
from referee.proxy.intake.submission import Submission

__all__ = [
    "BotBuilder",
    "Environment",
    "Language",
    "MissingToolchain",
    "Submission",
    "list_submissions",
    "load_environment",
    "pack",
    "read_environment",
]
