"""The driver as a warm process: it imports ahead of time, and each match runs in a fork of it."""

import os
import random
import sys
from importlib import import_module
from importlib.util import find_spec

import referee.proxy
from referee.engine.lookahead.shared import read_shared
from referee.proxy import procfs


def warm_up(import_root: str, game_libraries: str, game_file: str, *modules: str) -> list[str]:
    """Returns only in a fork, inside a bot's sandbox, and gives that bot's command."""
    if game_libraries:
        sys.path.append(game_libraries)  # Where loading the game would put it.
    state = random.getstate()
    for name in modules:
        if find_spec(name.partition(".")[0]):
            import_module(name)
    if game_file:
        read_shared(game_file).game()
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
    return serve(needed)
