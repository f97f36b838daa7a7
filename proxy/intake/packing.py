"""A bot as bytes, for another machine to build: its source travels, and never its build."""

import io
import json
from typing import NamedTuple

from referee.engine.files.errors import RefereeError
from referee.proxy.bot import Bot
from referee.proxy.intake.cache import cached, key_of, look_up
from referee.proxy.intake.unpacking.files import Files, digest_files, plain_path, read_files

_VERSION = 1
_LABEL = "label.json"
_FILES = "files/"


class PackedBot(NamedTuple):
    name: str
    spec: str
    digest: str
    notes: tuple[str, ...]
    failure: str | None
    build_output: str
    run: str | None  # Set for a submission's second program.
    files: Files  # None at all for a built-in bot or a command.


def remember_source(bot: Bot, files: Files, run: str | None) -> None:
    """So that `pack` can find what the bot was built from."""
    facts = {"source": digest_files(files), "run": run or ""}
    cached("programs", key_of(bot.digest, bot.command.folder), lambda _: facts)


def pack(bot: Bot) -> bytes:
    import zipfile

    files: Files = {}
    run = None
    if bot.command.folder and not (bot.trusted or bot.failure):
        program = look_up("programs", key_of(bot.digest, bot.command.folder))
        if not (program and (source := look_up("sources", program.facts["source"]))):
            raise RefereeError(f"the files of '{bot.name}' have gone from the cache; start again")
        files, run = read_files(source.folder), program.facts["run"] or None
    label = (bot.name, bot.spec, bot.digest, bot.notes, bot.failure, bot.build_output, run)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        # Names are kept in the label, since a zip cannot hold every name that a disk can.
        archive.writestr(zipfile.ZipInfo(_LABEL), json.dumps([_VERSION, label, list(files)]))
        for index, data in enumerate(files.values()):
            archive.writestr(zipfile.ZipInfo(f"{_FILES}{index}"), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def read_packed(data: bytes) -> PackedBot:
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        version, *contents = json.loads(archive.read(_LABEL))
        if version != _VERSION:
            raise RefereeError("a bot was sent by another version of Referee; install the same one")
        (name, spec, digest, notes, failure, output, run), paths = contents
        files = {plain_path(path): archive.read(f"{_FILES}{i}") for i, path in enumerate(paths)}
    return PackedBot(name, spec, digest, tuple(notes), failure, output, run, files)
