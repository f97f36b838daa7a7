"""Games that other packages have installed, through entry points."""

import sys
from importlib.metadata import Distribution, EntryPoint, entry_points
from pathlib import Path

ENTRY_POINT_GROUP = "referee.games"

_CODE = (".py", ".so", ".pyd")


def installed_games() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=ENTRY_POINT_GROUP)}


def top_package(point: EntryPoint) -> str:
    return point.module.partition(".")[0]


def import_root(point: EntryPoint) -> Path:
    """The folder that the game was imported from."""
    top = sys.modules[top_package(point)]
    return Path(next(iter(getattr(top, "__path__", [top.__file__]))) or "").parent


def installed_files(point: EntryPoint) -> list[Path]:
    """Those of the game's distribution. An editable one lists none, so its package is searched."""
    top, root = sys.modules[top_package(point)], import_root(point)
    found = {Path(top.__file__)} if top.__file__ else set()
    for folder in getattr(top, "__path__", ()):
        found |= {path for path in Path(folder).rglob("*") if path.suffix in _CODE}
    found |= set(_listed(point.dist)) if point.dist else set()
    return sorted(path for path in found if path.is_file() and path.is_relative_to(root))


def _listed(distribution: Distribution) -> list[Path]:
    return [
        Path(str(distribution.locate_file(file)))
        for file in distribution.files or ()
        if file.suffix not in (".pyc", ".pth")
        and not file.parts[0].endswith(("..", ".dist-info", ".egg-info"))
    ]
