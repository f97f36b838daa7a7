"""Confining a bot."""

from engine.errors import InputError, excerpt, suggest
from proxy.bot import Tier


def choose_tier(asked: str) -> Tier:
    tiers: dict[str, Tier] = {
        "auto": "bwrap",
        "bwrap": "bwrap",
        "landlock": "landlock",
        "none": "none",
    }
    if asked not in tiers:
        raise InputError(f"no sandbox is called '{excerpt(asked)}'; {suggest(asked, tiers)}")
    return tiers[asked]
