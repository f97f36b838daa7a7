"""A bot as bytes, for another machine to build: its source travels, and never its build."""

import io
import json
from typing import NamedTuple

from referee.engine.files.errors import RefereeError
from referee.proxy.bot import Bot
from referee.proxy.intake.cache import cached, key_of, look_up
from referee.proxy.intake.tree import Files, plain_path, read_files

_VERSION = 1
_LABEL = "label.json"
_FILES = "files/"


class Parcel(NamedTuple):
    name: str
    spec: str
    digest: str
    notes: tuple[str, ...]
    failure: str | None
    build_output: str
    run: str | None  # Set for a submission's second program.
    files: Files  # None at all for a built-in bot or a command.


def second_program_digest(source_digest: str, run: str) -> str:
    """Also remembers what the digest stands for, so that the program can be packed."""
    digest = key_of(source_digest, run)
    cached("programs", digest, lambda _: {"source": source_digest, "run": run})
    return digest


def pack(bot: Bot) -> bytes:
    import zipfile

    program = look_up("programs", bot.digest)
    run = program.facts["run"] if program else None
    files: Files = {}
    if bot.command.folder and not (bot.trusted or bot.failure):
        source = look_up("sources", program.facts["source"] if program else bot.digest)
        if source is None:
            raise RefereeError(f"the files of '{bot.name}' have gone from the cache; start again")
        files = read_files(source.folder)
    label = (bot.name, bot.spec, bot.digest, bot.notes, bot.failure, bot.build_output, run)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        # Names are kept in the label, since a zip cannot hold every name that a disk can.
        archive.writestr(zipfile.ZipInfo(_LABEL), json.dumps([_VERSION, label, list(files)]))
        for index, data in enumerate(files.values()):
            archive.writestr(zipfile.ZipInfo(f"{_FILES}{index}"), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def open_parcel(data: bytes) -> Parcel:
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        version, *contents = json.loads(archive.read(_LABEL))
        if version != _VERSION:
            raise RefereeError("a bot was sent by another version of Referee; install the same one")
        (name, spec, digest, notes, failure, output, run), paths = contents
        files = {plain_path(path): archive.read(f"{_FILES}{i}") for i, path in enumerate(paths)}
    return Parcel(name, spec, digest, tuple(notes), failure, output, run, files)
