"""A submission's own `bot.yml`."""

import json
import re
from pathlib import Path
from typing import Literal, NamedTuple

from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.files.text import Source, decode_source
from referee.proxy.intake.errors import Refusal, UnclearEntryPoint
from referee.proxy.intake.names import listing
from referee.proxy.intake.unpacking.files import Files, find_path
from referee.proxy.intake.unpacking.submission import Override

_FILE_NAMES = ("bot.yml", "bot.yaml", "bot.yml.txt")  # Notepad adds the last suffix unseen.
_MAX_BYTES = 16 * 1024
_SOURCE_FILE = re.compile(
    r"(?<!\S)[\w.][\w./\\-]*\.(?:py|[cm]?js|rb|rkt|java|c|cc|cpp|rs|go|sh)(?!\S)"
)


class Manifest(NamedTuple):
    name: str | None = None
    build: tuple[str, ...] = ()
    run: str | None = None
    connect: Literal["stdio", "tcp"] | None = None
    notes: tuple[str, ...] = ()
    call: str | None = None


def read_manifest(files: Files) -> Manifest:
    path = next(filter(None, (find_path(files, name) for name in _FILE_NAMES)), None)
    if path is None:
        return Manifest()
    if len(files[path]) > _MAX_BYTES:
        raise Refusal(f"{path} is larger than the limit of {_MAX_BYTES // 1024} KiB")
    try:
        return _manifest(decode_source(path, files[path]))
    except InputError as error:
        raise Refusal(str(error)) from None


def _manifest(source: Source) -> Manifest:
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
    return Manifest(
        name, keys.build, keys.run or None, connect, tuple(notes[:5]), keys.call or None
    )


def with_override(files: Files, override: Override) -> Files:
    """The instructor's override is written into bot.yml, and so travels with the files."""
    try:
        own = read_manifest(files)
    except Refusal:  # A broken file is one of the things that an override mends.
        own = Manifest()
    if find_path(files, override.run):
        override = override._replace(run=f'"{override.run}"')  # Its name may have spaces.
    elif not (override.build or re.search(r"\bcd ", override.run)):
        override = override._replace(
            run=_SOURCE_FILE.sub(lambda m: _meant(m[0], files), override.run)
        )
    keys = {"build": own.build, "run": own.run, "connect": own.connect}
    keys["call"] = None if override.run else own.call
    keys |= {key: value for key, value in override._asdict().items() if value}
    text = json.dumps({key: value for key, value in keys.items() if value}, ensure_ascii=False)
    try:
        _manifest(Source("the override", text))
    except InputError as error:
        raise unusable(error.message) from None
    return files | {"bot.yml": text.encode()}


def unusable(problem: str) -> UnclearEntryPoint:
    return UnclearEntryPoint(f"the override cannot be used: {problem}")


def _meant(word: str, files: Files) -> str:
    """The instructor sees the download, which may have folders that tidying has removed."""
    parts = re.split(r"[/\\]", word)
    for start in range(len(parts)):
        if find_path(files, path := "/".join(parts[start:])):
            return path
    raise unusable(f"there is no '{excerpt(word)}' among {listing(files)}")
