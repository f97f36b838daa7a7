"""A submission's own `bot.yml`."""

from pathlib import Path
from typing import Literal, NamedTuple

from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.files.text import Source, decode_source
from referee.proxy.intake.errors import Refusal
from referee.proxy.intake.unpacking.files import Files, find_path

_FILE_NAMES = ("bot.yml", "bot.yaml", "bot.yml.txt")  # Notepad adds the last suffix unseen.
_MAX_BYTES = 16 * 1024


class Manifest(NamedTuple):
    name: str | None = None
    build: tuple[str, ...] = ()
    run: str | None = None
    connect: Literal["stdio", "tcp"] | None = None
    notes: tuple[str, ...] = ()


def read_manifest(files: Files) -> Manifest:
    path = next(filter(None, (find_path(files, name) for name in _FILE_NAMES)), None)
    if path is None:
        return Manifest()
    if len(files[path]) > _MAX_BYTES:
        raise Refusal(f"{path} is larger than the limit of {_MAX_BYTES // 1024} KiB")
    try:
        return parse_manifest(decode_source(path, files[path]))
    except InputError as error:
        raise Refusal(str(error)) from None


def parse_manifest(source: Source) -> Manifest:
    from referee.engine.files.config_file import check_config, keyword
    from referee.engine.files.yaml_file import load_yaml
    from referee.proxy.intake.config_models import BotFile

    file, known = load_yaml(source, _MAX_BYTES), BotFile.model_fields
    notes = []
    for key in list(file.data) if isinstance(file.data, dict) else ():
        if (word := str(keyword(key))) not in known:  # No reason to refuse a student's bot.
            notes.append(
                f"{source.name}: ignored the key '{excerpt(word)}'; {suggest(word, known)}"
            )
            del file.data[key]
    keys = check_config(file, BotFile, Path()).value
    given = keys.connect if "connect" in keys.model_fields_set else None
    connect = "tcp" if "{port}" in keys.run else given
    name = excerpt(keys.name, 60) or None
    return Manifest(name, keys.build, keys.run or None, connect, tuple(notes[:5]))
