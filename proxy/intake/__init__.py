"""From whatever was handed in to a `Bot` that is ready to launch."""

from proxy.intake.names import list_submissions
from proxy.intake.workshop import Workshop

__all__ = ["Workshop", "list_submissions"]
