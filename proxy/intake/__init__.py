"""From whatever was handed in to a `Bot` that is ready to launch.

tree, archives, tidy  →  submission  →  manifest, entry_point, recipe  →  builder  →  Bot
"""

from proxy.intake.environment import Environment, load_environment, read_environment
from proxy.intake.errors import MissingToolchain
from proxy.intake.languages import Language
from proxy.intake.names import list_submissions
from proxy.intake.parcel import pack
from proxy.intake.submission import Submission
from proxy.intake.workshop import Workshop

__all__ = [
    "Environment",
    "Language",
    "MissingToolchain",
    "Submission",
    "Workshop",
    "list_submissions",
    "load_environment",
    "pack",
    "read_environment",
]
