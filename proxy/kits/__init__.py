"""Starter bots. `templates/LANGUAGE/DIALECT/` holds the one source file of each.

`templates/python/function/` holds the function bot, which plays any game.
"""

from pathlib import Path
from string import Template

from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.game import Game
from referee.proxy.protocol.dialects import dialect_for
from referee.proxy.shell import shell_line

LANGUAGES = ("python", "java", "javascript", "c")

_TEMPLATES = Path(__file__).with_name("templates")
_OTHER_NAMES = {"py": "python", "python3": "python", "js": "javascript", "node": "javascript"}


def write_kit(
    language: str, folder: Path, game: Game, game_name: str, as_function: bool = False
) -> list[Path]:
    """Returns the files, the source first. `game_name` is what to type for the game."""
    language = _OTHER_NAMES.get(language.lower(), language.lower())
    if language not in LANGUAGES:
        raise InputError(
            f"no starter kit for '{excerpt(language)}'; {suggest(language, LANGUAGES)}"
        )
    if as_function and language != "python":
        raise InputError(
            f"only a Python bot can be a function; leave --function out for {language}"
        )
    if not (kit := _TEMPLATES / language / ("function" if as_function else game.dialect)).is_dir():
        raise InputError(f"no starter kit speaks the protocol of '{excerpt(game_name)}'")
    source = next(kit.glob("[Bb]ot.*"))
    function = dialect_for(game).kit_function
    camel_case = function[0] + function.title().replace("_", "")[1:]
    pages = ["function.md"] if as_function else ["README.md", f"{game.dialect}.md"]
    readme = Template("".join(map(_read, pages))).substitute(
        game=shell_line(game_name),
        source=source.name,
        function=camel_case if language.startswith("java") else function,
        play=play_command(Path(), game, game_name),
    )
    manifest = {} if as_function else {"bot.yml": _read("bot.yml")}
    texts = {source.name: _read(source), **manifest, "README.md": readme}
    try:
        if taken := [name for name in texts if (folder / name).exists()]:
            message = f"it already has {', '.join(taken)}; choose a new folder"
            raise InputError(message, str(folder))
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            (folder / name).write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write to this folder: {error.strerror}", str(folder)) from None
    return [folder / name for name in texts]


def play_command(folder: Path, game: Game, game_name: str) -> str:
    rivals = ["builtin:random"] * (min(game.seats) - 1)
    return shell_line("referee", "play", game_name, folder.as_posix(), *rivals)


def _read(name: str | Path) -> str:
    return (_TEMPLATES / name).read_text(encoding="utf-8")
