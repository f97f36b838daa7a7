"""The `go` command: how long and how far an engine may search."""

from collections.abc import Mapping

_LEAST_MARGIN, _MOST_MARGIN = 0.03, 0.25


def go_for_turn(seconds: float, limits: Mapping[str, int]) -> str:
    """An engine stops only once its `movetime` has passed, so that must be under the limit."""
    margin = min(max(seconds / 10, _LEAST_MARGIN), _MOST_MARGIN, seconds / 2)
    safe = _milliseconds(seconds - margin)
    return "go" + _words({**limits, "movetime": min(safe, limits.get("movetime", safe))})


def go_on_clock(white: float, black: float, increment: float, limits: Mapping[str, int]) -> str:
    gain = round(increment * 1000)
    clocks = f"go wtime {_milliseconds(white)} btime {_milliseconds(black)} winc {gain} binc {gain}"
    return clocks + _words(limits) if limits else clocks


def _milliseconds(seconds: float) -> int:
    return int(seconds * 1000 + 1e-6) or 1  # Many engines take 0 for no limit.


def _words(limits: Mapping[str, int]) -> str:
    return "".join(f" {name} {number}" for name, number in limits.items())
