"""The game that `referee new game` writes. `template/` holds its files."""

import re
from pathlib import Path

from referee.engine.files.errors import InputError
from referee.engine.files.text import read_shipped
from referee.engine.files.writing import write_folder
from referee.engine.registry import MAIN

_TEMPLATE = Path(__file__).with_name("template")
_NAME = "my-game"  # As the template has it.


def write_starter_game(folder: Path) -> None:
    """The game is named after its folder."""
    name = "-".join(re.findall(r"[^\W_]+", folder.resolve().name.lower())) or _NAME
    files = {
        file: read_shipped(_TEMPLATE / file).text.replace(_NAME, name).encode()
        for file in (MAIN, "README.md")
    }
    if taken := [file for file in files if (folder / file).exists()]:
        raise InputError(f"it already has {', '.join(taken)}; choose a new folder", str(folder))
    write_folder(files.items(), folder)
