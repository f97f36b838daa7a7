"""A submission's own `bot.yml`."""

import shlex
from typing import Literal, NamedTuple

from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.files.text import decode_source
from referee.proxy.intake.errors import Refusal
from referee.proxy.intake.fields import Fields, read_fields
from referee.proxy.intake.tree import Files, find_path

_FILE_NAMES = ("bot.yml", "bot.yaml", "bot.yml.txt")  # Notepad adds the last suffix unseen.
_KEYS = ("version", "name", "build", "run", "connect")
_MAX_BYTES = 16 * 1024


class Manifest(NamedTuple):
    name: str | None = None
    build: tuple[str, ...] = ()
    run: str | None = None
    connect: Literal["stdio", "tcp"] = "stdio"
    notes: tuple[str, ...] = ()


def read_manifest(files: Files) -> Manifest:
    path = next(filter(None, (find_path(files, name) for name in _FILE_NAMES)), None)
    if path is None:
        return Manifest()
    if len(files[path]) > _MAX_BYTES:
        raise Refusal(f"{path} is larger than the limit of {_MAX_BYTES // 1024} KiB")
    try:
        return _manifest(read_fields(decode_source(path, files[path]), _MAX_BYTES), path)
    except InputError as error:
        raise Refusal(str(error)) from None


def _manifest(fields: Fields, path: str) -> Manifest:
    fields.check_version()
    connect = (fields.text("connect") or "stdio").lower()
    if connect not in ("stdio", "tcp"):
        raise fields.error("connect", f"'connect' is stdio or tcp, not '{excerpt(connect)}'")
    if isinstance(fields.value("run"), list):
        run = shlex.join(fields.texts("run"))
    else:
        run = "".join(fields.commands("run"))
    notes = tuple(
        f"{path}: ignored the key '{excerpt(key)}'; {suggest(key, _KEYS)}"
        for key in fields.unknown(_KEYS)[:5]
    )
    name = fields.text("name")
    return Manifest(
        name and excerpt(name, 60),
        fields.commands("build"),
        run or None,
        "tcp" if connect == "tcp" or "{port}" in run else "stdio",
        notes,
    )
