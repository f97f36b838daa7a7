"""Undoes what packing, Windows and editors do to good work."""

import posixpath
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NamedTuple

from referee.engine.files.errors import excerpt
from referee.engine.files.text import decode, plain_lines
from referee.proxy.intake.errors import Refusal
from referee.proxy.intake.names import HEADER_SUFFIXES, is_archive, is_document, listing, suffix_of
from referee.proxy.intake.unpacking.files import Files, digest_files, folders_of
from referee.proxy.intake.unpacking.top_folder import is_part_of_the_project

_MAX_NESTED_ARCHIVES = 3
_TEXT_NAMES = ("run", "build", "tester", "makefile", "gnumakefile", "bot.yml", "bot.yaml")
_TEXT_SUFFIXES = (".sh", ".bash", *HEADER_SUFFIXES)
# C compilers, shells and make take Windows-1252 as it is. The other toolchains want UTF-8.
_TAKES_ANY_BYTES = re.compile(r"(?i)\.(c|cc|cpp|cxx|h|hh|hpp|sh|bash)$|(^|/)(gnu)?makefile$")
_DECLARED_ENCODING = re.compile(rb"(.*\n)?#.{0,80}coding[:=] *(?!utf-?8)\w", re.IGNORECASE)

_Stays = Callable[[str, Files, Files], bool]  # A top folder, its files and those beside it.


class Tidied(NamedTuple):
    files: Files
    digest: str  # Of the source as text, so the same in whichever encoding it was saved.
    former_digest: str = ""  # As version 1.0 had it, if that took off a folder which we keep.


def tidy(
    files: Files,
    suffixes: Collection[str],
    max_size: int,
    notes: list[str],
    known: Collection[str] = (),
) -> Tidied:
    """`suffixes` are those of source files, and `known` the folders that the course gives out.

    What was changed is added to `notes`.
    """
    kept: list[str] = []

    def stays(top: str, inner: Files, documents: Files) -> bool:
        if is_kept := top in known or is_part_of_the_project(top, inner, documents, suffixes):
            kept.append(top)
        return is_kept

    tidied = _tidy(files, suffixes, max_size, notes, stays)
    if kept:
        with suppress(Refusal):
            former = _tidy(files, suffixes, max_size, [], lambda *folder: False)
            return tidied._replace(former_digest=former.digest)
    return tidied


def _tidy(
    files: Files, suffixes: Collection[str], max_size: int, notes: list[str], stays: _Stays
) -> Tidied:
    for opened in range(_MAX_NESTED_ARCHIVES + 1):
        files = _without_top_folders(files, stays, notes)
        if not (name := _only_archive(files)):
            break
        if opened == _MAX_NESTED_ARCHIVES:
            raise Refusal(f"archives are nested more than {_MAX_NESTED_ARCHIVES} deep")
        from referee.proxy.intake.unpacking.archives import read_archive

        if opened or len(files) > 1:
            notes.append(f"unpacked {excerpt(name)}")
        inner = read_archive(name, files[name], notes, max_size)
        files = _beside(inner, {path: data for path, data in files.items() if path != name})
    if not files:
        raise Refusal("the submission is empty")
    return with_plain_text(_without_added_txt(files, suffixes, notes), suffixes, notes)


def _without_added_txt(files: Files, suffixes: Collection[str], notes: list[str]) -> Files:
    """Notepad saves `bot.py` as `bot.py.txt`. Beside real source, such a file is a spare copy."""
    if any(suffix_of(path) in suffixes for path in files):
        return files
    folders = folders_of(files)
    meant = {
        path: path[:-4]
        for path in files
        if suffix_of(path) == ".txt" and suffix_of(path[:-4]) in suffixes
        if path[:-4] not in folders
    }
    if meant:
        notes.append(f"took the .txt off {listing(meant)}")
    return {meant.get(path, path): data for path, data in files.items()}


def _only_archive(files: Files) -> str | None:
    """The archive that holds the work, when there is nothing else but documents."""
    work = [path for path in files if not is_document(posixpath.basename(path))]
    if len(work) != 1:
        return None
    name, data = work[0], files[work[0]]
    if suffix_of(name) == ".jar":
        from referee.proxy.intake.unpacking.archives import main_class

        return None if main_class(data) else name
    return name if is_archive(name) or data.startswith((b"PK\x03\x04", b"\x1f\x8b")) else None


def _without_top_folders(files: Files, stays: _Stays, notes: list[str]) -> Files:
    removed = ""
    while True:
        documents = {p: data for p, data in files.items() if "/" not in p and is_document(p)}
        tops = {path.partition("/")[0] for path in files if path not in documents}
        top = tops.pop() if len(tops) == 1 else None
        if top is None or top in files or top.lower() in ("test", "tests"):
            break
        inner = {p.partition("/")[2]: data for p, data in files.items() if p not in documents}
        is_package = "__init__.py" in inner and "__main__.py" in inner  # It needs its name.
        if is_package or stays(top, inner, documents):
            break
        files, removed = _beside(inner, documents), f"{removed}{top}/"
    if removed:
        notes.append(f"took the files from inside {excerpt(removed)}")
    return files


def _beside(files: Files, documents: Files) -> Files:
    folders = folders_of(files)
    loose = {posixpath.basename(path): data for path, data in documents.items()}
    return {name: data for name, data in loose.items() if name not in folders} | files


def with_plain_text(files: Files, suffixes: Collection[str], notes: list[str]) -> Tidied:
    in_utf8, usable = dict(files), dict(files)
    for path, data in files.items():
        if _is_text(path, data, suffixes):
            in_utf8[path], usable[path] = _plain_text(path, data)
    changed = {path for path in files if usable[path] != files[path]}
    if converted := {path for path in changed if usable[path] == in_utf8[path]}:
        notes.append(f"converted to UTF-8 with Unix line ends: {listing(converted)}")
    if changed - converted:
        notes.append(f"converted to Unix line ends: {listing(changed - converted)}")
    return Tidied(usable, digest_files(in_utf8))


def _is_text(path: str, data: bytes, suffixes: Collection[str]) -> bool:
    """Scripts and source only: a bot's data files stay exactly as they are."""
    return not data.startswith((b"PK\x03\x04", b"\x7fELF")) and (
        posixpath.basename(path).lower() in _TEXT_NAMES
        or suffix_of(path) in (*suffixes, *_TEXT_SUFFIXES)
        or (decode(data[:6]).unicode_markup or "").startswith("#!")
    )


def _plain_text(path: str, data: bytes) -> tuple[bytes, bytes]:
    """The file in UTF-8, and as its toolchain gets it: re-encoded only if that needs it."""
    if _DECLARED_ENCODING.match(data[:400]):
        return (data.replace(b"\r\n", b"\n"),) * 2
    read = decode(data)
    text = read.unicode_markup or ""
    is_unicode = "utf" in str(read.original_encoding)
    if text and not is_unicode:  # Stored digests take any other code page for Windows-1252.
        text = data.decode("cp1252", "replace")
    text = plain_lines(text)
    if "\0" in text:  # Not text after all.
        return data, data
    if is_unicode or not text or not _TAKES_ANY_BYTES.search(path):
        return (text.encode(),) * 2
    return text.encode(), plain_lines(data.decode("latin-1")).encode("latin-1")
