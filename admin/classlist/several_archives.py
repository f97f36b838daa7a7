"""Puts together work that came in several uploads, such as `bot.zip` and `tests.zip`.

Intake opens an archive only if it is all that there is.
"""

import re
from collections.abc import Mapping
from pathlib import Path

from referee.admin.classlist.handin import Handin
from referee.admin.classlist.programs import is_program
from referee.engine.files.errors import RefereeError
from referee.proxy.intake.errors import Refusal
from referee.proxy.intake.names import default_name, is_archive, is_document, is_junk
from referee.proxy.intake.unpacking.archives import read_archive
from referee.proxy.intake.unpacking.files import MAX_BYTES, Files, folders_of, write_files

_TESTS = re.compile(r"(?:test|case)[^/]*(?:/.*)?", re.IGNORECASE | re.DOTALL)
_MANIFESTS = ("bot.yml", "bot.yaml")


def with_archives_opened(handin: Handin, scratch: Path) -> Handin:
    """The files that it unpacks go into `scratch`."""
    try:
        uploads = _uploads(handin)
        archives = [name for name in uploads if is_archive(name) and "/" not in name]
        loose = {name: path for name, path in uploads.items() if name not in archives}
        if handin.problem or sum(not is_document(name) for name in uploads) < 2:
            return handin
        if _holds_bot(loose):  # It may read its other archives as they are.
            archives = [name for name in archives if _TESTS.fullmatch(name)]
            loose = {name: path for name, path in uploads.items() if name not in archives}
        contents = {name: _contents(name, uploads[name]) for name in archives}
    except OSError:  # Intake will meet the same, and leave only this submission ungraded.
        return handin
    opened = {name: files for name, files in contents.items() if isinstance(files, dict)}
    damaged = [name for name in archives if name not in opened]
    if not archives or not (_holds_bot(loose) or any(map(_holds_bot, opened.values()))):
        # The bot may be in the damaged one, and alone intake says what is wrong with it.
        return _only(handin, uploads, damaged[-1]) if damaged else handin
    handin = _leaving_out(handin, [f"{name}: {contents[name]}" for name in damaged])
    merged: Files = {}
    for name, files in reversed(opened.items()):  # Canvas's are in the order of their upload.
        if clash := _clash(files, merged):
            why = f"{name}, since another archive has a different {clash}"
            handin = _leaving_out(handin, [why])._replace(guess=f"We left out {why}.")
            continue
        merged = files | merged
        handin = handin._replace(notes=(*handin.notes, f"unpacked {name}"))
        if not (_holds_bot(files) or _TESTS.fullmatch(name)):
            loose[name] = uploads[name]  # Data, which the bot may expect in either form.
    try:
        write_files(merged, scratch)
    except OSError as error:
        raise RefereeError(f"cannot unpack into {scratch}: {error.strerror}") from None
    folders = folders_of(merged)
    kept = {name: path for name, path in loose.items() if name not in folders}
    handin = _leaving_out(handin, [f"{name}, named as a folder" for name in loose.keys() & folders])
    return handin._replace(source={name: scratch / name for name in merged} | kept)


def _uploads(handin: Handin) -> dict[str, Path]:
    """Empty for a project that has folders of its own."""
    source = handin.source
    if not isinstance(source, Path):
        return dict(source)
    paths = [p for p in sorted(source.iterdir()) if not is_junk(p.name)] if source.is_dir() else []
    flat = all(path.is_file() and not path.is_symlink() for path in paths)
    return {path.name: path for path in paths} if flat else {}


def _holds_bot(files: Mapping[str, object]) -> bool:
    return any(is_program(p) and not _TESTS.fullmatch(p) and p not in _MANIFESTS for p in files)


def _contents(name: str, path: Path) -> Files | str:
    """Its files where they belong in the work, or why it cannot be opened."""
    if path.stat().st_size > MAX_BYTES:
        return "it is too large to be opened beside other uploads"
    try:
        files = read_archive(name, path.read_bytes(), [])
    except Refusal as refusal:
        return refusal.reason
    tops = {path.partition("/")[0] for path in files}
    if _TESTS.fullmatch(name) and all(path.lower().endswith(".xml") for path in tops):
        return {f"{default_name(Path(name))}/{path}": data for path, data in files.items()}
    if len(tops) == 1 and not tops & files.keys() and _holds_bot(files):
        return {path.partition("/")[2]: data for path, data in files.items()}
    return files


def _clash(files: Files, merged: Files) -> str | None:
    """A path which shows that the two are versions of one piece of work."""
    differing = (p for p in files if is_program(p) and merged.get(p, files[p]) != files[p])
    both = (folders_of(files) & merged.keys()) | (folders_of(merged) & files.keys())
    return min((*differing, *both), default=None)


def _only(handin: Handin, uploads: Mapping[str, Path], name: str) -> Handin:
    others = [f"{other}, which holds no bot" for other in uploads if other != name]
    return _leaving_out(handin, others)._replace(source={name: uploads[name]})


def _leaving_out(handin: Handin, files: list[str]) -> Handin:
    return handin._replace(left_out=(*handin.left_out, *files))
