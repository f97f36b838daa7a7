"""What a student handed in, unpacked and tidied, but not yet built."""

import hashlib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from referee.engine.files.errors import InputError
from referee.proxy.intake.cache import cache_root, cached, key_of, place_of, remove
from referee.proxy.intake.errors import HostFailure, Refusal, Unreadable
from referee.proxy.intake.names import is_junk
from referee.proxy.intake.unpacking.files import (
    FileCollector,
    Files,
    TooLarge,
    digest_files,
    read_files,
    write_files,
)
from referee.proxy.intake.unpacking.tidy import tidy

Handed = Path | Mapping[str, Path]  # A folder, archive or file; or loose files by their own names.


class Override(NamedTuple):
    """The instructor's word on one submission. Each key that is given replaces that of bot.yml."""

    run: str = ""  # A command, or just the entry point's path.
    build: str = ""
    connect: str = ""


class Submission(NamedTuple):
    name: str
    spec: str
    digest: str  # Equal for equal work, however it was packed.
    folder: Path | None  # The tidied files, without links. It is shared: do not write to it.
    notes: tuple[str, ...] = ()
    failure: str | None = None  # Why there is no folder.
    override: Override = Override()
    former_digest: str = ""  # As version 1.0 had it, where that differs.
    takes_overlay: bool = True  # A reference bot does not.

    def find(self, name: str) -> Path | None:
        """The file or folder at this relative path, in any letter case."""
        found = self.folder
        for part in Path(name).parts:
            entries = sorted(found.iterdir()) if found and found.is_dir() else []
            alike = [entry for entry in entries if entry.name.lower() == part.lower()]
            found = min(alike, key=lambda entry: entry.name != part, default=None)
        return found


def receive(
    handed: Handed,
    name: str,
    spec: str,
    suffixes: Collection[str],
    max_size: int,
    known_folders: Collection[str],
) -> Submission:
    collector = FileCollector(max_size)
    notes: list[str] = []
    try:
        _read(handed, collector)
        tidied = tidy(collector.finish(notes), suffixes, max_size, notes, known_folders)
    except Refusal as refusal:
        read = [hashlib.sha256(data).digest() for data in collector.files.values()]
        digest = key_of(refusal.reason, read)
        cure = (
            ", which the instructor sets with `max-size`" if isinstance(refusal, TooLarge) else ""
        )
        return Submission(name, spec, digest, None, tuple(notes), refusal.reason + cure)
    files, digest, former = tidied
    return Submission(name, spec, digest, keep(files), tuple(notes), former_digest=former)


def keep(files: Files) -> Path:
    """The folder in the cache that holds these files."""
    return cached("sources", digest_files(files), lambda folder: write_files(files, folder)).folder


def kept_files(folder: Path) -> Files:
    """The inverse of `keep`. The entry is named for its content, and so every byte is checked."""
    files = read_files(folder)
    if place_of("sources", digest_files(files)).name != folder.parent.name:
        remove(folder)
        raise HostFailure(
            f"its files in the cache ({cache_root()}) were removed or changed; run this again, "
            "and keep clean-up jobs away from the cache while it runs"
        )
    return files


def _read(handed: Handed, collector: FileCollector) -> None:
    try:
        if not isinstance(handed, Path):
            for name, path in handed.items():
                if not is_junk(name):
                    collector.add_file(name, path)
        elif handed.is_dir():
            collector.add_folder(handed, skip=cache_root())
        elif handed.exists():
            collector.add_file(handed.name, handed)
        else:
            raise InputError("there is no such file or folder", str(handed))
    except OSError as error:  # Our copy of it is at fault, not the student's work.
        raise Unreadable(f"cannot read this: {error.strerror}", str(error.filename)) from None
