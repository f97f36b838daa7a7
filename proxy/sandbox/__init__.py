"""Confines untrusted programs, enforces their limits, and ends them. See docs/sandbox.md."""

from referee.proxy.bot import Tier


def choose_tier(asked: str) -> Tier:
    """For `auto`, the strongest tier that works here. A named one works or raises InputError."""
    from referee.proxy.sandbox.tiers import choose  # A supervisor has no need of it.

    return choose(asked)
