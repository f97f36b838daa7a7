"""The operator's own game as bots get it: its modules and its public data, and nothing else."""

import shutil
from functools import lru_cache
from pathlib import Path

from referee.engine.game import GameSpec
from referee.engine.game_files import game_files, private_places
from referee.engine.registry import entry_point_of, make_game
from referee.proxy.intake.cache import key_of
from referee.proxy.intake.rules.entries import shown_entry

_INSTALLED_MAIN = "referee_installed_game.py"


def copied_game(spec: GameSpec) -> Path:
    """The main file, at the top of the copy's folder."""
    main = Path(spec.plugin).name if spec.plugin else _INSTALLED_MAIN

    def make(folder: Path) -> None:
        for file in game_files(spec):
            if not file.private:
                (folder / file.name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file.path, folder / file.name)
        for name, is_folder in private_places(spec).items():  # Empty, so that each can be declared.
            (folder / name if is_folder else (folder / name).parent).mkdir(0o755, True, True)
            (folder / name).touch()
        if point := entry_point_of(spec):  # Loaded like a file, its modules clash with no bot's.
            lines = f"from {point.module} import {point.attr} as Installed"
            (folder / main).write_text(f"{lines}\n\n\nclass Game(Installed):\n    pass\n")

    return shown_entry("games", _key(spec, make_game(spec)), make).folder / main


@lru_cache(maxsize=64)
def _key(spec: GameSpec, loaded: object) -> str:
    """Kept while the `loaded` game is in use. A bot sees it, so no private byte goes into it."""
    public = [(file, file.path.stat()) for file in game_files(spec) if not file.private]
    stamps = [(file, status.st_size, status.st_ctime_ns) for file, status in public]
    return key_of(spec.plugin or spec.name, stamps, private_places(spec))
