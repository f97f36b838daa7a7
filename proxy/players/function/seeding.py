"""Has the generators of libraries follow the bot's seed, whenever the libraries are imported."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from random import Random
from types import ModuleType
from typing import Any


def _seed_numpy(module: Any, seed: int) -> None:
    module.seed(seed)
    # From here `default_rng()` takes a seed if it is given none. Forked workers must not all agree.
    source, fresh = module.bit_generator, module.bit_generator.randbits
    source.randbits = Random(f"numpy {seed}").getrandbits
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: setattr(source, "randbits", fresh))


def _seed_torch(module: Any, seed: int) -> None:
    module.default_generator.manual_seed(seed)


_SEEDERS: dict[str, Callable[[Any, int], None]] = {
    "numpy.random": _seed_numpy,
    "torch": _seed_torch,
}


def seed_libraries(seed: int) -> None:
    sys.meta_path.insert(0, _SeedOnImport(seed))
    for name in _SEEDERS.keys() & sys.modules.keys():
        _seed(sys.modules[name], seed)


def _seed(module: ModuleType, seed: int) -> None:
    with suppress(AttributeError):  # It is the student's own, and only has the library's name.
        _SEEDERS[module.__name__](module, seed)


class _SeedOnImport:
    def __init__(self, seed: int) -> None:
        self._seed = seed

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
                    _seed(module, self._seed)

            loader.exec_module = load_and_seed
        return spec
