"""The installed packages that a game imports, for bots whose own Python lacks them."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from referee.engine.game import GameSpec
from referee.engine.game_files import rules_library
from referee.engine.plugin.imports import is_always_there, is_library_path
from referee.engine.registry import entry_point_of, plugin_at
from referee.proxy.intake.cache import key_of
from referee.proxy.intake.rules.entries import shown_entry

_DECODER = "bs4"  # With which we read a game's files.


def linked_packages(spec: GameSpec) -> list[Path]:
    """A folder for `sys.path`, and then all that it links to."""
    point = entry_point_of(spec)
    modules = sorted(plugin_at(spec.plugin).modules.libraries) if spec.plugin else []
    modules = [_DECODER, *(name for name in modules if not is_always_there(name))]
    required = _names(point.dist.requires) if point and point.dist else []
    # OpenSpiel's games are all in one file. Its distribution is large, and has solvers.
    openspiel = rules_library(spec) and find_spec("pyspiel")

    def link(folder: Path) -> dict[str, str]:
        paths = _tops(modules, required) + ([Path(openspiel.origin or "")] if openspiel else [])
        # Every game has these small ones, and each link costs a mount at every start.
        copied, linked = _tops([_DECODER], ()), []
        for path in {path.name: path for path in paths}.values():
            if path in copied or os.name == "nt":
                (shutil.copytree if path.is_dir() else shutil.copy2)(path, folder / path.name)
            else:
                (folder / path.name).symlink_to(path.resolve())
                linked.append(str(path.resolve()))
        return {"paths": json.dumps(linked)}

    folders = filter(os.path.isdir, filter(is_library_path, sys.path))
    sites = [(folder, os.stat(folder).st_mtime_ns) for folder in folders]
    entry = shown_entry("links", key_of(modules, required, bool(openspiel), sites), link)
    return [entry.folder, *map(Path, json.loads(entry.facts["paths"]))]


def _tops(modules: Iterable[str], required: Iterable[str]) -> list[Path]:
    """The top-level files and folders of these distributions, and of all that they require."""
    from importlib.metadata import PackageNotFoundError, distribution, packages_distributions

    homes = packages_distributions()
    waiting = [*required, *(name for module in modules for name in homes.get(module, ()))]
    done, tops = {"referee"}, set[Path]()
    while waiting:
        if (name := waiting.pop().lower()) in done:
            continue
        done.add(name)
        with suppress(PackageNotFoundError):
            found = distribution(name)
            waiting += _names(found.requires)
            names = {file.parts[0] for file in found.files or ()} - {"..", "__pycache__"}
            tops |= {Path(str(found.locate_file(top))) for top in names}
    return sorted(path for path in tops if path.exists())


def _names(requirements: Iterable[str] | None) -> list[str]:
    needed = (line for line in requirements or () if "extra" not in line.partition(";")[2])
    names = (re.split(r"[^\w.-]", line, maxsplit=1)[0] for line in needed)
    return [name for name in names if name.lower() != "referee"]
