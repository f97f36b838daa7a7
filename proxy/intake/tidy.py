"""Undoes what packing, Windows and editors do to good work."""

import posixpath
import re
from collections.abc import Collection

from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.text import decode_source
from referee.proxy.intake.errors import Refusal
from referee.proxy.intake.names import is_archive, is_document, listing
from referee.proxy.intake.tree import Files, folders_of

_MAX_NESTED_ARCHIVES = 3
_TEXT_NAMES = ("run", "build", "tester", "makefile", "gnumakefile", "bot.yml", "bot.yaml")
_TEXT_SUFFIXES = (".sh", ".bash", ".h", ".hh", ".hpp")
_SCRIPT_STARTS = tuple(
    (mark + "#!").encode(encoding)
    for mark in ("", "\ufeff")
    for encoding in ("utf-8", "utf-16-le", "utf-16-be")
)
_DECLARED_ENCODING = re.compile(rb"(.*\n)?#.{0,80}coding[:=] *(?!utf-?8)\w", re.IGNORECASE)


def suffix_of(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def stem_of(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def tidy(files: Files, suffixes: Collection[str], notes: list[str]) -> Files:
    """`suffixes` are those of source files. What was changed is added to `notes`."""
    for opened in range(_MAX_NESTED_ARCHIVES + 1):
        files = _without_top_folders(files, notes)
        if not (name := _only_archive(files)):
            break
        if opened == _MAX_NESTED_ARCHIVES:
            raise Refusal(f"archives are nested more than {_MAX_NESTED_ARCHIVES} deep")
        from referee.proxy.intake.archives import read_archive

        if opened or len(files) > 1:
            notes.append(f"unpacked {excerpt(name)}")
        inner = read_archive(name, files[name], notes)
        files = _beside(inner, {path: data for path, data in files.items() if path != name})
    if not files:
        raise Refusal("the submission is empty")
    files = _without_added_txt(files, suffixes, notes)
    changed = {
        path: clean
        for path, data in files.items()
        if _is_text(path, data, suffixes) and (clean := _clean_text(data)) != data
    }
    if changed:
        notes.append(f"converted to UTF-8 with Unix line ends: {listing(changed)}")
    return files | changed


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
        from referee.proxy.intake.archives import main_class

        return None if main_class(data) else name
    return name if is_archive(name) or data.startswith((b"PK\x03\x04", b"\x1f\x8b")) else None


def _without_top_folders(files: Files, notes: list[str]) -> Files:
    removed = ""
    while True:
        documents = {p: data for p, data in files.items() if "/" not in p and is_document(p)}
        tops = {path.partition("/")[0] for path in files if path not in documents}
        top = tops.pop() if len(tops) == 1 else None
        if top is None or top in files or top.lower() in ("test", "tests"):
            break
        inner = {p.partition("/")[2]: data for p, data in files.items() if p not in documents}
        if "__init__.py" in inner and "__main__.py" in inner:  # A package needs its name.
            break
        files, removed = _beside(inner, documents), f"{removed}{top}/"
    if removed:
        notes.append(f"took the files from inside {excerpt(removed)}")
    return files


def _beside(files: Files, documents: Files) -> Files:
    folders = folders_of(files)
    loose = {posixpath.basename(path): data for path, data in documents.items()}
    return {name: data for name, data in loose.items() if name not in folders} | files


def _is_text(path: str, data: bytes, suffixes: Collection[str]) -> bool:
    """Scripts and source only: a bot's data files stay exactly as they are."""
    return (
        data.startswith(_SCRIPT_STARTS)
        or posixpath.basename(path).lower() in _TEXT_NAMES
        or suffix_of(path) in (*suffixes, *_TEXT_SUFFIXES)
    )


def _clean_text(data: bytes) -> bytes:
    if _DECLARED_ENCODING.match(data[:400]):
        return data.replace(b"\r\n", b"\n")
    if data.startswith((b"PK\x03\x04", b"\x7fELF")):
        return data
    try:
        return decode_source("", data).text.encode()
    except InputError:  # Not text after all.
        return data
