"""Seeds. Each use of chance gets its own keyed hash, so knowing one tells nothing of another."""

import hashlib
import os
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")

# Picks a number between two bounds, both included. Lower should mean simpler.
Choose = Callable[[int, int], int]


def fresh_seed() -> int:
    return int.from_bytes(os.urandom(16))


def seed_or_fresh(given: int | None) -> int:
    return fresh_seed() if given is None else given


def derive(seed: int, *labels: str | int) -> int:
    """A 128-bit seed for the purpose that `labels` name."""
    key = hashlib.blake2b(str(seed).encode()).digest()
    purpose = "".join(f"{len(str(label))}:{label}" for label in labels)
    text = purpose.encode(errors="backslashreplace")
    return int.from_bytes(hashlib.blake2b(text, key=key, digest_size=16).digest())


def small_seed(seed: int) -> int:
    """A seed under 2**31, for NumPy's `RandomState` and others that refuse a deal's 128 bits."""
    return derive(seed, "small") % 2**31


def shuffled(items: Iterable[T], seed: int) -> list[T]:
    """The same order on every Python version, which `random.shuffle` does not promise."""
    result = list(items)
    stream = hashlib.shake_256(str(seed).encode()).digest(8 * len(result))
    for last in range(len(result) - 1, 0, -1):
        pick = int.from_bytes(stream[8 * last : 8 * last + 8]) % (last + 1)
        result[last], result[pick] = result[pick], result[last]
    return result
