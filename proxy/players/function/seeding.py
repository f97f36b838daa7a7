"""Has the generators of libraries follow the bot's seed, whenever the libraries are imported."""

import gc
import os
import random
import sys
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from random import Random
from types import FrameType, ModuleType
from typing import Any

from referee.proxy.players.function.terms import KNOWN_LIBRARIES


def is_loading(modules: Container[str]) -> bool:
    """Whether the caller runs as part of the import of one of these."""
    frame: FrameType | None = sys._getframe()
    while frame:
        if frame.f_code.co_name == "<module>" and frame.f_globals.get("__name__") in modules:
            return True
        frame = frame.f_back
    return False


class _Seeds(Random):
    def next(self, bits: int) -> int:
        """SciPy takes some for its docstrings, which must not shift those of a bot that is cold."""
        return 0 if is_loading(KNOWN_LIBRARIES) else self.getrandbits(bits)


def _seed_numpy(module: Any, seed: int) -> None:
    module.seed(seed)
    # From here, `default_rng()` takes a seed if it is given none.
    module.bit_generator.randbits = _Seeds(f"numpy {seed}").next


def _seed_torch(module: Any, seed: int) -> None:
    module.default_generator.manual_seed(seed)


_SEEDERS: dict[str, Callable[[Any, int], None]] = {
    "numpy.random": _seed_numpy,
    "torch": _seed_torch,
}


def seed_libraries(seed: int) -> None:
    seeder = _Seeder(seed)
    seeder.seed_those_loaded()
    sys.meta_path.insert(0, seeder)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=seeder.count_fork, after_in_child=seeder.branch)


def own_generators() -> list[Any]:
    """All that can be found in memory, other than those that `random` and NumPy share out."""
    kinds: tuple[type, ...] = (Random,)
    shared = [vars(random)["_inst"]]
    if numpy := sys.modules.get("numpy.random"):
        kinds += numpy.BitGenerator, numpy.SeedSequence
        bits = numpy.random.__self__._bit_generator
        shared += bits, bits._seed_seq
    found = (each for each in gc.get_objects() if issubclass(type(each), kinds))
    harmless = random.SystemRandom, _Seeds
    return [each for each in found if type(each) not in harmless and each not in shared]


class _Seeder:
    def __init__(self, seed: int) -> None:
        self._seed, self._forks = seed, 0

    def seed_those_loaded(self) -> None:
        for name in filter(sys.modules.get, _SEEDERS):
            self._seed_module(sys.modules[name], name)

    def count_fork(self) -> None:
        self._forks += 1

    def branch(self) -> None:
        """In a forked worker, or all of a pool would draw the same numbers."""
        self._seed, self._forks = Random(f"fork {self._seed} {self._forks}").getrandbits(32), 0
        self.seed_those_loaded()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _SEEDERS or not (spec := PathFinder.find_spec(name, path)):
            return None
        loader: Any = spec.loader
        if load := getattr(loader, "exec_module", None):

            def load_and_seed(module: ModuleType) -> None:
                load(module)
                if module.__name__ == name:  # An archive has one loader for all its modules.
                    self._seed_module(module, name)

            loader.exec_module = load_and_seed
        return spec

    def _seed_module(self, module: ModuleType, name: str) -> None:
        with suppress(AttributeError):  # It is the student's own, and only has the library's name.
            _SEEDERS[name](module, self._seed)
