"""Recognises the source of a starter kit that nobody has changed."""

import hashlib
from functools import cache
from pathlib import Path

_KITS = Path(__file__).parents[2] / "kits" / "templates"
# The fingerprints of the kits that version 1.0 wrote.
_EARLIER_KITS = (
    *("b5cefedaa0b693a3", "b24963a446824789", "b0c0b71c4d2e3f75", "ab604c4cdeeca405"),
    *("2d6c11213eb98033", "8ee0345588e64dcb", "67fbdf3074c6fbc4", "661ffade2c8efaf8"),
)


def is_starter(source: bytes) -> bool:
    return _fingerprint(source) in _EARLIER_KITS or is_current_starter(source)


def is_current_starter(source: bytes) -> bool:
    return _fingerprint(source) in _starters()


@cache
def _starters() -> set[str]:
    kits = (path.read_bytes() for path in _KITS.glob("*/*/[Bb]ot.*"))
    return set(map(_fingerprint, kits))


def _fingerprint(source: bytes) -> str:
    """An editor may have changed its white space."""
    return hashlib.sha256(b" ".join(source[:100_000].split())).hexdigest()[:16]
