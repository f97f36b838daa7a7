"""Time limits as users write them, and the clock that does not charge a bot for a busy host."""

from proxy.clock.units import TimeControl, parse_duration, parse_size

__all__ = ["TimeControl", "parse_duration", "parse_size"]
