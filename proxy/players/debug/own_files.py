"""Finds the student's own files behind the copy that the cache holds."""

import os
from pathlib import Path

from referee.engine.files.text import decode, plain_lines
from referee.proxy.bot import Bot, Command

_MOST_WRAPPERS = 4  # Folders around a submission's files.


def own_folder(bot: Bot) -> Path | None:
    """As the user typed it. None for an archive or a command."""
    copy, typed = bot.command.folder, Path(os.path.expanduser(bot.spec))
    if not copy or not os.path.exists(typed):
        return None
    if not typed.is_dir():
        return typed.parent if (copy / typed.name).exists() else None
    files, folders = _files(copy), [typed]
    for depth in range(_MOST_WRAPPERS + 1):
        if depth:
            folders = sorted(filter(Path.is_dir, typed.glob("/".join(["[!.]*"] * depth))))
        for folder in folders:
            if any(os.path.isfile(folder / path) for path in files):
                return folder
    return None


def can_run_in_own_folder(bot: Bot) -> bool:
    """Not if it needs a file that only our copy has: a build's product, or an instructor's."""
    copy, own = bot.command.folder, bot.debugging.own_folder
    if not (copy and own):
        return False
    return all(
        os.path.isfile(own / path) and _is_same(copy / path, own / path) for path in _files(copy)
    )


def in_own_folder(bot: Bot) -> Command:
    command, own = bot.command, bot.debugging.own_folder
    if not (command.folder and own and can_run_in_own_folder(bot)):
        return command
    copy, folder = str(command.folder), own.resolve()
    return command._replace(
        argv=tuple(word.replace(copy, str(folder)) for word in command.argv),
        folder=folder,
        env=tuple((name, value.replace(copy, str(folder))) for name, value in command.env),
    )


def _files(folder: Path) -> list[Path]:
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return [path for path in paths if "__pycache__" not in path.parts]


def _is_same(copy: Path, own: Path) -> bool:
    """Tidying may have changed a text's encoding and its line ends."""
    both = {copy.read_bytes(), own.read_bytes()}
    return (
        len(both) == 1
        or len({plain_lines(decode(each).unicode_markup or "") for each in both}) == 1
    )
