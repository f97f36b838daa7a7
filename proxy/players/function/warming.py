"""The driver as a warm process: it imports ahead of time, and each match runs in a fork of it."""

import os
import random
import sys
from importlib import import_module
from importlib.util import find_spec

import referee.proxy
from referee.engine.lookahead.shared import read_shared
from referee.proxy import procfs
from referee.proxy.players.function.seeding import own_generators
from referee.proxy.players.function.terms import LOADING_FOLDER, VET


def warm_up(import_root: str, game_libraries: str, game_file: str, *modules: str) -> list[str]:
    """Returns only in a fork, inside a bot's sandbox, and gives that bot's command.

    Among `modules`, those after `VET` are the ones that had to be vetted.
    """
    if game_libraries:
        sys.path.append(game_libraries)  # Where loading the game would put it.
    state, cut = random.getstate(), modules.index(VET)
    for name in modules[:cut]:
        if find_spec(name.partition(".")[0]):
            import_module(name)
    if game_file:
        read_shared(game_file).game()
    generators = _import_vetted(modules[cut + 1 :])
    if random.getstate() != state:
        sys.exit("a library draws from `random` as it loads, and so would change a match")
    needed = procfs.own_memory()
    if "numpy" in sys.modules:
        import_module("numpy.random")  # NumPy puts it off until its first use.
    if tempfile := sys.modules.get("tempfile"):
        vars(tempfile)["tempdir"] = None
    # The bots' copy of `referee` has no sandbox in it.
    referee.proxy.__path__.append(os.path.join(import_root, "referee", "proxy"))
    from referee.proxy.sandbox.supervisor.warm.server import serve

    referee.proxy.__path__.pop()
    argv = serve(needed)
    for generator in generators:
        generator.seed()
    return argv


def _import_vetted(modules: tuple[str, ...]) -> list[random.Random]:
    """Gives the generators that they made. Vetting showed that those had no seed."""
    if not modules:
        return []
    os.chdir(LOADING_FOLDER)
    before = own_generators()
    for name in modules:
        import_module(name)
    return [each for each in own_generators() if each not in before and type(each) is random.Random]
