"""What a game needs on Gradescope beside its own file: its libraries, or its installation."""

import re
from importlib.metadata import Distribution, distribution, packages_distributions
from importlib.util import find_spec
from typing import NamedTuple

from referee.engine.game import Game
from referee.engine.game_files import game_files, rules_library
from referee.engine.installed import ENTRY_POINT_GROUP
from referee.engine.plugin.imports import is_always_there
from referee.engine.registry import entry_point_of, plugin_at


class Libraries(NamedTuple):
    pinned: list[str]  # Lines for `requirements.txt`.
    unknown: list[str]  # Modules that came from no index. A stranger's may have their name there.


def libraries_of(game: Game) -> Libraries:
    if point := entry_point_of(game.spec):
        wanted = (point.dist and point.dist.requires) or []
        return Libraries([line for line in wanted if _is_needed(line)], [])
    if not game.spec.plugin:
        return Libraries(list(filter(None, [rules_library(game.spec)])), [])
    imported = plugin_at(game.spec.plugin).modules.libraries
    names = sorted(name for name in imported if not is_always_there(name) and find_spec(name))
    found, providers = Libraries([], []), packages_distributions() if names else {}
    for name in names:
        sources = list(map(distribution, providers.get(name, ())))
        if sources and all(map(_is_from_an_index, sources)):
            found.pinned.extend(
                f"{each.name}=={each.version.partition('+')[0]}" for each in sources
            )
        else:
            found.unknown.append(name)
    return found


def installed_copy(game: Game) -> dict[str, bytes]:
    """The files that install an installed game again, in a folder that is on the path."""
    if not (point := entry_point_of(game.spec)):
        return {}
    name = f"referee_game_{point.name.encode().hex()}"
    record = {
        "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n",
        "entry_points.txt": f"[{ENTRY_POINT_GROUP}]\n{point.name} = {point.value}\n",
    }
    files = {file.name: file.path.read_bytes() for file in game_files(game.spec)}
    return files | {f"{name}-1.dist-info/{file}": text.encode() for file, text in record.items()}


def _is_from_an_index(source: Distribution) -> bool:
    return source.read_text("direct_url.json") is None


def _is_needed(requirement: str) -> bool:
    """Referee travels in the zip."""
    return "extra ==" not in requirement and not re.match(r"(?i)referee(?![\w.-])", requirement)
